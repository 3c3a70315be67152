"""Run a command, and measure its time and the memory of each of its processes."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from corefinery.deployments.importing import set_prefect_defaults

SAMPLE_SECONDS = 0.5


class Cost(NamedTuple):
    seconds: float
    """From the start of the process to its exit."""
    core_seconds: float
    """Of the command and its workers, but not of Prefect's server."""
    driver_bytes: int
    worker_bytes: int
    """Peak resident memory of the largest worker."""
    output: str

    @property
    def summary(self) -> dict[str, Any]:
        summary: dict[str, Any] = json.loads(self.output)
        return summary

    @property
    def stages(self) -> str:
        return ", ".join(f"{each['stage']} {each['seconds']}" for each in self.summary["stages"])

    def __str__(self) -> str:
        return (
            f"{self.seconds:.1f} s, {self.core_seconds:.0f} core-s, "
            f"driver {self.driver_bytes / 1e9:.2f} GB, worker {self.worker_bytes / 1e9:.2f} GB"
        )


def show(line: str) -> None:
    print(line, flush=True)


@contextmanager
def bench() -> Iterator[Path]:
    """A scratch folder, and a running Prefect server: the configured one, or else a new one."""
    set_prefect_defaults()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    with tempfile.TemporaryDirectory(prefix="corefinery-benchmark-") as folder:
        os.environ["PREFECT_HOME"] = f"{folder}/prefect"
        from corefinery.deployments.server.connecting import use_server

        with use_server() as server:
            server.wait()
            os.environ["PREFECT_API_URL"] = server.api_url
            yield Path(folder)


def flow_command(*arguments: object, workspace: Path, workers: int | None = 2) -> list[object]:
    return [
        *arguments,
        "--workspace",
        workspace,
        "--json",
        *(("--workers", workers) if workers else ()),
    ]


def measure(module: str, *arguments: object, variables: Mapping[str, str] | None = None) -> Cost:
    """Run `python -m MODULE`."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    peaks: dict[int, int] = {}
    ended = threading.Event()
    spent, began = _children_seconds(), time.perf_counter()
    with subprocess.Popen(
        command,
        env={**os.environ, **(variables or {})},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        watcher = threading.Thread(target=_watch, args=(process.pid, peaks, ended))
        watcher.start()
        output, errors = process.communicate()
    seconds = time.perf_counter() - began
    ended.set()
    watcher.join()
    if process.returncode:
        raise SystemExit(f"{' '.join(command)} failed:\n{errors}")
    driver = peaks.pop(process.pid, 0)
    return Cost(seconds, _children_seconds() - spent, driver, max([0, *peaks.values()]), output)


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _watch(driver: int, peaks: dict[int, int], ended: threading.Event) -> None:
    """Linux keeps each process's high-water mark, so no peak falls between two samples."""
    while not ended.wait(SAMPLE_SECONDS):
        with suppress(psutil.Error, OSError):
            for pid in (driver, *(child.pid for child in psutil.Process(driver).children(True))):
                if mark := Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2]:
                    peaks[pid] = 1024 * int(mark.split()[0])
