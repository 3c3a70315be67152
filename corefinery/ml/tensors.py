"""Storage for models that are nothing but arrays."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import safetensors.numpy


@dataclass(frozen=True, eq=False)
class Tensors:
    """A dataclass whose fields are all arrays, kept as one safetensors file."""

    def save(self, path: Path) -> None:
        arrays = {field.name: getattr(self, field.name).copy(order="C") for field in fields(self)}
        # `save_file` would make the file unreadable for other users.
        path.write_bytes(safetensors.numpy.save(arrays))

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**safetensors.numpy.load_file(path))
