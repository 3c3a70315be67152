"""Tell Prefect and the session's display how a run is going. None of it can fail the run."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from prefect.artifacts import (
    create_link_artifact,
    create_markdown_artifact,
    create_progress_artifact,
    update_progress_artifact,
)
from prefect.logging import get_run_logger

from corefinery.tasks.session import current_session

UPDATE_SECONDS = 3


def note(message: str) -> None:
    get_run_logger().info("%s", message)
    current_session().display.note(message)


@contextmanager
def _may_fail() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        current_session().publishing = False
        note(f"Prefect refused an artifact ({type(error).__name__}); going on without them.")


def publish_markdown(key: str, description: str, markdown: str) -> None:
    if current_session().publishing:
        with _may_fail():
            create_markdown_artifact(markdown, key=key, description=description)


def publish_link(key: str, text: str, url: str) -> None:
    if current_session().publishing:
        with _may_fail():
            create_link_artifact(url, link_text=text, key=key, description=text)


class Progress:
    """One step's progress bar."""

    def __init__(self, label: str, total: int, unit: str) -> None:
        self._label, self._total, self._unit = label, max(total, 1), unit
        self._done = 0
        self._artifact: UUID | None = None
        self._published = -float("inf")
        self.advance(0)

    def advance(self, amount: int) -> None:
        self._done += amount
        self._show()

    def finish(self) -> None:
        if self._done < self._total:
            self.advance(self._total - self._done)

    def _show(self) -> None:
        session = current_session()
        session.display.progress(self._label, self._done, self._total, self._unit)
        is_due = self._done >= self._total or time.monotonic() > self._published + UPDATE_SECONDS
        if session.publishing and is_due:
            with _may_fail():
                self._publish(100 * self._done / self._total)

    def _publish(self, percent: float) -> None:
        if self._artifact is None:
            self._artifact = create_progress_artifact(percent, description=self._label)  # type: ignore[assignment]
        else:
            update_progress_artifact(self._artifact, percent)
        self._published = time.monotonic()
