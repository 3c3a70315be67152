"""A small encoder and its network learn together from a teacher, and later from gold too."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from operator import ne
from pathlib import Path
from random import Random

import numpy as np
import torch

from corefinery.core.arrays import Floats, Ints
from corefinery.core.errors import CorefineryError
from corefinery.core.parse import Parse
from corefinery.core.resolution import Example
from corefinery.ml.checkpoints import restore_checkpoint, save_checkpoint
from corefinery.ml.encoders.registry import EncoderRecord, find_encoder
from corefinery.ml.encoders.trainable import TrainableEncoder
from corefinery.parsing.parser import Parser
from corefinery.resolvers.common.decoding import Decoding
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
from corefinery.resolvers.neural.resolver import NeuralResolver
from corefinery.resolvers.neural.targets import teacher_targets
from corefinery.training.augmentation import vary
from corefinery.training.curriculum import GOLD, MAX_TOKENS, LabelledShard, Step, plan_steps
from corefinery.training.labelling import as_neural

_ENCODER_RATE = 1.6e-4
_CATEGORY_RATE = 5e-4
_PROJECTION_RATE = 1.5e-4
_NETWORK_RATE = 3e-4
_RATE_SHARE_GOING_ON = 0.3
"""A student that is trained already needs smaller steps."""
_WARM_UP = 0.03
_DROPOUT_SCALE = 0.3
_TOKENS_A_STEP = 400
_PASSAGE_WEIGHT = 2.5
"""A passage has few links, and would be drowned out by whole documents."""
_SAMPLE_DOCUMENTS = 40
_RIDGE = 0.02
_CHECKPOINT_SECONDS = 300

StartProgress = Callable[[int], Callable[[int], None]]
"""Takes the number of tokens in all, and returns what to call with each number that is done."""

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Distillation:
    teacher: Model
    teacher_fingerprint: str
    start: EncoderRecord | Model
    """A pretrained encoder, or a student to go on from."""
    labelled: Sequence[LabelledShard]
    parser: Parser
    """Parses the altered copies of the texts."""
    train: Sequence[Example]
    auxiliary: Sequence[Example]
    passages: Sequence[Example]
    """Short texts that each show one difficulty. They are taken as gold."""
    dev: Sequence[Example]
    passes: int
    gold_passes: int


@dataclass(frozen=True, eq=False)
class _Learner:
    record: StudentRecord
    encoder: TrainableEncoder
    layers: Layers
    rate_share: float

    def loss(self, document: TrainingDocument) -> torch.Tensor:
        vectors = self.encoder(student_input(document.candidates, self.record.features))
        is_passage = document.with_bonus and document.teacher_states is None
        weight = _PASSAGE_WEIGHT if is_passage else 1
        return weight * document_loss(self.layers, document, vectors, NO_ATTENTION)


def train_student(
    job: Distillation, info: ModelInfo, checkpoint: Path, start_progress: StartProgress
) -> Model:
    """Train, going on from `checkpoint` if it exists, and tune on dev."""
    teacher, lexicon = as_neural(job.teacher), job.teacher.lexicon
    gold = fitting.gold_texts([*job.train, *job.passages], job.auxiliary)
    lengths = [len(text.parse) for text in gold]
    steps = plan_steps(job.labelled, lengths, job.passes, job.gold_passes)
    taught = (step for step in steps if step.shard != GOLD)
    sample = [*filter(_has_candidates, _read(job, gold, [*islice(taught, _SAMPLE_DOCUMENTS)], 0))]
    if not sample:
        raise CorefineryError(
            f"The corpus has no document of up to {MAX_TOKENS:,} tokens with nouns, pronouns or "
            "verbs to learn from. Cut long documents into parts."
        )
    learner = _new_learner(job, sample)
    with torch.random.fork_rng():
        _fit(
            learner, steps, lambda first: _read(job, gold, steps, first), checkpoint, start_progress
        )

    inputs = (student_input(each.candidates, learner.record.features) for each in sample)
    resolver = NeuralResolver(
        Student(learner.record, learner.encoder.export(inputs)),
        teacher.vectors,
        fitting.trained_layers(learner.layers),
        Decoding(detector_knows_singletons=teacher.decoding.detector_knows_singletons),
    )
    dev = [Candidates(example.parse, lexicon, teacher.vectors) for example in job.dev]
    return Model(info, lexicon, fitting.tuned(resolver, job.dev, resolver.score_each(dev)))


def _read(
    job: Distillation, gold: Sequence[fitting.GoldText], steps: Sequence[Step], first: int
) -> Iterator[TrainingDocument]:
    """The document of each step from `first` on, with one shard in memory at a time."""
    read_shard = lru_cache(maxsize=1)(lambda shard: job.labelled[shard].read())
    lexicon, vectors = job.teacher.lexicon, as_neural(job.teacher).vectors

    def candidates_of_copy(parse: Parse, entity: Ints, seed: int) -> Candidates:
        return Candidates(vary(parse, entity, job.parser, Random(seed)), lexicon, vectors)

    for number, step in enumerate(steps[first:], first):
        if step.shard == GOLD:
            text = gold[step.document]
            entity = np.full(len(text.parse), -1)
            for label, cluster in enumerate(text.annotations[0].clusters):
                spans = (text.parse.token_span(each.start, each.end) for each in cluster)
                entity[[text.parse.span_head(a, b) for a, b in spans if a < b]] = label
            document = text.document(candidates_of_copy(text.parse, entity, number))
            yield document._replace(with_bonus=step.document >= len(job.train))
        else:
            parse, labels = read_shard(step.shard)[step.document]
            entity = np.full(len(parse), -1)
            entity[labels.head] = labels.entity
            candidates, states = candidates_of_copy(parse, entity, number), labels.states.copy()
            states[[*map(ne, parse.lowered, candidates.parse.lowered)]] = np.nan
            yield TrainingDocument(
                candidates, teacher_targets(candidates, labels), states, with_bonus=True
            )


def _has_candidates(document: TrainingDocument) -> bool:
    return len(document.candidates) > 0


def _new_learner(job: Distillation, sample: Sequence[TrainingDocument]) -> _Learner:
    """The network starts as the teacher's, so the encoder has only to give it what it expects."""
    if isinstance(job.start, EncoderRecord):
        pretrained, features = job.start.name, tuple(student_features(sample[0].candidates))
        folder = find_encoder(job.start)
        encoder = TrainableEncoder.pretrained(folder, job.start.layers, len(features))
        own_network = None
    else:
        earlier = as_neural(job.start)
        assert isinstance(earlier.encoder, Student)
        record, encoder = (
            earlier.encoder.record,
            TrainableEncoder.from_student(earlier.encoder.encoder),
        )
        pretrained, features = record.pretrained, record.features
        # Another teacher's states mean something else.
        own_network = earlier.layers if record.teacher == job.teacher_fingerprint else None
    if own_network:
        shape, weights = own_network.shape, own_network.weights
    else:
        with torch.no_grad():
            encoded = [encoder(student_input(each.candidates, features)).cpu() for each in sample]
        states = [each.teacher_states for each in sample if each.teacher_states is not None]
        projection = _fit_projection(torch.cat(encoded).numpy(), np.vstack(states, dtype="f4"))
        network = as_neural(job.teacher).layers
        sizes = {"vector_width": len(projection["mean"]), "attention_width": 0}
        shape, weights = network.shape.model_copy(update=sizes), network.weights | projection
        weights["fine.attention.weight"] = weights["fine.attention.weight"][:, :0]
    record = StudentRecord(
        pretrained=pretrained, teacher=job.teacher_fingerprint, features=features
    )
    layers = fitting.trainable_layers(shape, weights, _DROPOUT_SCALE)
    return _Learner(record, encoder, layers, _RATE_SHARE_GOING_ON if own_network else 1)


