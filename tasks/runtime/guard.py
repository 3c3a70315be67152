"""Confine an exception, a crash or a hang to the document that causes it.

A job notes in the workspace that it has begun. If it finds that note, an earlier attempt died, so
it takes its documents one at a time and notes each. One that is under way at two deaths has failed.
That takes three deaths whatever the shard's size, and a job that was queued behind the culprit,
or whose worker was killed from outside, loses nothing.
"""

import faulthandler
import gc
import math
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import TypeVar

from pydantic import Field

from corefinery.core.errors import FATAL_ERRORS, Failure
from corefinery.core.parse import Parse
from corefinery.storage.manifests import Stored
from corefinery.storage.workspace import Workspace

DEATHS_TO_BLAME = 2
CHARACTERS_PER_TIMEOUT = 50_000
_SLACK_SECONDS = 0.25
_OBJECTS_A_COLLECTION = 50_000
# A process has one watchdog, and its death must not be laid to another thread's document.
_ONE_JOB_A_PROCESS = Lock()

T = TypeVar("T")
Process = Callable[[Sequence[str]], Iterable[T | Failure]]
"""Takes digests, and lazily gives one result for each."""


class Journal(Stored):
    under_way: str | None = None
    deaths: dict[str, int] = Field(default_factory=dict)


@dataclass(frozen=True)
class Job:
    """The first argument of every function that runs on a worker."""

    workspace: Workspace
    journal: str
    """A path that stays the same over this job's attempts, and that no other job has."""
    document_timeout: float

    def guard(
        self, lengths: Mapping[str, int], process: Process[T]
    ) -> tuple[dict[str, T], dict[str, str]]:
        """Process texts, given as digest and length. Returns results and failures' reasons."""
        with _ONE_JOB_A_PROCESS, _rare_collections():
            journal = self.workspace.read_json(self.journal, Journal)
            outcomes = None if journal else self._all_at_once(lengths, process)
            if outcomes is None:
                outcomes = self._one_by_one(lengths, process, journal or Journal())
        results, reasons = {}, {}
        for digest in lengths:
            if isinstance(outcome := outcomes[digest], Failure):
                reasons[digest] = outcome.reason
            else:
                results[digest] = outcome
        return results, reasons

    def guard_parses(
        self, parses: Mapping[str, Parse], process: Callable[[list[Parse]], Iterable[T | Failure]]
    ) -> tuple[dict[str, T], dict[str, str]]:
        """The same for parses, given by digest, and a function of the parses themselves."""
        lengths = {digest: len(parse.text) for digest, parse in parses.items()}
        return self.guard(lengths, lambda digests: process([parses[digest] for digest in digests]))

    def _all_at_once(
        self, lengths: Mapping[str, int], process: Process[T]
    ) -> dict[str, T | Failure] | None:
        self.workspace.write_json(self.journal, Journal())
        limit = self._time_limit(max(lengths.values(), default=0))
        outcomes = {}
        try:
            with _watchdog(limit) as reset:
                for digest, outcome in zip(lengths, process(list(lengths)), strict=True):
                    outcomes[digest] = outcome
                    reset()
        except Exception:
            return None
        return outcomes

    def _one_by_one(
        self, lengths: Mapping[str, int], process: Process[T], journal: Journal
    ) -> dict[str, T | Failure]:
        deaths = dict(journal.deaths)
        if journal.under_way:
            deaths[journal.under_way] = deaths.get(journal.under_way, 0) + 1
        outcomes: dict[str, T | Failure] = {}
        for digest in sorted(lengths, key=lambda digest: digest not in deaths):
            limit = self._time_limit(lengths[digest])
            if deaths.get(digest, 0) >= DEATHS_TO_BLAME:
                reason = (
                    f"it crashed its worker, or ran past the time limit of {limit:.0f} s, twice; "
                    "try it again with --retry-failed, and a longer --document-timeout if need be"
                )
                outcomes[digest] = Failure("", "", reason)
                continue
            self.workspace.write_json(self.journal, Journal(under_way=digest, deaths=deaths))
            outcomes[digest] = _attempt(process, digest, limit)
        self.workspace.write_json(self.journal, Journal(deaths=deaths))
        return outcomes

    def _time_limit(self, characters: int) -> float:
        return self.document_timeout * max(1, characters / CHARACTERS_PER_TIMEOUT)


def _attempt(process: Process[T], digest: str, limit: float) -> T | Failure:
    try:
        with _watchdog(limit):
            [outcome] = process([digest])
    except FATAL_ERRORS:
        raise
    except Exception as error:
        return Failure("", "", f"{type(error).__name__}: {error}")
    return outcome


@contextmanager
def _rare_collections() -> Iterator[None]:
    """A shard's work makes many objects and few cycles. Looking for those took a sixth of it."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@contextmanager
def _watchdog(seconds: float) -> Iterator[Callable[[], None]]:
    """End this process unless reset in time, even in native code. Dask starts another."""
    fresh_until = -math.inf
    with Path(os.devnull).open("w") as nowhere:

        def reset() -> None:
            # Each call into faulthandler starts a thread, which costs more than a short document.
            nonlocal fresh_until
            if time.monotonic() > fresh_until:
                fresh_until = time.monotonic() + _SLACK_SECONDS
                faulthandler.dump_traceback_later(seconds + _SLACK_SECONDS, file=nowhere, exit=True)

        reset()
        try:
            yield reset
        finally:
            faulthandler.cancel_dump_traceback_later()
