import asyncio
import socket

import httpx
import pytest
from prefect.settings import PREFECT_SERVER_API_AUTH_STRING, temporary_settings
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route

from corefinery.core.errors import CorefineryError
from corefinery.deployments.server import busy_retry
from corefinery.deployments.serving import check_host


def test_a_taken_port_is_named(run_command, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = run_command("serve", "--port", port, PREFECT_API_URL="")
    assert done.returncode == 1
    assert done.stderr.startswith(f"error: Port {port} is taken.")
    assert not (tmp_path / ".corefinery").exists()


def test_a_wrong_corpus_is_refused_before_anything_starts(run_command):
    done = run_command("serve", "--corpus", "no-such-folder")
    assert done.returncode == 1
    assert done.stderr.startswith("error: no-such-folder")


@pytest.mark.parametrize("host", ["0.0.0.0", "0", "192.0.2.1"])
def test_an_address_beyond_loopback_needs_authentication(host):
    with pytest.raises(CorefineryError, match="PREFECT_SERVER_API_AUTH_STRING"):
        check_host(host)
    with temporary_settings({PREFECT_SERVER_API_AUTH_STRING: "user:password"}):
        check_host(host)


@pytest.mark.parametrize(("refusals", "status"), [(0, 200), (3, 200), (100, 503)])
def test_a_request_is_repeated_while_the_database_is_busy(refusals, status, monkeypatch):
    monkeypatch.setattr(busy_retry, "PAUSE_SECONDS", 0)
    bodies = []

    async def write(request):
        bodies.append(await request.body())
        if len(bodies) <= refusals:
            raise TimeoutError
        return Response()

    app = Starlette(
        routes=[Route("/", write, methods=["POST"])],
        exception_handlers={Exception: lambda *_: Response(status_code=503)},
    )
    transport = httpx.ASGITransport(busy_retry.retry_when_busy(app), raise_app_exceptions=False)
    posting = httpx.AsyncClient(transport=transport).post("http://server/", content=b"form")
    assert asyncio.run(posting).status_code == status
    assert bodies == [b"form"] * min(refusals + 1, busy_retry.ATTEMPTS)
