"""Boosted trees: trained by LightGBM, applied by NumPy.

Importing LightGBM takes about as long as importing spaCy, which a command that resolves one page
cannot afford. Trees are therefore applied as in QuickScorer (Lucchese et al., 2015): each test that
a row fails rules out the leaves on its left, held as a bit mask, and the leftmost leaf that remains
is the row's. One table look-up a feature then serves all trees at once.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corefinery.core.arrays import Bools, Floats, Ints
from corefinery.core.errors import CorefineryError
from corefinery.core.model_files import first_line
from corefinery.ml.columns import (
    Columns,
    as_matrix,
    categorical_positions,
    require_features,
    row_count,
)
from corefinery.ml.tensors import FeatureModel

MAX_LEAVES = 32
MAX_CATEGORIES = 64
"""A categorical feature takes the values from 0 up to this one."""

Objective = Callable[[NDArray[np.float64]], tuple[NDArray[np.float64], NDArray[np.float64]]]
"""From the current scores to the gradient and Hessian of a loss."""

_Masks = NDArray[np.uint32]
_ALL_LEAVES = np.uint32(2**MAX_LEAVES - 1)
_MASKS_IN_CACHE = 48_000
_DEFAULTS = {
    "learning_rate": 0.1,
    "num_leaves": MAX_LEAVES,
    "max_bin": 63,
    "use_missing": False,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "feature_pre_filter": False,
    "seed": 0,
    "verbosity": -1,
}


@dataclass(frozen=True, eq=False)
class Forest(FeatureModel):
    """A sum of trees over finite features. All arrays but `leaf_values` have one entry a test."""

    leaf_values: Floats  # [trees, MAX_LEAVES]
    tree: NDArray[np.int32]
    feature: NDArray[np.int32]
    """A position in `features`."""
    threshold: NDArray[np.float64]
    left_categories: NDArray[np.uint64]
    """A bit for each category that goes left; 0 for a numeric test."""
    left_leaves: _Masks

    def score(self, columns: Columns) -> Floats:
        """The raw score of each row. Columns that the forest was not trained on are ignored."""
        require_features(self.features, columns)
        lookups = [
            (table, edges.searchsorted(np.asarray(columns[name], dtype=np.float32)))
            for name, edges, table in self._tables
        ]
        tree_count = len(self.leaf_values)
        tree_offsets = np.arange(tree_count) * MAX_LEAVES - 1
        step = max(1, _MASKS_IN_CACHE // tree_count)
        scores = np.empty(row_count(columns), dtype=np.float32)
        for start in range(0, len(scores), step):
            rows = slice(start, start + step)
            alive = np.full((len(scores[rows]), tree_count), _ALL_LEAVES)
            for table, bins in lookups:
                alive &= table.take(bins[rows], axis=0)
            leftmost = np.bitwise_count(alive ^ (alive - np.uint32(1)))
            scores[rows] = self.leaf_values.take(leftmost + tree_offsets).sum(axis=1)
        return scores

    def probability(self, columns: Columns) -> Floats:
        """For a forest that was trained on binary labels."""
        return sigmoid(self.score(columns))

    @cached_property
    def _tables(self) -> list[tuple[str, Floats, _Masks]]:
        """For each tested feature, its bin edges and the leaves that each bin leaves alive."""
        tables = []
        for feature in np.unique(self.feature).tolist():
            tests = np.flatnonzero(self.feature == feature)
            is_categorical = self.left_categories[tests[0]] != 0
            build = self._categorical_table if is_categorical else self._numeric_table
            tables.append((self.features[feature], *build(tests)))
        return tables

    def _numeric_table(self, tests: NDArray[np.intp]) -> tuple[Floats, _Masks]:
        # Rounding down keeps `value <= threshold` the same for every 32-bit value.
        exact = self.threshold[tests]
        rounded = exact.astype(np.float32)
        rounded = np.where(rounded > exact, np.nextafter(rounded, np.float32(-np.inf)), rounded)
        edges, edge_of_test = np.unique(rounded, return_inverse=True)
        table = np.full((len(edges) + 1, len(self.leaf_values)), _ALL_LEAVES)
        np.bitwise_and.at(table, (edge_of_test + 1, self.tree[tests]), ~self.left_leaves[tests])
        return edges, np.bitwise_and.accumulate(table)

    def _categorical_table(self, tests: NDArray[np.intp]) -> tuple[Floats, _Masks]:
        categories = np.arange(MAX_CATEGORIES, dtype=np.uint64)
        category, test = np.nonzero((self.left_categories[tests] >> categories[:, None]) & 1 == 0)
        table = np.full((MAX_CATEGORIES, len(self.leaf_values)), _ALL_LEAVES)
        np.bitwise_and.at(table, (category, self.tree[tests[test]]), ~self.left_leaves[tests[test]])
        return categories[:-1].astype(np.float32), table


def sigmoid(scores: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(scores / 2), dtype=np.float32)


def train_forest(
    columns: Columns,
    target: Bools | Objective,
    *,
    trees: int,
    settings: Mapping[str, float] | None = None,
) -> Forest:
    """Train on binary labels or a custom loss. `settings` are LightGBM's parameters."""
    try:
        import lightgbm
    except OSError as error:
        raise CorefineryError(
            f"LightGBM, which training uses, cannot be loaded ({first_line(error)}). It needs "
            "OpenMP: `brew install libomp` on macOS, or `apt-get install libgomp1` on Debian."
        ) from error

    if callable(target):
        labels, objective = None, lambda scores, _dataset: target(scores)
    else:
        labels, objective = target, None
    parameters = {**_DEFAULTS, **(settings or {}), "objective": objective or "binary"}
    categorical = categorical_positions(columns)
    dataset = lightgbm.Dataset(as_matrix(columns), labels, categorical_feature=categorical)
    booster = lightgbm.train(parameters, dataset, num_boost_round=trees)
    roots = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
    return _compile(tuple(columns), roots)


