"""F of what a detector finds, with its threshold chosen by cross-validation over documents."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

FOLDS = 5
THRESHOLDS = np.arange(2, 13) / 20
RESAMPLES = 2000


class Trial(NamedTuple):
    """One text's outcome."""

    document: str
    found: Callable[[float], set[Hashable]]
    """From the least confidence."""
    gold: set[Hashable]
    weight: float = 1


def count(trials: Iterable[Trial], threshold: float) -> NDArray[np.float64]:
    """[documents, 3]: what is right, found and gold."""
    counts: defaultdict[str, NDArray[np.float64]] = defaultdict(lambda: np.zeros(3))
    for document, find, gold, weight in trials:
        found = find(threshold)
        counts[document] += weight * np.array([len(found & gold), len(found), len(gold)])
    return np.array([*counts.values()])


def f_score(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    """Of counts whose last two axes are those of `count`."""
    right, found, gold = np.moveaxis(counts.sum(-2), -1, 0)
    return np.asarray(200 * right / np.maximum(found + gold, 1))


def describe(counts: NDArray[np.float64]) -> str:
    right, found, gold = counts.sum(0)
    draws = np.random.default_rng(0).integers(len(counts), size=(RESAMPLES, len(counts)))
    low, high = np.percentile(f_score(counts[draws]), [2.5, 97.5])
    return (
        f"precision {100 * right / max(found, 1):.1f}, recall {100 * right / gold:.1f} of "
        f"{gold:.0f}, F {f_score(counts):.1f} ({low:.1f}–{high:.1f})"
    )


def cross_validate(trials: Sequence[Trial]) -> str:
    """Each fold is scored at the threshold that is best on the others."""
    counts = np.array([count(trials, threshold) for threshold in THRESHOLDS])
    documents = np.arange(counts.shape[1])
    fold = documents % FOLDS
    best = np.array([f_score(counts[:, fold != each]).argmax() for each in range(FOLDS)])
    return f"{describe(counts[best[fold], documents])} at {THRESHOLDS[best].tolist()}"
