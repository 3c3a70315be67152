"""The choices that the paper leaves open."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from corefinery.scoring.settings import Match, ScoreSettings, Singletons


class Ng2007Settings(BaseModel):
    """What the experiment scores, and how."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    split: Literal["test", "dev"] = Field(
        default="test", title="Split", description="The documents to score. Dev also sets pruning."
    )
    match: Match = Field(
        default="exact",
        title="Mention matching",
        description="How noun phrases meet gold mentions, in training and in scoring.",
    )
    singletons: Singletons = Field(
        default="drop",
        title="Singletons",
        description="Whether entities with one mention count, in the key and the response alike.",
    )
    seed: int = Field(default=0, ge=0, title="Seed", description="Seeds the significance tests.")

    def scoring(self) -> ScoreSettings:
        return ScoreSettings(match=self.match, singletons=self.singletons)
