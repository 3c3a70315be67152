"""Whatever happened to a workspace before, its tables equal those of a fresh one."""

import json
import random
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from corefinery import load, open_tables
from corefinery.cli.app import app
from corefinery.core.errors import CorefineryError
from corefinery.flows import (
    ClassSettings,
    InductionSettings,
    induce_flow,
    link_flow,
    parse_flow,
    resolve_flow,
)
from corefinery.storage.catalog import current_artifacts
from corefinery.storage.corpus import Shard, list_shards
from corefinery.storage.workspace import Workspace
from corefinery.tasks import induce, ingest, parse
from corefinery.tasks.resolve import resolve_shard
from corefinery.tasks.runtime.guard import Job
from tests.flows.helpers import (
    counts,
    data_files,
    result_tables,
    rows,
    statuses,
    stories,
    write_corpus,
)

BROKER = "Shares rose, said Ann Lee, a stockbroker. Tom Park, a stockbroker, agreed with her."


def test_edits_reparse_only_the_edited_and_match_a_fresh_build(
    built, workspace, execution, tmp_path, monkeypatch
):
    texts = stories(30)
    first, second, *_ = texts
    del texts[first]
    texts |= {second: texts[second] + " It rained.", "added": BROKER, "repeated": BROKER}
    corpus = write_corpus(tmp_path / "corpus.jsonl", texts)
    settings = {"model": built.summary.model, "execution": execution}
    counted = {each.id for each in Workspace(workspace).manifests("count-shard")}

    summary = resolve_flow(corpus, workspace=workspace, **settings)

    assert counts(summary) == (31, 2, 29, 0)
    assert len({each.id for each in Workspace(workspace).manifests("count-shard")} - counted) == 1
    assert {"added", "repeated"} <= {row["document_id"] for row in rows(workspace, "mentions")}
    [broker] = [row for row in rows(workspace, "semantic_classes") if row["noun"] == "stockbroker"]
    assert broker["count"] == 2, "a repeated text counts once"

    # The fresh build is cut into other shards, and added up in several groups.
    monkeypatch.setattr(ingest, "SMALLEST_SHARD", 700)
    monkeypatch.setattr(induce, "GROUP_WORDS", 1500)
    monkeypatch.setattr(induce, "TRIPLES_A_PART", 250)
    monkeypatch.setattr(induce, "MARKS_A_PART", 125)
    resolve_flow(corpus, workspace=str(tmp_path / "fresh"), **settings)
    assert result_tables(workspace) == result_tables(tmp_path / "fresh")
    parts = current_artifacts(Workspace(tmp_path / "fresh"))["induce"].tables["triples"]
    assert len(parts) > 2
    assert max(part.rows for part in parts) < 1.5 * induce.TRIPLES_A_PART


def test_a_near_duplicate_is_listed_and_counts_once_its_original_has_gone(execution, tmp_path):
    story, workspace = " ".join([BROKER, *stories(3).values()]), str(tmp_path / "workspace")

    def induce_from(**texts):
        corpus = write_corpus(tmp_path / "corpus.jsonl", texts)
        induce_flow(corpus, workspace=workspace, execution=execution)
        return [rows(workspace, table) for table in ("noun_counts", "names", "triples")]

    alone = induce_from(first=story)
    assert induce_from(first=story, second=f"{story} Ends.") == alone
    assert rows(workspace, "duplicates") == [{"document_id": "second", "original_id": "first"}]
    assert {row["document_id"] for row in rows(workspace, "appositions")} == {"first", "second"}
    assert induce_from(second=f"{story} Ends.")[0] == alone[0]
    assert rows(workspace, "duplicates") == []


@pytest.mark.slow
def test_after_random_edits_every_table_equals_a_fresh_builds(execution, tmp_path):
    chance, texts, workspace = random.Random(3), stories(16), str(tmp_path / "workspace")
    spare = [*stories(24).values()][16:]
    said = ["Ann Lee, a stockbroker, left.", "The stockbroker met Ann Lee.", "Big Red sued Acme."]
    facts = tmp_path / "facts.csv"

    def run(location):
        corpus = write_corpus(tmp_path / "corpus.jsonl", texts)
        link_flow(corpus, facts=str(facts), workspace=location, execution=execution)
        return result_tables(location)

    for night, alias in enumerate(("Big Red", "Big Red", "Ann Lee")):
        removed, renamed, *edited = chance.sample(sorted(texts), 5)
        del texts[removed]
        texts |= {f"renamed {night}": texts.pop(renamed), f"added {night}": spare[night]}
        texts |= {name: f"{texts[name]} {each}" for name, each in zip(edited, said, strict=True)}
        facts.write_text(f"name,alias\nAcme,{alias}\n")
        updated = run(workspace)
        if night:
            assert updated == run(str(tmp_path / f"fresh {night}"))


