"""Training the neural resolver: fit a head on stored encodings, then tune it on dev."""

import logging
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace

import torch

from corefinery.core.errors import CorefineryError
from corefinery.core.resolution import Example, has_singletons
from corefinery.knowledge.lexicon import Lexicon
from corefinery.knowledge.vectors import SHIPPED_VECTORS, WordVectors
from corefinery.resolvers.common.decoding import Decoding
from corefinery.resolvers.common.tuning import tune
from corefinery.resolvers.neural.candidates import Candidates
from corefinery.resolvers.neural.fitting import fit, new_network
from corefinery.resolvers.neural.losses import Lesson
from corefinery.resolvers.neural.network import Network
from corefinery.resolvers.neural.plan import HeadTraining
from corefinery.resolvers.neural.resolver import NeuralResolver
from corefinery.resolvers.neural.targets import find_targets

_EPOCHS = 8
_MIN_STEPS = 150
"""A step is a document, so a few documents need more epochs."""

log = logging.getLogger(__name__)


def train_neural(
    train: Sequence[Example],
    dev: Sequence[Example],
    lexicon: Lexicon,
    auxiliary: Sequence[Example],
    head: HeadTraining,
) -> NeuralResolver:
    vectors = WordVectors.load(SHIPPED_VECTORS)
    lessons = prepare_lessons(train, auxiliary, lexicon, vectors)
    with torch.random.fork_rng():
        torch.manual_seed(0)
        network = _starting_network(lessons, head)
        epochs = max(_EPOCHS, _MIN_STEPS // len(lessons))
        losses = fit(network, lessons, head.encoding_of, epochs)
        for _, loss in zip(head.track(epochs), losses, strict=True):
            log.info("The head's loss in this epoch: %.3f", loss)
    # Tune the weights as they will be stored.
    network.half().float()
    decoding = Decoding(detector_knows_singletons=has_singletons(train))
    untuned = NeuralResolver(head.plan.encoder, vectors, network, decoding)
    scored = [
        (example, untuned.decoder(candidates, head.encoding_of(example.parse)))
        for example in dev
        if len(candidates := Candidates(example.parse, lexicon, vectors))
    ]
    return replace(untuned, decoding=tune(decoding, scored))


def _starting_network(lessons: Sequence[Lesson], head: HeadTraining) -> Network:
    if head.plan.start is None:
        return new_network(lessons, head.encoding_of)
    assert isinstance(head.plan.start.linker, NeuralResolver)
    network = deepcopy(head.plan.start.linker.network)
    network.forget_auxiliary()
    return network


def prepare_lessons(
    train: Sequence[Example], auxiliary: Sequence[Example], lexicon: Lexicon, vectors: WordVectors
) -> list[Lesson]:
    second = {example.parse.text: example.annotation for example in auxiliary}
    if unused := len(second.keys() - {example.parse.text for example in train}):
        log.warning("%d auxiliary documents are not used: no training text equals theirs", unused)
    lessons = []
    for example in train:
        if len(candidates := Candidates(example.parse, lexicon, vectors)):
            annotations = (example.annotation, second.get(example.parse.text))
            lessons.append(
                Lesson(candidates, [find_targets(candidates, a) for a in annotations if a])
            )
    if not lessons:
        raise CorefineryError("The training documents have no nouns, pronouns or verbs to link.")
    return lessons
