"""What a user may say to `corefinery serve`. Light enough for the command line to import."""

from pydantic import BaseModel, Field

HOST = "127.0.0.1"
PORT = 4200
NIGHTLY_CRON = "0 2 * * *"


class Address(BaseModel):
    """Where the server listens. None is the default, so that an ignored choice can be reported."""

    port: int | None = Field(
        default=None, ge=0, le=65535, description=f"{PORT} unless given; 0 takes a free one."
    )
    host: str | None = Field(
        default=None,
        description=f"{HOST} unless given. Beyond loopback, authentication must be set.",
    )


class Reinduction(BaseModel):
    """The scheduled re-induction. None leaves a setting as the server has it."""

    corpus: str | None = Field(default=None, description="Switch the schedule on, for this source.")
    annotated: str | None = Field(default=None, description="Also retrain on this source.")
    facts: str | None = Field(default=None, description="A table of what you know of names.")
    cron: str | None = Field(default=None, description=f'When; at first "{NIGHTLY_CRON}".')
    timezone: str | None = Field(default=None, description="Such as Europe/Paris; at first UTC.")


class ServeRequest(BaseModel):
    """All of the settings, as they travel to the serving process."""

    address: Address
    workspace: str
    reinduction: Reinduction
