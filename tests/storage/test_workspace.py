import json
import pickle
import shutil
from pathlib import Path

import pyarrow as pa
import pytest

from corefinery.core.errors import CorefineryError
from corefinery.storage.activity import active_runs, lease
from corefinery.storage.catalog import current_artifacts, set_pointer
from corefinery.storage.location import refuse_credentials
from corefinery.storage.manifests import Manifest
from corefinery.storage.schemas import PLACEMENTS, TABLES
from corefinery.storage.workspace import Workspace, manifest_path

ROWS = pa.table({"digest": ["a", "b"], "shard": ["x", "x"]})


def commit(workspace, key="key"):
    tables = workspace.write_tables({PLACEMENTS: ROWS})
    return workspace.commit(Manifest(stage="parse", key=key, tables=tables))


@pytest.fixture(params=["folder", "url"])
def workspace(request, tmp_path):
    return Workspace.create(tmp_path if request.param == "folder" else f"memory://{tmp_path.name}")


def test_a_committed_artifact_is_found_and_read(workspace):
    manifest = commit(workspace)
    assert workspace.find([manifest.id, "parse/other"]) == workspace.manifests() == [manifest]
    assert workspace.read(manifest, PLACEMENTS) == ROWS


@pytest.mark.parametrize("damage", ["deleted", "truncated", "manifest truncated"])
def test_a_damaged_artifact_is_not_found(workspace, damage):
    manifest = commit(workspace)
    path = manifest_path(manifest.id) if "manifest" in damage else next(manifest.files()).path
    if damage == "deleted":
        workspace.remove(path)
    else:
        workspace.write_bytes(path, workspace.read_bytes(path)[:-1])
    assert workspace.find([manifest.id]) == []


def test_an_altered_file_is_never_read(workspace):
    manifest = commit(workspace)
    [file] = manifest.files()
    workspace.write_bytes(file.path, bytes(file.size))
    with pytest.raises(CorefineryError, match=f"{file.path} is missing or damaged"):
        workspace.read(manifest, PLACEMENTS)


def test_current_artifacts_all_come_from_the_corpus_last_used(workspace):
    parsed, resolved, other = (commit(workspace, key) for key in "abc")
    set_pointer(workspace, "news", "parse", parsed)
    set_pointer(workspace, "news", "resolve", resolved)
    set_pointer(workspace, "novels", "parse", other)
    assert current_artifacts(workspace) == {"parse": other}
    assert current_artifacts(workspace, "news") == {"parse": parsed, "resolve": resolved}


def test_a_lease_lasts_as_long_as_its_run(workspace):
    with lease(workspace) as run:
        assert active_runs(workspace) == [run]
    assert active_runs(workspace) == []


def test_a_workspace_can_be_moved(tmp_path):
    manifest = commit(Workspace.create(tmp_path / "here"))
    moved = Workspace.open(shutil.move(tmp_path / "here", tmp_path / "there [1]"))
    assert moved.read(moved.find([manifest.id])[0], PLACEMENTS) == ROWS


def test_only_the_url_travels_to_workers(tmp_path):
    assert b"fsspec" not in pickle.dumps(Workspace(tmp_path))


def test_a_missing_or_newer_workspace_is_refused(tmp_path):
    with pytest.raises(CorefineryError, match="no workspace here"):
        Workspace.open(tmp_path)
    Path(tmp_path, "workspace.json").write_text(json.dumps({"format_version": 2, "new": True}))
    with pytest.raises(CorefineryError, match="Upgrade corefinery"):
        Workspace.create(tmp_path)


@pytest.mark.parametrize(
    "url",
    [
        "s3://name:hunter2@bucket/corpus",
        "zip://*.txt::sftp://name:hunter2@host/corpus.zip",
        "https://hunter2@host/corpus.jsonl",
        "https://host/corpus.jsonl?X-Amz-Signature=hunter2",
        "https://host/corpus.jsonl?v=1&sig=hunter2",
    ],
)
def test_credentials_are_refused_without_being_repeated(url):
    with pytest.raises(CorefineryError, match="password or token") as refusal:
        refuse_credentials(url)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    "url", ["mail/a:b@c.txt", "abfs://box@account.example/corpus", "https://host:8000/a@b?page=2"]
)
def test_ordinary_locations_pass(url):
    assert refuse_credentials(url) == url


def test_every_column_is_described():
    assert all(column.description for table in TABLES.values() for column in table.columns)
