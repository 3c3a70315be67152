import json

import numpy as np
import pytest

import corefinery
from corefinery.core.document import Document
from corefinery.core.errors import CorefineryError
from corefinery.flows import (
    DistillationSettings,
    adapt_flow,
    distil_flow,
    label_flow,
    reinduce_flow,
)
from corefinery.knowledge.facts import Fact, Facts
from corefinery.resolvers.model import load_model
from corefinery.storage import promotions
from corefinery.storage.catalog import current_artifacts
from corefinery.storage.workspace import Workspace
from corefinery.tasks.label import read_labelled
from corefinery.training.examples import parse_all
from corefinery.training.labelling import label_parses, teacher_clusters
from tests.flows.helpers import copy_annotated, statuses, stories, write_corpus
from tests.resolvers.neural import tiny


def test_each_text_is_labelled_once_and_reads_back_as_it_was(execution, tmp_path):
    location, texts = str(tmp_path / "workspace"), stories(3) | {"marks": "?!"}

    def label(texts):
        corpus = write_corpus(tmp_path / "corpus.jsonl", texts)
        summary = label_flow(corpus, teacher="fast", workspace=location, execution=execution)
        parts = Workspace.open(location).manifests("label-shard")
        return statuses(summary)["label"], sum(len(part.details["labelled"]) for part in parts)

    assert label(texts) == ("computed", 4)
    del texts["marks"]
    text = "Ann Lee sold her van."
    assert label(texts | {"new": text, "copy": text}) == ("computed", 5)

    query = """
        select text[start + 1 : "end"], first_mention from teacher_mentions join documents
        using (digest) where document_id = 'new' and first_mention = 0 order by start
    """
    assert corefinery.open_tables(location).sql(query).fetchall() == [("Ann Lee", 0), ("her", 0)]
    workspace = Workspace.open(location)
    artifacts = current_artifacts(workspace)
    shards = read_labelled(workspace, artifacts["parse"], artifacts["label"])
    parses, stored = zip(*(each for shard in shards for each in shard.read()), strict=True)
    assert sorted(parse.text for parse in parses) == sorted([*texts.values(), text])
    for before, after in zip(label_parses(load_model("fast"), parses), stored, strict=True):
        for name, values in vars(before).items():
            np.testing.assert_allclose(getattr(after, name), values, atol=0.01, err_msg=name)


def test_a_ranker_cannot_teach(execution, tmp_path):
    with pytest.raises(CorefineryError, match="a teacher is a neural model"):
        label_flow(teacher="ranker", workspace=str(tmp_path), execution=execution)


@pytest.mark.slow
def test_a_student_is_trained_once_and_resolves(execution, tmp_path):
    pytest.importorskip("torch", reason="needs corefinery[neural]")
    encoder = str(tiny.save_tiny_encoder(tmp_path / "encoder", "bert"))

    def distil():
        return distil_flow(
            write_corpus(tmp_path / "corpus.jsonl", stories(4)),
            annotated=copy_annotated(tmp_path / "annotated", train=2),
            teacher="fast",
            distillation=DistillationSettings(encoder=encoder, gold_passes=0),
            output=str(tmp_path / "model"),
            workspace=str(tmp_path / "workspace"),
            execution=execution,
        )

    assert statuses(distil())["distil"] == "computed"
    assert set(statuses(distil()).values()) == {"reused"}
    result = corefinery.load(tmp_path / "model").resolve("Maria Lind runs a firm. Maria Lind won.")
    assert [0, 24] in [[m.start for m in cluster] for cluster in result.clusters]


def test_a_teacher_labels_as_the_facts_say():
    [parse] = parse_all([Document("", "Chris Vance met Robin Hale. She was late.")])

    def bearer_of_she(name, other):
        facts = Facts([Fact(name, pronouns="she"), Fact(other, pronouns="he")])
        [labels] = label_parses(load_model("fast").with_facts(facts), [parse])
        [cluster] = (c for c in teacher_clusters(parse, labels) if len(c) > 1)
        return [parse.text[mention.start : mention.end] for mention in cluster]

    assert bearer_of_she("Chris Vance", "Robin Hale") == ["Chris Vance", "She"]
    assert bearer_of_she("Robin Hale", "Chris Vance") == ["Robin Hale", "She"]


@pytest.mark.parametrize(
    ("given", "message"),
    [({"adapt": True, "annotated": "sample"}, "Either retrain"), ({"words": 5000}, "Add --adapt")],
)
def test_reinduce_refuses_options_that_it_would_ignore(given, message, tmp_path):
    with pytest.raises(CorefineryError, match=message):
        reinduce_flow(workspace=str(tmp_path), **given)


def test_only_a_student_adapts(execution, tmp_path):
    with pytest.raises(CorefineryError, match="is a ranker model"):
        adapt_flow(model="ranker", workspace=str(tmp_path), execution=execution)


@pytest.mark.slow
def test_adapting_learns_a_correction_and_is_judged_once(execution, tmp_path, monkeypatch):
    pytest.importorskip("torch", reason="needs corefinery[neural]")
    monkeypatch.setattr("corefinery.tasks.adapt.read_passages", lambda _: [])
    monkeypatch.setattr("corefinery.tasks.adapt._CORRECTION_PASSES", 30)
    monkeypatch.setattr("corefinery.training.loop._TOKENS_A_STEP", 1)
    text = "The ferry left the harbour at noon. The lemon was late."
    edited = corefinery.load().resolve(text).to_dict() | {"id": "ferry"}
    assert edited["clusters"] == []
    edited["clusters"] = [[{"start": 0, "end": 9}, {"start": 36, "end": 45}]]
    (tmp_path / "edited.jsonl").write_text(json.dumps(edited))
    location = str(tmp_path / "workspace")

    def adapt():
        return adapt_flow(
            write_corpus(tmp_path / "corpus.jsonl", stories(4) | {"ferry": text}),
            corrections=str(tmp_path / "edited.jsonl"),
            teacher="fast",
            output=str(tmp_path / "model"),
            workspace=location,
            execution=execution,
        )

    first, second = adapt(), adapt()

    [cluster] = corefinery.load(tmp_path / "model").resolve(text).clusters
    assert [mention.text for mention in cluster] == ["The ferry", "The lemon"]
    agreement = first.adaptation.teacher
    assert agreement.before == pytest.approx(100)
    assert first.promotion.promoted == (agreement.after >= agreement.before)
    assert set(statuses(second).values()) == {"reused"}
    assert (second.adaptation, second.promotion) == (first.adaptation, None)
    assert len(promotions.history(Workspace.open(location))) == 1
