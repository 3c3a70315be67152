"""The Prefect server of a command: the configured one, a running `serve`'s, or a temporary one."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from subprocess import PIPE
from typing import IO, NamedTuple
from uuid import uuid4

import httpx
from filelock import FileLock, Timeout
from prefect.client.orchestration import get_client
from prefect.events.worker import EventsWorker
from prefect.logging.handlers import APILogWorker
from prefect.settings import (
    PREFECT_API_URL,
    PREFECT_CLIENT_MAX_RETRIES,
    get_current_settings,
    temporary_settings,
)

from corefinery.core.errors import CorefineryError
from corefinery.formats.sources.locations import redact

START_SECONDS = 300
STOP_SECONDS = 10


class Server(NamedTuple):
    api_url: str
    is_temporary: bool
    """Whether this process started it, and will stop it."""
    wait: Callable[[], None]
    """Returns once the server answers."""


def _announcements() -> Path:
    return get_current_settings().home / "corefinery-servers"


@contextmanager
def announce(api_url: str) -> Iterator[None]:
    """Have commands send their runs here. A kill ends the lock, and so the announcement."""
    path = _announcements() / f"{uuid4().hex}.url"
    with FileLock(path.with_suffix(".lock")):
        path.write_text(api_url, encoding="utf-8")
        try:
            yield
        finally:
            path.unlink(missing_ok=True)


def find_announced() -> str | None:
    """The API of a running `corefinery serve`. Clears what killed ones left behind."""
    for path in _announcements().glob("*.url"):
        try:
            with FileLock(path.with_suffix(".lock"), blocking=False):
                path.unlink(missing_ok=True)
        except Timeout:
            with suppress(FileNotFoundError):
                return path.read_text(encoding="utf-8")
    return None


@contextmanager
def use_server() -> Iterator[Server]:
    """Point Prefect at a server. A temporary one starts in the background."""
    url = get_current_settings().api.url or find_announced()
    with (
        joined_server(url) if url else own_server() as server,
        temporary_settings({PREFECT_API_URL: server.api_url}),
    ):
        try:
            yield server
        finally:
            if server.is_temporary:
                send_what_is_queued()


def send_what_is_queued() -> None:
    """Prefect would do this at exit, and wait a minute for the server that has stopped by then."""
    APILogWorker.drain_all(timeout=STOP_SECONDS)
    EventsWorker.drain_all(timeout=STOP_SECONDS)


def joined_server(url: str) -> AbstractContextManager[Server]:
    return nullcontext(Server(url, False, lambda: _check(url)))


def _check(url: str) -> None:
    """Fail at once if no server answers, where Prefect's client would retry for a minute."""
    with (
        temporary_settings({PREFECT_CLIENT_MAX_RETRIES: 0}),
        get_client(sync_client=True) as client,
    ):
        if error := client.api_healthcheck():
            raise CorefineryError(
                f"No Prefect server answers at {redact(url)} ({type(error).__name__}). Start it, "
                "or unset PREFECT_API_URL to have one started."
            )


@contextmanager
def own_server(
    variables: Mapping[str, str] | None = None, address: tuple[str, int] | None = None
) -> Iterator[Server]:
    """A server for the length of this block. Given an address, it has the UI and the scheduler."""
    command = [sys.executable, "-P", "-m", "corefinery.deployments.server.process"]
    with (
        tempfile.TemporaryFile("w+") as log,
        # In its own session, it outlives Ctrl-C for long enough to record that the run ended.
        subprocess.Popen(
            [*command, *map(str, address or ())],
            env={**os.environ, **(variables or {})},
            stdin=PIPE,
            stdout=PIPE,
            stderr=log,
            text=True,
            start_new_session=True,
        ) as process,
    ):
        assert process.stdin
        assert process.stdout
        url = process.stdout.readline().strip()
        if not url:
            process.wait()
            raise CorefineryError(_last_line(log))
        try:
            yield Server(url, True, lambda: _wait_for_start(url, log))
        finally:
            process.stdin.close()
            with suppress(subprocess.TimeoutExpired):
                process.wait(STOP_SECONDS)
            process.kill()


def _wait_for_start(url: str, log: IO[str]) -> None:
    try:
        httpx.get(f"{url}/health", timeout=START_SECONDS, trust_env=False)
    except httpx.TransportError as error:
        cause = _last_line(log) or type(error).__name__
        raise CorefineryError(
            f"The Prefect server did not start: {cause}\nIf its database in "
            f"{get_current_settings().home} is at fault, set PREFECT_HOME to another folder."
        ) from error


def _last_line(log: IO[str]) -> str:
    log.seek(0)
    return log.read().strip().rpartition("\n")[2]


@contextmanager
def explaining_server_errors() -> Iterator[None]:
    try:
        yield
    except (httpx.TransportError, httpx.HTTPStatusError) as error:
        if isinstance(error, httpx.HTTPStatusError) and error.response.status_code == 401:
            raise CorefineryError(
                "The Prefect server wants a password. Set PREFECT_API_AUTH_STRING to its "
                "user:password, or PREFECT_API_KEY for Prefect Cloud."
            ) from error
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise CorefineryError(
            f"The Prefect server failed during the run ({cause}).\n"
            "Finished work is kept: run the command again to go on."
        ) from error
