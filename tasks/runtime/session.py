"""The session: the workspace, cluster, display and summary that all stages of a run share."""

from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from uuid import UUID

from corefinery.storage.activity import lease, lease_path
from corefinery.storage.workspace import SCRATCH, Workspace
from corefinery.tasks.runtime.summary import Summary
from corefinery.tasks.settings import Execution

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
class RunPage:
    """The state of the top-level run's page in Prefect's UI."""

    flow_run: UUID | None = None
    """Prefect's id of the run, once that has begun."""
    progress_bar: UUID | None = None
    has_dashboard_link: bool = False
    takes_artifacts: bool = True
    """False once Prefect has refused one, so that a lost server is waited for only once."""


@dataclass
class Session:
    """One top-level run. It holds no stage's output: flows pass those on as arguments."""

    workspace: Workspace
    execution: Execution
    run: str
    """The id under which the run holds its lease and its scratch folder."""
    summary: Summary
    resources: ExitStack
    """What is closed when the run ends."""
    display: Display = field(default_factory=Display)
    page: RunPage = field(default_factory=RunPage)
    dashboard: bool = True
    """Whether a local cluster serves Dask's dashboard, which adds to its start."""
    computed: set[str] = field(default_factory=set)
    """The ids of the artifacts that this run made, for the summary."""
    task_started: float = 0
    """When the present task began, by `time.monotonic`."""
    _client: "Future[Client] | None" = None

    @property
    def scratch(self) -> str:
        """A folder of the workspace that is emptied when the run ends."""
        return f"{SCRATCH}/{self.run}"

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
        from corefinery.tasks.runtime.cluster import local_client, remote_client

        if address := self.execution.scheduler:
            opening = remote_client(address, self.workspace, probe=lease_path(self.run))
        else:
            opening = local_client(self.execution.workers, dashboard=self.dashboard)
        client = cluster.enter_context(opening)
        if warm_up:
            # Whatever fails here fails again in the first job, which reports it.
            client.run(warm_up, on_error="ignore")
        return client

    def _clear_scratch(self) -> None:
        with suppress(OSError):  # What remains is `gc`'s to remove.
            self.workspace.remove_folder(self.scratch)


def current_session() -> Session:
    return _CURRENT.get()


@contextmanager
def open_session(location: str | None, execution: Execution) -> Iterator[Session]:
    """Begin a session that ends with this block, or join the one that a command has begun."""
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
