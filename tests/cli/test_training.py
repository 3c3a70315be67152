"""The commands that train, score and list models, run in this process on a few documents."""

import gc
import json
import os
import shutil
import signal
from importlib.util import find_spec
from pathlib import Path
from unittest import mock

import pytest
from typer.testing import CliRunner

import corefinery
from corefinery.cli.app import app
from corefinery.ml.encoders.registry import PACKAGES
from corefinery.resolvers.model import load_model
from corefinery.storage import promotions
from corefinery.storage.workspace import Workspace
from tests.flows.helpers import copy_annotated, stories, write_corpus
from tests.resolvers.neural.tiny import save_tiny_encoder

TRAINING_DOCUMENTS = 4


def invoke(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def query(workspace, sql):
    with corefinery.open_tables(workspace) as tables:
        return tables.sql(sql).fetchall()


@pytest.fixture(scope="module")
def run_flow(execution):
    """Run a command on the shared cluster, and undo what it does to a process of its own."""

    def run(*arguments, workspace):
        shared = "--workspace", workspace, "--scheduler", execution.scheduler, "--json"
        handler = signal.getsignal(signal.SIGTERM)
        try:
            with mock.patch.dict(os.environ):
                return json.loads(invoke(*arguments, *shared))
        finally:
            signal.signal(signal.SIGTERM, handler)
            gc.unfreeze()

    return run


@pytest.fixture(scope="module")
def annotated(tmp_path_factory):
    return copy_annotated(tmp_path_factory.mktemp("annotated"), train=TRAINING_DOCUMENTS)


@pytest.fixture(scope="module")
def trained(run_flow, annotated, tmp_path_factory):
    """The summary of training a tree. No test may change its workspace."""
    folder = tmp_path_factory.mktemp("trained")
    options = "--resolver", "tree", "--output", folder / "model"
    return run_flow("train", annotated, *options, workspace=folder / "workspace")


@pytest.fixture
def workspace(trained, tmp_path):
    return shutil.copytree(trained["workspace"], tmp_path / "workspace")


def test_train_saves_a_model_that_resolves(trained):
    assert trained["annotated_documents"]["parsed"] == TRAINING_DOCUMENTS + 4
    assert load_model(trained["model"]).info.resolver == "tree"
    result = corefinery.load(trained["model"]).resolve("Maria Lind sang. Maria Lind bowed.")
    assert [[mention.start for mention in cluster] for cluster in result.clusters] == [[0, 17]]


@pytest.mark.parametrize(("options", "split"), [((), "test"), (("--split", "train"), "train")])
def test_evaluate_scores_the_documents_of_a_split(run_flow, annotated, workspace, options, split):
    summary = run_flow("evaluate", annotated, "--model", "trained", *options, workspace=workspace)

    scores, conditions = summary["scores"], summary["scores"]["settings"]
    assert 20 < scores["conll"] <= 100
    assert (conditions["resolver"], conditions["split"]) == ("tree", split)
    assert ("trained on these" in (conditions["caveat"] or "")) == (split == "train")
    scored = query(workspace, "SELECT DISTINCT document_id FROM key_mentions")
    files = Path(annotated, split).iterdir()
    assert {Path(name).stem for (name,) in scored} == {path.stem for path in files}


def test_models_lists_the_versions_and_marks_the_one_in_use(workspace):
    assert invoke("models", "--workspace", workspace).startswith("No versions yet.")
    opened = Workspace.open(workspace)
    artifact = promotions.find_version(opened, "trained").id
    for version, action in enumerate(["promoted", "promoted", "rejected"], start=1):
        decision = {"action": action, "version": version, "dev_score": 50 + version}
        promotions.record(opened, promotions.Decision(artifact=artifact, **decision))

    lines = invoke("models", "--workspace", workspace).splitlines()
    assert [line[:4] for line in lines] == ["  v1", "* v2", "  v3"]
    assert "rejected  CoNLL F1 53.00" in lines[2]

    assert invoke("rollback", "--workspace", workspace) == "Model v1 is now in use.\n"
    listed = json.loads(invoke("models", "--workspace", workspace, "--json"))
    assert (listed["in_use"], [each["version"] for each in listed["versions"]]) == (1, [1, 2, 3])
    assert load_model(listed["versions"][0]["folder"]).info.resolver == "tree"


def test_lins_thesaurus_replaces_the_induced_one(run_flow, tmp_path, monkeypatch):
    (folder := tmp_path / "nltk_data" / "corpora" / "lin_thesaurus").mkdir(parents=True)
    (folder / "simN.lsp").write_text("(ship (desc 12.5) (sims\nvessel\t0.3\nboat\t0.1\n))\n")
    monkeypatch.setattr("nltk.data.path", [str(tmp_path / "nltk_data")])
    corpus, workspace = write_corpus(tmp_path / "news.jsonl", stories(2)), tmp_path / "workspace"

    run_flow("induce", corpus, "--thesaurus", "lin", workspace=workspace)

    neighbours = query(workspace, "SELECT noun, neighbour FROM thesaurus ORDER BY rank")
    assert neighbours == [("ship", "vessel"), ("ship", "boat")]


@pytest.mark.slow
def test_an_auxiliary_source_changes_what_the_ranker_learns(
    run_flow, annotated, workspace, tmp_path
):
    def train(*options):
        summary = run_flow("train", annotated, *options, workspace=workspace)
        return json.loads(Path(summary["model"], "model.json").read_text())

    second = copy_annotated(tmp_path / "second", train=TRAINING_DOCUMENTS + 1)
    alone, helped = train(), train("--auxiliary", second)

    assert helped["data"].startswith(f"{alone['data']} and second")
    changed = {name for name, _ in helped["files"].items() - alone["files"].items()}
    assert {Path(name).parts[0] for name in changed} == {"resolver"}


def test_only_a_neural_resolver_starts_from_a_model(run_flow, annotated, trained, workspace):
    with pytest.raises(corefinery.CorefineryError, match="--resolver neural"):
        run_flow("train", annotated, "--start-from", trained["model"], workspace=workspace)


@pytest.mark.slow
@pytest.mark.skipif(not all(map(find_spec, PACKAGES)), reason="needs corefinery[neural]")
def test_run_goes_on_from_a_model_with_its_encoder(run_flow, annotated, workspace, tmp_path):
    def train(*options):
        command = "run", "--annotated", annotated, "--resolver", "neural"
        return run_flow(*command, *options, workspace=workspace)["model"]

    folder = train("--encoder", save_tiny_encoder(tmp_path / "encoder"), "--encoder-layers", 1)
    first, second = load_model(folder), load_model(train("--start-from", folder))

    assert second.info.data == f"{first.info.data}, after {first.info.data}"
    assert second.linker.encoder == first.linker.encoder
    assert second.linker.encoder.record.layers == 1
