"""What a corpus has taught about nouns: the kinds of name they describe, and their neighbours."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from corefinery.core.arrays import Floats
from corefinery.core.tables import table_from_rows
from corefinery.knowledge import wordnet
from corefinery.knowledge.classes import NAME_TYPES, SemanticClass
from corefinery.knowledge.settings import ClassSettings
from corefinery.knowledge.tables import NOUN_CLASSES, NOUN_COUNTS, THESAURUS, merge_counts


def _no_rows(schema: pa.Schema) -> pa.Table:
    # Unlike `schema.empty_table()`, this does not import pandas.
    return pa.Table.from_batches([], schema)


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Counts and a thesaurus. Every noun given to it is a lower-case lemma."""

    type_counts: pa.Table = field(default_factory=lambda: _no_rows(NOUN_COUNTS.schema))
    thesaurus: pa.Table = field(default_factory=lambda: _no_rows(THESAURUS.schema))
    settings: ClassSettings = field(default_factory=ClassSettings)
    corrections: Mapping[str, SemanticClass] = field(default_factory=dict)
    """Classes that overrule the counts. They are not saved."""

    @classmethod
    def empty(cls) -> "Lexicon":
        """A lexicon that knows only WordNet's first senses."""
        return cls()

    @classmethod
    def load(cls, folder: Path) -> "Lexicon":
        return cls(
            pq.ParquetFile(folder / "type_counts.parquet").read(),
            pq.ParquetFile(folder / "neighbours.parquet").read(),
            ClassSettings.model_validate_json((folder / "settings.json").read_bytes()),
        )

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        pq.write_table(self.type_counts, folder / "type_counts.parquet", compression="zstd")
        pq.write_table(self.thesaurus, folder / "neighbours.parquet", compression="zstd")
        (folder / "settings.json").write_text(self.settings.model_dump_json(indent=2) + "\n")

    def with_settings(self, settings: ClassSettings) -> "Lexicon":
        return replace(self, settings=settings)

    def __add__(self, other: "Lexicon") -> "Lexicon":
        """Add the counts, and keep the left lexicon's settings.

        Similarities from two corpora do not compare, so a noun takes all its neighbours from the
        thesaurus that has more information about it.
        """
        ours, theirs = self._information(), other._information()
        taken = {noun for noun, amount in theirs.items() if amount > ours.get(noun, -1)}
        parts = [self._entries(ours.keys() - taken), other._entries(taken)]
        return Lexicon(
            merge_counts([self.type_counts, other.type_counts], NOUN_COUNTS),
            pa.concat_tables(parts).sort_by([("noun", "ascending"), ("rank", "ascending")]),
            self.settings,
        )

    def corrected_by(self, other: "Lexicon") -> "Lexicon":
        """The classes that adding the other's counts would give, with nothing else changed."""
        counts = merge_counts([self.type_counts, other.type_counts], NOUN_COUNTS)
        both = Lexicon(counts, settings=self.settings)
        classes = {noun: both.semantic_class(noun) for noun in both._counts[0]}
        changed = {
            noun: kind for noun, kind in classes.items() if kind != self.semantic_class(noun)
        }
        return replace(self, corrections=changed)

    def semantic_class(self, noun: str) -> SemanticClass:
        """The induced class, or else that of the first WordNet sense."""
        if noun in self.corrections:
            return self.corrections[noun]
        return self.induced_class(noun) or wordnet.look_up(noun).first_sense_class

    def induced_class(self, noun: str) -> SemanticClass | None:
        """The class that the counts give, if they give one."""
        rows, counts = self._counts
        if noun not in rows:
            return None
        seen: list[float] = counts[rows[noun]].tolist()
        winner = NAME_TYPES[seen.index(max(seen))]
        if winner == SemanticClass.OTHERS or sum(seen) < self.settings.min_count:
            return None
        probability = max(seen) / (sum(seen) + self.smoothing(noun, winner))
        return winner if probability > self.settings.threshold else None

    def counts(self, nouns: Sequence[str]) -> Floats:
        """How often each noun was said of each of `NAME_TYPES`: [nouns, 8]."""
        rows, counts = self._counts
        return counts[[rows.get(noun, 0) for noun in nouns]]

    def distributions(self, nouns: Sequence[str]) -> Floats:
        """The probability of each of `NAME_TYPES`: [nouns, 8], all zero for an unseen noun."""
        counts = self.counts(nouns)
        shares: Floats = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        return shares

    def neighbours(self, noun: str) -> dict[str, float]:
        """The most similar nouns with their similarities, nearest first."""
        first, after = self._thesaurus_rows.get(noun, (0, 0))
        words, similarities = self._thesaurus_columns
        return dict(zip(words[first:after], similarities[first:after].tolist(), strict=True))

    def class_table(self) -> pa.Table:
        """The `NOUN_CLASSES` table under this lexicon's settings."""
        nouns = list(self._counts[0])
        totals = self.counts(nouns).sum(axis=1).astype(np.int64).tolist()
        rows = [
            (
                noun,
                self.semantic_class(noun).value,
                self.induced_class(noun) is not None,
                NAME_TYPES[shares.argmax()].value,
                float(shares.max()),
                total,
                wordnet.look_up(noun).first_sense_class.value,
            )
            for noun, shares, total in zip(nouns, self.distributions(nouns), totals, strict=True)
        ]
        order = [("count", "descending"), ("noun", "ascending")]
        return table_from_rows(rows, NOUN_CLASSES).sort_by(order)

    @cached_property
    def _counts(self) -> tuple[dict[str, int], Floats]:
        """Each noun's row, and the counts by name type. Row 0 is for unseen nouns."""
        rows: dict[str, int] = {}
        counts = np.zeros((len(self.type_counts) + 1, len(NAME_TYPES)), dtype=np.float32)
        for noun, name_type, evidence, count in _rows(self.type_counts, *NOUN_COUNTS.schema.names):
            if evidence in self.settings.evidence:
                counts[rows.setdefault(noun, len(rows) + 1), NAME_TYPES.index(name_type)] += count
        return rows, counts[: len(rows) + 1]

    def smoothing(self, noun: str, name_type: SemanticClass) -> float:
        """The sightings that are counted against a class, for how far it departs from WordNet."""
        entry = wordnet.look_up(noun)
        if not entry.senses or name_type == entry.first_sense_class:
            return 0
        if name_type in entry.sense_classes:
            return self.settings.rare_sense_smoothing
        return self.settings.new_sense_smoothing

    @cached_property
    def _thesaurus_columns(self) -> tuple[NDArray[np.object_], Floats]:
        """These are many times quicker to slice than the table. Equal words are one object."""
        words = self.thesaurus["neighbour"].combine_chunks().dictionary_encode()
        # Arrow's `to_numpy` would import pandas.
        distinct = np.array(words.dictionary.to_pylist(), object)
        similarities = np.array(self.thesaurus["similarity"].to_pylist(), np.float32)
        return distinct[words.indices.to_pylist()], similarities

    @cached_property
    def _thesaurus_rows(self) -> dict[str, tuple[int, int]]:
        """The range of rows of each noun. The thesaurus is sorted by noun, then rank."""
        afters = {noun: row for row, noun in enumerate(self.thesaurus["noun"].to_pylist(), 1)}
        return dict(zip(afters, pairwise([0, *afters.values()]), strict=True))

    def _information(self) -> dict[str, float]:
        return dict(_rows(self.thesaurus, "noun", "information"))

    def _entries(self, nouns: set[str]) -> pa.Table:
        wanted = [noun in nouns for noun in self.thesaurus["noun"].to_pylist()]
        return self.thesaurus.filter(pa.array(wanted, pa.bool_())).cast(THESAURUS.schema)


def _rows(table: pa.Table, *names: str) -> Iterator[Any]:
    return zip(*(table[name].to_pylist() for name in names), strict=True)
