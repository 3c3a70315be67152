"""Storage for models that are arrays, with the names of the features that they read."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np
import safetensors.numpy


@dataclass(frozen=True, eq=False)
class Tensors:
    """A dataclass whose fields are all arrays, kept as one safetensors file."""

    def save(self, path: Path) -> None:
        self._write(path, None)

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**safetensors.numpy.load_file(path))

    def _write(self, path: Path, metadata: dict[str, str] | None) -> None:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        arrays = {n: v.copy(order="C") for n, v in values.items() if isinstance(v, np.ndarray)}
        # `save_file` would make the file unreadable for other users.
        path.write_bytes(safetensors.numpy.save(arrays, metadata))


@dataclass(frozen=True, eq=False)
class FeatureModel(Tensors):
    """A model that reads its features by name, so that the code may add and reorder them."""

    features: tuple[str, ...]
    """The names, in the order in which the arrays number them."""

    def save(self, path: Path) -> None:
        self._write(path, {"features": json.dumps(self.features)})

    @classmethod
    def load(cls, path: Path, format_1: Sequence[str] = ()) -> Self:
        """`format_1` lists the features of a file in the first format, which holds no names."""
        with safetensors.safe_open(path, "np") as file:
            names = (file.metadata() or {}).get("features")
        features = tuple(json.loads(names) if names else format_1)
        if not features:
            raise ValueError(f"{path} does not name its features, and no list of them was given")
        return cls(features, **safetensors.numpy.load_file(path))
