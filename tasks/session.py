"""What a top-level run shares with its downstream flows: workspace, cluster and results so far."""

import time
from collections.abc import Awaitable, Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from uuid import UUID

from corefinery.storage.activity import lease, lease_path, take_turn
from corefinery.storage.catalog import set_pointer
from corefinery.storage.manifests import Manifest
from corefinery.storage.schemas import FAILURES
from corefinery.storage.workspace import SCRATCH, Workspace
from corefinery.tasks.settings import Execution
from corefinery.tasks.summary import StageReport, Summary

if TYPE_CHECKING:
    from distributed import Client

WarmUp = Callable[[], Awaitable[None]]
"""Runs on every worker of a cluster that has just started."""

_CURRENT: ContextVar["Session"] = ContextVar("corefinery_session")


class Display:
    """Where a run shows itself besides Prefect's UI. This one shows nothing."""

    def note(self, message: str) -> None: ...

    def progress(self, label: str, done: int, total: int | None, unit: str) -> None: ...


@dataclass
class Session:
    workspace: Workspace
    execution: Execution
    run: str
    summary: Summary
    resources: ExitStack
    display: Display = field(default_factory=Display)
    dashboard: bool = True
    """Whether a local cluster serves Dask's dashboard, which adds to its start."""
    flow_run: UUID | None = None
    """Prefect's id of the top-level run, once that has begun."""
    progress_artifact: UUID | None = None
    is_dashboard_announced: bool = False
    publishing: bool = True
    """False once Prefect has refused an artifact, so that a lost server is waited for only once."""
    artifacts: dict[str, Manifest] = field(default_factory=dict)
    """By role. Each source is read once a run, so all stages see the same documents."""
    sources: dict[str, str] = field(default_factory=dict)
    """The source that each role's artifact came from."""
    computed: set[str] = field(default_factory=set)
    _turns: set[str] = field(default_factory=set)
    _client: "Future[Client] | None" = None

    @property
    def scratch(self) -> str:
        """A folder of the workspace that is emptied when the run ends."""
        return f"{SCRATCH}/{self.run}"

    def wait_for_turn(self, sources: Iterable[str], on_wait: Callable[[str], None]) -> None:
        # A fixed order keeps two runs from waiting for each other.
        for source in sorted(set(sources) - self._turns):
            self.resources.enter_context(take_turn(self.workspace, source, on_wait))
            self._turns.add(source)

    def start_cluster(self, warm_up: WarmUp | None = None) -> "Future[Client]":
        """Start the cluster in the background, once. Call this only with work ahead."""
        if self._client is None:
            cluster = self.resources.enter_context(ExitStack())
            # Entered last, so that a start which is still under way ends before the cluster closes.
            starter = self.resources.enter_context(ThreadPoolExecutor(1))
            self._client = starter.submit(self._open_client, cluster, warm_up)
        return self._client

    def _open_client(self, cluster: ExitStack, warm_up: WarmUp | None) -> "Client":
        # Importing Dask takes a second, which a run with nothing to compute is spared.
        from corefinery.tasks.cluster import local_client, remote_client

        if address := self.execution.scheduler:
            opening = remote_client(address, self.workspace, probe=lease_path(self.run))
        else:
            opening = local_client(self.execution.workers, dashboard=self.dashboard)
        client = cluster.enter_context(opening)
        if warm_up:
            # Whatever fails here fails again in the first job, which reports it.
            client.run(warm_up, on_error="ignore")
        return client

    def find(self, artifact_ids: Iterable[str]) -> dict[str, Manifest]:
        """The artifacts that can be reused, by id."""
        return {
            manifest.id: manifest
            for manifest in self.workspace.find(artifact_ids)
            if not (self.execution.retry_failed and manifest.details.get("failed"))
        }

    def obtain(self, stage: str, key: str, make: Callable[[], dict[str, Any]]) -> Manifest:
        """Reuse an artifact, or else commit the one whose manifest's fields `make` returns."""
        artifact_id = f"{stage}/{key}"
        if found := self.find([artifact_id]):
            return found[artifact_id]
        self.computed.add(artifact_id)
        return self.workspace.commit(Manifest(stage=stage, key=key, **make()))

    def finish_stage(self, role: str, source: str, manifest: Manifest, started: float) -> None:
        """Make an artifact current, and report it. `started` is from `time.monotonic`."""
        set_pointer(self.workspace, source, role, manifest)
        self.artifacts[role], self.sources[role] = manifest, source
        self.summary.failures += manifest.rows(FAILURES.name)
        report = StageReport(
            stage=role,
            status="computed" if manifest.id in self.computed else "reused",
            seconds=round(time.monotonic() - started, 2),
            artifact=manifest.id,
            rows={table: manifest.rows(table) for table in manifest.tables},
        )
        self.summary.stages.append(report)

    def _clear_scratch(self) -> None:
        with suppress(OSError):  # What remains is `gc`'s to remove.
            self.workspace.remove_folder(self.scratch)


def current_session() -> Session:
    return _CURRENT.get()


@contextmanager
def open_session(location: str | None, execution: Execution) -> Iterator[Session]:
    """Join the session of the calling flow, or begin one that ends with this block."""
    if session := _CURRENT.get(None):
        yield session
        return
    workspace = Workspace.create(location)
    with ExitStack() as resources:
        run = resources.enter_context(lease(workspace))
        session = Session(workspace, execution, run, Summary(workspace=workspace.url), resources)
        resources.callback(session._clear_scratch)
        resources.callback(_CURRENT.reset, _CURRENT.set(session))
        yield session
