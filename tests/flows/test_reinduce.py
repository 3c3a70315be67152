import re
import shutil
import threading
from contextvars import copy_context
from pathlib import Path

import pytest
from prefect.artifacts import Artifact

from corefinery.core.errors import CorefineryError
from corefinery.flows import parse_flow, reinduce_flow
from corefinery.storage import promotions
from corefinery.storage.activity import take_turn
from corefinery.storage.promotions import Decision
from corefinery.storage.workspace import Workspace
from corefinery.tasks.runtime.session import Display, open_session
from tests.flows.helpers import counts, data_files, statuses, write_corpus

PEOPLE = "Ann Lee, a broker, spoke on Monday. Tom Park, a broker, agreed."
FIRMS = " ".join(
    f"{name} {suffix}, a broker, reported a profit."
    for name in ("Acme", "Boreal", "Cobalt", "Dynamo", "Everest", "Fulcrum", "Granite")
    for suffix in ("Corp", "Inc", "Ltd")
)


def broker_changes(summary):
    return [(change.before, change.after) for change in summary.changes if change.noun == "broker"]


def test_reports_nouns_that_appear_or_change_class(execution, no_cluster, tmp_path):
    path, workspace = tmp_path / "corpus.jsonl", str(tmp_path / "workspace")
    corpus = write_corpus(path, {"people": PEOPLE})
    summary = reinduce_flow(corpus, workspace=workspace, execution=execution)
    assert broker_changes(summary) == [(None, "PERSON")]

    write_corpus(path, {"people": PEOPLE, "firms": FIRMS})
    summary = reinduce_flow(corpus, workspace=workspace, execution=execution)
    assert counts(summary) == (2, 1, 1, 0)
    assert broker_changes(summary) == [("PERSON", "ORGANIZATION")]

    files = data_files(workspace)
    summary = reinduce_flow(corpus, workspace=workspace, execution=no_cluster)
    assert summary.describe_reinduction() == ["Nothing is new."]
    assert data_files(workspace) == files


def relabel_training_split(source, target):
    """The same documents, but each training document's mentions are all one entity."""
    shutil.copytree(source, target)
    for path in Path(target, "train").iterdir():
        path.write_text(re.sub(r"\]\{[^}]*\}", "]{all}", path.read_text("utf-8")), "utf-8")
    return str(target)


@pytest.mark.slow
def test_promotes_only_when_dev_has_not_dropped_and_rolls_back(
    built, workspace, execution, no_cluster, tmp_path
):
    def reinduce(annotated, execution=execution):
        settings = {"resolver": "tree", "workspace": workspace, "execution": execution}
        return reinduce_flow(built.corpus, annotated=annotated, **settings)

    def in_use():
        return promotions.find_version(Workspace(workspace), "promoted").id

    mislabelled = relabel_training_split(built.annotated, tmp_path / "mislabelled")
    first = reinduce(mislabelled).promotion
    assert (first.promoted, first.version, first.previous_version) == (True, 1, None)
    poor_model = in_use()

    second = reinduce(built.annotated).promotion
    assert second.promoted
    assert second.dev_score > second.previous_dev_score == first.dev_score
    good_model = in_use()

    next(Path(mislabelled, "train").iterdir()).unlink()
    third = reinduce(mislabelled).promotion
    assert (third.promoted, third.version, in_use()) == (False, 3, good_model)

    assert promotions.roll_back(Workspace(workspace)).version == 1
    summary = reinduce(built.annotated, no_cluster)
    assert set(statuses(summary).values()) == {"reused"}
    assert in_use() == poor_model, "a night with nothing new must not undo a rollback"
    with pytest.raises(CorefineryError, match="no model was promoted before v1"):
        promotions.roll_back(Workspace(workspace))
    promotions.roll_back(Workspace(workspace), "v2")
    assert in_use() == good_model


def test_a_run_waits_for_another_on_the_same_corpus(built, workspace, no_cluster):
    settings = {"workspace": workspace, "execution": no_cluster}
    summaries, waiting = [], threading.Event()

    class Watcher(Display):
        def note(self, message):
            if "Waiting for another run" in message:
                waiting.set()

    def run():
        with open_session(workspace, no_cluster) as session:
            session.display = Watcher()
            summaries.append(parse_flow(built.corpus, **settings))

    second = threading.Thread(target=copy_context().run, args=[run])
    with take_turn(Workspace(workspace), built.corpus, on_wait=pytest.fail):
        second.start()
        assert waiting.wait(60)
        second.join(0.5)
        assert not summaries
    second.join(60)
    assert counts(summaries[0]) == (30, 0, 30, 0)


def test_failed_stories_are_a_warning_and_an_artifact(execution, no_cluster, tmp_path):
    path, workspace = tmp_path / "corpus.jsonl", str(tmp_path / "workspace")
    corpus = write_corpus(path, {"one": "Ann Lee, a broker, sold the shares."})
    [change] = reinduce_flow(corpus, workspace=workspace, execution=execution).changes
    assert (change.noun, change.now) == ("broker", "PERSON, from WordNet")

    path.write_text(path.read_text() + '{"id": "new", "body": "Lost."}\n')
    # A form's box keeps the newline after a pasted path.
    summary = reinduce_flow(f"{corpus}\n", workspace=f"{workspace}\n", execution=no_cluster)
    assert summary.workspace == workspace
    assert summary.describe_reinduction() == [
        "Nouns: 0 appeared, 0 changed class.",
        "Warning: documents that failed, and count for nothing: 1.",
    ]
    assert re.search(r"\| read \| .*corpus.jsonl.*2 \| .*text", Artifact.get("failures").data)


def test_two_promotions_at_once_get_a_version_each(tmp_path):
    opened = Workspace.create(tmp_path)
    for artifact, version in (("train/a", 1), ("train/b", 2), ("train/c", 2)):
        decision = Decision(action="promoted", version=version, artifact=artifact, dev_score=50)
        promotions.record(opened, decision)
    versions = {each.artifact: each.version for each in promotions.history(opened)}
    assert versions == {"train/a": 1, "train/b": 2, "train/c": 3}
