import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from corefinery.scoring.assignment import best_assignment


@pytest.mark.parametrize("density", [0.03, 0.08, 0.15, 0.5])
def test_the_total_equals_that_of_a_dense_solver(density):
    random = np.random.default_rng(0)
    for _ in range(50):
        table = random.integers(1, 7, (20, 16)) / 7 * (random.random((20, 16)) < density)
        rows, columns = table.nonzero()
        chosen = best_assignment(rows, columns, table[rows, columns])
        assert len(set(rows[chosen])) == len(set(columns[chosen])) == chosen.sum()
        best = table[linear_sum_assignment(table, maximize=True)].sum()
        assert table[rows, columns][chosen].sum() == pytest.approx(best)
