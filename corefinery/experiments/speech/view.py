"""What the paper's two classifiers see of an utterance. It holds no gold appositions."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corefinery.parsing.transcripts.utterance import Tree

_PAUSE_BINS = 4


class View(NamedTuple):
    words: Sequence[str]
    tags: Sequence[str]
    entities: list[str]
    tree: Tree
    pauses: Sequence[float | None] | None


@dataclass(frozen=True)
class PauseBins:
    """No pause, then the quantiles of the pauses in training."""

    edges: tuple[float, ...]

    @classmethod
    def fit(cls, views: Iterable[View]) -> "PauseBins":
        pauses = [pause for view in views for pause in view.pauses or () if pause]
        if not pauses:
            return cls(())
        return cls((0, *np.quantile(pauses, np.arange(1, _PAUSE_BINS) / _PAUSE_BINS).tolist()))

    def around(self, view: View, first: int, after: int) -> list[str]:
        """The features for the pauses before and after a range of words."""
        return [f"pause<{self._bin(view, first)}", f"pause>{self._bin(view, after)}"]

    def _bin(self, view: View, gap: int) -> str:
        pause = view.pauses[gap] if view.pauses and self.edges else None
        return "missing" if pause is None else str(bisect_left(self.edges, pause))


def ngrams(items: Sequence[str], longest: int) -> Iterator[tuple[int, str]]:
    """Each n-gram with the position of its first item."""
    for length in range(1, longest + 1):
        for first in range(len(items) - length + 1):
            yield first, " ".join(items[first : first + length])
