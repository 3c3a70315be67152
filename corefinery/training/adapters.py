"""A large encoder learns with its network, through low-rank adapters in its upper layers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import safetensors.torch
import torch

from corefinery.core.resolution import Example
from corefinery.ml.encoders.encoder import Encoder
from corefinery.ml.encoders.encoding import kept_layers
from corefinery.ml.encoders.registry import find_encoder
from corefinery.ml.encoders.transformer import Adapters, new_adapters
from corefinery.ml.torch_backend import best_device
from corefinery.parsing.parser import Parser
from corefinery.resolvers.model import Model
from corefinery.resolvers.neural import fitting
from corefinery.resolvers.neural.candidates import Candidates
from corefinery.resolvers.neural.encoders import Frozen
from corefinery.resolvers.neural.layers import Layers
from corefinery.resolvers.neural.losses import TrainingDocument, document_loss
from corefinery.training.curriculum import plan_steps
from corefinery.training.labelling import as_neural
from corefinery.training.lessons import Copier, GoldLesson
from corefinery.training.loop import Rates, StartProgress, fit

_RANK = 32
_ADAPTER_RATE = 4e-4
_PROJECTION_RATE = 1e-4
_NETWORK_RATE = 4e-4
_DROPOUT_SCALE = 0.5


@dataclass(frozen=True, eq=False)
class _Learner:
    encoder: Encoder
    adapters: Adapters
    layers: Layers

    def loss(self, document: TrainingDocument) -> torch.Tensor:
        encoding = self.encoder.encode_to_learn(document.candidates.parse)
        return document_loss(self.layers, document, *encoding)

    def rates(self) -> Rates:
        network = dict(self.layers.weights)
        return (
            (_ADAPTER_RATE, self.adapters),
            (_PROJECTION_RATE, {"project.weight": network.pop("project.weight")}),
            (_NETWORK_RATE, network),
        )


def train_adapters(
    start: Model,
    lessons: Sequence[GoldLesson],
    dev: Sequence[Example],
    parser: Parser,
    checkpoint: Path,
    start_progress: StartProgress,
) -> Model:
    """Go on from a neural model, and from `checkpoint` if it exists. Then tune on dev."""
    resolver = as_neural(start)
    assert isinstance(resolver.encoder, Frozen)
    record, folder = resolver.encoder.record, find_encoder(resolver.encoder.record)
    if resolver.encoder.adapters:
        adapters = safetensors.torch.load(resolver.encoder.adapters)
    else:
        upper = range(kept_layers(record.layers)[0] + 1, record.layers)
        adapters = new_adapters(folder, upper, _RANK)
    adapters = {n: w.to(best_device(), torch.float32).requires_grad_() for n, w in adapters.items()}
    layers = fitting.trainable_layers(
        resolver.layers.shape, resolver.layers.weights, _DROPOUT_SCALE
    )
    steps = plan_steps((), [len(each.parse) for each in lessons], 0)
    copier = Copier(parser, start.lexicon, resolver.vectors)

    def documents_from(first: int) -> Iterator[TrainingDocument]:
        for number, step in enumerate(steps[first:], first):
            yield lessons[step.document].document(copier, number)

    encoder = Encoder(folder, record.layers, adapters, int8=True)
    fit(_Learner(encoder, adapters, layers), steps, documents_from, checkpoint, start_progress)

    stored = safetensors.torch.save({n: w.detach().half().cpu() for n, w in adapters.items()})
    trained = replace(
        resolver, encoder=Frozen(record, stored), layers=fitting.trained_layers(layers)
    )
    found = [Candidates(example.parse, start.lexicon, resolver.vectors) for example in dev]
    return replace(start, linker=fitting.tuned(trained, dev, trained.score_each(found)))
