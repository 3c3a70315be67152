"""What the experiment finds."""

from typing import Any

from pydantic import BaseModel

GOLD, AUTOMATIC, ASR = "REF-manual", "REF-auto", "ASR-auto"
SAME_PART = "REF-auto, recognised part"
"""Where only a part was recognised, this tells the recogniser's effect from the part's."""


class Results(BaseModel):
    data: list[dict[str, Any]]
    models: list[dict[str, Any]]
    scores: list[dict[str, Any]]
    errors: dict[str, dict[str, float]]
    """By condition: the percentage of errors of each kind, and with each cause."""
    is_trained_on_asr: bool
    has_pauses: bool
