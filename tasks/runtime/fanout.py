"""The one place that maps work over Dask. Plain futures cost a seventieth of a Prefect task."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from functools import partial
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar
from uuid import uuid4

from corefinery.core.errors import CorefineryError
from corefinery.tasks.runtime.guard import Job, Journal
from corefinery.tasks.runtime.reporting import Progress, note, publish_markdown
from corefinery.tasks.runtime.session import Session, current_session
from corefinery.tasks.settings import NO_WORKERS_SECONDS

if TYPE_CHECKING:
    from distributed import Client, Future

POLL_SECONDS = 2
FRUITLESS_ATTEMPTS = 3
"""How often a job may lose its worker while nothing in the step moves forward."""

T = TypeVar("T")


class Work(NamedTuple):
    """One call on a worker."""

    arguments: tuple[Any, ...]
    """Those after the `Job`."""
    size: int = 1


def map_shards(
    label: str, function: Callable[..., T], work: Sequence[Work], unit: str = "words"
) -> list[T]:
    """Call `function(job, *arguments)` on workers, largest first. Results come in order.

    The function's module must not import Prefect, which would cost each worker seconds.
    With no work, no cluster starts.
    """
    if not work:
        return []
    session = current_session()
    progress = Progress(label, sum(each.size for each in work), unit)
    step = _Step(session, _connect(session), label, function, work)
    try:
        for index in step.run():
            progress.advance(work[index].size)
    except CancelledError as error:
        raise _lost("The connection to the Dask scheduler was lost") from error
    finally:
        step.release()
    progress.finish()
    return [step.results[index] for index in range(len(work))]


def _connect(session: Session) -> "Client":
    client = session.start_cluster().result()
    if session.dashboard and not session.page.has_dashboard_link:
        session.page.has_dashboard_link = True
        link = f"[{client.dashboard_link}]({client.dashboard_link})"
        note(f"Dask's dashboard: {client.dashboard_link}")
        publish_markdown("dask-dashboard", "The workers, while the run lasts", link)
    return client


def _lost(cause: str) -> CorefineryError:
    return CorefineryError(f"{cause}. Finished shards are kept: run the command again to go on.")


@dataclass
class _Step(Generic[T]):
    """The futures of one `map_shards`, which are submitted again when their worker dies."""

    session: Session
    client: "Client"
    label: str
    function: Callable[..., T]
    work: Sequence[Work]
    results: dict[int, T] = field(default_factory=dict)
    name: str = field(default_factory=lambda: uuid4().hex)
    futures: dict[int, "Future[T]"] = field(default_factory=dict)
    ended: SimpleQueue[int] = field(default_factory=SimpleQueue)
    states_at_deaths: dict[int, list[object]] = field(default_factory=dict)

    def run(self) -> Iterator[int]:
        """Yield the index of each piece of work as it finishes."""
        from distributed import KilledWorker

        for index in sorted(range(len(self.work)), key=lambda index: -self.work[index].size):
            self._submit(index)
        while self.futures:
            index = self._next_ended()
            future = self.futures.pop(index)
            try:
                self.results[index] = future.result()
            except KilledWorker:
                self._retry(index)
            else:
                yield index
            finally:
                # Or Dask would compute it again if its worker died.
                future.release()

    def release(self) -> None:
        for future in self.futures.values():
            future.release()

    @property
    def _journals(self) -> str:
        return f"{self.session.scratch}/{self.name}"

    def _submit(self, index: int) -> None:
        session, (arguments, size) = self.session, self.work[index]
        journal = f"{self._journals}/{index}.json"
        job = Job(session.workspace, journal, session.execution.document_timeout)
        key = f"{self.label.replace(' ', '_')}-{uuid4().hex}"
        # Inside a partial, Dask does not search the arguments for futures.
        bound = partial(self.function, job, *arguments)
        self.futures[index] = self.client.submit(bound, key=key, priority=size)
        self.futures[index].add_done_callback(lambda _: self.ended.put(index))

    def _retry(self, index: int) -> None:
        journals = self.session.workspace.read_folder_json(self._journals, Journal)
        states = self.states_at_deaths.setdefault(index, [])
        states.append((len(self.results), journals))
        if states.count(states[-1]) >= FRUITLESS_ATTEMPTS:
            raise _lost(
                "Workers keep dying, and no document is to blame. They may lack memory, "
                "in which case fewer --workers will help"
            )
        self._submit(index)

    def _next_ended(self) -> int:
        workers_seen = time.monotonic()
        while True:
            try:
                return self.ended.get(timeout=POLL_SECONDS)
            except Empty:
                if self._has_workers():
                    workers_seen = time.monotonic()
            if time.monotonic() > workers_seen + NO_WORKERS_SECONDS:
                raise _lost(f"The Dask cluster has had no workers for {NO_WORKERS_SECONDS} s")

    def _has_workers(self) -> bool:
        try:
            return self.client.status == "running" and bool(self.client.nthreads())
        except OSError:
            return False
