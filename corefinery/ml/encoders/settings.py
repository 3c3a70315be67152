"""The user's choice of encoder."""

from pydantic import BaseModel, ConfigDict, Field


class EncoderSettings(BaseModel):
    """Which frozen transformer the neural resolver reads."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(
        default="FacebookAI/roberta-base",
        min_length=1,
        title="Encoder",
        description="A BERT, RoBERTa or XLM-RoBERTa model: its name on Hugging Face, or a folder.",
    )
    layers: int | None = Field(
        default=None,
        ge=1,
        title="Encoder layers",
        description="How many of its layers run. By default five sixths, such as 10 of 12.",
    )
