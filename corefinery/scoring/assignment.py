"""The best one-to-one pairing in a sparse table of weights."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from corefinery.arrays import Bools, Ints


def best_assignment(rows: Ints, columns: Ints, weights: NDArray[np.float64]) -> Bools:
    """Choose the distinct positive cells of greatest total weight, one at most a row or column."""
    chosen = (np.bincount(rows)[rows] == 1) & (np.bincount(columns)[columns] == 1)
    contested = np.flatnonzero(~chosen)
    if len(contested):
        chosen[contested] = _solve(rows[contested], columns[contested], weights[contested])
    return chosen


def _solve(rows: Ints, columns: Ints, weights: NDArray[np.float64]) -> Bools:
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
