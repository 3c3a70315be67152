"""A process, the disk, the source or Prefect fails. The tables end up as a clean run's."""

import asyncio
import errno
import json
import os
import random
import signal
import threading
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from corefinery.core.errors import CorefineryError
from corefinery.flows import induce_flow, link_flow, pipeline_flow
from corefinery.parsing.parser import Parser
from corefinery.storage.workspace import Workspace
from corefinery.tasks import ingest
from corefinery.tasks.runtime.session import Display, open_session
from tests.flows.helpers import counts, result_tables, stories, write_corpus
from tests.flows.processes import PATIENCE, in_background, wait_until

pytestmark = pytest.mark.slow

TEXTS = {f"{name}-{n}": f"{text} Copy {n}." for n in range(3) for name, text in stories(30).items()}
SHARD_STAGES = ("parse-shard", "count-shard", "resolve-shard")


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("source") / "corpus.jsonl", TEXTS)


@pytest.fixture(scope="module")
def clean(corpus, execution, tmp_path_factory):
    """The tables of a run that nothing disturbs."""
    workspace = str(tmp_path_factory.mktemp("clean"))
    link_flow(corpus, workspace=workspace, execution=execution)
    return result_tables(workspace)


@pytest.fixture
def location(tmp_path):
    return str(tmp_path / "workspace")


@pytest.fixture
def start_run(prefect_environment, execution, location):
    def start(corpus, **variables):
        options = "--workspace", location, "--scheduler", execution.scheduler, "--json"
        variables = prefect_environment | variables
        return in_background("corefinery", "run", "--corpus", corpus, *options, variables=variables)

    return start


def finished_shards(location):
    return [shard for stage in SHARD_STAGES for shard in Workspace(location).manifests(stage)]


def assert_intact(location):
    workspace = Workspace.open(location)
    manifests = workspace.manifests()
    assert len(manifests) == len(workspace.list_files("manifests"))
    for manifest in manifests:
        for file in manifest.files():
            workspace.read_file(file)  # Checks the checksum.


def wait_until_idle(client):
    """Jobs that are under way outlive their driver on a cluster that it did not start."""
    wait_until(
        lambda: not any(client.run(lambda dask_worker: len(dask_worker.state.tasks)).values())
    )


def test_a_worker_killed_mid_shard_loses_nothing(
    corpus, clean, location, execution, dask_client, tmp_path
):
    (fuse := tmp_path / "fuse").touch()
    victim = list(TEXTS)[5]

    def arm():
        def check(document):
            if document.id == victim and fuse.exists():
                fuse.unlink()
                os.kill(os.getpid(), signal.SIGKILL)
            return document

        parse = Parser.parse
        Parser.parse = lambda parser, documents: parse(parser, map(check, documents))

    dask_client.run(arm)
    summary = link_flow(corpus, workspace=location, execution=execution)
    dask_client.wait_for_workers(2, PATIENCE)

    assert not fuse.exists()
    assert summary.failures == 0
    assert result_tables(location) == clean


def test_a_driver_killed_at_random_moments_redoes_no_finished_shard(
    corpus, clean, start_run, location, execution, dask_client
):
    chance, kept = random.Random(1), []
    for stage in ("", *SHARD_STAGES):
        # Counting files, not seconds, spreads the kills over the stages on any machine.
        watched = Path(location, "manifests", stage) if stage else Path(location, "scratch")
        files = chance.randint(1, 2)
        with start_run(corpus) as driver:
            wait_until(lambda w=watched, n=files: len([*w.rglob("*.json")]) >= n or driver.poll())
            threading.Event().wait(chance.uniform(0, 0.1))
            assert driver.poll() is None, driver.stderr.read()
        wait_until_idle(dask_client)
        assert_intact(location)
        kept += finished_shards(location)

    link_flow(corpus, workspace=location, execution=execution)

    shards = finished_shards(location)
    assert all(shard in shards for shard in kept), "a shard made again has other files"
    assert sum(len(shard.details.get("parsed", ())) for shard in shards) == len(TEXTS)
    assert result_tables(location) == clean


