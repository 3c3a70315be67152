"""Tell Prefect and the session's display how a run is going. None of it can fail the run.

Everything goes to the top-level run, whose page would show nothing of its downstream runs' own.
Prefect is imported on use, because workers import this module with their stage's.
"""

import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from uuid import UUID

from corefinery.storage.schemas import FAILURES
from corefinery.tasks.runtime.session import current_session
from corefinery.tasks.runtime.summary import Summary

UPDATE_SECONDS = 3
MOST_FAILURES, LONGEST_CELL = 50, 300

_MARKUP = re.compile(r"[\\`*_{}\[\]<>()#!|~&$]")
# The UI links addresses even when they are escaped, but not with an invisible word joiner inside.
_INSIDE_ADDRESS = re.compile(r"(?<=:)(?=//)|(?<=www)(?=\.)|(?=@)", re.IGNORECASE)


def note(message: str) -> None:
    from prefect.logging import get_run_logger

    session = current_session()
    get_run_logger().info("%s", message, extra={"flow_run_id": session.page.flow_run})
    session.display.note(message)


@contextmanager
def _may_fail() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        current_session().page.takes_artifacts = False
        note(f"Prefect refused an artifact ({type(error).__name__}); going on without them.")


def _create(kind: str, key: str, description: str, data: str | float) -> UUID:
    from prefect.client.orchestration import get_client
    from prefect.client.schemas.actions import ArtifactCreate

    run = current_session().page.flow_run
    artifact = ArtifactCreate(
        type=kind, key=key, description=description, data=data, flow_run_id=run
    )
    with get_client(sync_client=True) as client:
        return client.create_artifact(artifact).id


def publish_markdown(key: str, description: str, markdown: str) -> None:
    if current_session().page.takes_artifacts:
        with _may_fail():
            _create("markdown", key, description, markdown)


def escape(text: object) -> str:
    """Keep corpus text from becoming markup, a link or another table cell."""
    line = _INSIDE_ADDRESS.sub("\N{WORD JOINER}", " ".join(str(text).split()))
    return _MARKUP.sub(r"\\\g<0>", line)


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *([escape(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def publish_summary(summary: Summary) -> None:
    rows = []
    for stage in summary.stages:
        # A model's whole path would run out of the page's column.
        result = summary.describe_stage(stage).removeprefix(f"{summary.workspace}/")
        rows.append((stage.stage, stage.status, f"{stage.seconds:.1f}", result))
    table = markdown_table(("Stage", "Status", "Seconds", "Result"), rows)
    markdown = f"{table}\n\nWorkspace: {escape(summary.workspace)}"
    publish_markdown("summary", "What was computed or reused", markdown)


def publish_failures(summary: Summary) -> None:
    from prefect.logging import get_run_logger

    workspace, rows = current_session().workspace, []
    for manifest in filter(None, (workspace.manifest(each.artifact) for each in summary.stages)):
        rows += workspace.read(manifest, FAILURES).slice(0, MOST_FAILURES).to_pylist()
    warning = f"Documents that failed: {summary.failures:,}. The table `failures` lists them all."
    get_run_logger().warning(warning)
    cells = ([str(cell)[:LONGEST_CELL] for cell in row.values()] for row in rows[:MOST_FAILURES])
    table = markdown_table(("Document", "Stage", "Place", "Reason"), cells)
    publish_markdown("failures", "Documents that failed, and why", f"{warning}\n\n{table}")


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
        if session.page.takes_artifacts and is_due:
            with _may_fail():
                self._publish(100 * self._done / self._total)

    def _publish(self, percent: float) -> None:
        from prefect.artifacts import update_progress_artifact

        # The run's page shows an artifact's description, but not its bar.
        page, description = current_session().page, f"{self._label}: {percent:.0f}%"
        if page.progress_bar is None:
            page.progress_bar = _create("progress", "progress", description, percent)
        else:
            update_progress_artifact(page.progress_bar, percent, description)
        self._published = time.monotonic()
