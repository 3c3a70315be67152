"""The choices of the speech experiment."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class SpeechSettings(BaseModel):
    """How the systems for appositions in speech are trained and scored."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    split: Literal["dev", "test"] = Field(
        default="test",
        title="Split",
        description="The documents that are scored. Thresholds are always tuned on dev.",
    )
    epochs: int = Field(
        default=12,
        ge=1,
        title="Epochs",
        description="Training passes for each fold. The full parser goes on for half as many.",
    )
    stumps: int = Field(
        default=1_000,
        ge=1,
        title="Stumps",
        description="Rounds of boosting for the phrase-level classifier.",
    )
    max_gap: int = Field(
        default=0,
        ge=0,
        title="Largest gap",
        description="The most words between a head and its attribute, for the paper's systems.",
    )
    encoder: str | None = Field(
        default=None,
        min_length=1,
        title="Encoder",
        description="A pretrained encoder for the parser: its Hugging Face name, or a folder.",
    )
