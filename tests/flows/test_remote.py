"""A cluster started by Dask's own commands, and a workspace on an S3 server, all on loopback."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

import httpx
import pytest
import s3fs
from distributed import Client
from moto.server import ThreadedMotoServer

from corefinery import open_tables
from corefinery.core.errors import CorefineryError
from corefinery.flows import Execution, ParserSettings, parse_flow
from corefinery.parsing.spacy.models import find_spacy_model
from corefinery.storage.garbage import collect_garbage
from corefinery.storage.report.page import render_report
from corefinery.storage.workspace import Workspace
from tests.flows.helpers import result_tables, stories, write_corpus
from tests.flows.processes import PATIENCE, in_background, wait_until
from tests.parsing.loopback import publish_model, serve_folder
from tests.storage.small_workspace import add_corpus, build_workspace

pytestmark = pytest.mark.slow

KEY, SECRET = "dummy-access-key", "dummy-secret-key"
LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
ANOTHER_MACHINE = """
import sys

def refuse(event, arguments):
    if event in ("open", "os.listdir", "os.scandir", "os.mkdir"):
        if str(arguments[0]).startswith({hidden!r}):
            raise FileNotFoundError(arguments[0])

sys.addaudithook(refuse)
"""


class Remote(NamedTuple):
    address: str
    client: Client
    log: Path
    driver_folder: Path
    """To the cluster, this does not exist."""


@contextmanager
def serving_s3():
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    try:
        yield "http://{}:{}".format(*server.get_host_and_port())
    finally:
        server.stop()


@pytest.fixture(scope="module")
def bucket():
    """Every process gets this endpoint and these credentials, and looks for no others."""
    variables = {
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "AWS_MAX_ATTEMPTS": "1",
        "no_proxy": "127.0.0.1",
    }
    with serving_s3() as endpoint, pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("AWS_", "FSSPEC_"))]:
            patch.delenv(name)
        for name, value in (variables | {"AWS_ENDPOINT_URL": endpoint}).items():
            patch.setenv(name, value)
        s3fs.S3FileSystem.clear_instance_cache()
        s3fs.S3FileSystem().mkdir("tables")
        yield "s3://tables"
        s3fs.S3FileSystem.clear_instance_cache()


@pytest.fixture(scope="module")
def remote(bucket, tmp_path_factory):
    hidden, home = tmp_path_factory.mktemp("driver"), tmp_path_factory.mktemp("cluster")
    (home / "isolate.py").write_text(ANOTHER_MACHINE.format(hidden=str(hidden)))
    contact, log = home / "scheduler.json", home / "log.txt"
    shared = *LOOPBACK, "--scheduler-file", contact, "--preload", home / "isolate.py"
    with ExitStack() as stack:
        output = stack.enter_context(log.open("w"))
        options = {"cwd": home, "stdout": output, "stderr": output}
        # Dask gives a worker several threads unless it is told otherwise.
        for command in (("scheduler", "--port", 0), ("worker", "--nworkers", 2, "--nthreads", 2)):
            variables = {"TMPDIR": str(home), "COREFINERY_CACHE": str(home / "cache")}
            stack.enter_context(
                in_background("dask", *command, *shared, variables=variables, **options)
            )
        wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        client = stack.enter_context(Client(address, timeout=PATIENCE, set_as_default=False))
        client.wait_for_workers(2, PATIENCE)
        yield Remote(address, client, log, hidden)


@pytest.fixture(scope="module")
def finished(remote, bucket, built, prefect_environment):
    """One whole run, whose corpus and model only the driver can see."""
    corpus = shutil.copy(built.corpus, remote.driver_folder)
    model = shutil.copytree(built.summary.model, remote.driver_folder / "model")
    options = "--model", model, "--workspace", f"{bucket}/news", "--scheduler", remote.address
    done = subprocess.run(
        [sys.executable, "-m", "corefinery", "run", "--corpus", corpus, *options],
        env=os.environ | prefect_environment | {"TMPDIR": str(remote.driver_folder)},
        cwd=remote.driver_folder,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done


def test_the_tables_equal_those_of_a_local_run(finished, remote, bucket, built):
    tables, copy = result_tables(f"{bucket}/news"), str(remote.driver_folder / "corpus.jsonl")
    tables["documents"] = sorted(row.replace(copy, built.corpus) for row in tables["documents"])
    assert tables == result_tables(built.workspace)
    assert not Workspace(f"{bucket}/news").list_files("scratch")


def test_credentials_are_recorded_nowhere(finished, remote, bucket, prefect_environment):
    workspace = Workspace(f"{bucket}/news")
    files = b"".join(map(workspace.read_bytes, workspace.list_files(""))).decode("latin-1")
    with httpx.Client(base_url=prefect_environment["PREFECT_API_URL"], trust_env=False) as api:
        newest = {"flow_runs": "START_TIME", "logs": "TIMESTAMP", "artifacts": "CREATED"}
        prefect = "".join(
            api.post(f"/{kind}/filter", json={"sort": f"{order}_DESC"}, timeout=PATIENCE).text
            for kind, order in newest.items()
        )
    for record in (prefect, finished.stdout):
        assert workspace.url in record, "the search is in the right place"
    for record in (files, prefect, finished.stdout, finished.stderr, remote.log.read_text()):
        assert KEY not in record
        assert SECRET not in record


def test_a_deleted_object_is_made_again(finished, remote, bucket):
    workspace = Workspace(f"{bucket}/news")
    lost = workspace.manifests("parse-shard")[0]
    workspace.remove(lost.tables["parses"][0].path)
    corpus, execution = remote.driver_folder / "corpus.jsonl", Execution(scheduler=remote.address)
    summary = parse_flow(str(corpus), workspace=workspace.url, execution=execution)
    assert summary.documents.parsed == len(lost.details["parsed"])


def test_workers_get_a_parser_that_only_the_driver_has(remote, bucket, prefect_environment):
    folder = shutil.copytree(find_spacy_model(None).folder, remote.driver_folder / "parser")
    summary = parse_flow(
        write_corpus(remote.driver_folder / "one.jsonl", stories(1)),
        parser=ParserSettings(model=str(folder)),
        workspace=f"{bucket}/own-parser",
        execution=Execution(scheduler=remote.address),
    )
    assert summary.documents.parsed == 1


def test_workers_download_a_published_parser_that_they_lack(
    remote, bucket, prefect_environment, tmp_path
):
    model, cache = find_spacy_model(None).folder, remote.log.with_name("cache") / "spacy"
    files = {p.relative_to(model): p.read_bytes() for p in model.rglob("*") if p.is_file()}
    publish_model(tmp_path, "en_core_web_sm", files)
    shutil.rmtree(cache, ignore_errors=True)

    def forget_the_model(channel):
        from corefinery.parsing import registry
        from corefinery.parsing.spacy import models as spacy_models
        from corefinery.tasks.parse import matching_parser

        spacy_models.CHANNEL, spacy_models._find_installed = channel, lambda name: None
        registry._load_backend.cache_clear()
        matching_parser.cache_clear()

    with serve_folder(tmp_path) as url:
        remote.client.run(forget_the_model, url)
        summary = parse_flow(
            write_corpus(remote.driver_folder / "one.jsonl", stories(1)),
            workspace=f"{bucket}/published-parser",
            execution=Execution(scheduler=remote.address),
        )
    assert summary.documents.parsed == 1
    assert (cache / "en_core_web_sm-3.8" / "config.cfg").is_file()


def test_a_store_that_goes_away_is_named(bucket):
    with serving_s3() as endpoint:
        workspace = Workspace(bucket)
        workspace.fs = s3fs.S3FileSystem(endpoint_url=endpoint)
    workspace.fs.retries = 1
    for act in (workspace.manifests, lambda: workspace.write_bytes("file", b"")):
        with pytest.raises(OSError, match=f"{bucket} cannot be reached"):
            act()


def test_a_folder_that_only_the_driver_has_is_refused(remote, prefect_environment, tmp_path):
    corpus = write_corpus(tmp_path / "corpus.jsonl", stories(1))
    workspace, execution = remote.driver_folder / "tables", Execution(scheduler=remote.address)
    with pytest.raises(CorefineryError, match="cannot read the workspace"):
        parse_flow(corpus, workspace=str(workspace), execution=execution)


@pytest.mark.parametrize("machine", ["worker", "scheduler"])
def test_another_version_is_reported_before_any_work(
    machine, remote, bucket, prefect_environment, tmp_path
):
    (metadata := tmp_path / "corefinery-0.0.1.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: corefinery\nVersion: 0.0.1\n")
    corpus, workspace = write_corpus(tmp_path / "corpus.jsonl", stories(1)), f"{bucket}/{machine}"
    run = remote.client.run if machine == "worker" else remote.client.run_on_scheduler
    run(lambda: sys.path.insert(0, str(tmp_path)))
    try:
        with pytest.raises(CorefineryError, match=rf"here but 0\.0\.1 on the {machine}"):
            parse_flow(corpus, workspace=workspace, execution=Execution(scheduler=remote.address))
    finally:
        run(lambda: sys.path.remove(str(tmp_path)))
    assert not Workspace(workspace).manifests()


def test_a_bucket_is_queried_reported_on_and_tidied(bucket):
    workspace = build_workspace(f"{bucket}/inspected")
    unused = add_corpus(workspace, role=None)
    assert collect_garbage(workspace, timedelta(hours=1)).artifacts == []
    assert collect_garbage(workspace, timedelta(0)).artifacts == [unused.id]
    assert len(open_tables(workspace.url).table("tokens").fetchall()) == 24
    assert '<section id="errors">' in render_report(workspace)
