import os
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path
from uuid import uuid4

import pytest

from corefinery.core.errors import CorefineryError
from corefinery.storage import promotions
from corefinery.storage.activity import Lease, lease, lease_path
from corefinery.storage.catalog import list_pointers, pointer_path, set_pointer
from corefinery.storage.garbage import collect_garbage
from corefinery.storage.workspace import Workspace, manifest_path
from tests.storage.small_workspace import add_artifact

NO_GRACE = timedelta(0)
ROWS = {"placements": [{"digest": "a"}]}


@pytest.fixture(params=["folder", "url"])
def workspace(request, tmp_path):
    return Workspace.create(tmp_path if request.param == "folder" else f"memory://{tmp_path.name}")


def add(workspace, role="parse", **fields):
    return add_artifact(workspace, role, tables=ROWS, stage="parse", **fields)


def paths(*manifests):
    files = {file.path for manifest in manifests for file in manifest.files()}
    return files | {manifest_path(manifest.id) for manifest in manifests}


def everything(workspace):
    return set(workspace.list_files(""))


def test_only_what_nothing_needs_is_removed(workspace):
    old, deep_part, model = add(workspace), add(workspace, None), add(workspace, None)
    part = add(workspace, None, parts=[deep_part.id])
    add(workspace, parts=[part.id], inputs={"parse": old.id})
    add(workspace, source="other corpus")
    decision = promotions.Decision(action="rejected", version=1, artifact=model.id, dev_score=1)
    promotions.record(workspace, decision)
    run = uuid4().hex
    strays = {f"data/parses/{run}.parquet", f"scratch/{run}/texts/a.json", f"heads/{run}.partial"}
    for path in strays:
        workspace.write_bytes(path, b"left by a killed run")
    workspace.write_json(lease_path(run), Lease(run=run, expires=datetime.now(UTC)))
    before, doomed = everything(workspace), paths(old) | strays | {lease_path(run)}

    planned = collect_garbage(workspace, NO_GRACE, dry_run=True)
    assert (planned.artifacts, set(planned.files)) == ([old.id], doomed)
    assert everything(workspace) == before
    assert collect_garbage(workspace, NO_GRACE) == planned
    assert everything(workspace) == before - doomed


def test_a_file_that_two_artifacts_share_stays(workspace):
    old = add(workspace)
    new = workspace.commit(old.model_copy(update={"key": uuid4().hex}))
    set_pointer(workspace, "news", "parse", new)
    assert list(collect_garbage(workspace, NO_GRACE).files) == [manifest_path(old.id)]
    assert workspace.find([new.id]) == [new]


def test_a_recent_artifact_stays_with_its_old_parts(tmp_path):
    workspace = Workspace.create(tmp_path)
    part, old = add(workspace, None), add(workspace, None)
    for path in paths(part, old):
        os.utime(workspace.locate(path), (1e9, 1e9))
    recent = add(workspace, None, parts=[part.id])
    garbage = collect_garbage(workspace, timedelta(hours=1))
    assert (set(garbage.files), set(garbage.spared)) == (paths(old), paths(part, recent))


def test_the_users_own_files_stay_and_emptied_model_folders_go(tmp_path):
    workspace = Workspace.create(tmp_path)
    own = {"data/news/story.parquet", "data/a.txt", "scratch/notes.json", "manifests/k8s/app.json"}
    for path in (*own, f"data/models/{uuid4().hex}/lexicon/settings.json"):
        workspace.write_bytes(path, b"{}")
    collect_garbage(workspace, NO_GRACE)
    assert everything(workspace) == own | {"workspace.json"}
    assert list(Path(tmp_path, "data", "models").iterdir()) == []


def test_a_forgotten_source_loses_what_no_other_needs(workspace):
    shared = add(workspace, None)
    gone = add(workspace, parts=[shared.id])
    add(workspace, source="kept", parts=[shared.id])
    assert collect_garbage(workspace, NO_GRACE, forget=["news"]).artifacts == [gone.id]
    assert [pointer.source for pointer in list_pointers(workspace)] == ["kept"]


def test_nothing_goes_during_a_run(workspace):
    add(workspace, None)
    with lease(workspace):
        before = everything(workspace)
        assert collect_garbage(workspace, NO_GRACE).is_postponed
        assert everything(workspace) == before


@pytest.mark.parametrize("has_ended", [False, True])
def test_a_run_that_starts_meanwhile_keeps_what_it_found(workspace, monkeypatch, has_ended):
    unused, remove = add(workspace, None), workspace.remove
    with ExitStack() as run:

        def remove_just_after_a_run_looked(path):
            monkeypatch.undo()
            run.enter_context(lease(workspace))
            [found] = workspace.find([unused.id])
            if has_ended:
                set_pointer(workspace, "news", "parse", found)
                run.close()
            remove(path)

        monkeypatch.setattr(workspace, "remove", remove_just_after_a_run_looked)
        assert collect_garbage(workspace, NO_GRACE).is_postponed
    assert workspace.find([unused.id]) == [unused]


@pytest.mark.parametrize("damaged", ["pointer", "manifest"])
def test_damage_never_makes_live_files_look_unused(workspace, damaged):
    live = add(workspace)
    path = pointer_path("news", "parse") if damaged == "pointer" else manifest_path(live.id)
    workspace.write_bytes(path, b"{")
    with pytest.raises(CorefineryError, match=f"{path} is missing or damaged"):
        collect_garbage(workspace, NO_GRACE)
    assert paths(live) <= everything(workspace)