@contextmanager
def full_disk(client, folder):
    """Writes into a folder stop half way, on the driver and on the workers."""

    def fill():
        def write_half(path, content):
            if str(path).startswith(folder):
                write_half.original(path, content[: len(content) // 2])
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            return write_half.original(path, content)

        write_half.original, Path.write_bytes = Path.write_bytes, write_half

    def free():
        Path.write_bytes = Path.write_bytes.original

    fill()
    client.run(fill)
    try:
        yield
    finally:
        free()
        client.run(free)


def test_a_full_disk_is_an_error_that_leaves_the_workspace_intact(
    corpus, clean, location, execution, dask_client
):
    for folder in (
        "scratch",
        "data/parses",
        "manifests/count-shard",
        "data/triples",
        "data/lexicons",
        "data/mentions",
    ):
        with full_disk(dask_client, f"{location}/{folder}/"):
            with pytest.raises(OSError, match=f"No space left on device: '{location}/{folder}/"):
                link_flow(corpus, workspace=location, execution=execution)
            wait_until_idle(dask_client)
        assert_intact(location)
        assert not [*Path(location).rglob("*.partial")]

    summary = link_flow(corpus, workspace=location, execution=execution)

    assert summary.failures == 0, "no document is blamed for the disk"
    assert result_tables(location) == clean


@contextmanager
def at_step(label, action, location, execution):
    """Call `action` whenever the flow in this block reports on a step."""

    class Meddler(Display):
        def progress(self, step, done, total, unit):
            if step.startswith(label):
                action()

    with open_session(location, execution) as session:
        session.display = Meddler()
        yield


def test_a_run_keeps_to_the_source_as_it_read_it(location, execution, tmp_path):
    old, new = stories(3), stories(4) | {"extra": "Ann Lee, a broker, said she would sell."}
    corpus, expected = tmp_path / "corpus.jsonl", []
    for number, texts in enumerate((new, old)):
        fresh = str(tmp_path / f"fresh-{number}")
        induce_flow(write_corpus(corpus, texts), workspace=fresh, execution=execution)
        expected.append(result_tables(fresh))

    with at_step("Parsing", lambda: write_corpus(corpus, new), location, execution):
        induce_flow(str(corpus))
    assert result_tables(location) == expected[1]

    assert counts(induce_flow(str(corpus), workspace=location, execution=execution)) == (5, 2, 3, 0)
    assert result_tables(location) == expected[0]


def test_a_source_may_be_deleted_once_parsing_has_begun(location, execution, tmp_path):
    corpus = tmp_path / "corpus.jsonl"
    write_corpus(corpus, stories(3))
    with at_step("Parsing", lambda: corpus.unlink(missing_ok=True), location, execution):
        summary = pipeline_flow(str(corpus), model="ranker")
    assert [stage.stage for stage in summary.stages] == ["parse", "induce", "resolve", "link"]
    assert len(result_tables(location)["rewritten"]) == 3


def test_a_file_rewritten_while_it_is_read_is_an_error(location, execution, tmp_path, monkeypatch):
    monkeypatch.setattr(ingest, "_REPORT_EVERY", 1)
    corpus = write_corpus(tmp_path / "corpus.jsonl", stories(3))
    induce_flow(corpus, workspace=location, execution=execution)
    before = result_tables(location)
    with (
        at_step("Reading", lambda: write_corpus(corpus, stories(1)), location, execution),
        pytest.raises(CorefineryError, match=r"corpus\.jsonl: changed while it was being read"),
    ):
        induce_flow(corpus)
    assert result_tables(location) == before


def test_runs_at_once_on_one_workspace_all_finish(corpus, clean, start_run, location, tmp_path):
    """Two take turns on one source. No lock keeps the third from racing them for the same keys."""
    copy = write_corpus(tmp_path / "corpus.jsonl", TEXTS)
    with ExitStack() as stack:
        drivers = [stack.enter_context(start_run(source)) for source in (corpus, corpus, copy)]
        outputs = [driver.communicate(timeout=PATIENCE) for driver in drivers]
    assert [driver.returncode for driver in drivers] == [0, 0, 0], outputs
    assert min(json.loads(stdout)["documents"]["parsed"] for stdout, _ in outputs[:2]) == 0
    assert_intact(location)
    tables = result_tables(location)
    tables["documents"] = sorted(row.replace(copy, corpus) for row in tables["documents"])
    assert tables == clean


@contextmanager
def relay(url):
    """Another address for a server. At the end of the block it drops every connection."""
    target, loop, streams = urlsplit(url), asyncio.new_event_loop(), []

    async def copy(reader, writer):
        while data := await reader.read(2**16):
            writer.write(data)
        writer.close()

    async def connect(reader, writer):
        from_server, to_server = await asyncio.open_connection(target.hostname, target.port)
        streams.extend((writer, to_server))
        directions = copy(reader, to_server), copy(from_server, writer)
        await asyncio.gather(*directions, return_exceptions=True)

    async def drop():
        listener.close()
        for stream in streams:
            stream.transport.abort()
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})

    listener = loop.run_until_complete(asyncio.start_server(connect, "127.0.0.1", 0))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}{target.path}"
    finally:
        asyncio.run_coroutine_threadsafe(drop(), loop).result(PATIENCE)
        loop.call_soon_threadsafe(loop.stop)


def test_losing_the_prefect_server_is_an_error_that_keeps_the_work(
    corpus, clean, start_run, location, execution, prefect_environment
):
    with ExitStack() as stack:
        with relay(prefect_environment["PREFECT_API_URL"]) as url:
            variables = {"PREFECT_API_URL": url, "PREFECT_CLIENT_MAX_RETRIES": "0"}
            driver = stack.enter_context(start_run(corpus, **variables))
            wait_until(lambda: finished_shards(location) or driver.poll())
        _, errors = driver.communicate(timeout=PATIENCE)
    assert driver.returncode == 1
    assert "error: The Prefect server failed during the run" in errors
    assert "Traceback" not in errors
    assert_intact(location)

    summary = link_flow(corpus, workspace=location, execution=execution)

    assert summary.documents.parsed == 0, "the stage that was under way went on to its end"
    assert result_tables(location) == clean
