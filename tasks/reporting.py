"""Tell Prefect and the session's display how a run is going. None of it can fail the run.

Everything goes to the top-level run, whose page would show nothing of its downstream runs' own.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from prefect.artifacts import update_progress_artifact
from prefect.client.orchestration import get_client
from prefect.client.schemas.actions import ArtifactCreate
from prefect.logging import get_run_logger

from corefinery.tasks.session import current_session

UPDATE_SECONDS = 3


def note(message: str) -> None:
    session = current_session()
    get_run_logger().info("%s", message, extra={"flow_run_id": session.flow_run})
    session.display.note(message)


@contextmanager
def _may_fail() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        current_session().publishing = False
        note(f"Prefect refused an artifact ({type(error).__name__}); going on without them.")


def _create(kind: str, key: str, description: str, data: str | float) -> UUID:
    run = current_session().flow_run
    artifact = ArtifactCreate(
        type=kind, key=key, description=description, data=data, flow_run_id=run
    )
    with get_client(sync_client=True) as client:
        return client.create_artifact(artifact).id


def publish_markdown(key: str, description: str, markdown: str) -> None:
    if current_session().publishing:
        with _may_fail():
            _create("markdown", key, description, markdown)


class Progress:
    """One step's progress. In Prefect, a run's steps take turns in a single bar."""

    def __init__(self, label: str, total: int, unit: str) -> None:
        self._label, self._total, self._unit = label, max(total, 1), unit
        self._done = 0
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
        # The run's page shows an artifact's description, but not its bar.
        session, description = current_session(), f"{self._label}: {percent:.0f}%"
        if session.progress_artifact is None:
            session.progress_artifact = _create("progress", "progress", description, percent)
        else:
            update_progress_artifact(session.progress_artifact, percent, description)
        self._published = time.monotonic()
