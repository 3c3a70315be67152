"""Counts of how often something held, keyed by hash so that a model stores no phrases."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefinery.core.arrays import Bools, Floats, Hashes, find_keys
from corefinery.ml.tensors import Tensors

NO_KEY = 0
"""Stands for a case that has nothing to count or look up."""


class Support(NamedTuple):
    positives: NDArray[np.int32]
    totals: NDArray[np.int32]

    def share(self, unseen: float) -> Floats:
        """The raw proportion, as the paper uses it."""
        shares = np.where(self.totals > 0, self.positives / np.maximum(self.totals, 1), unseen)
        return shares.astype(np.float32)


@dataclass(frozen=True, eq=False)
class Tally(Tensors):
    keys: Hashes
    """Sorted and distinct."""
    positives: NDArray[np.int32]
    totals: NDArray[np.int32]

    @classmethod
    def count(cls, keys: Hashes, held: Bools) -> "Tally":
        """Count cases. `held` is broadcast over the keys."""
        real = keys != NO_KEY
        positives = np.broadcast_to(held, keys.shape)[real]
        return cls._grouped(keys[real], positives, np.ones_like(positives))

    @classmethod
    def sum(cls, tallies: Sequence["Tally"]) -> "Tally":
        return cls._grouped(
            np.concatenate([np.empty(0, np.uint64), *(tally.keys for tally in tallies)]),
            np.concatenate([np.empty(0, np.int32), *(tally.positives for tally in tallies)]),
            np.concatenate([np.empty(0, np.int32), *(tally.totals for tally in tallies)]),
        )

    @classmethod
    def _grouped(
        cls, keys: Hashes, positives: NDArray[np.generic], totals: NDArray[np.generic]
    ) -> "Tally":
        order = np.argsort(keys)
        keys = keys[order]
        starts = np.flatnonzero(np.diff(keys, prepend=np.uint64(NO_KEY)))
        sums = (
            np.add.reduceat(part[order], starts, dtype=np.int32) for part in (positives, totals)
        )
        return cls(keys[starts], *sums)

    def __len__(self) -> int:
        return len(self.keys)

    def look_up(self, keys: Hashes) -> Support:
        """The counts of each key, in the shape of `keys`; both zero for one never seen."""
        if not len(self):
            return Support(np.zeros(keys.shape, np.int32), np.zeros(keys.shape, np.int32))
        rows = find_keys(self.keys, keys.ravel()).reshape(keys.shape)
        found = rows >= 0
        return Support(self.positives[rows] * found, self.totals[rows] * found)

    def pruned(self, min_total: int) -> "Tally":
        kept = self.totals >= min_total
        return Tally(self.keys[kept], self.positives[kept], self.totals[kept])
