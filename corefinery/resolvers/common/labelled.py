"""What labelled documents teach: patterns, anaphoricity and coreferentiality (Ng 2007, 2.4-2.6).

A noun phrase is identified by its whole lower-case string, determiner included.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

import numpy as np

from corefinery.core.arrays import Bools, Hashes, Ints, expand_ranges, hash_strings
from corefinery.mentions.table import Mentions
from corefinery.resolvers.common.patterns import Segments
from corefinery.resolvers.common.tally import Tally

WINDOW = 500
"""A mention is paired with this many before it at most, which keeps long documents linear."""

_PAIRS_A_BLOCK = 200_000
_ORDER = np.uint64(0xD6E8FEB86659FD93)


def pair_blocks(count: int) -> Iterator[tuple[Ints, Ints]]:
    """All (antecedents, anaphors) in the window, ascending, each anaphor's in one block."""
    size = _PAIRS_A_BLOCK // WINDOW
    for start in range(0, count, size):
        anaphors = np.arange(start, min(start + size, count))
        owners, antecedents = expand_ranges(np.maximum(anaphors - WINDOW, 0), anaphors)
        yield antecedents, anaphors[owners]


def corefer(entities: Ints, antecedents: Ints, anaphors: Ints) -> Bools:
    """`entities` has each mention's gold entity, or -1."""
    same: Bools = (entities[antecedents] == entities[anaphors]) & (entities[anaphors] >= 0)
    return same


def have_antecedents(entities: Ints) -> Bools:
    anaphoric = entities >= 0
    anaphoric[np.unique(entities, return_index=True)[1]] = False
    return anaphoric


class LabelKeys:
    """The keys under which one document's mentions and pairs are counted and looked up."""

    def __init__(self, mentions: Mentions) -> None:
        self.mentions = mentions
        self.segments = Segments(mentions)

    @cached_property
    def phrases(self) -> Hashes:
        return hash_strings(self.mentions.strings)

    def phrase_pairs(self, antecedents: Ints, anaphors: Ints) -> Hashes:
        return self.phrases[antecedents] * _ORDER + self.phrases[anaphors]


@dataclass(frozen=True, eq=False)
class LabelKnowledge:
    patterns: Tally
    """By `LabelKeys.segments.keys`: the matches that corefer."""
    anaphoricity: Tally
    """By `LabelKeys.phrases`: the sightings that have an antecedent."""
    coreferentiality: Tally
    """By `LabelKeys.phrase_pairs`: the ordered pairs within a document that corefer."""

    @classmethod
    def count(cls, mentions: Mentions, entities: Ints) -> "LabelKnowledge":
        """Count one document. `entities` has each mention's gold entity, or -1."""
        keys = LabelKeys(mentions)
        segments = keys.segments.pairs()
        pairs = [
            Tally.count(keys.phrase_pairs(*block), corefer(entities, *block))
            for block in pair_blocks(len(mentions))
        ]
        return cls(
            Tally.count(keys.segments.keys(*segments), corefer(entities, *segments)),
            Tally.count(keys.phrases, have_antecedents(entities)),
            Tally.sum(pairs),
        )

    @classmethod
    def sum(cls, documents: Iterable["LabelKnowledge"]) -> "LabelKnowledge":
        parts = list(documents)
        return cls(*(Tally.sum([getattr(part, f.name) for part in parts]) for f in fields(cls)))

    def pruned(self, min_total: int) -> "LabelKnowledge":
        """Forget whatever was seen less often than this."""
        return LabelKnowledge(*(getattr(self, f.name).pruned(min_total) for f in fields(self)))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for field in fields(self):
            getattr(self, field.name).save(folder / f"{field.name}.safetensors")

    @classmethod
    def load(cls, folder: Path) -> "LabelKnowledge":
        return cls(*(Tally.load(folder / f"{f.name}.safetensors") for f in fields(cls)))
