"""The user's choices for a student. Commands import this, so it imports little."""

from pydantic import BaseModel, ConfigDict, Field

ADAPTATION_WORDS = 120_000
MIN_ADAPTATION_WORDS = 1_000


class DistillationSettings(BaseModel):
    """How a student learns."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    encoder: str = Field(
        default="sentence-transformers/all-MiniLM-L6-v2",
        min_length=1,
        title="Encoder",
        description="The small BERT model to train: its name on Hugging Face, or a folder.",
    )
    passes: int = Field(
        default=2,
        ge=1,
        title="Passes",
        description="How often it reads the teacher's labels, and any supplement.",
    )
    gold_passes: int = Field(
        default=3, ge=0, title="Gold passes", description="How often it reads the gold labels."
    )
    states: bool = Field(
        default=True,
        title="Token states",
        description="Learn the teacher's token states, besides its mentions and links.",
    )