def test_only_documents_whose_knowledge_changed_are_resolved_again(execution, tmp_path):
    texts = {
        "bystander": "Tom Park sold his boat. He misses it.",
        "described": "Norland hired Ann Lee. Rivals envy the stockbroker.",
        "aliased": "Acme sued Norland. Judges say Big Red is right.",
    }
    facts, workspace = tmp_path / "facts.csv", str(tmp_path / "workspace")

    def resolved(alias):
        facts.write_text(f"name,alias\nAcme,{alias}\n")
        corpus = write_corpus(tmp_path / "corpus.jsonl", texts)
        resolve_flow(corpus, facts=str(facts), workspace=workspace, execution=execution)
        return current_artifacts(Workspace(workspace))["resolve"].details["computed"]

    assert resolved("Old Blue") == 3
    texts["source"] = "Ann Lee, a stockbroker, said that she would sell."
    assert resolved("Old Blue") == 2
    assert resolved("Big Red") == 1
    assert {row["document_id"] for row in rows(workspace, "rewritten")} == texts.keys()


def test_a_document_that_a_change_does_not_concern_is_cleared_without_its_parse(
    execution, tmp_path, monkeypatch
):
    texts = {"bystander": "Tom Park sold his boat.", "described": "Ann Lee left. The broker won."}
    workspace = Workspace.create(str(tmp_path / "workspace"))

    def resolve():
        corpus = write_corpus(tmp_path / "corpus.jsonl", texts)
        resolve_flow(corpus, workspace=workspace.url, execution=execution)
        return current_artifacts(workspace)

    before = resolve()
    texts["source"] = "Ann Lee, a broker, said that she would sell."
    after = resolve()
    [model, earlier] = workspace.find(before["resolve"].parts)
    [shard], read = list_shards(workspace, before["parse"]), []
    read_parses = Shard.read_parses
    monkeypatch.setattr(
        Shard, "read_parses", lambda s, w: read.extend(s.members) or read_parses(s, w)
    )
    _, computed = resolve_shard(
        Job(workspace, "scratch/journal", 120),
        replace(shard, earlier=earlier),
        model=model,
        lexicon=after["induce"],
        singletons=False,
    )
    assert ([member.id for member in read], computed) == (["described"], 1)


def test_a_new_transcript_parser_reparses_only_transcripts(
    execution, no_cluster, tmp_path, monkeypatch
):
    workspace = str(tmp_path / "workspace")
    written = write_corpus(tmp_path / "written.jsonl", {"written": BROKER})
    texts = {"written": BROKER, "spoken": "ann lee a broker said that shares rose"}
    mixed = write_corpus(tmp_path / "mixed.jsonl", texts)

    def run(corpus, execution):
        summary = parse_flow(corpus, workspace=workspace, execution=execution)
        return counts(summary), current_artifacts(Workspace(workspace))["parse"].details["content"]

    (_, mixed_content), (_, written_content) = run(mixed, execution), run(written, no_cluster)
    monkeypatch.setattr(parse, "transcript_fingerprint", lambda: "retrained")

    assert run(written, no_cluster) == ((1, 0, 1, 0), written_content)
    documents, content = run(mixed, execution)
    assert documents == (2, 1, 1, 0)
    assert content != mixed_content, "later stages are keyed by it"


def test_changed_columns_reach_metadata_and_need_no_worker(built, workspace, no_cluster, tmp_path):
    texts, corpus = stories(30), tmp_path / "corpus.jsonl"
    for day, kind in (("2024-03-01", "DATE"), ("1 March", "VARCHAR")):
        lines = (json.dumps({"id": name, "text": texts[name], "date": day}) for name in texts)
        corpus.write_text("\n".join(lines))
        summary = resolve_flow(
            str(corpus), model="trained", workspace=workspace, execution=no_cluster
        )
        assert set(statuses(summary).values()) == {"reused"}
        query = "SELECT document_id, date::TEXT, typeof(date) FROM metadata"
        found = open_tables(workspace).sql(query)
        assert sorted(found.fetchall()) == [(name, day, kind) for name in sorted(texts)]


def test_reinduction_reaches_the_resolve_stage_without_recounting(built, workspace, execution):
    before = current_artifacts(Workspace(workspace))
    induction = InductionSettings(classes=ClassSettings(threshold=0.95))
    summary = resolve_flow(
        built.corpus, model="trained", induction=induction, workspace=workspace, execution=execution
    )
    after = current_artifacts(Workspace(workspace))
    assert statuses(summary) == {"parse": "reused", "induce": "computed", "resolve": "computed"}
    assert after["induce"].tables["triples"] == before["induce"].tables["triples"]
    assert after["resolve"].key != before["resolve"].key
    assert after["resolve"].inputs["induce"] == after["induce"].id