def _compile(features: tuple[str, ...], roots: list[dict[str, Any]]) -> Forest:
    leaf_values = np.zeros((len(roots), MAX_LEAVES), dtype=np.float32)
    tests: list[tuple[int, int, float, int, int]] = []

    def visit(tree: int, node: dict[str, Any], first_leaf: int) -> int:
        """Number the leaves under `node` from left to right, and return the next number."""
        if "leaf_value" in node:
            leaf_values[tree, first_leaf] = node["leaf_value"]
            return first_leaf + 1
        middle = visit(tree, node["left_child"], first_leaf)
        if node["decision_type"] == "==":
            threshold = 0.0
            categories = sum(1 << int(value) for value in str(node["threshold"]).split("||"))
        else:
            threshold, categories = node["threshold"], 0
        left_leaves = (1 << middle) - (1 << first_leaf)
        tests.append((tree, node["split_feature"], threshold, categories, left_leaves))
        return visit(tree, node["right_child"], middle)

    for tree, root in enumerate(roots):
        visit(tree, root, 0)
    columns = np.array(tests, dtype="i4,i4,f8,u8,u4")
    return Forest(features, leaf_values, *(columns[f"f{field}"] for field in range(5)))


def compete(scores: NDArray[np.floating[Any]], group: Ints) -> NDArray[np.float64]:
    """A softmax within each group, in which choosing nothing scores 0."""
    weights = np.exp(scores.astype(np.float64))
    return weights / (1 + np.bincount(group, weights)[group])


def competing_loss(labels: Bools, group: Ints, weights: Floats | float = 1) -> Objective:
    """The cross-entropy of `compete`, where a group has one true row or none."""

    def objective(scores: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        probability = compete(scores, group)
        return weights * (probability - labels), weights * probability * (1 - probability)

    return objective
