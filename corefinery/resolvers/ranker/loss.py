"""The ranking loss: a softmax over each mention's antecedents and "none", whose score is 0."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefinery.core.arrays import Bools, Floats, Ints
from corefinery.ml.boosting import Forest, train_forest
from corefinery.ml.columns import Columns, as_floats, concatenate
from corefinery.resolvers.common.labelled import corefer
from corefinery.resolvers.common.pairs import Pairs

_Values = NDArray[np.float64]
_BASE_SCORE = -4.0
_DESCRIPTION_BONUS = 4.0


def prior_scores(columns: Columns) -> Floats:
    """The score at which each pair starts, against 0 for having no antecedent.

    A noun that the corpus keeps saying of one type of name (`the company`) starts well ahead with
    such names. Annotated corpora outside news have too few of these links for trees to learn that,
    and where they have enough, the trees correct this prior.
    """
    return (_BASE_SCORE + _DESCRIPTION_BONUS * columns["describes the name"]).astype(np.float32)


class TrainingPairs(NamedTuple):
    """The pairs of many documents, with their labels."""

    columns: Columns
    prior: Floats
    anaphor: Ints
    """Numbered through all the documents. The pairs of one anaphor are adjacent."""
    is_right: Bools

    @classmethod
    def gather(cls, blocks: Iterable[tuple[Columns, Pairs, Ints]]) -> "TrainingPairs":
        """Each block has features, their pairs, and the gold entity of each mention or -1."""
        features, parts, offset = [], [], 0
        for columns, pairs, entities in blocks:
            features.append(as_floats(columns))
            parts.append((prior_scores(columns), pairs.anaphor + offset, corefer(entities, *pairs)))
            offset += len(entities)
        prior, anaphor, is_right = map(np.concatenate, zip(*parts, strict=True))
        return cls(concatenate(features), prior, anaphor, is_right)


def softmax_gradient(
    scores: _Values | Floats, anaphor: Ints, is_right: Bools
) -> tuple[_Values, _Values]:
    """The gradient and Hessian of minus the log probability of all right answers together."""
    weights = np.exp(scores, dtype=np.float64)
    probability = weights / (1 + np.bincount(anaphor, weights))[anaphor]
    right = np.flatnonzero(is_right)
    gradient = probability.copy()
    gradient[right] -= weights[right] / np.bincount(anaphor[right], weights[right])[anaphor[right]]
    return gradient, probability * (1 - probability)


def train_ranking(pairs: TrainingPairs, *, trees: int, settings: Mapping[str, float]) -> Forest:
    return train_forest(
        pairs.columns,
        lambda scores: softmax_gradient(scores + pairs.prior, pairs.anaphor, pairs.is_right),
        trees=trees,
        settings=settings,
    )
