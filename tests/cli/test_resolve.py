import json
import subprocess
import sys

import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from corefinery import CorefineryError, Result
from corefinery.cli.app import app
from corefinery.formats.reading import read_source
from tests.broken_steps import POISON, break_step

STORY = "Mary Lowell, a baker, lives in Boston. She sold her house to pay for the ovens."
MARY = ["Mary Lowell, a baker,", "She", "her"]
HEAVY = {"sklearn", "scipy", "nltk", "pandas", "lightgbm", "prefect", "dask"}


def run(*arguments, **options):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, **options)


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def jsonl(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture
def corpus(tmp_path):
    rows = [{"id": "a", "text": STORY}, {"id": "bad", "text": None}, {"id": "c", "text": ""}]
    return jsonl(tmp_path / "corpus.jsonl", *rows)


def test_jsonl_has_one_line_a_document_in_order(corpus, tmp_path):
    done = run("resolve", corpus, "--output", tmp_path / "out.jsonl", "--json")
    story, bad, empty = lines((tmp_path / "out.jsonl").read_text())
    assert [mention["text"] for mention in story["clusters"][0]] == MARY
    assert story["entities"][0]["descriptions"] == ["a baker"]
    assert story["rewritten"] == Result.from_dict(story).rewrite() != STORY
    assert (bad["id"], bad["status"], bad["clusters"]) == ("bad", "failed", [])
    assert "should hold text" in bad["reason"]
    assert (empty["status"], empty["clusters"], empty["rewritten"]) == ("ok", [], "")
    assert json.loads(done.stdout)["documents"] == {"total": 3, "ok": 2, "failed": 1}
    assert "corpus.jsonl:2" in done.stderr


@pytest.mark.parametrize("suffix", [".jsonl", ".parquet"])
def test_the_users_own_columns_pass_through(suffix, tmp_path):
    own = {"outlet": "Post", "views": 12, "tags": ["a"], "genre": "news"}
    source = jsonl(tmp_path / "in.jsonl", {"text": STORY, "status": "draft", **own})
    run("resolve", source, "--output", output := tmp_path / f"out{suffix}")
    [row] = pq.read_table(output).to_pylist() if suffix == ".parquet" else lines(output.read_text())
    assert row.items() >= {"status": "ok", "source_status": "draft", **own}.items()


def test_a_pipe_gets_jsonl_and_json_gets_one_object(corpus):
    rows = lines(run("resolve", corpus).stdout)
    assert [row["id"] for row in rows] == ["a", "bad", "c"]
    assert json.loads(run("resolve", corpus, "--json").stdout)["results"] == rows


def test_strict_stops_and_leaves_an_older_output(corpus, tmp_path):
    output = jsonl(tmp_path / "out.jsonl", {"old": 1})
    with pytest.raises(CorefineryError, match=r"corpus\.jsonl:2"):
        run("resolve", corpus, "--output", output, "--strict")
    assert lines(output.read_text()) == [{"old": 1}]


@pytest.mark.parametrize(
    ("command", "step"), [("resolve", "resolver"), ("appositions", "appositions")]
)
def test_an_exception_gives_a_failed_line(command, step, tmp_path, monkeypatch):
    break_step(monkeypatch, step, KeyError("x"))
    source = jsonl(tmp_path / "in.jsonl", *({"text": text} for text in (STORY, POISON, STORY)))
    done = run(command, source)
    assert [row["status"] for row in lines(done.stdout)] == ["ok", "failed", "ok"]
    assert "in.jsonl:2: KeyError: 'x'" in done.stderr


def test_it_is_an_error_when_every_document_fails():
    with pytest.raises(CorefineryError, match="every document failed"):
        run("resolve", "-", "--given-mentions", input=STORY)


def test_the_source_is_never_overwritten(corpus):
    with pytest.raises(CorefineryError, match="is the source itself"):
        run("resolve", corpus, "--output", corpus)


def test_rewritten_text_keeps_its_line_ends_and_obeys_the_threshold():
    text = b"Tom Reed said that\r\nhe was tired.\r\n"
    rewritten = run("resolve", "-", "--show", "rewritten", input=text).stdout_bytes
    assert rewritten == text.replace(b"\nhe", b"\nTom Reed")
    withheld = run("resolve", "-", "--show", "rewritten", "--threshold", 1, input=text)
    assert withheld.stdout_bytes == text


def test_clusters_are_coloured_and_the_text_is_only_text():
    text = "Tom Reed said that he was tired.\n\n[bold]\x1b[2J\x9b"
    shown = run("resolve", "-", "--show", "clusters", input=text, color=True, env={"NO_COLOR": ""})
    assert "\x1b[36mTom Reed" in shown.stdout
    plain = run("resolve", "-", "--show", "clusters", input=text, color=True, env={"NO_COLOR": "1"})
    assert "[Tom Reed]{1} said that [he]{1} was tired.\n\n[bold]\\x1b[2J\\x9b" in plain.stdout


@pytest.mark.parametrize("suffix", ["jsonl.gz", "parquet", "conllu", "conll", "jsonlines"])
def test_every_output_format_reads_back(corpus, tmp_path, suffix):
    run("resolve", corpus, "--output", tmp_path / f"out.{suffix}")
    record = next(read_source(str(tmp_path / f"out.{suffix}")))
    text = record.document.text.replace(" ,", "\0,")
    mentions = [text[m.start : m.end].replace("\0", "") for m in record.annotation.clusters[0]]
    assert (record.document.id, mentions) == ("a", MARY)


def test_the_output_may_be_a_url(corpus, tmp_path):
    run("resolve", corpus, "--output", (tmp_path / "out.jsonl").as_uri())
    assert len(lines((tmp_path / "out.jsonl").read_text())) == 3


def test_conllu_holds_the_trees_and_the_heads(corpus, tmp_path):
    run("resolve", corpus, "--output", tmp_path / "out.conllu")
    first = next(r for r in (tmp_path / "out.conllu").read_text().splitlines() if r[0] == "1")
    cells = first.split("\t")
    assert (cells[1], cells[3], cells[7]) == ("Mary", "PROPN", "nsubj")
    assert cells[9] == "Entity=(e1-person-1"


def test_tokens_speakers_and_mentions_come_from_the_source(tmp_path):
    row = {
        "doc_key": "talk",
        "sentences": [["I", "sold", "my", "car", "."], ["I", "like", "trains", "."]],
        "speakers": [["Ann"] * 5, ["Tom"] * 4],
        "clusters": [[[0, 0], [5, 5]], [[2, 2]]],
    }
    source = jsonl(tmp_path / "talk.jsonlines", row)
    [line] = lines(run("resolve", source, "--given-mentions", "--singletons").stdout)
    assert [[m["text"] for m in cluster] for cluster in line["clusters"]] == [["I", "my"], ["I"]]


def test_appositions_are_written_as_pairs(corpus, tmp_path):
    run("appositions", corpus, "--output", tmp_path / "out.jsonl")
    story, bad, empty = lines((tmp_path / "out.jsonl").read_text())
    [pair] = story["appositions"]
    assert pair["head"] == {"start": 0, "end": 11, "text": "Mary Lowell"}
    assert pair["attribute"] == {"start": 13, "end": 20, "text": "a baker"}
    assert 0 < pair["confidence"] <= 1
    assert (bad["status"], bad["appositions"]) == ("failed", [])
    assert empty == {"id": "c", "status": "ok", "appositions": []}


def test_appositions_refuse_a_format_that_would_lose_them(corpus, tmp_path):
    with pytest.raises(CorefineryError, match="holds no appositions"):
        run("appositions", corpus, "--output", tmp_path / "out.conll")


def test_a_process_imports_nothing_heavy_and_stops_quietly_at_a_closed_pipe(corpus):
    command = [sys.executable, "-X", "importtime", "-m", "corefinery", "resolve", corpus]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as job:
        job.stdout.close()
        messages = job.stderr.read().splitlines()
    imported = {line.split()[-1] for line in messages if line.startswith("import time:")}
    assert "spacy" in imported
    assert HEAVY.isdisjoint(imported)
    assert [line for line in messages if not line.startswith("import time:")] == []
    assert job.returncode == 1


def test_parquet_holds_all_that_jsonl_does(corpus, tmp_path):
    for name in ("out.jsonl", "out.parquet"):
        run("resolve", corpus, "--model", "ranker", "--output", tmp_path / name)
    expected, table = lines((tmp_path / "out.jsonl").read_text()), pq.read_table(tmp_path / name)
    assert set(table.column_names) >= {key for row in expected for key in row}
    assert table["rewritten"].to_pylist() == [row["rewritten"] for row in expected]
    for rows in (table.to_pylist(), table.to_pandas().to_dict("records")):
        restored = [Result.from_dict(row).to_dict() for row in rows]
        assert json.dumps(restored) == json.dumps(expected)
