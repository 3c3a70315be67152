"""The array operations of a neural network, so that one forward pass serves two libraries.

A network is applied in NumPy, which every installation has, and trained in PyTorch through
`torch_backend`. Operations that both libraries spell alike, such as `@` and `reshape`, are used
directly.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corefinery.core.arrays import Floats, Ints

Array = Any
"""An array of the backend in use."""

_GELU_SERIES = (0.797507884, 0.0370056460, -0.000351516789)
_GELU_RANGE = 5.0


class Backend:
    def array(self, values: NDArray[Any] | Array) -> Array:
        """32-bit floats."""
        return np.asarray(values, dtype=np.float32)

    def numpy(self, values: Array) -> Floats:
        """The values alone, through which no gradient flows."""
        return np.asarray(values)

    def take(self, rows: Array, positions: Ints) -> Array:
        return rows.take(positions, axis=0)

    def sum_rows(self, table: Array, positions: Ints) -> Array:
        """For each row of `positions`, the sum of those rows of the table."""
        return sum(table.take(column, axis=0) for column in positions.T)

    def concat(self, parts: Sequence[Array], axis: int = 0) -> Array:
        return np.concatenate(parts, axis)

    def greatest(self, values: Array, axis: int) -> Array:
        return values.max(axis)

    def linear(self, inputs: Array, weight: Array, bias: Array | None) -> Array:
        # NumPy multiplies a stack of matrices one at a time.
        *leading, width = inputs.shape
        outputs = inputs.reshape(math.prod(leading), width) @ weight.T
        if bias is not None:
            outputs += bias
        return outputs.reshape(*leading, len(weight))

    def relu(self, values: Array) -> Array:
        return np.maximum(values, 0)

    def gelu(self, values: Array) -> Array:
        """Within 0.00003 of the exact function, whose `erf` NumPy lacks."""
        linear, cubic, quintic = _GELU_SERIES
        square = np.minimum(values * values, _GELU_RANGE**2)
        return 0.5 * values * (1 + np.tanh(values * (linear + square * (cubic + square * quintic))))

    def layer_norm(self, values: Array, weight: Array, bias: Array) -> Array:
        centred = values - values.mean(-1, keepdims=True)
        variance = (centred * centred).mean(-1, keepdims=True)
        return centred / np.sqrt(variance + 1e-5) * weight + bias

    def dropout(self, values: Array, rate: float) -> Array:
        return values
