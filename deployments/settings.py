"""What a user may say about the schedule. Light enough for the command line to import."""

from pydantic import BaseModel

NIGHTLY_CRON = "0 2 * * *"


class Reinduction(BaseModel):
    """None leaves a setting as the server has it."""

    corpus: str | None = None
    annotated: str | None = None
    cron: str | None = None
    timezone: str | None = None
