"""The thresholds that turn stored counts into semantic classes."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Evidence = Literal["apposition", "title", "copula"]


class ClassSettings(BaseModel):
    """How counts of a noun by name type decide its semantic class."""

    model_config = ConfigDict(frozen=True, extra="forbid", title="Semantic classes")

    threshold: float = Field(
        default=0.7,
        ge=0,
        lt=1,
        title="Threshold",
        description="A noun takes a name type whose probability is above this.",
    )
    min_count: int = Field(
        default=2,
        ge=1,
        title="Minimum count",
        description="A noun seen with fewer names than this keeps its first WordNet sense.",
    )
    rare_sense_smoothing: float = Field(
        default=1,
        ge=0,
        title="Smoothing against a rarer sense",
        description="Sightings counted against a class that only a later WordNet sense has.",
    )
    new_sense_smoothing: float = Field(
        default=4,
        ge=0,
        title="Smoothing against a new sense",
        description="Sightings counted against a class that none of the noun's WordNet senses has.",
    )
    use_smoothing: float = Field(
        default=0.001,
        ge=0,
        title="Smoothing for each use",
        description="Added to either smoothing, unless that is 0, for each use of the noun in the "
        "corpus, so that a few stray sightings do not reclassify a common word.",
    )
    evidence: tuple[Evidence, ...] = Field(
        default=("apposition", "title", "copula"),
        min_length=1,
        title="Evidence",
        description="The constructions that count: 'Acme, a bank', 'analyst Ann Lee', "
        "'Acme is a bank'.",
    )


PAPER_RULE = ClassSettings(
    min_count=1, rare_sense_smoothing=0, new_sense_smoothing=0, evidence=("apposition",)
)
"""The rule as Ng (2007) states it."""
