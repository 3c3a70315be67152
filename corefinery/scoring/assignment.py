"""The best one-to-one pairing in a sparse table of weights."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from corefinery.core.arrays import Bools, Ints


def best_assignment(rows: Ints, columns: Ints, weights: NDArray[np.float64]) -> Bools:
    """Choose the distinct positive cells of greatest total weight, one at most a row or column."""
    # Columns are numbered below zero, so that one number names either end of a cell.
    ends = list(zip(rows.tolist(), (~columns).tolist(), strict=True))
    remaining, folded = _fold_leaves(ends, weights.tolist())
    chosen = np.zeros(len(ends), dtype=np.bool_)
    if remaining:
        core = np.array(list(remaining))
        chosen[core] = _solve(rows[core], columns[core], np.array(list(remaining.values())))
    taken = {end for cell in np.flatnonzero(chosen).tolist() for end in ends[cell]}
    for cell in reversed(folded):
        if taken.isdisjoint(ends[cell]):
            chosen[cell] = True
            taken.update(ends[cell])
    return chosen


def _fold_leaves(
    ends: list[tuple[int, int]], weights: list[float]
) -> tuple[dict[int, float], list[int]]:
    """Shrink the problem without changing its optimum, because the solver's time is quadratic.

    A cell alone in its row is taken unless its column finds something better. So it can be set
    aside if the column's other cells count only for what they add. The same holds for columns.
    Returns the weights that remain, by cell, and the cells set aside, in order.
    """
    cells_at: defaultdict[int, set[int]] = defaultdict(set)
    for cell, pair in enumerate(ends):
        for end in pair:
            cells_at[end].add(cell)
    discount: defaultdict[int, float] = defaultdict(float)

    def gain(cell: int) -> float:
        return weights[cell] - discount[ends[cell][0]] - discount[ends[cell][1]]

    folded, leaves = [], [end for end, cells in cells_at.items() if len(cells) == 1]
    for leaf in leaves:
        if not cells_at[leaf]:
            continue
        cell = cells_at[leaf].pop()
        other = sum(ends[cell]) - leaf
        cells_at[other].remove(cell)
        if (added := gain(cell)) > 0:
            discount[other] += added
            folded.append(cell)
        if len(cells_at[other]) == 1:
            leaves.append(other)
    left = sorted(set().union(*cells_at.values()))
    return {cell: gain(cell) for cell in left if gain(cell) > 0}, folded


def _solve(rows: Ints, columns: Ints, weights: NDArray[np.float64]) -> Bools:
    # Every flow imports the scorer, and few of them score.
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    rows, columns = (np.unique(side, return_inverse=True)[1] for side in (rows, columns))
    height, width = rows.max() + 1, columns.max() + 1
    # The solver matches every row, so each gets a spare column that stands for "unmatched". It also
    # reads zero as no cell, so every weight is raised by one.
    spare = np.arange(height)
    cells = np.append(rows, spare), np.append(columns, width + spare)
    table = csr_array(
        (np.append(weights + 1, np.ones(height)), [side.astype(np.int32) for side in cells])
    )
    _, column_of_row = min_weight_full_bipartite_matching(table, maximize=True)
    chosen: Bools = column_of_row[rows] == columns
    return chosen
