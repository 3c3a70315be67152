"""Cheaper arithmetic for the layers of spaCy's CPU models, for prediction only."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from spacy.language import Language
from thinc.api import Model, NumpyOps, with_array

from corefinery.core.arrays import Floats, Hashes

Layer = Model[Any, Any]

_HASH_EMBEDDING = ["extract_features", "list2ragged", "with_array", "with_array", "ragged2list"]


def speed_up_layers(nlp: Language) -> None:
    """Change the pipeline's networks in place. Their outputs differ only by rounding."""
    # NumPy's BLAS picks kernels for the processor at hand, and thinc's BLIS is far slower.
    ops = NumpyOps(use_blis=False)
    networks = [getattr(component, "model", None) for _, component in nlp.pipeline]
    for network in [network for network in networks if isinstance(network, Model)]:
        for layer in list(network.walk()):
            layer.ops = ops
            if layer.name == "maxout>>layernorm":
                network.replace_node(layer, _fuse_maxout_and_norm(*layer.layers))
        for layer in list(network.walk()):
            if [step.name.partition("(")[0] for step in layer.layers] == _HASH_EMBEDDING:
                look_up, mix = (step.layers[0] for step in layer.layers[2:4])
                layer.layers[2:4] = [_once_per_distinct_row(look_up, mix)]


def _as_layer(predict: Callable[[Any], Any]) -> Layer:
    return Model(predict.__name__, lambda _, inputs, is_train: (predict(inputs), None))


def _fuse_maxout_and_norm(maxout: Layer, norm: Layer) -> Layer:
    """Skip what only training needs, and keep each piece of the maximum contiguous."""
    width, count = maxout.get_dim("nO"), maxout.get_dim("nP")
    weights = np.asarray(maxout.get_param("W")).transpose(2, 1, 0).reshape(-1, count * width)
    biases = np.asarray(maxout.get_param("b")).T.ravel()
    scale, shift = np.asarray(norm.get_param("G")), np.asarray(norm.get_param("b"))

    def maxout_and_norm(inputs: Floats) -> Floats:
        pieces = inputs @ weights
        pieces += biases
        outputs: Floats = reduce(np.maximum, np.split(pieces, count, axis=1))
        outputs -= outputs.mean(axis=1, keepdims=True)
        variance = np.einsum("ij,ij->i", outputs, outputs) / outputs.shape[1]
        outputs *= (variance[:, None] + 1e-8) ** -0.5
        outputs *= scale
        outputs += shift
        return outputs

    return _as_layer(maxout_and_norm)


def _once_per_distinct_row(*layers: Layer) -> Layer:
    """An embedding sees no context, and most tokens of a batch repeat an earlier one."""

    def embed_distinct(features: Hashes) -> Floats:
        rows = np.ascontiguousarray(features).view(f"V{features[0].nbytes}").ravel()
        _, first, inverse = np.unique(rows, return_index=True, return_inverse=True)
        data = features[first]
        for layer in layers:
            data = layer.predict(data)
        return np.asarray(data[inverse], dtype=np.float32)

    return with_array(_as_layer(embed_distinct))
