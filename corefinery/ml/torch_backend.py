"""The backend in which networks are trained."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from corefinery.core.arrays import Floats, Ints
from corefinery.ml.backend import Array, Backend

_MASK_POOL = 2**18


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@cache
def has_fast_bf16() -> bool:
    if torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported())
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def is_plain_attention_faster() -> bool:
    """In training on a CPU, PyTorch's fused attention gains nothing from bf16."""
    return has_fast_bf16() and not torch.cuda.is_available()


class TorchBackend(Backend):
    def __init__(self, dropout_scale: float = 1.0) -> None:
        """`dropout_scale` multiplies every rate of dropout. Much data needs less of it."""
        self.device = best_device()
        self.dropout_scale = dropout_scale
        self._masks: dict[float, Array] = {}

    def array(self, values: NDArray[Any] | Array) -> Array:
        return torch.as_tensor(values, device=self.device).float()

    def indices(self, positions: NDArray[Any]) -> Array:
        return torch.as_tensor(positions, device=self.device)

    def numpy(self, values: Array) -> Floats:
        array: Floats = values.detach().cpu().numpy()
        return array

    def take(self, rows: Array, positions: Ints) -> Array:
        # The gradient of `rows[positions]` is several times slower on a CPU.
        taken = rows.index_select(0, self.indices(positions.ravel()))
        return taken.reshape(*positions.shape, *rows.shape[1:])

    def sum_rows(self, table: Array, positions: Ints) -> Array:
        return functional.embedding_bag(self.indices(positions), table, mode="sum")

    def concat(self, parts: Sequence[Array], axis: int = 0) -> Array:
        return torch.cat(list(parts), axis)

    def greatest(self, values: Array, axis: int) -> Array:
        return values.max(axis).values

    def linear(self, inputs: Array, weight: Array, bias: Array | None) -> Array:
        return functional.linear(inputs, weight, bias)

    def relu(self, values: Array) -> Array:
        return values.relu()

    def gelu(self, values: Array) -> Array:
        return functional.gelu(values)

    def layer_norm(self, values: Array, weight: Array, bias: Array) -> Array:
        return functional.layer_norm(values, weight.shape, weight, bias)

    def dropout(self, values: Array, rate: float) -> Array:
        """Masks are cut from one long mask, since drawing each anew takes a third of training."""
        if not (rate := rate * self.dropout_scale):
            return values
        if rate not in self._masks:
            # Drawn apart from PyTorch's seed, so that resumed training has the same masks.
            is_kept = np.random.default_rng(0).random(_MASK_POOL) >= rate
            self._masks[rate] = self.array(is_kept / (1 - rate))
        width = values.shape[-1]
        starts = torch.randint(_MASK_POOL - width, (values.numel() // width,), device=self.device)
        return values * self._masks[rate].unfold(0, width, 1).index_select(0, starts).view_as(
            values
        )
