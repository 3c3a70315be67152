"""An apposition in a parsed document."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["apposition", "title"]


@dataclass(frozen=True, slots=True)
class Apposition:
    """Two phrases side by side for one thing, as ranges of tokens. Either may come first."""

    head_first: int
    head_after: int
    head_token: int
    """The syntactic head of the head, which is the more specific phrase."""
    attribute_first: int
    attribute_after: int
    attribute_token: int
    kind: Kind
    """`title` where the attribute stands directly before the head: "the poet Burns"."""
    confidence: float
