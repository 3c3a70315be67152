"""Writes a student's weights as an 8-bit ONNX graph, and reads them back to train on.

A few of a transformer's channels are tens of times larger than the others, and would use up the
whole integer range. Part of each channel's size therefore moves into the weights, as in SmoothQuant
(Xiao et al., 2023). Ranges are fixed from sample text, so a result does not depend on its batch.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from corefinery.core.arrays import Floats
from corefinery.ml.encoders.encoding import kept_layers

Ranges = Mapping[str, tuple[Floats, Floats]]
"""The least and the greatest input of each channel, by the name of the linear layer."""

CATEGORIES = "categories.weight"
_WORDS = "embeddings.word_embeddings.weight"
_POSITIONS = "embeddings.position_embeddings.weight"
_TYPES = "embeddings.token_type_embeddings.weight"
_WEIGHT_RANGE = 63
"""Seven bits: without VNNI, x86 adds pairs of products in 16 bits, which eight would overflow."""
_FUSED = "com.microsoft"


def write_graph(weights: Mapping[str, Floats], ranges: Ranges, config: Mapping[str, Any]) -> bytes:
    """`weights` have the names of Transformers' `BertModel`."""
    graph = _Graph(weights, ranges, config["layer_norm_eps"])
    states, outputs = graph.embed(), []
    for layer in (f"encoder.layer.{number}" for number in range(config["num_hidden_layers"])):
        roles = (f"{layer}.attention.self.{role}" for role in ("query", "key", "value"))
        heads = config["num_attention_heads"]
        attended = graph.node("MultiHeadAttention", *graph.linear(states, *roles), num_heads=heads)
        states = graph.add_and_normalise(f"{layer}.attention.output", attended, states)
        inner = graph.node("Gelu", *graph.linear(states, f"{layer}.intermediate.dense"))
        states = graph.add_and_normalise(f"{layer}.output", inner, states)
        outputs.append(states)
    vectors = graph.node("Concat", *(outputs[layer] for layer in kept_layers(len(outputs))), axis=2)
    described = helper.make_tensor_value_info
    inputs = [
        described("pieces", TensorProto.INT64, ["windows", "pieces"]),
        described("categories", TensorProto.INT64, ["windows", "pieces", "kinds"]),
    ]
    output = described(vectors, TensorProto.FLOAT, ["windows", "pieces", "width"])
    constants = [numpy_helper.from_array(value, name) for name, value in graph.constants.items()]
    whole = helper.make_graph(graph.nodes, "student", inputs, [output], constants)
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
    return bytes(helper.make_model(whole, ir_version=9, opset_imports=versions).SerializeToString())


def read_weights(graph: bytes) -> dict[str, Floats]:
    """The weights that `write_graph` was given, up to rounding."""
    initializers = onnx.load_from_string(graph).graph.initializer
    stored = {each.name: numpy_helper.to_array(each) for each in initializers}
    weights = {name: values.copy() for name, values in stored.items() if "/" not in name}
    for name, values in weights.items():
        if name == _WORDS:
            weights[name] = values * stored[f"{name}/steps"]
        elif values.dtype == np.int8:
            shared = name.replace(".key.", ".query.").replace(".value.", ".query.")
            weights[name] = (values * stored[f"{name}/steps"]).T * stored[f"{shared}/scale"]
    return weights


class _Graph:
    def __init__(self, weights: Mapping[str, Floats], ranges: Ranges, epsilon: float) -> None:
        self._weights, self._ranges, self._epsilon = weights, ranges, epsilon
        self.nodes: list[Any] = []
        self.constants: dict[str, NDArray[Any]] = {}

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        is_fused = operator.startswith(("Gelu", "MatMulInteger", "MultiHead"))
        output, domain = f"value{len(self.nodes)}", _FUSED if is_fused else ""
        self.nodes.append(helper.make_node(operator, inputs, [output], domain=domain, **attributes))
        return output

    def constant(self, name: str, value: Any = None) -> str:
        """A weight by its name, or a derived value, whose name has a slash."""
        self.constants[name] = np.asarray(self._weights[name] if value is None else value)
        return name

    def embed(self) -> str:
        steps = np.abs(self._weights[_WORDS]).max(1, keepdims=True).clip(min=1e-12) / 127
        table = self.constant(_WORDS, (self._weights[_WORDS] / steps).round().astype(np.int8))
        words = self.node("Cast", self.node("Gather", table, "pieces"), to=TensorProto.FLOAT)
        steps_of_words = self.node("Gather", self.constant(f"{_WORDS}/steps", steps), "pieces")
        words = self.node("Mul", words, steps_of_words)
        categories = self.node("Gather", self.constant(CATEGORIES), "categories")
        categories = self.node("ReduceSum", categories, self.constant("/two", [2]), keepdims=0)
        zero, length = self.constant("/zero", [0]), self.node("Shape", "pieces", start=1)
        positions = self.node("Slice", self.constant(_POSITIONS), zero, length, zero)
        positions = self.node("Add", positions, self.node("Gather", self.constant(_TYPES), zero))
        return self._normalise("embeddings", self.node("Add", words, positions), categories)

    def linear(self, inputs: str, *names: str) -> list[str]:
        """Linear layers that share their input, and so its rounding."""
        least, greatest = self._ranges[names[0]]
        size = np.maximum(-least, greatest)
        scale = 1 / np.sqrt(size.clip(min=max(np.median(size), 1e-6)))
        low, high = min((least * scale).min(), 0), max((greatest * scale).max(), 1e-6)
        shared = f"{names[0]}.weight"
        step = self.constant(f"{shared}/step", np.float32((high - low) / 255))
        zero = self.constant(f"{shared}/zero", np.uint8(round(-low * 255 / (high - low))))
        scaled = self.node("Mul", inputs, self.constant(f"{shared}/scale", scale))
        rounded, outputs = self.node("QuantizeLinear", scaled, step, zero), []
        for name in names:
            weight = (self._weights[f"{name}.weight"] / scale).T
            steps = np.abs(weight).max(0).clip(min=1e-12) / _WEIGHT_RANGE
            integers = self.constant(f"{name}.weight", (weight / steps).round().astype(np.int8))
            factors = rounded, integers, step, self.constant(f"{name}.weight/steps", steps), zero
            bias = self.constant(f"{name}.bias")
            outputs.append(self.node("MatMulIntegerToFloat", *factors, "", bias))
        return outputs

    def add_and_normalise(self, name: str, inputs: str, residual: str) -> str:
        [outputs] = self.linear(inputs, f"{name}.dense")
        return self._normalise(name, outputs, residual)

    def _normalise(self, name: str, left: str, right: str) -> str:
        weights = (self.constant(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        total = self.node("Add", left, right)
        return self.node("LayerNormalization", total, *weights, epsilon=self._epsilon)
