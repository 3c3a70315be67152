"""Start a local Dask cluster, or join an existing one and check that it can do the work."""

import asyncio
import logging
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from importlib.metadata import PackageNotFoundError, version
from multiprocessing import resource_tracker

import dask
from dask.system import CPU_COUNT
from distributed import Client, LocalCluster, Security
from distributed.comm.core import connect
from distributed.gc import disable_gc_diagnosis
from distributed.system import MEMORY_LIMIT
from distributed.versions import VersionMismatchWarning

from corefinery.core.errors import CorefineryError
from corefinery.storage.workspace import Workspace
from corefinery.tasks.settings import NO_WORKERS_SECONDS

WORKER_MEMORY = 2 * 2**30
CONNECT_SECONDS = 15

_LOCAL_CONFIG = {
    # A worker that is slow to restart would be dropped for good.
    "distributed.deploy.lost-worker-timeout": "1h",
    # A long call into native code misses heartbeats. The jobs' own watchdog deals with hangs.
    "distributed.scheduler.worker-ttl": None,
    "distributed.scheduler.allowed-failures": 0,
    # Jobs hold their memory outside Dask, so a paused worker would never resume.
    "distributed.worker.memory.pause": False,
    "distributed.worker.memory.spill": False,
    "distributed.worker.memory.target": False,
    # Dask has glibc give memory back at once, and faulting it in again costs a fifth of a job.
    "distributed.nanny.pre-spawn-environ.MALLOC_MMAP_THRESHOLD_": 32 * 2**20,
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": 128 * 2**20,
    # Dask's self-monitoring would wake every process dozens of times a second.
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.admin.system-monitor.interval": "2s",
    "distributed.admin.tick.interval": "1s",
    "distributed.worker.memory.monitor-interval": "1s",
    "distributed.worker.profile.enabled": False,
}


@contextmanager
def local_client(workers: int | None = None, *, dashboard: bool = True) -> Iterator[Client]:
    """One thread a process, all on loopback. Dask's nannies limit BLAS to one thread too."""
    _leave_ctrl_c_to_the_driver()
    with (
        dask.config.set(_LOCAL_CONFIG),
        _main_hidden(),
        LocalCluster(
            n_workers=workers or max(1, min(CPU_COUNT, MEMORY_LIMIT // WORKER_MEMORY)),
            threads_per_worker=1,
            memory_limit=MEMORY_LIMIT,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": dashboard},
            silence_logs=logging.CRITICAL,
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        # Ctrl-C during a long collection would be raised in Dask's callback, and lost there.
        disable_gc_diagnosis(force=True)
        yield client


@contextmanager
def _main_hidden() -> Iterator[None]:
    """Keep new workers from importing the main script, which would run its flow again."""
    main = sys.modules["__main__"]
    # multiprocessing passes over a main module whose spec has this name.
    spec, main.__spec__ = main.__spec__, ModuleSpec("__main__", None)
    try:
        yield
    finally:
        main.__spec__ = spec


def _leave_ctrl_c_to_the_driver() -> None:
    """A terminal signals every process of its job, but stopping the workers is the driver's task.

    Threads and processes inherit the blocked signal from the thread that starts them.
    """
    if sys.platform != "win32" and threading.current_thread() is not threading.main_thread():
        resource_tracker.ensure_running()  # Its start would unblock the signal.
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})


async def _shake_hands(address: str) -> None:
    """Dask's client waits for ever at a port that accepts connections but speaks something else."""
    arguments = Security().get_connection_args("client")
    connection = await asyncio.wait_for(connect(address, **arguments), CONNECT_SECONDS)
    await connection.close()


@contextmanager
def remote_client(address: str, workspace: Workspace, probe: str) -> Iterator[Client]:
    """Join a cluster whose workers must be able to read the workspace's file `probe`."""
    try:
        asyncio.run(_shake_hands(address))
        with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, MemoryError) as error:
        raise CorefineryError(
            f"No Dask scheduler answers at {address} ({str(error) or 'no reply'}). "
            "Start one with `dask scheduler`, or leave the address out to use this machine."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=NO_WORKERS_SECONDS)
        except TimeoutError as error:
            raise CorefineryError(
                f"The Dask cluster at {address} has no workers. "
                f"Start some with `dask worker {address} --nthreads 1`."
            ) from error
        _check_versions(client)
        _check_access(client, workspace, probe)
        yield client


def _check_versions(client: Client) -> None:
    for package in ("corefinery", "distributed"):
        ours = version(package)
        answers = client.run(version, package, on_error="return")
        machines = {f"the worker {worker}": answer for worker, answer in answers.items()}
        # The scheduler unpickles every job, so it needs the packages too.
        machines["the scheduler"] = _scheduler_version(client, package)
        for machine, theirs in machines.items():
            if theirs != ours:
                found = theirs if isinstance(theirs, str) else "not installed"
                raise CorefineryError(
                    f"{package} is {ours} here but {found} on {machine}. "
                    "Install the same version on every machine."
                )


def _scheduler_version(client: Client, package: str) -> object:
    try:
        return client.run_on_scheduler(version, package)
    except PackageNotFoundError:
        return None


def _check_access(client: Client, workspace: Workspace, probe: str) -> None:
    for worker, answer in client.run(read_probe, workspace.url, probe, on_error="return").items():
        if isinstance(answer, Exception):
            raise CorefineryError(
                f"The worker {worker} cannot read the workspace {workspace.url} "
                f"({type(answer).__name__}). Use a shared folder or a URL such as s3://bucket, "
                "and give the workers credentials in their own environment."
            )


def read_probe(url: str, probe: str) -> None:
    Workspace(url).read_bytes(probe)
