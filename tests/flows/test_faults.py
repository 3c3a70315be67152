"""Real processes die here. Each test ends with a clean run's tables, or with a clear error."""

import os
import signal
import subprocess
import sys

import psutil
import pytest
from distributed import WorkerPlugin

from corefinery.core.errors import CorefineryError
from corefinery.flows import Execution, induce_flow, parse_flow
from corefinery.parsing.parser import Parser
from corefinery.storage.workspace import Workspace
from corefinery.tasks.runtime import fanout
from corefinery.tasks.runtime.cluster import local_client
from corefinery.tasks.runtime.session import Display, open_session
from tests.flows.helpers import counts, result_tables, rows, stories, write_corpus
from tests.flows.processes import in_background, is_gone, wait_until

pytestmark = pytest.mark.slow


def sabotage(switch):
    """Make workers' parsers die or hang on the documents so named, while `switch` exists."""

    # A local class travels by value, which spares each new worker this module's imports.
    class Sabotage(WorkerPlugin):
        def setup(self, worker):
            parse = Parser.parse
            Parser.parse = lambda parser, documents: parse(parser, map(self.check, documents))

        def check(self, document):
            if switch.exists() and document.id == "crashes":
                os.kill(os.getpid(), signal.SIGKILL)
            if switch.exists() and document.id == "hangs":
                sum(range(10**18))  # Holds the GIL.
            return document

    return Sabotage()


def test_a_document_that_crashes_or_hangs_fails_alone_and_can_be_retried(
    prefect_environment, tmp_path
):
    texts = {"before": "Ann sang.", "crashes": "Bob ran.", "hangs": "Cy hid.", "after": "Di won."}
    corpus, workspace = write_corpus(tmp_path / "corpus.jsonl", texts), str(tmp_path / "workspace")
    (switch := tmp_path / "switch").touch()
    with local_client(1, dashboard=False) as client:
        client.register_plugin(sabotage(switch))
        execution = Execution(scheduler=client.scheduler.address, document_timeout=5)
        assert counts(parse_flow(corpus, workspace=workspace, execution=execution)) == (4, 2, 0, 2)
        assert {row["document_id"] for row in rows(workspace, "failures")} == {"crashes", "hangs"}

        switch.unlink()
        retrying = execution.model_copy(update={"retry_failed": True, "document_timeout": 120})
        assert counts(parse_flow(corpus, workspace=workspace, execution=retrying)) == (4, 2, 2, 0)
        assert rows(workspace, "failures") == []


def test_losing_every_worker_is_an_error_and_not_a_hang(prefect_environment, tmp_path, monkeypatch):
    monkeypatch.setattr(fanout, "NO_WORKERS_SECONDS", 1)
    corpus = write_corpus(tmp_path / "corpus.jsonl", stories(2))
    with local_client(1, dashboard=False) as client:

        class Desertion(Display):
            def progress(self, label, done, total, unit):
                if label == "Parsing":
                    session.start_cluster().result()
                    client.retire_workers(list(client.nthreads()), close_workers=True)
                    client.cluster.scale(0)

        execution = Execution(scheduler=client.scheduler.address)
        with open_session(str(tmp_path / "workspace"), execution) as session:
            session.display = Desertion()
            with pytest.raises(CorefineryError, match="no workers"):
                parse_flow(corpus)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM], ids=["killed", "cancelled"])
def test_a_stopped_driver_leaves_no_worker_or_lock_and_keeps_finished_shards(
    number, prefect_environment, execution, tmp_path
):
    texts = {
        f"{name}-{n}": f"{text} Copy {n}." for n in range(6) for name, text in stories(30).items()
    }
    corpus, workspace = write_corpus(tmp_path / "corpus.jsonl", texts), str(tmp_path / "workspace")
    arguments = "induce", corpus, "--workspace", workspace, "--workers", "1"
    with in_background("corefinery", *arguments, variables=prefect_environment) as driver:
        wait_until(lambda: Workspace(workspace).manifests("parse-shard"))
        workers = psutil.Process(driver.pid).children(recursive=True)
        driver.send_signal(number)
        assert driver.wait(120) != 0
    assert workers
    wait_until(lambda: all(map(is_gone, workers)), 30)
    finished = sum(len(s.details["parsed"]) for s in Workspace(workspace).manifests("parse-shard"))
    assert 0 < finished < len(texts)

    summary = induce_flow(corpus, workspace=workspace, execution=execution)
    assert counts(summary) == (len(texts), len(texts) - finished, finished, 0)
    induce_flow(corpus, workspace=str(tmp_path / "clean"), execution=execution)
    assert result_tables(workspace) == result_tables(tmp_path / "clean")


def test_a_script_with_one_local_worker_gives_the_same_tables(built, prefect_environment, tmp_path):
    """The script has no main guard, as is usual for a few lines that call a flow."""
    workspace = str(tmp_path / "workspace")
    (tmp_path / "script.py").write_text(
        "from corefinery.flows import Execution, link_flow\n"
        f"link_flow({built.corpus!r}, model={built.summary.model!r}, workspace={workspace!r},"
        " execution=Execution(workers=1))\n"
    )
    environment = os.environ | prefect_environment
    subprocess.run(
        [sys.executable, tmp_path / "script.py"], env=environment, check=True, timeout=400
    )
    assert result_tables(workspace) == result_tables(built.workspace)
