"""Annotated texts as an encoder learns from them: shuffled, repeated, and often altered."""

import re
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np

from corefinery.core.arrays import Ints
from corefinery.core.document import Document
from corefinery.core.errors import Failure
from corefinery.core.parse import Parse
from corefinery.core.resolution import Example
from corefinery.knowledge.lexicon import Lexicon
from corefinery.knowledge.vectors import WordVectors
from corefinery.parsing.parser import Parser
from corefinery.resolvers.neural.candidates import Candidates
from corefinery.resolvers.neural.fitting import GoldText, gold_texts
from corefinery.resolvers.neural.losses import TrainingDocument
from corefinery.training.apposition_labels import apposition_targets, labelled_pairs, spoken_pairs
from corefinery.training.apposition_loss import AppositionDocument
from corefinery.training.augmentation import vary
from corefinery.training.spoken_copy import spoken_copy

_PASSAGE_WEIGHT = 2.5
"""A passage has few links, and would be drowned out by whole documents."""
_SPOKEN_SHARE = 0.04
_RUN_ON_SHARE = 0.2
_APPOSITION_STYLES = (True, False, True)
"""Whether each pass over the appositions is in speech style, which is the harder."""


class Copier(NamedTuple):
    """Makes the candidates of a text, or of an altered copy of it."""

    parser: Parser
    lexicon: Lexicon
    vectors: WordVectors

    def candidates(self, parse: Parse, entity: Ints, seed: int) -> Candidates:
        copy = vary(parse, entity, self.parser, Random(seed))
        return Candidates(copy, self.lexicon, self.vectors)

    def spoken(self, text: GoldText) -> TrainingDocument | None:
        document, annotations = spoken_copy(*text)
        [parse] = self.parser.parse([document])
        if isinstance(parse, Failure) or not len(parse):
            return None
        return GoldText(parse, annotations).document(Candidates(parse, self.lexicon, self.vectors))


class GoldLesson(NamedTuple):
    text: GoldText
    with_bonus: bool = False
    weight: float = 1

    @property
    def parse(self) -> Parse:
        return self.text.parse

    def document(self, copier: Copier, seed: int) -> TrainingDocument:
        is_spoken = Random(f"spoken {seed}").random() < _SPOKEN_SHARE
        document = (is_spoken and copier.spoken(self.text)) or self._written(copier, seed)
        return document._replace(with_bonus=self.with_bonus, weight=self.weight)

    def _written(self, copier: Copier, seed: int) -> TrainingDocument:
        parse = self.parse
        entity = np.full(len(parse), -1)
        for label, cluster in enumerate(self.text.annotations[0].clusters):
            spans = (parse.token_span(each.start, each.end) for each in cluster)
            entity[[parse.span_head(a, b) for a, b in spans if a < b]] = label
        return self.text.document(copier.candidates(parse, entity, seed))


class AppositionLesson(NamedTuple):
    example: Example
    is_spoken: bool
    knows_titles: bool = True

    @property
    def parse(self) -> Parse:
        return self.example.parse

    def document(self, copier: Copier, seed: int) -> AppositionDocument:
        parse, pairs = self.parse, labelled_pairs(self.parse, self.example.annotation.appositions)
        if self.is_spoken:
            document, moved = spoken_pairs(parse, pairs)
            [spoken] = copier.parser.parse([_run_on(document, Random(seed))])
            if isinstance(spoken, Parse):
                parse, pairs = spoken, moved
        targets = apposition_targets(parse, pairs, knows_titles=self.knows_titles)
        return AppositionDocument(Candidates(parse, copier.lexicon, copier.vectors), targets)


def _run_on(transcript: Document, random: Random) -> Document:
    """Join some utterances, as a speaker does who hardly pauses between sentences."""
    text = re.sub("\n", lambda _: " " if random.random() < _RUN_ON_SHARE else "\n", transcript.text)
    return replace(transcript, text=text)


Lesson = GoldLesson | AppositionLesson


def gold_lessons(
    train: Sequence[Example],
    auxiliary: Sequence[Example],
    passages: Sequence[Example],
    passes: int,
    supplement: Sequence[Example] = (),
    supplement_passes: int = 1,
    supplement_until: float = 1,
) -> list[GoldLesson]:
    """Each kind of text is spread evenly over the whole, in a new order on each pass.

    `passages` are short, and each shows one difficulty. `supplement` is further labelled text,
    which is all read by the time that `supplement_until` of the others has been.
    """
    kinds = (
        ([GoldLesson(text) for text in gold_texts(train, auxiliary)], passes),
        ([GoldLesson(text, True, _PASSAGE_WEIGHT) for text in gold_texts(passages, ())], passes),
        ([GoldLesson(text, True) for text in gold_texts(supplement, ())], supplement_passes),
    )
    random, timed = Random(0), []
    for (lessons, count), until in zip(kinds, (1, 1, supplement_until), strict=True):
        order = [each for _ in range(count) for each in random.sample(lessons, len(lessons))]
        timed += [(until * (place + 0.5) / len(order), each) for place, each in enumerate(order)]
    return [lesson for _, lesson in sorted(timed, key=lambda pair: pair[0])]


def with_appositions(lessons: Sequence[Lesson], texts: Sequence[Example]) -> list[Lesson]:
    """Spread texts over the lessons. Their appositions are labelled, titles included."""
    random, styles = Random(0), len(_APPOSITION_STYLES)
    # Each text starts on another style, so that both are read throughout.
    added = [
        AppositionLesson(texts[number], _APPOSITION_STYLES[(number + turn) % styles])
        for turn in range(styles)
        for number in random.sample(range(len(texts)), len(texts))
    ]
    timed = [((n + 0.5) / len(own), each) for own in (lessons, added) for n, each in enumerate(own)]
    return [lesson for _, lesson in sorted(timed, key=lambda pair: pair[0])]
