"""Labelled pairs in the compact forms that training and trials use."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from corefinery.core.arrays import Ints
from corefinery.resolvers.tree.features import Values

_BASE = np.uint64(0x9E3779B97F4A7C15)


def distinct_pairs(values: Values) -> tuple[Values, Ints]:
    """The distinct columns of `values`, and the place of each pair's among them."""
    hashes = np.zeros(values.shape[1], dtype=np.uint64)
    for feature in values:
        hashes *= _BASE
        hashes += feature.view(np.uint8)
    distinct, places = np.unique(hashes, return_inverse=True)
    examples = np.empty(len(distinct), dtype=np.int64)
    examples[places] = np.arange(len(places))
    return values.take(examples, axis=1), places


@dataclass(frozen=True, eq=False)
class Instances:
    """Training pairs. Those with identical features are one column, with counts for weights."""

    features: tuple[str, ...]
    values: Values
    coreferent: Ints
    totals: Ints

    @classmethod
    def merge(cls, parts: Iterable["Instances"], features: Sequence[str]) -> "Instances":
        """Keep only these features and merge. Memory follows the number of distinct columns."""
        none = np.empty(0, dtype=np.int64)
        merged = cls(tuple(features), np.empty((len(features), 0), dtype=np.int8), none, none)
        waiting = []
        for part in parts:
            waiting.append(part)
            # Waiting until the new columns outnumber the old keeps the total work linear.
            if sum(len(one.totals) for one in waiting) > len(merged.totals):
                merged, waiting = merged._adding(waiting), []
        return merged._adding(waiting) if waiting else merged

    def _adding(self, others: list["Instances"]) -> "Instances":
        parts = [self, *others]
        values, places = distinct_pairs(np.hstack([part._rows(self.features) for part in parts]))
        coreferent, totals = (
            np.bincount(places, np.concatenate(counts)).astype(np.int64)
            for counts in ([part.coreferent for part in parts], [part.totals for part in parts])
        )
        return Instances(self.features, values, coreferent, totals)

    def _rows(self, features: Sequence[str]) -> Values:
        return self.values[[self.features.index(name) for name in features]]
