"""How much a score owes to the choice of documents. Both procedures are seeded."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from corefinery.scoring.counts import Counts
from corefinery.scoring.scores import METRICS, percentages

SAMPLES = 9_999
_CELLS_A_BATCH = 1_000_000


def bootstrap_intervals(
    documents: Sequence[Counts], *, samples: int = SAMPLES, seed: int = 0
) -> dict[str, tuple[float, float]]:
    """The 95% percentile interval of each metric's F1, from resampling documents."""
    counts, random = np.array(documents), np.random.default_rng(seed)
    chances = np.full(len(counts), 1 / len(counts))
    f1 = [
        _f1(np.tensordot(random.multinomial(len(counts), chances, size), counts, axes=1))
        for size in _batch_sizes(samples, len(counts))
    ]
    bounds = np.percentile(np.concatenate(f1), [2.5, 97.5], axis=0).T.tolist()
    return {metric: (low, high) for metric, (low, high) in zip(METRICS, bounds, strict=True)}


def paired_p_values(
    one: Sequence[Counts], other: Sequence[Counts], *, samples: int = SAMPLES, seed: int = 0
) -> dict[str, float]:
    """Two-sided approximate randomization of each metric's F1 (Noreen, 1989).

    If two systems are alike, swapping their responses to some documents is as likely to widen the
    gap between them as to narrow it. Both sequences list the same documents in the same order.
    """
    random = np.random.default_rng(seed)
    total, other_total = np.sum(one, axis=0), np.sum(other, axis=0)
    differences = np.array(other) - np.array(one)
    # The tolerance keeps rounding from splitting gaps that are really equal.
    observed = np.abs(_f1(total) - _f1(other_total)) - 1e-9
    as_wide = np.zeros(len(METRICS))
    for size in _batch_sizes(samples, len(one)):
        moved = np.tensordot(random.integers(2, size=(size, len(one))), differences, axes=1)
        as_wide += (np.abs(_f1(total + moved) - _f1(other_total - moved)) >= observed).sum(axis=0)
    return dict(zip(METRICS, ((as_wide + 1) / (samples + 1)).tolist(), strict=True))


def _f1(totals: Counts) -> NDArray[np.float64]:
    return percentages(totals)[..., 2]


def _batch_sizes(samples: int, documents: int) -> Iterator[int]:
    size = max(1, _CELLS_A_BATCH // documents)
    return (min(size, samples - done) for done in range(0, samples, size))
