"""An apposition in a parsed document, and the confidence that both detectors give it.

An apposition's phrases are its HEAD, the more specific ("Ann Lee"), and its ATTR or attribute
("a lawyer"), as OntoNotes names them. A HEAD is a whole phrase. In this package's prose, "head" in
lower case is a phrase's syntactic head: one token.
"""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from corefinery.core.arrays import Ints

Kind = Literal["apposition", "title"]


@dataclass(frozen=True, slots=True)
class Apposition:
    """Two phrases side by side for one thing, as ranges of tokens. Either may come first.

    The fields `head_*` locate the HEAD, and `attribute_*` the ATTR.
    """

    head_first: int
    head_after: int
    head_token: int
    """The syntactic head of the HEAD."""
    attribute_first: int
    attribute_after: int
    attribute_token: int
    """The syntactic head of the ATTR."""
    kind: Kind
    """`title` where the ATTR stands directly before the HEAD: "the poet Burns"."""
    confidence: float


def compete(scores: NDArray[np.floating[Any]], group: Ints) -> NDArray[np.float64]:
    """A softmax within each group, in which choosing nothing scores 0."""
    weights = np.exp(scores.astype(np.float64))
    return weights / (1 + np.bincount(group, weights)[group])
