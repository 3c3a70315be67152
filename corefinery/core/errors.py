"""The two ways in which work goes wrong: the whole job stops, or one document is left out."""

from dataclasses import dataclass


class CorefineryError(Exception):
    """A problem that the user can fix. The message names the place, the cause and the remedy."""


FATAL_ERRORS = (CorefineryError, OSError, ImportError)
"""Faults of the machine or the settings. They stop a job, since no document is to blame."""


@dataclass(frozen=True, slots=True)
class Failure:
    """A document, record or file that could not be processed while the rest went on."""

    document_id: str
    place: str
    """The file, and the line or member where one is known."""
    reason: str