def test_facts_are_obeyed_keyed_and_kept_for_new_text(execution, no_cluster, tmp_path):
    text = "Acme sued Norland Corp. Judges say Big Red is right."
    corpus = write_corpus(tmp_path / "corpus.jsonl", {"suit": text, "broker": BROKER})
    facts, workspace = tmp_path / "facts.csv", str(tmp_path / "workspace")

    def run(table, execution):
        facts.write_text(table)
        options = {"model": "ranker", "workspace": workspace, "execution": execution}
        return statuses(resolve_flow(corpus, facts=str(facts), **options))

    def joined():
        found = [row for row in rows(workspace, "mentions") if row["document_id"] == "suit"]
        [entity] = [row["entity"] for row in found if row["text"] == "Big Red"]
        return [row["text"] for row in found if row["entity"] == entity]

    run("name,alias\nAcme,Big Red\n", execution)
    assert joined() == ["Acme", "Big Red"]
    assert set(run("Alias;Name\r\nBig Red;Acme\r\n", no_cluster).values()) == {"reused"}
    assert run("name,alias\nNorland,Big Red\n", execution)["resolve"] == "computed"
    assert [name.rstrip(".") for name in joined()] == ["Norland Corp", "Big Red"]

    new = "Big Red hired Ann Lee from Norland. Rivals envy the stockbroker."
    known = [["Big Red", "Norland"], ["Ann Lee", "the stockbroker"]]
    result = load("ranker", workspace=workspace).resolve(new)
    assert [[mention.text for mention in cluster] for cluster in result.clusters] == known
    for options, uses_it in (([], True), (["--alone"], False)):
        command = ["resolve", "-", "--model", "ranker", "--workspace", workspace, *options]
        printed = CliRunner().invoke(app, command, input=new, catch_exceptions=False).stdout
        clusters = [[m["text"] for m in cluster] for cluster in json.loads(printed)["clusters"]]
        assert (clusters == known) == uses_it


def test_damaged_files_are_noticed_and_rebuilt(built, workspace, execution):
    artifacts = current_artifacts(Workspace(workspace))
    truncated = Path(workspace, artifacts["parse"].tables["parses"][-1].path)
    truncated.write_bytes(truncated.read_bytes()[:100])
    Path(workspace, artifacts["induce"].tables["appositions"][0].path).unlink()
    Path(workspace, artifacts["resolve"].tables["mentions"][0].path).unlink()
    untouched = artifacts["resolve"].tables["mentions"][-1]

    summary = resolve_flow(built.corpus, model="trained", workspace=workspace, execution=execution)

    assert 0 < summary.documents.parsed < 30
    assert untouched in current_artifacts(Workspace(workspace))["resolve"].tables["mentions"]
    assert result_tables(workspace) == result_tables(built.workspace)


def test_failed_documents_become_rows_and_are_not_tried_again(execution, no_cluster, tmp_path):
    unparsable = {"doc_key": "long", "sentences": [["word"] * 1001], "clusters": []}
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus" / "long.jsonlines").write_text(json.dumps(unparsable))
    (tmp_path / "corpus" / "raw.jsonl").write_text('{"id": "good", "text": "Ann sang."}\n{"id": \n')
    corpus, workspace = str(tmp_path / "corpus"), str(tmp_path / "workspace")

    summary = induce_flow(corpus, workspace=workspace, execution=execution)

    assert (counts(summary), summary.failures) == ((3, 1, 0, 2), 2)
    failures = {row["stage"]: row for row in rows(workspace, "failures")}
    assert "raw.jsonl" in failures["read"]["place"]
    assert "long.jsonlines" in failures["parse"]["place"]
    assert "1,001 tokens" in failures["parse"]["reason"]
    files = data_files(workspace)
    assert counts(parse_flow(corpus, workspace=workspace, execution=no_cluster)) == (3, 0, 1, 2)
    assert data_files(workspace) == files
    with pytest.raises(CorefineryError, match="Every document failed"):
        parse_flow(f"{corpus}/long.jsonlines", workspace=workspace, execution=no_cluster)


def test_empty_texts_give_empty_tables(built, execution, tmp_path):
    corpus = write_corpus(tmp_path / "corpus.jsonl", {"empty": "", "blank": " \n"})
    workspace = str(tmp_path / "workspace")
    summary = resolve_flow(
        corpus, model=built.summary.model, workspace=workspace, execution=execution
    )
    assert counts(summary) == (2, 2, 0, 0)
    assert rows(workspace, "mentions") == rows(workspace, "semantic_classes") == []
