"""What training the network needs under either encoder."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import torch

from corefinery.core.arrays import Floats
from corefinery.core.document import Annotation
from corefinery.core.parse import Parse
from corefinery.core.resolution import Example
from corefinery.ml.torch_backend import TorchBackend
from corefinery.resolvers.common.decoding import Decoding
from corefinery.resolvers.common.tuning import tune
from corefinery.resolvers.neural.candidates import Candidates
from corefinery.resolvers.neural.decoding import Decoder
from corefinery.resolvers.neural.layers import Layers, Shape
from corefinery.resolvers.neural.losses import TrainingDocument
from corefinery.resolvers.neural.resolver import NeuralResolver, stored_layers
from corefinery.resolvers.neural.scoring import Scores
from corefinery.resolvers.neural.targets import gold_targets

_FIXED = ("mean", "deviation")
_TYPICAL_CANDIDATES = 400
_MAX_GRADIENT = 2.0

log = logging.getLogger(__name__)


class GoldText(NamedTuple):
    parse: Parse
    annotations: list[Annotation]
    """The main one, and then any auxiliary one."""

    def document(self, candidates: Candidates) -> TrainingDocument:
        targets = [gold_targets(candidates, each, self.parse) for each in self.annotations]
        return TrainingDocument(candidates, targets)


def gold_texts(train: Sequence[Example], auxiliary: Sequence[Example]) -> list[GoldText]:
    second = {example.parse.text: [example.annotation] for example in auxiliary}
    if unused := len(second.keys() - {example.parse.text for example in train}):
        log.warning("%d auxiliary documents are not used: no training text equals theirs", unused)
    return [GoldText(e.parse, [e.annotation, *second.get(e.parse.text, ())]) for e in train]


def trainable_layers(shape: Shape, weights: dict[str, Floats], dropout_scale: float = 1) -> Layers:
    backend = TorchBackend(dropout_scale)
    tensors = {
        name: backend.array(values).clone().requires_grad_(name not in _FIXED)
        for name, values in weights.items()
    }
    return Layers(shape, tensors, backend)


def trained_layers(layers: Layers) -> Layers:
    weights = {name: layers.backend.numpy(values) for name, values in layers.weights.items()}
    return stored_layers(layers.shape, weights)


def add_gradient(loss: torch.Tensor) -> None:
    (loss / _TYPICAL_CANDIDATES).backward()


def take_step(optimiser: torch.optim.Optimizer) -> None:
    parameters = [parameter for group in optimiser.param_groups for parameter in group["params"]]
    torch.nn.utils.clip_grad_norm_(parameters, _MAX_GRADIENT)
    optimiser.step()
    optimiser.zero_grad()


def tuned(
    resolver: NeuralResolver, dev: Sequence[Example], scores: Iterable[Scores]
) -> NeuralResolver:
    """Choose thresholds and calibrate confidences, from the resolver's scores of dev."""
    scored = list(zip(dev, map(Decoder, scores), strict=True))
    untuned = Decoding(detector_knows_singletons=resolver.decoding.detector_knows_singletons)
    return replace(resolver, decoding=tune(untuned, scored))
