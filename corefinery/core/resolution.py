"""What every resolver learns from, and what it returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from corefinery.core.apposition import Apposition
from corefinery.core.arrays import Floats, Ints, Labels
from corefinery.core.document import AnnotatedMention, Annotation, Clusters, Span
from corefinery.core.parse import Parse

Given = Sequence[tuple[int, int]]
"""The only mentions to link, as tokens `(first, after)`."""


@dataclass(frozen=True, eq=False)
class Example:
    """A predicted parse with the gold labels of its document, which meet by offsets."""

    id: str
    genre: str
    parse: Parse
    annotation: Annotation

    def gold_entities(self, first: Ints, after: Ints) -> Ints:
        """The gold cluster of each token span, or -1 for a span that is no gold mention."""
        entities = {
            (mention.start, mention.end): entity
            for entity, cluster in enumerate(self.annotation.clusters)
            for mention in cluster
        }
        starts, ends = self.parse.start[first].tolist(), self.parse.end[after - 1].tolist()
        spans = zip(starts, ends, strict=True)
        return np.array([entities.get(span, -1) for span in spans], dtype=np.int64)


def has_singletons(examples: Sequence[Example]) -> bool:
    """Whether a corpus annotates singletons by design, and not just by the odd slip."""
    sizes = [len(cluster) for example in examples for cluster in example.annotation.clusters]
    return sizes.count(1) > 0.1 * len(sizes)


class Quotation(NamedTuple):
    """Quoted characters, with their marks."""

    start: int
    end: int
    speaker: tuple[int, int] | None
    """The speaker's phrase, as tokens `(first, after)`."""
    mention: int | None
    """That phrase's row in the resolution, if it is a mention."""
    confidence: float


@dataclass(frozen=True, eq=False)
class Resolution:
    """One document's mentions as parallel columns, in text order, singletons included."""

    first: Ints
    after: Ints
    """A mention is the tokens `[first, after)`."""
    head: Ints
    kind: Labels
    """`name`, `nominal`, `pronoun` or `event`."""
    semantic_class: Labels
    antecedent: Ints
    """The row of the earlier mention that this one links to, or -1."""
    confidence: Floats
    """The probability that the link is right; NaN where there is no link."""
    quotations: tuple[Quotation, ...] = ()
    appositions: Sequence[Apposition] | None = None
    """None where the resolver does not look for them."""

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def groups(self) -> list[list[int]]:
        """The rows of each entity, in order of first mention."""
        groups: list[list[int]] = []
        group_of_row: list[list[int]] = []
        for row, antecedent in enumerate(self.antecedent.tolist()):
            if antecedent < 0:
                groups.append([])
            group_of_row.append(groups[-1] if antecedent < 0 else group_of_row[antecedent])
            group_of_row[row].append(row)
        return groups

    def clusters(self, parse: Parse) -> Clusters:
        """The entities by character offsets, as scorers and writers take them."""
        starts, ends = parse.start.tolist(), parse.end.tolist()
        mentions = [
            AnnotatedMention(starts[first], ends[after - 1], Span(starts[head], ends[head]))
            for first, after, head in np.column_stack((self.first, self.after, self.head)).tolist()
        ]
        return tuple(tuple(mentions[row] for row in group) for group in self.groups)
