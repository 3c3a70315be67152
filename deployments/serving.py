"""The process behind `corefinery serve`. It stops when its standard input closes."""

import asyncio
import os
import signal
import socket
import sys
import threading
from contextlib import AbstractContextManager
from ipaddress import ip_address
from typing import Any, cast
from uuid import UUID

from prefect.runner import Runner
from prefect.settings import (
    PREFECT_API_AUTH_STRING,
    PREFECT_API_URL,
    PREFECT_UI_URL,
    get_current_settings,
    temporary_settings,
)

from corefinery.core.errors import CorefineryError
from corefinery.core.messages import harmless
from corefinery.deployments.forms import simplify_form
from corefinery.deployments.nightly import cron_schedule, describe_schedule
from corefinery.deployments.served import FLOWS, build_deployment, read_deployment
from corefinery.deployments.server.connecting import (
    Server,
    announce,
    explaining_server_errors,
    find_announced,
    joined_server,
    own_server,
)
from corefinery.deployments.settings import HOST, PORT, Address, ServeRequest
from corefinery.flows import reinduce_flow
from corefinery.formats.sources.locations import redact
from corefinery.storage.workspace import Workspace

POLL_SECONDS = 2


def serve_flows(request: ServeRequest) -> None:
    cron_schedule(request.reinduction.cron, request.reinduction.timezone)
    with _open_server(request.address) as server, temporary_settings(_client_settings(server)):
        Workspace.create(request.workspace)
        if server.is_temporary:
            print("Starting Prefect's server.", file=sys.stderr)
        server.wait()
        # Pausing on the way out would lose, at the next start, a pause that the user had set.
        runner = Runner(query_seconds=POLL_SECONDS, prefetch_seconds=0, pause_on_shutdown=False)
        for flow in FLOWS:
            deployment = build_deployment(flow, request.workspace, request.reinduction)
            simplify_form(cast(UUID, runner.add_deployment(deployment)))
        with announce(server.api_url):
            _print_address(request.workspace)
            asyncio.run(runner.start())


def _open_server(address: Address) -> AbstractContextManager[Server]:
    if url := get_current_settings().api.url:
        if address.host is not None or address.port is not None:
            print(
                "warning: --host and --port are ignored, because PREFECT_API_URL (in the "
                f"environment or Prefect's profile) names a server to join: {redact(url)}",
                file=sys.stderr,
            )
        return joined_server(url)
    host = address.host or HOST
    check_host(host)
    if url := find_announced():
        raise CorefineryError(
            f"`corefinery serve` is already running at {url.removesuffix('/api')}. "
            "For a second one, choose another --port and set PREFECT_HOME to another folder."
        )
    return own_server(address=(host, PORT if address.port is None else address.port))


def check_host(host: str) -> None:
    """Refuse a public address without authentication, since the API can run any code."""
    try:
        address = ip_address(socket.gethostbyname(host))
    except (OSError, UnicodeError):
        raise CorefineryError(
            f"--host {host} is neither an IPv4 address nor a known name."
        ) from None
    if not address.is_loopback and not get_current_settings().server.api.auth_string:
        raise CorefineryError(
            f"--host {host} would let other machines run code here, so it needs authentication. "
            "Set PREFECT_SERVER_API_AUTH_STRING to user:password."
        )


def _client_settings(server: Server) -> dict[Any, str]:
    """The settings that point a client at the server. The runs inherit them."""
    settings: dict[Any, str] = {PREFECT_API_URL: server.api_url}
    if server.is_temporary:
        settings[PREFECT_UI_URL] = server.api_url.removesuffix("/api")
        if password := get_current_settings().server.api.auth_string:
            settings[PREFECT_API_AUTH_STRING] = password.get_secret_value()
    return settings


def _print_address(workspace: str) -> None:
    reinduce = read_deployment(reinduce_flow)
    assert reinduce
    print(
        f"Prefect's UI  {redact(get_current_settings().ui_url or '')}\n"
        f"Deployments   {', '.join(sorted(flow.name for flow in FLOWS))}\n"
        f"Workspace     {workspace}\n"
        f"Re-induction  {describe_schedule(reinduce)}\n"
        "Ctrl-C stops it.",
        flush=True,
    )


def _stop_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)


def main() -> None:
    # Once it has started, the runner takes this signal over, and cancels its runs.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    try:
        with explaining_server_errors():
            serve_flows(ServeRequest.model_validate_json(sys.argv[1]))
    except (CorefineryError, OSError) as error:
        sys.exit(harmless(f"error: {error}"))


if __name__ == "__main__":
    main()
