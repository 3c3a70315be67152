"""One document's numerators and denominators for every metric. Corpus scores are their sums.

All metrics follow from the overlap table: how many mentions each key entity shares with each
response entity. Only its non-zero cells are held, so the cost is linear in the mentions.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corefinery.core.arrays import Ints
from corefinery.core.document import Clusters
from corefinery.scoring.assignment import best_assignment
from corefinery.scoring.matching import match_mentions, select_mentions
from corefinery.scoring.settings import ScoreSettings

Counts = NDArray[np.float64]
"""Shape (..., len(COUNTED), 4): recall's numerator and denominator, then precision's."""

COUNTED = ("muc", "b_cubed", "ceaf_m", "ceaf_e", "lea", "mentions", "links", "non_links")
"""The last two are BLANC's halves."""

Ratio = tuple[float, float]


@dataclass(frozen=True, eq=False)
class _Overlap:
    """Seen from the key, each function of this gives recall; from the response, precision."""

    sizes: Ints
    other_sizes: Ints
    entity: Ints
    other_entity: Ints
    shared: Ints

    def transposed(self) -> "_Overlap":
        return _Overlap(self.other_sizes, self.sizes, self.other_entity, self.entity, self.shared)


def count_document(key: Clusters, response: Clusters, settings: ScoreSettings) -> Counts:
    """Count one document. Both sides' offsets must refer to the same text."""
    overlap = _overlap(key, response, settings)
    sizes = overlap.sizes[overlap.entity] + overlap.other_sizes[overlap.other_entity]
    aligned_mentions = _best_total(overlap, overlap.shared.astype(np.float64))
    aligned_entities = _best_total(overlap, 2 * overlap.shared / sizes)
    halves = [
        [
            _muc(side),
            _b_cubed(side),
            (aligned_mentions, side.sizes.sum()),
            (aligned_entities, len(side.sizes)),
            _lea(side),
            (side.shared.sum(), side.sizes.sum()),
            (_pairs(side.shared).sum(), _pairs(side.sizes).sum()),
            _non_links(side),
        ]
        for side in (overlap, overlap.transposed())
    ]
    return np.hstack([np.array(half, dtype=np.float64) for half in halves])


def _overlap(key: Clusters, response: Clusters, settings: ScoreSettings) -> _Overlap:
    one, other = (select_mentions(side, settings.singletons) for side in (key, response))
    rows, other_rows = match_mentions(one, other, settings.match)
    sizes, other_sizes = np.bincount(one.entity), np.bincount(other.entity)
    width = len(other_sizes)
    cells = one.entity[rows] * width + other.entity[other_rows]
    cells, shared = np.unique(cells, return_counts=True)
    return _Overlap(sizes, other_sizes, cells // width, cells % width, shared)


def _pairs(sizes: Ints) -> Ints:
    return sizes * (sizes - 1) // 2


def _best_total(overlap: _Overlap, similarity: NDArray[np.float64]) -> float:
    chosen = best_assignment(overlap.entity, overlap.other_entity, similarity)
    return float(similarity[chosen].sum())


def _muc(overlap: _Overlap) -> Ratio:
    return float((overlap.shared - 1).sum()), float((overlap.sizes - 1).sum())


def _b_cubed(overlap: _Overlap) -> Ratio:
    credit = overlap.shared**2 / overlap.sizes[overlap.entity]
    return float(credit.sum()), float(overlap.sizes.sum())


def _lea(overlap: _Overlap) -> Ratio:
    sizes = overlap.sizes[overlap.entity]
    credit = sizes * _pairs(overlap.shared) / np.maximum(_pairs(sizes), 1)
    # A singleton's one link is to itself, and only a singleton on the other side keeps it.
    self_links = (sizes == 1) & (overlap.other_sizes[overlap.other_entity] == 1)
    return float(credit.sum() + self_links.sum()), float(overlap.sizes.sum())


def _non_links(overlap: _Overlap) -> Ratio:
    """Pairs that both sides have and keep apart, by inclusion and exclusion."""
    linked_on_a_side = sum(
        _pairs(np.bincount(np.repeat(entity, overlap.shared))).sum()
        for entity in (overlap.entity, overlap.other_entity)
    )
    apart = _pairs(overlap.shared.sum()) - linked_on_a_side + _pairs(overlap.shared).sum()
    return float(apart), float(_pairs(overlap.sizes.sum()) - _pairs(overlap.sizes).sum())
