from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from corefinery import CorefineryError, open_tables
from corefinery.core.edits import RECOMMENDED_THRESHOLD
from corefinery.flows import resolve_flow
from tests.cli.test_resolve import lines, run
from tests.flows.helpers import rows, stories
from tests.storage.small_workspace import add_artifact, build_workspace

STORIES = stories(30)


def export(workspace, output, *options):
    run("export", output, "--workspace", workspace, *options)
    return (
        pq.read_table(output).to_pylist()
        if output.suffix == ".parquet"
        else lines(output.read_text())
    )


def undo(row):
    text, original = row["text"], STORIES[row["document_id"]]
    for edit in reversed(row["edits"]):
        old = original[edit["start"] : edit["end"]]
        text = text[: edit["new_start"]] + old + text[edit["new_end"] :]
    return text


def test_documents_come_in_order_with_the_edits_that_were_asked_for(built, tmp_path):
    output, edits = tmp_path / "out.jsonl", rows(built.workspace, "edits")
    rewritten = {row["document_id"]: row["text"] for row in rows(built.workspace, "rewritten")}
    exported = export(built.workspace, output, "--min-confidence", 0)
    assert [(row["id"], row["text"]) for row in exported] == [(id, rewritten[id]) for id in STORIES]
    assert rewritten != STORIES

    exported = export(built.workspace, output, "--descriptions")
    made = {(row["id"], edit["start"], edit["kind"]) for row in exported for edit in row["edits"]}
    sure = (edit for edit in edits if edit["confidence"] >= RECOMMENDED_THRESHOLD)
    assert made == {(edit["document_id"], edit["start"], edit["kind"]) for edit in sure}
    assert [undo(row) for row in exported] == list(STORIES.values())


def test_chunks_are_the_same_in_both_formats_and_lead_back(built, tmp_path):
    options = "--chunk-words", 60, "--min-confidence", 0, "--descriptions"
    chunks = export(built.workspace, tmp_path / "out.parquet", *options)
    assert chunks == export(built.workspace, tmp_path / "out.jsonl", *options)
    assert len({row["id"] for row in chunks}) == len(chunks) > len(STORIES)
    assert 0 < sum(len(row["edits"]) for row in chunks) < len(rows(built.workspace, "edits"))
    for row in chunks:
        assert (
            undo(row) == row["original"] == STORIES[row["document_id"]][row["start"] : row["end"]]
        )
        assert len(row["original"].split()) <= 60
    assert " ".join(row["original"] for row in chunks).split() == " ".join(STORIES.values()).split()

    with open_tables(built.workspace) as tables:
        names = dict(tables.sql("SELECT corpus_entity_id, name FROM corpus_entities").fetchall())
    entities = [entity for row in chunks for entity in row["entities"]]
    assert {entity["corpus_entity_id"]: entity["name"] for entity in entities} == names


def test_the_users_columns_follow_with_their_types(workspace, no_cluster, tmp_path):
    day, source = date(2024, 3, 1), tmp_path / "dated.parquet"
    own = {"day": [day] * 30, "position": pa.array(range(30), pa.int8()), "start": ["x"] * 30}
    pq.write_table(pa.table({"id": list(STORIES), "text": list(STORIES.values()), **own}), source)
    resolve_flow(str(source), model="trained", workspace=workspace, execution=no_cluster)
    last = export(workspace, tmp_path / "out.parquet", "--chunk-words", 60)[-1]
    assert (last["day"], last["position"], last["source_start"]) == (day, 29, "x")
    assert pq.read_schema(tmp_path / "out.parquet").field("position").type == pa.int8()
    assert export(workspace, tmp_path / "out.jsonl")[0]["day"] == "2024-03-01"
    with pytest.raises(CorefineryError, match="is the source itself"):
        export(workspace, source)


def test_edits_of_another_text_are_never_applied(tmp_path):
    location, output = tmp_path / "workspace", tmp_path / "out.jsonl"
    workspace = build_workspace(str(location))
    with pytest.raises(CorefineryError, match="holds no rewritten text"):
        export(location, output)

    def resolve_as(digest):
        names = (row["document_id"] for row in rows(location, "documents")[:2])
        rewritten = [{"document_id": name, "text": "", "digest": digest} for name in names]
        add_artifact(workspace, "resolve", tables={"rewritten": rewritten})

    resolve_as("an earlier text")
    with pytest.raises(CorefineryError, match="has changed since it was resolved"):
        export(location, output)
    assert not output.exists()
    resolve_as("story")
    done = run("export", output, "--workspace", location, "--chunk-words", 8, "--json")
    assert lines(done.stdout)[0].items() >= {"documents": 2, "rows": 4, "failed": 1}.items()
