"""Small parts of the network."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from corefinery.ml.boosting import MAX_CATEGORIES
from corefinery.ml.columns import Columns


class Part(nn.Module):  # type: ignore[misc]
    def tensor(self, array: NDArray[np.generic]) -> Tensor:
        """An array on this module's device."""
        return torch.as_tensor(array, device=next(self.parameters()).device)


class ColumnLayer(Part):
    """A linear layer over named feature columns, in which categories count as one-hot."""

    def __init__(self, names: Sequence[str], width: int) -> None:
        super().__init__()
        self._numeric = [name for name in names if not name.endswith("#")]
        self._categorical = [name for name in names if name.endswith("#")]
        self.numbers = nn.Linear(2 * len(self._numeric), width)
        self.categories = nn.Parameter(
            0.05 * torch.randn(len(self._categorical) * MAX_CATEGORIES, width)
        )

    def forward(self, columns: Columns) -> Tensor:
        values = self.tensor(np.array([columns[name] for name in self._numeric], dtype=np.float32))
        # Counts and distances have long tails, and zero is often a case of its own.
        output = self.numbers(torch.cat((values.asinh() / 2, values == 0)).T)
        if self._categorical:
            codes = np.column_stack([columns[name] % MAX_CATEGORIES for name in self._categorical])
            codes = self.tensor(codes + MAX_CATEGORIES * np.arange(len(self._categorical)))
            output = output + nn.functional.embedding_bag(codes, self.categories, mode="sum")
        return output


class Dropout(Part):
    """Cuts its masks from one long mask, since drawing them anew took a third of training."""

    _POOL = 2**18

    def __init__(self, rate: float) -> None:
        super().__init__()
        self._rate = rate
        self._pool: Tensor | None = None

    def forward(self, inputs: Tensor) -> Tensor:
        if not self.training:
            return inputs
        width = inputs.shape[-1]
        if self._pool is None:
            self._pool = nn.functional.dropout(inputs.new_ones(self._POOL), self._rate)
        starts = torch.randint(self._POOL - width, (inputs.numel() // width,), device=inputs.device)
        return inputs * self._pool.unfold(0, width, 1).index_select(0, starts).view_as(inputs)


def distance_buckets(distances: Tensor) -> Tensor:
    """Below 32: exact for the shortest distances, then three buckets to a doubling."""
    return (3 * torch.log2(1.0 + distances.abs())).long().clamp(max=31)


def take(rows: Tensor, positions: Tensor) -> Tensor:
    """`rows[positions]`, whose gradient is several times slower on a CPU."""
    return rows.index_select(0, positions.flatten()).unflatten(0, positions.shape)
