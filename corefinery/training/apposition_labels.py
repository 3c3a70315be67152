"""Labelled appositions as the network learns them, in writing or moved into speech style."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from corefinery.appositions.neural.network import APPOSITION, REACH, TITLE, Junctions
from corefinery.core.arrays import Bools, Ints
from corefinery.core.document import (
    AnnotatedApposition,
    AnnotatedMention,
    Annotation,
    Document,
    Span,
)
from corefinery.core.parse import Parse
from corefinery.training.spoken_copy import spoken_copy

_DETERMINERS = frozenset(
    {"a", "an", "the", "this", "that", "these", "those", "my", "your", "his", "her", "its", "our",
     "their", "one", "two", "another"}
)  # fmt: skip


class LabelledPair(NamedTuple):
    head: Span
    attribute: Span
    is_title: bool


class AppositionTargets(NamedTuple):
    pairs: Junctions
    kind: Ints
    attribute_leads: Bools
    knows_titles: bool
    """Whether titles are labelled too. GUM links none."""


def labelled_pairs(parse: Parse, pairs: Sequence[AnnotatedApposition]) -> list[LabelledPair]:
    """A title stands directly before its head, with no determiner or possessor."""

    def is_title(head: Span, attribute: Span) -> bool:
        first, after = parse.token_span(*attribute)
        if first >= after or after != parse.token_span(*head)[0]:
            return False
        return parse.lowered[first] not in _DETERMINERS and "POS" not in parse.xpos[first:after]

    return [LabelledPair(*pair, is_title(*pair)) for pair in pairs]


def spoken_pairs(
    parse: Parse, pairs: Sequence[LabelledPair]
) -> tuple[Document, list[LabelledPair]]:
    """A pair is left out if nothing is said in one of its phrases."""
    as_clusters = [
        Annotation(((AnnotatedMention(*each.head), AnnotatedMention(*each.attribute)),))
        for each in pairs
    ]
    document, moved = spoken_copy(parse, as_clusters)
    return document, [
        LabelledPair(
            Span(head.start, head.end), Span(attribute.start, attribute.end), pair.is_title
        )
        for pair, annotation in zip(pairs, moved, strict=True)
        for head, attribute in (each for each in annotation.clusters if len(each) == 2)
    ]


def apposition_targets(
    parse: Parse, pairs: Sequence[LabelledPair], *, knows_titles: bool
) -> AppositionTargets:
    """Pairs that the network cannot express are left out."""
    rows = np.array([*_rows(parse, pairs)], dtype=np.int64).reshape(-1, 6).T
    return AppositionTargets(Junctions(*rows[:4]), rows[4], rows[5] > 0, knows_titles)


def _rows(parse: Parse, pairs: Sequence[LabelledPair]) -> Iterator[tuple[int, ...]]:
    for head, attribute, is_title in pairs:
        (left_start, left_after), (right_start, right_after) = sorted(
            parse.token_span(*each) for each in (head, attribute)
        )
        if (
            0 < left_after - left_start <= REACH["left start"]
            and 0 <= right_start - left_after < REACH["left end"]
            and 0 < right_after - right_start <= REACH["right end"]
            and parse.sentence[left_start] == parse.sentence[right_after - 1]
        ):
            kind = TITLE if is_title else APPOSITION
            yield right_start, left_after - 1, left_start, right_after - 1, kind, attribute < head
