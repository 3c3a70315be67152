"""One flipped bit or half a manifest is refused by every reader, and mended by a rerun."""

import random
from pathlib import Path

import duckdb
import pytest
from typer.testing import CliRunner

from corefinery import open_tables
from corefinery.cli.app import app
from corefinery.core.errors import CorefineryError
from corefinery.flows import pipeline_flow
from corefinery.storage.catalog import current_artifacts, pointer_path
from corefinery.storage.status import list_artifacts
from corefinery.storage.workspace import Workspace, manifest_path
from tests.flows.helpers import result_tables, statuses

REMEDY = "damaged. Run the command that made (it|them) again"


def flip(path, seed=0):
    content = bytearray(path.read_bytes())
    content[random.Random(seed).randrange(len(content))] ^= 1
    path.write_bytes(content)


def halve(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def command(workspace, *arguments):
    arguments = [*map(str, arguments), "--workspace", workspace]
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def states(workspace):
    return {each.stage: each.state for each in list_artifacts(Workspace(workspace))}


def test_readers_refuse_a_flipped_bit(workspace, tmp_path):
    tables = current_artifacts(Workspace(workspace))["resolve"].tables
    for name in ("mentions", "edits"):
        flip(Path(workspace, tables[name][0].path))
    for arguments in (
        ("sql", "select count(*) from mentions"),
        ("sql", "select text from mentions where text = 'she' and start > 3"),
        ("report", "--output", tmp_path / "report.html"),
        ("export", tmp_path / "out.jsonl"),
    ):
        with pytest.raises(CorefineryError, match=REMEDY):
            command(workspace, *arguments)
    with pytest.raises(duckdb.Error, match=REMEDY):
        open_tables(workspace).sql("from mentions").fetchall()
    assert states(workspace)["resolve"] == "damaged"


@pytest.mark.parametrize("kind", ["manifest", "pointer"])
def test_readers_refuse_half_a_record(built, workspace, kind):
    resolved = current_artifacts(Workspace(workspace))["resolve"]
    path = (
        manifest_path(resolved.id) if kind == "manifest" else pointer_path(built.corpus, "resolve")
    )
    halve(Path(workspace, path))
    with pytest.raises(CorefineryError, match=REMEDY):
        command(workspace, "sql", "select count(*) from mentions")


def test_no_flipped_bit_changes_what_a_manifest_says(workspace):
    opened = Workspace(workspace)
    resolved = current_artifacts(opened)["resolve"]
    path = Path(workspace, manifest_path(resolved.id))
    content = path.read_bytes()
    for seed in range(200):
        flip(path, seed)
        assert opened.manifest(resolved.id) in (None, resolved)
        path.write_bytes(content)


def test_a_rerun_mends_every_table(built, workspace, execution):
    artifacts = current_artifacts(Workspace(workspace))
    for stage in ("parse", "induce", "resolve", "link"):
        for files in filter(None, artifacts[stage].tables.values()):
            flip(Path(workspace, files[0].path))
    halve(Path(workspace, manifest_path(artifacts["resolve"].id)))
    halve(Path(workspace, pointer_path(built.corpus, "link")))
    summary = pipeline_flow(built.corpus, model="trained", workspace=workspace, execution=execution)
    assert set(statuses(summary).values()) == {"computed"}
    assert result_tables(workspace) == result_tables(built.workspace)
