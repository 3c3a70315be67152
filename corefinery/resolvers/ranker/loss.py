"""Training a forest to rank antecedents."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefinery.arrays import Ints
from corefinery.boosting import Forest, train_forest
from corefinery.knowledge.labelled import corefer
from corefinery.resolvers.ranker.columns import Columns, as_matrix, categorical
from corefinery.resolvers.ranker.drafting import PAIR_PRIOR
from corefinery.resolvers.ranker.pairs import Pairs

_Scores = NDArray[np.float64]


class RankingBlock(NamedTuple):
    features: Columns
    pairs: Pairs
    entities: Ints
    """The gold entity of each of the document's mentions, or -1."""


def train_ranking(
    blocks: Iterable[RankingBlock], *, trees: int, settings: Mapping[str, float]
) -> Forest:
    """Maximise the summed softmax probability of the right antecedents, or else of having none."""
    matrices, choices, labels, categories, offset = [], [], [], [], 0
    for features, pairs, entities in blocks:
        matrices.append(as_matrix(features))
        choices.append(pairs.anaphor + offset)
        labels.append(corefer(entities, *pairs))
        categories, offset = categorical(features), offset + len(entities)
    choice, is_right = np.concatenate(choices), np.concatenate(labels)
    right = np.flatnonzero(is_right)

    def objective(scores: _Scores) -> tuple[_Scores, _Scores]:
        weights = np.exp(scores + PAIR_PRIOR)
        probability = weights / (1 + np.bincount(choice, weights))[choice]
        gradient = probability.copy()
        gradient[right] -= (
            weights[right] / np.bincount(choice[right], weights[right])[choice[right]]
        )
        return gradient, probability * (1 - probability)

    features_matrix = np.concatenate(matrices)
    matrices.clear()
    return train_forest(
        features_matrix, objective, trees=trees, categorical=categories, settings=settings
    )
