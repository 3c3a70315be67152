import json

import pytest
from prefect.settings import PREFECT_HOME, temporary_settings
from typer.testing import CliRunner

from corefinery.cli.app import app
from corefinery.cli.common.flow_display import TerminalDisplay
from corefinery.core.errors import CorefineryError
from corefinery.deployments.server.connecting import announce, find_announced


@pytest.mark.slow
def test_json_counts_documents_and_strict_makes_failures_fatal(run_command, execution, tmp_path):
    (tmp_path / "corpus.jsonl").write_text('{"id": 1, "body": "Ann said she sang."}\nnot json\n')
    options = "--text-field", "body", "--scheduler", execution.scheduler, "--json"

    first = run_command("run", "--corpus", "corpus.jsonl", *options)
    assert first.returncode == 0, first.stderr
    summary = json.loads(first.stdout)
    assert summary["documents"] == {"total": 2, "parsed": 1, "reused": 0, "failed": 1}
    assert summary["stages"][2]["rows"]["mentions"] == 2
    assert "Parsing: " in first.stderr
    assert "Documents that failed: 1." in first.stderr

    strict = run_command("parse", "corpus.jsonl", "--strict", *options, PYTHONPROFILEIMPORTTIME="1")
    assert strict.returncode == 1
    assert json.loads(strict.stdout)["documents"]["reused"] == 1
    assert " distributed\n" not in strict.stderr, "with nothing to compute, Dask is not imported"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("parse nowhere.txt", "nowhere.txt"),
        ("run --annotated nowhere", "nowhere"),
        ("run --model nowhere", "not a model"),
        ("run --facts nowhere.csv", "nowhere.csv"),
        ("reinduce sample --facts nowhere.csv", "nowhere.csv"),
        ("induce sample --facts nowhere.csv", "nowhere.csv"),
        ("parse sample --workers 0", "--workers 0"),
        ("parse sample --parser-model nowhere", "spaCy model"),
        ("induce sample --threshold 7", "--class-threshold 7"),
        ("induce sample --evidence hearsay", "--evidence hearsay"),
        ("parse sample --workspace s3://name:secret@bucket", "password or token"),
        ("rollback", "no workspace here"),
    ],
)
def test_a_mistake_is_named_before_anything_starts(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CorefineryError, match=message):
        CliRunner().invoke(app, arguments.split(), catch_exceptions=False)
    assert not list(tmp_path.iterdir())


def test_progress_in_a_log_has_an_eta(capsys, monkeypatch):
    display = TerminalDisplay()
    for seconds, done in ((100, 0), (101, 10), (130, 250)):
        monkeypatch.setattr("corefinery.cli.common.flow_display.monotonic", lambda s=seconds: s)
        display.progress("Parsing", done, 1000, "words")
    lines = capsys.readouterr().err.splitlines()
    assert lines == ["Parsing: 0 of 1,000 words", "Parsing: 250 of 1,000 words, ETA 0:01:30"]


def test_a_server_is_announced_only_while_it_serves(tmp_path):
    with temporary_settings({PREFECT_HOME: tmp_path}):
        with announce("http://127.0.0.1:4200/api"):
            assert find_announced() == "http://127.0.0.1:4200/api"
        (tmp_path / "corefinery-servers" / "killed.url").write_text("http://127.0.0.1:4201/api")
        assert find_announced() is None
