"""The ranking loss: a softmax over each mention's antecedents and "none", whose score is 0."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefinery.core.arrays import Bools, Floats, Ints
from corefinery.ml.boosting import Forest, train_forest
from corefinery.ml.columns import Columns, as_matrix, categorical_positions
from corefinery.resolvers.common.labelled import corefer
from corefinery.resolvers.common.pair_features import prior_scores
from corefinery.resolvers.common.pairs import Pairs

_Values = NDArray[np.float64]


class Choices(NamedTuple):
    """The training pairs of many documents."""

    features: Floats
    prior: Floats
    choice: Ints
    """Equal for the pairs of one anaphor, which are adjacent."""
    is_right: Bools
    categorical: list[int]

    @classmethod
    def gather(cls, blocks: Iterable[tuple[Columns, Pairs, Ints]]) -> "Choices":
        """Each block has features, their pairs, and the gold entity of each mention or -1."""
        parts, offset = [], 0
        for columns, pairs, entities in blocks:
            is_right = corefer(entities, *pairs)
            parts.append(
                (as_matrix(columns), prior_scores(columns), pairs.anaphor + offset, is_right)
            )
            offset += len(entities)
        features, prior, choice, is_right = map(np.concatenate, zip(*parts, strict=True))
        return cls(features, prior, choice, is_right, categorical_positions(columns))


def softmax_gradient(
    scores: _Values | Floats, choice: Ints, is_right: Bools
) -> tuple[_Values, _Values]:
    """The gradient and Hessian of minus the log probability of all right answers together."""
    weights = np.exp(scores, dtype=np.float64)
    probability = weights / (1 + np.bincount(choice, weights))[choice]
    right = np.flatnonzero(is_right)
    gradient = probability.copy()
    gradient[right] -= weights[right] / np.bincount(choice[right], weights[right])[choice[right]]
    return gradient, probability * (1 - probability)


def train_ranking(choices: Choices, *, trees: int, settings: Mapping[str, float]) -> Forest:
    return train_forest(
        choices.features,
        lambda scores: softmax_gradient(scores + choices.prior, choices.choice, choices.is_right),
        trees=trees,
        categorical=choices.categorical,
        settings=settings,
    )
