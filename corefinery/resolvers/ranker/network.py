"""A one-layer network over the reranker's features. Its errors differ from those of the trees."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corefinery.core.arrays import Floats, Ints, expand_ranges
from corefinery.ml.boosting import MAX_CATEGORIES
from corefinery.ml.columns import Columns, as_matrix, categorical_positions
from corefinery.ml.tensors import FeatureModel
from corefinery.resolvers.ranker.loss import TrainingPairs, softmax_gradient

_HIDDEN = 128
_EPOCHS = 8
_ANAPHORS_A_BATCH = 128
_LEARNING_RATE = 2e-3
_WEIGHT_DECAY = 0.05
_DROPOUT = 0.3


@dataclass(frozen=True, eq=False)
class Network(FeatureModel):
    categorical: Ints
    """Positions in `features`."""
    inputs: Ints
    """The expanded columns that varied in training."""
    mean: Floats
    scale: Floats
    hidden_weights: Floats  # [inputs, hidden]
    hidden_bias: Floats
    output_weights: Floats

    def score(self, columns: Columns) -> Floats:
        inputs = self._prepared(as_matrix(columns, self.features))
        return self._hidden(inputs) @ self.output_weights

    def _prepared(self, matrix: Floats) -> Floats:
        return (_expanded(matrix, self.categorical)[:, self.inputs] - self.mean) * self.scale

    def _hidden(self, inputs: Floats) -> Floats:
        return np.maximum(inputs @ self.hidden_weights + self.hidden_bias, 0)


def _expanded(matrix: Floats, categorical: Ints) -> Floats:
    """Each value on two log-like scales, for counts and for probabilities; then one-hots."""
    one_hot = matrix[:, categorical, None] == np.arange(MAX_CATEGORIES)
    one_hot = one_hot.reshape(len(matrix), len(categorical) * MAX_CATEGORIES)
    return np.hstack((np.arcsinh(matrix), np.arcsinh(200 * matrix), one_hot))


def train_network(pairs: TrainingPairs) -> Network:
    random = np.random.default_rng(0)
    features, matrix = tuple(pairs.columns), as_matrix(pairs.columns)
    categorical = np.array(categorical_positions(features))
    sample = _expanded(matrix[:: 1 + len(matrix) // 20_000], categorical)
    inputs = np.flatnonzero(sample.std(axis=0) > 0)
    network = Network(
        features,
        categorical,
        inputs,
        sample[:, inputs].mean(axis=0),
        1 / np.maximum(sample[:, inputs].std(axis=0), 0.3),
        random.normal(0, 0.03, (len(inputs), _HIDDEN)).astype(np.float32),
        np.zeros(_HIDDEN, dtype=np.float32),
        np.zeros(_HIDDEN, dtype=np.float32),
    )
    optimiser = _Adam([network.hidden_weights, network.hidden_bias, network.output_weights])
    bounds = np.append(np.flatnonzero(np.diff(pairs.anaphor, prepend=-1)), len(pairs.anaphor))
    count = len(bounds) - 1
    batches = [
        batch
        for _ in range(_EPOCHS)
        for batch in np.array_split(random.permutation(count), 1 + count // _ANAPHORS_A_BATCH)
    ]
    for step, batch in enumerate(batches):
        owners, rows = expand_ranges(bounds[batch], bounds[batch + 1])
        inputs_of_batch = network._prepared(matrix[rows])
        is_kept = random.random((len(rows), _HIDDEN), dtype=np.float32) > _DROPOUT
        kept = is_kept / np.float32(1 - _DROPOUT)
        hidden = network._hidden(inputs_of_batch) * kept
        scores = hidden @ network.output_weights + pairs.prior[rows]
        gradient = softmax_gradient(scores, owners, pairs.is_right[rows])[0].astype(np.float32)
        back = np.outer(gradient, network.output_weights) * kept * (hidden > 0)
        rate = _LEARNING_RATE * (1 - step / len(batches))
        optimiser.step([inputs_of_batch.T @ back, back.sum(axis=0), gradient @ hidden], rate)
    return network


class _Adam:
    def __init__(self, parameters: Sequence[Floats]) -> None:
        self.parameters = parameters
        self.means = [np.zeros_like(parameter) for parameter in parameters]
        self.squares = [np.ones_like(parameter) for parameter in parameters]

    def step(self, gradients: Sequence[NDArray[np.floating]], rate: float) -> None:
        for parameter, gradient, mean, square in zip(
            self.parameters, gradients, self.means, self.squares, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            parameter -= rate * (mean / (np.sqrt(square) + 1e-6) + _WEIGHT_DECAY * parameter)
