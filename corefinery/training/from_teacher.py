"""A small encoder and its network learn together from a teacher, and later from gold too."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import islice
from operator import ne
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from corefinery.appositions.neural.network import Network, initial_weights
from corefinery.core.arrays import Floats
from corefinery.core.errors import CorefineryError
from corefinery.core.resolution import Example
from corefinery.ml.encoders.registry import EncoderRecord, find_encoder
from corefinery.ml.encoders.trainable import TrainableEncoder
from corefinery.parsing.parser import Parser
from corefinery.resolvers.model import Model, ModelInfo
from corefinery.resolvers.neural import fitting
from corefinery.resolvers.neural.candidates import Candidates
from corefinery.resolvers.neural.encoders import (
    NO_ATTENTION,
    Student,
    StudentRecord,
    student_features,
    student_input,
)
from corefinery.resolvers.neural.layers import Layers
from corefinery.resolvers.neural.losses import TrainingDocument, document_loss
from corefinery.resolvers.neural.mention_scorers import standardise
from corefinery.resolvers.neural.targets import teacher_targets
from corefinery.training.apposition_loss import AppositionDocument, apposition_loss
from corefinery.training.curriculum import GOLD, MAX_TOKENS, LabelledShard, Step, plan_steps
from corefinery.training.labelling import as_neural
from corefinery.training.lessons import AppositionLesson, Copier, Lesson
from corefinery.training.loop import Rates, StartProgress, fit

_ENCODER_RATE = 1.6e-4
_CATEGORY_RATE = 5e-4
_PROJECTION_RATE = 1.5e-4
_NETWORK_RATE = 3e-4
_APPOSITION_RATE, _APPOSITION_WEIGHT = 8e-4, 4.0
_MIN_RATE_SHARE, _TOKENS_FOR_FULL_RATE = 0.3, 2_000_000
"""A student that is trained already takes smaller steps, unless it has text enough to settle on."""
_DROPOUT_SCALE = 0.3
_SAMPLE_DOCUMENTS = 40
_RIDGE = 0.02


@dataclass(frozen=True, eq=False)
class Distillation:
    teacher: Model
    teacher_fingerprint: str
    start: EncoderRecord | Model
    """A pretrained encoder, or a student to go on from."""
    labelled: Sequence[LabelledShard]
    parser: Parser
    """Parses the altered copies of the texts."""
    gold: Sequence[Lesson]
    dev: Sequence[Example]
    passes: int
    with_states: bool = True
    """Whether it learns the teacher's token states, besides its mentions and links."""
    change_kept: float = 1
    """The share of each weight's change that stays. Going part of the way back forgets less."""

    @property
    def base(self) -> Model:
        """The model whose lexicon, word vectors and network the student takes over."""
        return self.start if isinstance(self.start, Model) else self.teacher

    @property
    def earlier_appositions(self) -> Network | None:
        """Such a network fits only the encoder that it learned from, so never the teacher's."""
        return as_neural(self.start).appositions if isinstance(self.start, Model) else None


class _Linear(NamedTuple):
    mean: Floats
    deviation: Floats
    weight: Floats
    bias: Floats

    def __call__(self, inputs: NDArray[Any]) -> Floats:
        outputs: Floats = ((inputs - self.mean) / self.deviation) @ self.weight.T + self.bias
        return outputs


@dataclass(frozen=True, eq=False)
class _Learner:
    record: StudentRecord
    encoder: TrainableEncoder
    layers: Layers
    rate_share: float = 1
    translation: _Linear | None = None
    """From the teacher's states to those of the teacher that the network came from."""
    with_states: bool = True
    appositions: Network | None = None

    def loss(self, document: TrainingDocument | AppositionDocument) -> torch.Tensor:
        vectors = self.encoder(student_input(document.candidates, self.record.features))
        if isinstance(document, AppositionDocument):
            assert self.appositions
            parse, targets = document.candidates.parse, document.targets
            return _APPOSITION_WEIGHT * apposition_loss(self.appositions, parse, vectors, targets)
        states = document.teacher_states if self.with_states else None
        if states is not None and self.translation:
            states = self.translation(states).astype(np.float16)
        document = document._replace(teacher_states=states)
        return document_loss(self.layers, document, vectors, NO_ATTENTION)

    def rates(self) -> Rates:
        network = dict(self.layers.weights)
        rates = [
            (_ENCODER_RATE, dict(self.encoder.bert.named_parameters())),
            (_CATEGORY_RATE, {"categories": self.encoder.categories}),
            (_PROJECTION_RATE, {"project.weight": network.pop("project.weight")}),
            (_NETWORK_RATE, network),
        ]
        if self.appositions:
            named = {f"appositions.{name}": w for name, w in self.appositions.weights.items()}
            rates.append((_APPOSITION_RATE, named))
        return [(rate * self.rate_share, weights) for rate, weights in rates]


