"""What a corpus has taught about nouns: the kinds of name they describe, and their neighbours."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from corefinery.core.arrays import Floats
from corefinery.core.tables import table_from_rows
from corefinery.knowledge import wordnet
from corefinery.knowledge.classes import NAME_TYPES, SemanticClass
from corefinery.knowledge.settings import ClassSettings
from corefinery.knowledge.tables import (
    NOUN_CLASSES,
    NOUN_COUNTS,
    NOUN_USES,
    THESAURUS,
    merge_counts,
)


def _no_rows(schema: pa.Schema) -> pa.Table:
    # Unlike `schema.empty_table()`, this does not import pandas.
    return pa.Table.from_batches([], schema)


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Counts and a thesaurus. Every noun given to it is a lower-case lemma."""

    type_counts: pa.Table = field(default_factory=lambda: _no_rows(NOUN_COUNTS.schema))
    thesaurus: pa.Table = field(default_factory=lambda: _no_rows(THESAURUS.schema))
    settings: ClassSettings = field(default_factory=ClassSettings)
    uses: pa.Table = field(default_factory=lambda: _no_rows(NOUN_USES.schema))
    """How common the counted nouns are, where that is known."""
    corrections: Mapping[str, SemanticClass] = field(default_factory=dict)
    """Classes that overrule the counts. They are not saved."""

    @classmethod
    def empty(cls) -> "Lexicon":
        """A lexicon that knows only WordNet's first senses."""
        return cls()

    @classmethod
    def load(cls, folder: Path) -> "Lexicon":
        uses = folder / "uses.parquet"
        return cls(
            pq.ParquetFile(folder / "type_counts.parquet").read(),
            pq.ParquetFile(folder / "neighbours.parquet").read(),
            ClassSettings.model_validate_json((folder / "settings.json").read_bytes()),
            pq.ParquetFile(uses).read() if uses.exists() else _no_rows(NOUN_USES.schema),
        )

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        pq.write_table(self.type_counts, folder / "type_counts.parquet", compression="zstd")
        pq.write_table(self.thesaurus, folder / "neighbours.parquet", compression="zstd")
        if len(self.uses):
            pq.write_table(self.uses, folder / "uses.parquet", compression="zstd")
        (folder / "settings.json").write_text(self.settings.model_dump_json(indent=2) + "\n")

    def with_settings(self, settings: ClassSettings) -> "Lexicon":
        return replace(self, settings=settings)

    def with_uses(self, triples: Iterable[pa.Table]) -> "Lexicon":
        """With how common the counted nouns are, from the parts of their corpus's `TRIPLES`."""
        counted = self.type_counts["noun"].combine_chunks()
        own = (part.filter(pc.is_in(part["noun"], counted)) for part in triples)
        return replace(self, uses=merge_counts(own, NOUN_USES))

    def __add__(self, other: "Lexicon") -> "Lexicon":
        """Add the counts, and keep the left lexicon's settings.

        Similarities from two corpora do not compare, so a noun takes all its neighbours from the
        thesaurus that has more information about it.
        """
        ours, theirs = self._information(), other._information()
        taken = {noun for noun, amount in theirs.items() if amount > ours.get(noun, -1)}
        parts = (
            _of_nouns(self.thesaurus, ours.keys() - taken).cast(THESAURUS.schema),
            _of_nouns(other.thesaurus, taken).cast(THESAURUS.schema),
        )
        thesaurus = pa.concat_tables(parts).sort_by([("noun", "ascending"), ("rank", "ascending")])
        return replace(self._counted_with(other), thesaurus=thesaurus)

    def _counted_with(self, other: "Lexicon") -> "Lexicon":
        """A noun whose class is settled here does not lose it for being common in the other."""
        counts = merge_counts([self.type_counts, other.type_counts], NOUN_COUNTS)
        both = Lexicon(counts, settings=self.settings)
        settled = {n for n, kind in self._induced.items() if kind and kind == both.induced_class(n)}
        theirs = _of_nouns(other.uses, other._uses.keys() - settled)
        return replace(both, uses=merge_counts([self.uses, theirs], NOUN_USES))

    def corrected_by(self, other: "Lexicon") -> "Lexicon":
        """The classes that adding the other's counts would give, with nothing else changed."""
        both = self._counted_with(other)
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
        return self._induced.get(noun)

    @cached_property
    def _induced(self) -> dict[str, SemanticClass | None]:
        return {noun: self._induce(noun) for noun in self._counts[0]}

    def _induce(self, noun: str) -> SemanticClass | None:
        rows, counts = self._counts
        seen: list[float] = counts[rows[noun]].tolist()
        winner = NAME_TYPES[seen.index(max(seen))]
        if winner == SemanticClass.OTHERS or sum(seen) < self.settings.min_count:
            return None
        against = smoothing(noun, winner, self._uses.get(noun, 0), self.settings)
        return winner if max(seen) / (sum(seen) + against) > self.settings.threshold else None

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
                self._uses.get(noun, 0),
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

    @cached_property
    def _uses(self) -> dict[str, int]:
        return dict(_rows(self.uses, *NOUN_USES.schema.names))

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


def smoothing(noun: str, name_type: SemanticClass, uses: int, settings: ClassSettings) -> float:
    """The sightings that are counted against a class, if it departs from WordNet's first sense."""
    entry = wordnet.look_up(noun)
    if not entry.senses or name_type == entry.first_sense_class:
        return 0
    is_listed = name_type in entry.sense_classes
    fixed = settings.rare_sense_smoothing if is_listed else settings.new_sense_smoothing
    return fixed + settings.use_smoothing * uses if fixed else 0


def _of_nouns(table: pa.Table, nouns: Container[str]) -> pa.Table:
    return table.filter(pa.array([noun in nouns for noun in table["noun"].to_pylist()], pa.bool_()))


def _rows(table: pa.Table, *names: str) -> Iterator[Any]:
    return zip(*(table[name].to_pylist() for name in names), strict=True)
