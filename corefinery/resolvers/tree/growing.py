"""Grow a tree by entropy with scikit-learn, and prune it by C4.5's pessimistic error estimate."""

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
    weights = np.concatenate((instances.totals - instances.coreferent, instances.coreferent))
    labels, columns = np.divmod(np.flatnonzero(weights), len(instances.totals))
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
    return _export(learner.fit(inputs, labels, weights[weights > 0]), tests)


def _tests(features: tuple[str, ...]) -> list[tuple[str, int | None]]:
    """The learner's inputs: numbers as they are, and categories one-hot."""
    return [
        (name, category)
        for name in features
        for category in (
            (None,) if name in NUMERIC else range(len(AGREEMENT)) if name in THREE_VALUED else (1,)
        )
    ]


def _export(learner: DecisionTreeClassifier, tests: list[tuple[str, int | None]]) -> DecisionTree:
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
        elif (category := tests[test][1]) is None:
            nodes.append(Node(*counts, tests[test][0], int(threshold // 1), yes=low, no=high))
        else:
            nodes.append(Node(*counts, tests[test][0], category, yes=high, no=low))
    return DecisionTree(tuple(nodes))


def prune_tree(tree: DecisionTree, confidence: float) -> DecisionTree:
    """Cut each subtree that is expected to err no less than a leaf. Less confidence cuts more."""
    pairs, coreferent = np.array([(node.pairs, node.coreferent) for node in tree.nodes]).T
    errors = np.minimum(coreferent, pairs - coreferent)
    # The upper confidence limit of a binomial error rate.
    expected = (pairs * betaincinv(errors + 1, pairs - errors, 1 - confidence)).tolist()
    nodes = list(tree.nodes)
    for index, node in reversed(list(enumerate(nodes))):
        if node.feature and (below := expected[node.yes] + expected[node.no]) < expected[index]:
            expected[index] = below
        else:
            nodes[index] = Node(node.pairs, node.coreferent)
    return DecisionTree(_reachable(nodes))


def _reachable(nodes: list[Node]) -> tuple[Node, ...]:
    kept = [nodes[0]]
    for index, node in enumerate(kept):
        if node.feature:
            kept[index] = node._replace(yes=len(kept), no=len(kept) + 1)
            kept += [nodes[node.yes], nodes[node.no]]
    return tuple(kept)