def train_student(
    job: Distillation, info: ModelInfo, checkpoint: Path, start_progress: StartProgress
) -> Model:
    """Train, going on from `checkpoint` if it exists, and tune on dev."""
    base, lexicon = as_neural(job.base), job.base.lexicon
    steps = plan_steps(job.labelled, [len(each.parse) for each in job.gold], job.passes)
    taught = (step for step in steps if step.shard != GOLD)
    read = _read(job, [*islice(taught, _SAMPLE_DOCUMENTS)], 0)
    sample = [each for each in read if isinstance(each, TrainingDocument) and len(each.candidates)]
    if not sample:
        raise CorefineryError(
            f"The corpus has no document of up to {MAX_TOKENS:,} tokens with nouns, pronouns or "
            "verbs to learn from. Cut long documents into parts."
        )
    if isinstance(job.start, EncoderRecord):
        learner = _new_learner(job, job.start, sample)
    else:
        learner = _continuing_learner(job, sample, sum(step.tokens for step in steps))
    appositions = _trainable_appositions(job, learner.layers)
    learner = replace(learner, with_states=job.with_states, appositions=appositions)
    weights = [
        each for _, named in learner.rates() for each in named.values() if each.requires_grad
    ]
    initial = [each.detach().clone() for each in weights]
    fit(learner, steps, partial(_read, job, steps), checkpoint, start_progress)
    with torch.no_grad():
        for trained, untrained in zip(weights, initial, strict=True):
            trained.lerp_(untrained, 1 - job.change_kept)

    inputs = (student_input(each.candidates, learner.record.features) for each in sample)
    encoder = Student(learner.record, learner.encoder.export(inputs))
    resolver = replace(
        base,
        encoder=encoder,
        layers=fitting.trained_layers(learner.layers),
        appositions=appositions.in_numpy() if appositions else job.earlier_appositions,
    )
    if job.dev:
        dev = [Candidates(example.parse, lexicon, base.vectors) for example in job.dev]
        resolver = fitting.tuned(resolver, job.dev, resolver.score_each(dev))
    return Model(info, lexicon, resolver)


def _read(
    job: Distillation, steps: Sequence[Step], first: int
) -> Iterator[TrainingDocument | AppositionDocument]:
    """The document of each step from `first` on, with one shard in memory at a time."""
    read_shard = lru_cache(maxsize=1)(lambda shard: job.labelled[shard].read())
    copier = Copier(job.parser, job.base.lexicon, as_neural(job.base).vectors)
    for number, step in enumerate(steps[first:], first):
        if step.shard == GOLD:
            yield job.gold[step.document].document(copier, number)
        else:
            parse, labels = read_shard(step.shard)[step.document]
            entity = np.full(len(parse), -1)
            entity[labels.head] = labels.entity
            candidates, states = copier.candidates(parse, entity, number), labels.states.copy()
            states[[*map(ne, parse.lowered, candidates.parse.lowered)]] = np.nan
            yield TrainingDocument(
                candidates, teacher_targets(candidates, labels), states, with_bonus=True
            )


def _trainable_appositions(job: Distillation, layers: Layers) -> Network | None:
    """None without lessons for it. A student that has such a network then keeps it as it is."""
    if not any(isinstance(each, AppositionLesson) for each in job.gold):
        return None
    earlier, width = job.earlier_appositions, layers.shape.vector_width
    weights = earlier.weights if earlier else initial_weights(width, np.random.default_rng(0))
    tensors = {n: layers.backend.array(w).clone().requires_grad_() for n, w in weights.items()}
    return Network(tensors, layers.backend)


def _new_learner(
    job: Distillation, start: EncoderRecord, sample: Sequence[TrainingDocument]
) -> _Learner:
    """The network starts as the teacher's, so the encoder has only to give it what it expects."""
    features = tuple(student_features(sample[0].candidates))
    record = StudentRecord(
        pretrained=start.name, teacher=job.teacher_fingerprint, features=features
    )
    encoder = TrainableEncoder.pretrained(find_encoder(start), start.layers, len(features))
    fitted = _regress(_encode(encoder, record, sample), _teacher_states(sample))
    names = "mean", "deviation", "project.weight", "project.bias"
    network = as_neural(job.teacher).layers
    weights = network.weights | dict(zip(names, fitted, strict=True))
    weights["fine.attention.weight"] = weights["fine.attention.weight"][:, :0]
    shape = network.shape.model_copy(
        update={"vector_width": len(fitted.mean), "attention_width": 0}
    )
    return _Learner(record, encoder, fitting.trainable_layers(shape, weights, _DROPOUT_SCALE))


def _continuing_learner(
    job: Distillation, sample: Sequence[TrainingDocument], tokens: int
) -> _Learner:
    earlier = as_neural(job.base)
    assert isinstance(earlier.encoder, Student)
    record, network, translation = earlier.encoder.record, earlier.layers, None
    encoder = TrainableEncoder.from_student(earlier.encoder.encoder)
    if record.teacher != job.teacher_fingerprint:
        own = network.linear("project", standardise(network, _encode(encoder, record, sample)))
        translation = _regress(_teacher_states(sample), own)
    layers = fitting.trainable_layers(network.shape, network.weights, _DROPOUT_SCALE)
    rate_share = min(max(tokens / _TOKENS_FOR_FULL_RATE, _MIN_RATE_SHARE), 1)
    return _Learner(record, encoder, layers, rate_share, translation)


def _encode(
    encoder: TrainableEncoder, record: StudentRecord, sample: Sequence[TrainingDocument]
) -> Floats:
    with torch.no_grad():
        encoded = [encoder(student_input(each.candidates, record.features)) for each in sample]
    return np.asarray(torch.cat(encoded).cpu())


def _teacher_states(sample: Sequence[TrainingDocument]) -> Floats:
    return np.vstack([d.teacher_states for d in sample if d.teacher_states is not None], dtype="f4")


def _regress(inputs: Floats, outputs: Floats) -> _Linear:
    """Ridge regression, over the rows that are known on both sides."""
    is_known = ~np.isnan(inputs[:, 0] + outputs[:, 0])
    inputs, outputs = inputs[is_known], outputs[is_known]
    mean, deviation, bias = inputs.mean(0), inputs.std(0) + 1e-3, outputs.mean(0)
    inputs = (inputs - mean) / deviation
    covariance = inputs.T @ inputs + _RIDGE * len(inputs) * np.eye(len(mean), dtype=np.float32)
    weight = np.linalg.solve(covariance, inputs.T @ (outputs - bias)).T.copy()
    return _Linear(mean, deviation, weight, bias)
