import shutil
from pathlib import Path

import pytest
from prefect.client.orchestration import get_client
from prefect.client.schemas.filters import ArtifactFilter, FlowRunFilter

from corefinery import flows
from corefinery.core.errors import CorefineryError
from corefinery.flows import EvaluationSettings, evaluate_flow, pipeline_flow, train_flow
from corefinery.resolvers.model import load_model
from corefinery.storage.workspace import Workspace
from tests.flows.helpers import counts, data_files, rows, statuses, stories

STAGES = ["parse", "annotated", "induce", "learn", "train", "evaluate", "resolve", "link"]
FLOW_NAMES = [name for name in flows.__all__ if name.endswith("_flow")]


def test_first_run_computes_every_stage(built):
    assert statuses(built.summary) == dict.fromkeys(STAGES, "computed")
    assert counts(built.summary) == (30, 30, 0, 0)
    for table in ("appositions", "thesaurus", "patterns", "anaphoricity", "coreferentiality"):
        assert rows(built.workspace, table), table
    classes = {row["noun"]: row for row in rows(built.workspace, "semantic_classes")}
    assert (classes["director"]["semantic_class"], classes["director"]["induced"]) == (
        "PERSON",
        True,
    )


def test_mentions_point_into_the_text_and_match_their_entities(built):
    texts, mentions = stories(30), rows(built.workspace, "mentions")
    assert len({row["document_id"] for row in mentions}) > len(texts) / 2
    for row in mentions:
        assert texts[row["document_id"]][row["start"] : row["end"]] == row["text"]
        assert (row["antecedent"] is None) == (row["confidence"] is None) == (row["mention"] == 0)
    assert sum(row["mentions"] for row in rows(built.workspace, "entities")) == len(mentions)


def test_scores_name_their_conditions_and_keep_what_was_scored(built):
    [conll] = [row for row in rows(built.workspace, "scores") if row["metric"] == "conll"]
    assert conll["f1"] == built.summary.scores["conll"] > 30
    conditions = [conll[name] for name in ("genre", "documents", "split", "singletons", "given")]
    assert conditions == ["all", 2, "test", "drop", "raw text"]
    documents = rows(built.workspace, "annotated_documents")
    held_out = {row["document_id"] for row in documents if row["split"] == "test"}
    for table in ("key_mentions", "response_mentions"):
        assert {row["document_id"] for row in rows(built.workspace, table)} == held_out


def test_stages_are_downstream_flow_runs_with_artifacts(built):
    with get_client(sync_client=True) as client:
        named = FlowRunFilter(name={"any_": [built.name]})
        [parent] = client.read_flow_runs(flow_run_filter=named)
        below = FlowRunFilter(parent_flow_run_id={"any_": [parent.id]})
        children = client.read_flow_runs(flow_run_filter=below)
        names = sorted(client.read_flow(run.flow_id).name for run in children)
        own = ArtifactFilter(flow_run_id={"any_": [parent.id]})
        artifacts = client.read_artifacts(artifact_filter=own)
    assert names == ["evaluate", "induce", "link", "parse", "parse", "resolve", "train"]
    by_key = {artifact.key: artifact.data for artifact in artifacts}
    assert {"summary", "semantic-classes", "patterns", "scores", "dask-dashboard"} <= set(by_key)
    assert "| director |" in by_key["semantic-classes"]
    [top, *_] = rows(built.workspace, "corpus_entities")
    assert f"| {top['name']} | {top['semantic_class']} | {top['mentions']} |" in by_key["entities"]
    assert {artifact.data for artifact in artifacts if artifact.type == "progress"} == {100}


def test_second_run_computes_nothing_even_after_a_move(built, workspace, no_cluster, tmp_path):
    before = data_files(workspace)
    settings = {"annotated": built.annotated, "resolver": "tree", "execution": no_cluster}
    summary = pipeline_flow(built.corpus, workspace=workspace, **settings)
    assert statuses(summary) == dict.fromkeys(STAGES, "reused")
    assert counts(summary) == (30, 0, 30, 0)
    assert summary.scores == built.summary.scores
    assert data_files(workspace) == before

    moved = shutil.copy(built.corpus, tmp_path / "moved.jsonl")
    summary = pipeline_flow(str(moved), workspace=workspace, **settings)
    assert set(statuses(summary).values()) == {"reused"}
    assert "moved.jsonl" in rows(workspace, "documents")[0]["place"]


def test_a_run_leaves_no_scratch_files_or_lease(built):
    workspace = Workspace.open(built.workspace)
    assert not workspace.list_files("scratch") | workspace.list_files("leases")


def test_exported_model_is_never_passed_off_on_its_training_data(
    built, workspace, execution, tmp_path
):
    output, shared = str(tmp_path / "model"), {"workspace": workspace, "execution": execution}
    trained = train_flow(
        built.annotated, corpus=built.corpus, resolver="tree", output=output, **shared
    )
    assert trained.model == output
    assert load_model(output).info.resolver == "tree"
    assert str(tmp_path.parent) not in Path(output, "model.json").read_text()

    everything = EvaluationSettings(split="all")
    scores = evaluate_flow(built.annotated, model=output, evaluation=everything, **shared).scores
    assert "trained on these documents" in scores["settings"]["caveat"]


def test_a_source_without_splits_is_scored_whole(built, workspace, execution):
    source = f"{built.annotated}/dev"
    summary = evaluate_flow(source, model="trained", workspace=workspace, execution=execution)
    assert summary.scores["settings"]["split"] == "all"
    assert {row["documents"] for row in rows(workspace, "scores")} == {2}


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"corpus": "no/such/folder"}, "no/such/folder"),
        ({"model": "no/such/model"}, "is not a model"),
        ({"facts": "no/such/facts.csv"}, "no/such/facts.csv"),
        ({"model": "promoted"}, "has no model named promoted"),
        ({"resolver": "tree", "start_from": "accurate"}, "is for training a neural"),
    ],
)
def test_a_wrong_parameter_fails_before_any_work(parameters, message, no_cluster, tmp_path):
    with pytest.raises(CorefineryError, match=message):
        pipeline_flow(**parameters, workspace=str(tmp_path), execution=no_cluster)
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize("name", FLOW_NAMES)
def test_a_password_never_reaches_prefect(name, no_cluster):
    flow = getattr(flows, name)
    with pytest.raises(CorefineryError, match="password or token"):
        flow(workspace="memory://name:secret@tables", execution=no_cluster)
    with pytest.raises(CorefineryError, match="password or token"):
        flow.with_options(retries=1)(execution={"scheduler": "nothing://name:secret@host"})
    with get_client(sync_client=True) as client:
        assert not [run for run in client.read_flow_runs() if ":secret@" in str(run.parameters)]


@pytest.mark.parametrize("name", FLOW_NAMES)
def test_forms_have_titles_descriptions_and_defaults(name):
    schema = getattr(flows, name).parameters
    assert not schema.required
    groups = [schema.properties, *(group["properties"] for group in schema.definitions.values())]
    for field, form in (item for group in groups for item in group.items()):
        shown = schema.definitions.get(form.get("$ref", "").rpartition("/")[2], {}) | form
        assert shown["title"][0].isupper(), field
        assert shown["description"], field
