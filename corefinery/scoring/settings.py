"""The two choices that a coreference score depends on."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Match = Literal["exact", "head"]
Singletons = Literal["keep", "drop"]


class ScoreSettings(BaseModel):
    """The defaults are the CoNLL reference scorer's."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    match: Match = Field(
        default="exact", description="Whether mentions match by their exact span or by their head."
    )
    singletons: Singletons = Field(
        default="keep", description="Keep or drop entities of one mention, on both sides."
    )

    def describe(self) -> str:
        return (
            f"{self.match} match, singletons {'kept' if self.singletons == 'keep' else 'dropped'}"
        )
