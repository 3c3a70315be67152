"""The two choices that a coreference score depends on."""

from dataclasses import dataclass
from typing import Literal

Match = Literal["exact", "head"]
Singletons = Literal["keep", "drop"]


@dataclass(frozen=True, slots=True)
class ScoreSettings:
    """The defaults are the CoNLL reference scorer's."""

    match: Match = "exact"
    singletons: Singletons = "keep"

    def describe(self) -> str:
        return (
            f"{self.match} match, singletons {'kept' if self.singletons == 'keep' else 'dropped'}"
        )
