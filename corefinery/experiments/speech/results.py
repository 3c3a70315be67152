"""What the experiment finds."""

from typing import Any

from pydantic import BaseModel

from corefinery.core.tables import (
    REAL,
    TEXT,
    Column,
    define_table,
)

GOLD, AUTOMATIC, ASR = "REF-manual", "REF-auto", "ASR-auto"
SAME_PART = "REF-auto, recognised part"
"""Where only a part was recognised, this tells the recogniser's effect from the part's."""

SCORES = define_table(
    "speech_scores",
    "The speech experiment's scores in percent.",
    Column("system", TEXT, "The row of the experiment's tables."),
    Column("condition", TEXT, "`REF-manual`, `REF-auto` or `ASR-auto`: whose words and parses."),
    Column("unit", TEXT, "Exact labelled `spans`, or exact `pairs` in either order."),
    Column("recall", REAL, "Micro-averaged."),
    Column("precision", REAL, "Micro-averaged."),
    Column("f1", REAL, "Their harmonic mean."),
    Column("low", REAL, "The lower end of F's 95% interval, from resampling documents."),
    Column("high", REAL, "Its upper end."),
    Column("data", TEXT, "The name of the annotated source."),
    Column("split", TEXT, "`dev` or `test`."),
    counted_as="scores",
)


class Results(BaseModel):
    data: list[dict[str, Any]]
    models: list[dict[str, Any]]
    scores: list[dict[str, Any]]
    errors: dict[str, dict[str, float]]
    """By condition: the percentage of errors of each kind, and with each cause."""
    is_trained_on_asr: bool
    has_pauses: bool
