"""Named feature columns, and the counts and distances that features are made of."""

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corefinery.core.arrays import Floats, Ints, expand_ranges, place_in_run
from corefinery.core.errors import CorefineryError

Columns = dict[str, NDArray[Any]]
"""Features by name. A name that ends in `#` holds categories."""

FAR = 10_000
"""The distance to something that is not there, and the greatest distance told apart."""


def row_count(columns: Columns) -> int:
    return len(next(iter(columns.values())))


def require_features(needed: Iterable[str], computed: Container[str]) -> None:
    if missing := [name for name in needed if name not in computed]:
        raise CorefineryError(
            "The model needs features that this corefinery does not compute: "
            f"{', '.join(map(repr, missing))}. Use the version that trained it, or train it again."
        )


def as_floats(columns: Columns) -> Columns:
    """In the type that models read, which takes half the memory of most columns."""
    return {name: np.asarray(column, dtype=np.float32) for name, column in columns.items()}


def as_matrix(columns: Columns, names: Sequence[str] | None = None) -> Floats:
    """[rows, features], with each feature contiguous: those named, or else all."""
    names = list(columns) if names is None else names
    require_features(names, columns)
    return np.array([columns[name] for name in names], dtype=np.float32).T


def categorical_positions(names: Iterable[str]) -> list[int]:
    return [position for position, name in enumerate(names) if name.endswith("#")]


def concatenate(blocks: Iterable[Columns]) -> Columns:
    """The rows of all blocks, as 32-bit floats. The first block says which features there are."""
    parts = [as_floats(block) for block in blocks]
    return {name: np.concatenate([part.pop(name) for part in parts]) for name in list(parts[0])}


def pick(columns: Mapping[str, NDArray[Any]], rows: NDArray[Any], prefix: str = "") -> Columns:
    return {prefix + name: column[rows] for name, column in columns.items()}


def agreement(left: Ints, right: Ints) -> Ints:
    """1 where two attributes agree, -1 where they differ, 0 where either is unknown (zero)."""
    return np.where((left == 0) | (right == 0), 0, np.where(left == right, 1, -1))


def rank_in_group(groups: Ints, scores: Floats) -> Ints:
    """0 for the best score of each group, 1 for the next, and so on; the earlier wins a tie."""
    order = np.lexsort((-scores, groups))
    ranks = np.empty(len(groups), dtype=np.int64)
    ranks[order] = place_in_run(groups[order])
    return ranks


class Timeline:
    """Keyed events at positions, for asking what happened under a key before a position."""

    _STRIDE = 2**24

    def __init__(self, keys: Ints, positions: Ints) -> None:
        stamps = keys * self._STRIDE + positions
        self.order = stamps.argsort(kind="stable")
        self._stamps = stamps[self.order]

    def bounds(self, keys: Ints, start: Ints | int, end: Ints) -> tuple[Ints, Ints]:
        """The range of `order` that holds each key's events at positions in `[start, end)`."""
        base = keys * self._STRIDE
        low = self._stamps.searchsorted(base + np.maximum(start, 0))
        return low, self._stamps.searchsorted(base + end)

    def count(self, keys: Ints, start: Ints | int, end: Ints) -> Ints:
        low, high = self.bounds(keys, start, end)
        return high - low

    def latest(self, keys: Ints, end: Ints, limit: int) -> tuple[Ints, Ints]:
        """Up to `limit` events of each key before `end`, as (query, event)."""
        low, high = self.bounds(keys, 0, end)
        queries, places = expand_ranges(np.maximum(low, high - limit), high)
        return queries, self.order[places]


def gaps(codes: Ints, positions: Ints) -> tuple[Ints, Ints]:
    """The distance back to the previous item with the same code, and on to the next."""
    order = np.lexsort((positions, codes))
    steps = np.where(np.diff(codes[order]) == 0, np.minimum(np.diff(positions[order]), FAR), FAR)
    back, ahead = np.full((2, len(codes)), FAR)
    back[order[1:]], ahead[order[:-1]] = steps, steps
    return back, ahead


def roots(antecedents: Ints) -> Ints:
    """Follow each mention's links back to the first of its entity; -1 is no link."""
    root = np.where(antecedents < 0, np.arange(len(antecedents)), antecedents)
    while not np.array_equal(root, earlier := root[root]):
        root = earlier
    return root
