"""Proxies, wrong servers, Ctrl-C, and what a command says on its way out."""

import os
import signal
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from corefinery.core.errors import CorefineryError
from corefinery.flows import Execution, parse_flow
from corefinery.storage.workspace import Workspace
from corefinery.tasks.runtime import cluster
from tests.flows.helpers import stories, write_corpus
from tests.flows.processes import PATIENCE, in_background, wait_until


@pytest.fixture
def refusing():
    """An HTTP server on loopback that refuses every request, and lists them in `asked`."""

    class Refuser(BaseHTTPRequestHandler):
        def log_message(self, *_):
            server.asked.append(self.requestline)

    with ThreadingHTTPServer(("127.0.0.1", 0), Refuser) as server:
        server.asked, server.address = [], f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_a_scheduler_that_speaks_http_is_refused(
    refusing, prefect_environment, tmp_path, monkeypatch
):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    corpus = write_corpus(tmp_path / "corpus.jsonl", stories(1))
    execution = Execution(scheduler=refusing.address)
    with pytest.raises(CorefineryError, match="No Dask scheduler answers"):
        parse_flow(corpus, workspace=str(tmp_path / "tables"), execution=execution)


@pytest.mark.slow
def test_a_temporary_server_is_reached_past_a_proxy_and_stops_quietly(
    refusing, run_command, execution
):
    proxy = f"http://{refusing.address}"
    variables = {"HTTP_PROXY": proxy, "http_proxy": proxy, "NO_PROXY": "", "no_proxy": ""}
    options = "--model", "ranker", "--scheduler", execution.scheduler
    first = run_command("run", *options, PREFECT_API_URL="", **variables)
    assert (first.returncode, refusing.asked) == (0, []), first.stderr
    assert "temporary Prefect server" in first.stderr
    assert "Error" not in first.stderr
    assert first.stderr.count("Reading sample") == 1
    assert "reused" not in first.stdout.replace("0 reused", "")


@pytest.mark.slow
def test_ctrl_c_prints_no_traceback(prefect_environment, tmp_path):
    texts = {
        f"{id}-{n}": f"{text} Copy {n}." for n in range(20) for id, text in stories(30).items()
    }
    corpus, workspace = write_corpus(tmp_path / "corpus.jsonl", texts), str(tmp_path / "workspace")
    with in_background(
        *("corefinery", "parse", corpus, "--workspace", workspace, "--workers", "1"),
        variables=prefect_environment,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as driver:
        wait_until(lambda: Workspace(workspace).manifests("parse-shard"))
        os.killpg(driver.pid, signal.SIGINT)
        _, said = driver.communicate(timeout=PATIENCE)
    assert driver.returncode == 130
    assert "Traceback" not in said, said
