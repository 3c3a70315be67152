"""What is running in a workspace. Both mechanisms end by themselves when a run is killed."""

import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from uuid import uuid4

from filelock import FileLock, Timeout

from corefinery.storage.manifests import Stored, make_key
from corefinery.storage.workspace import Workspace

LEASES, LOCKS = "leases", "locks"
RENEW_EVERY = timedelta(seconds=30)
LEASE_LENGTH = timedelta(minutes=10)


class Lease(Stored):
    run: str
    expires: datetime


def lease_path(run: str) -> str:
    return f"{LEASES}/{run}.json"


@contextmanager
def lease(workspace: Workspace) -> Iterator[str]:
    """Tell `gc` that a run may come to rely on any artifact. Yields the run's id."""
    run = uuid4().hex
    path = lease_path(run)
    finished = threading.Event()

    def renew() -> None:
        workspace.write_json(path, Lease(run=run, expires=datetime.now(UTC) + LEASE_LENGTH))

    def keep_renewing() -> None:
        while not finished.wait(RENEW_EVERY.total_seconds()):
            with suppress(OSError):  # The run's own writes report a storage fault.
                renew()

    renew()
    renewer = threading.Thread(target=keep_renewing, daemon=True)
    renewer.start()
    try:
        yield run
    finally:
        finished.set()
        renewer.join()
        with suppress(OSError):
            workspace.remove(path)


def active_runs(workspace: Workspace) -> list[str]:
    leases = workspace.read_folder_json(LEASES, Lease)
    return [each.run for each in leases if each.expires > datetime.now(UTC)]


@contextmanager
def take_turn(workspace: Workspace, subject: str, on_wait: Callable[[str], None]) -> Iterator[None]:
    """Wait for this machine's other runs on the same subject. This only saves duplicate work."""
    if workspace.is_local:
        path = Path(workspace.locate(LOCKS), make_key(subject))
    else:
        path = Path(tempfile.gettempdir(), f"corefinery-{make_key(workspace.url, subject)}.lock")
    lock = FileLock(path, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        on_wait(subject)
        lock.acquire(poll_interval=0.5)
    try:
        yield
    finally:
        lock.release()
