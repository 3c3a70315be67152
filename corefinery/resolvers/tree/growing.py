"""Grow a tree by entropy with scikit-learn, and prune it by C4.5's pessimistic error estimate."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import betaincinv
from sklearn.tree import DecisionTreeClassifier

from corefinery.resolvers.tree.features import NUMERIC, THREE_VALUED
from corefinery.resolvers.tree.grammatical import AGREEMENT
from corefinery.resolvers.tree.instances import Instances
from corefinery.resolvers.tree.tree import DecisionTree, Node

MIN_PAIRS_A_LEAF = 2
"""C4.5's default."""


def grow_tree(instances: Instances) -> DecisionTree:
    pairs, coreferent = int(instances.totals.sum()), int(instances.coreferent.sum())
    if not 0 < coreferent < pairs or pairs < 2 * MIN_PAIRS_A_LEAF:
        return DecisionTree((Node(pairs, coreferent),))
    # With similar pairs side by side, the learner misses the processor's cache less often.
    order = np.lexsort(instances.values)
    weights = np.column_stack((instances.totals - instances.coreferent, instances.coreferent))[
        order
    ]
    places, labels = weights.nonzero()
    columns = order[places]
    tests = _tests(instances.features)
    inputs = np.empty((len(columns), len(tests)), dtype=np.float32, order="F")
    for place, (name, category) in enumerate(tests):
        values = instances.values[instances.features.index(name), columns]
        inputs[:, place] = values if category is None else values == category
    learner = DecisionTreeClassifier(
        criterion="entropy",
        min_weight_fraction_leaf=(MIN_PAIRS_A_LEAF - 0.5) / pairs,
        random_state=0,
    )
    seen = {
        name: np.unique(values).tolist()
        for name, values in zip(instances.features, instances.values, strict=True)
        if name in NUMERIC
    }
    return _export(learner.fit(inputs, labels, weights[places, labels]), tests, seen)


def _tests(features: tuple[str, ...]) -> list[tuple[str, int | None]]:
    """The learner's inputs: numbers as they are, and categories one-hot."""
    return [
        (name, category)
        for name in features
        for category in (
            (None,) if name in NUMERIC else range(len(AGREEMENT)) if name in THREE_VALUED else (1,)
        )
    ]


def _export(
    learner: DecisionTreeClassifier, tests: list[tuple[str, int | None]], seen: dict[str, list[int]]
) -> DecisionTree:
    """As in C4.5, a threshold moves down to a value that was `seen` in training."""
    grown, nodes = learner.tree_, []
    columns = (
        grown.weighted_n_node_samples,
        grown.value[:, 0, 1],
        grown.feature,
        grown.threshold,
        grown.children_left,
        grown.children_right,
    )
    for pairs, share, test, threshold, low, high in zip(
        *(c.tolist() for c in columns), strict=True
    ):
        counts = round(pairs), round(pairs * share)
        if low < 0:
            nodes.append(Node(*counts))
            continue
        name, category = tests[test]
        if category is None:
            value = seen[name][bisect_right(seen[name], threshold) - 1]
            nodes.append(Node(*counts, name, value, yes=low, no=high))
        else:
            nodes.append(Node(*counts, name, category, yes=high, no=low))
    return DecisionTree(tuple(nodes))


def prune_tree(tree: DecisionTree, confidences: Sequence[float]) -> Iterator[DecisionTree]:
    """Cut each subtree that is expected to err no less than a leaf. Less confidence cuts more."""
    pairs, coreferent = np.array([node[:2] for node in tree.nodes]).T
    errors = np.minimum(coreferent, pairs - coreferent)
    splits = [(index, node.yes, node.no) for index, node in enumerate(tree.nodes) if node.feature]
    for confidence in confidences:
        # The upper confidence limit of a binomial error rate.
        expected = (pairs * betaincinv(errors + 1, pairs - errors, 1 - confidence)).tolist()
        kept = set()
        for index, yes, no in reversed(splits):
            if (below := expected[yes] + expected[no]) < expected[index]:
                expected[index] = below
                kept.add(index)
        yield _keep_splits(tree, kept)


def _keep_splits(tree: DecisionTree, kept: set[int]) -> DecisionTree:
    reached, nodes = [0], []
    for index in reached:
        node = tree.nodes[index]
        if index in kept:
            nodes.append(node._replace(yes=len(reached), no=len(reached) + 1))
            reached += [node.yes, node.no]
        else:
            nodes.append(Node(node.pairs, node.coreferent))
    return DecisionTree(tuple(nodes))