def _fit_projection(vectors: Floats, states: Floats) -> dict[str, Floats]:
    """Ridge regression from the student's vectors to the teacher's states."""
    is_known = ~np.isnan(states[:, 0])
    vectors, states = vectors[is_known], states[is_known]
    mean, deviation, bias = vectors.mean(0), vectors.std(0) + 1e-3, states.mean(0)
    inputs = (vectors - mean) / deviation
    covariance = inputs.T @ inputs + _RIDGE * len(inputs) * np.eye(len(mean), dtype=np.float32)
    weight = np.linalg.solve(covariance, inputs.T @ (states - bias)).T.copy()
    return {"mean": mean, "deviation": deviation, "project.weight": weight, "project.bias": bias}


def _fit(
    learner: _Learner,
    steps: Sequence[Step],
    documents_from: Callable[[int], Iterator[TrainingDocument]],
    checkpoint: Path,
    start_progress: StartProgress,
) -> None:
    network = dict(learner.layers.weights)
    by_rate = (
        (_ENCODER_RATE, list(learner.encoder.bert.named_parameters())),
        (_CATEGORY_RATE, [("categories", learner.encoder.categories)]),
        (_PROJECTION_RATE, [("project.weight", network.pop("project.weight"))]),
        (_NETWORK_RATE, sorted(network.items())),
    )
    groups = [
        {
            "params": [(name, each) for name, each in named if each.requires_grad],
            "peak": rate * learner.rate_share,
        }
        for rate, named in by_rate
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    first = restore_checkpoint(optimiser, checkpoint) if checkpoint.exists() else 0
    done = np.cumsum([step.tokens for step in steps]).tolist()
    advance = start_progress(done[-1])
    advance(done[first - 1] if first else 0)
    saved, waiting, losses = time.monotonic(), 0, []
    for number, document in enumerate(documents_from(first), first):
        if _has_candidates(document):
            torch.manual_seed(number)
            fitting.add_gradient(loss := learner.loss(document))
            losses.append(loss.item() / len(document.candidates))
        advance(steps[number].tokens)
        waiting += steps[number].tokens
        if waiting >= _TOKENS_A_STEP:
            share, waiting = done[number] / done[-1], 0
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * min(share / _WARM_UP, 1, 1.25 * (1 - share))
            fitting.take_step(optimiser)
            if time.monotonic() > saved + _CHECKPOINT_SECONDS:
                save_checkpoint(optimiser, number + 1, checkpoint)
                log.info("The loss at %d tokens: %.3f", done[number], np.mean(losses))
                saved, losses = time.monotonic(), []
