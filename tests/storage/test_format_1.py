"""format-1/ is a workspace, with a model, as the first release wrote it. Never rebuild it."""

from pathlib import Path

import pytest

from corefinery.resolvers.model import load_model
from corefinery.storage.catalog import current_artifacts, current_tables
from corefinery.storage.corpus import list_shards, read_examples
from corefinery.storage.folders import local_folder
from corefinery.storage.promotions import find_version
from corefinery.storage.schemas import TABLES
from corefinery.storage.workspace import Workspace


@pytest.fixture(scope="module")
def workspace():
    return Workspace.open(Path(__file__).with_name("format-1"))


def test_every_stored_column_keeps_its_name_and_type(workspace):
    tables = current_tables(current_artifacts(workspace))
    assert {"parses", "appositions", "patterns", "scores", "failures"} <= set(tables)
    for name, files in tables.items():
        table = TABLES[name.removeprefix("annotated_")]
        for field in workspace.read_table(table, files).schema:
            assert table.schema.field(field.name).type == field.type, (name, field.name)


def test_its_parses_and_labels_are_read(workspace):
    artifacts = current_artifacts(workspace)
    [shard] = list_shards(workspace, artifacts["parse"])
    [parse] = shard.read_parses(workspace).values()
    assert parse.words[:5] == ["Ann", "Lee", ",", "a", "broker"]
    assert len(read_examples(workspace, artifacts["annotated"], "train")) == 4


def test_a_part_of_a_split_is_read_alone(workspace):
    annotated = current_artifacts(workspace)["annotated"]
    whole = read_examples(workspace, annotated, "train")
    part = read_examples(workspace, annotated, "train", slice(1, None, 2))
    assert [(e.id, e.parse.text, e.annotation) for e in part] == [
        (e.id, e.parse.text, e.annotation) for e in whole[1::2]
    ]


def test_its_model_resolves(workspace):
    with local_folder(workspace, find_version(workspace, "promoted")) as folder:
        model = load_model(folder)
    example = read_examples(workspace, current_artifacts(workspace)["annotated"], "train")[0]
    assert model.lexicon.semantic_class("broker") == "PERSON"
    assert (model.resolve(example.parse).antecedent >= 0).any()
