"""Small word vectors, which `training.bundled.vectors` derives from spaCy's `en_core_web_lg`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from corefinery import data
from corefinery.core.arrays import Floats, Hashes, find_keys, hash_strings
from corefinery.ml.tensors import Tensors

SHIPPED_VECTORS = data.FOLDER / "vectors.safetensors"


@dataclass(frozen=True, eq=False)
class WordVectors(Tensors):
    keys: Hashes
    """Sorted hashes of the words."""
    quantised: NDArray[np.int8]  # [words, dimensions]

    def of(self, words: Sequence[str]) -> Floats:
        """The unit vector of each lower-case word; zeros for an unknown one."""
        rows = find_keys(self.keys, hash_strings(words))
        return unit_rows(self.quantised[rows].astype(np.float32) * (rows >= 0)[:, None])


def unit_rows(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-6), dtype=np.float32)


@cache
def shipped_vectors() -> WordVectors:
    return WordVectors.load(SHIPPED_VECTORS)
