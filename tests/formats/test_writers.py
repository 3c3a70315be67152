import gc
import json
from collections import Counter

import pytest
import udapi
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from corefinery.cli.app import app
from corefinery.core.document import AnnotatedMention, Annotation, Document, Record, Span
from corefinery.core.errors import CorefineryError
from corefinery.formats.writers.files import OUTPUT_SUFFIXES, open_writer
from tests.formats import samples
from tests.formats.samples import chains, read, shown, texts, write_files


def round_trip(records, path):
    with open_writer(path) as writer:
        for record in records:
            writer.write(record)
    return read(path), writer.losses


def positions(record):
    """Clusters by their mentions' edges among the characters that are not white space."""
    before = [0]
    for character in record.document.text:
        before.append(before[-1] + (not character.isspace()))
    clusters = record.annotation.clusters if record.annotation else ()
    return sorted(sorted((before[m.start], before[m.end]) for m in cluster) for cluster in clusters)


def udapi_mentions(path):
    document = udapi.Document()
    gc.freeze()  # Udapi collects garbage after every read, which is slow in a large process.
    document.from_conllu_string(path.read_text(encoding="utf-8"))
    gc.unfreeze()
    return document.coref_mentions


@st.composite
def annotated_texts(draw):
    pieces = [
        "Ivo",
        "é",
        "_",
        "#",
        "(",
        "|",
        ".",
        "😀",
        " ",
        " ",
        "\n",
        "\n\n",
        "\r\n",
        "\xa0",
        "\t",
    ]
    text = "".join(draw(st.lists(st.sampled_from(pieces), max_size=25))) + "x"
    letters = st.sampled_from([n for n, character in enumerate(text) if not character.isspace()])
    mention = st.builds(lambda a, b: AnnotatedMention(min(a, b), max(a, b) + 1), letters, letters)
    clusters = draw(st.lists(st.lists(mention, min_size=1, max_size=3).map(tuple), max_size=3))
    names = ["a", "a_1", "#my (old) file); part 2", "nw/x/00/x_0001", "nw/x/00/x_0001_0"]
    return Record(Document(draw(st.sampled_from(names)), text), Annotation(tuple(clusters)))


@pytest.mark.parametrize("suffix", OUTPUT_SUFFIXES)
@given(record=annotated_texts())
def test_every_mention_survives_or_is_counted(tmp_path_factory, suffix, record):
    path = tmp_path_factory.getbasetemp() / f"any{suffix}"
    [back], losses = round_trip([record], path)
    crossing = losses["mentions that cross another of their entity"]
    before, after = (Counter(s for c in positions(r) for s in c) for r in (record, back))
    assert back.document.id == record.document.id
    assert after <= before
    assert (before - after).total() == crossing
    assert crossing or positions(back) == positions(record)
    is_respaced = back.document.text != record.document.text
    assert losses["documents' own spacing and offsets"] == is_respaced
    if suffix == ".conllu":
        assert len(udapi_mentions(path)) == after.total()


@pytest.mark.parametrize("name", ["o.jsonl", "o.parquet", "o.jsonl.gz"])
def test_jsonl_and_parquet_lose_nothing(tmp_path, name):
    files = {
        "f.conllu": samples.CONLLU, "f.ptb": samples.PTB, "r.sgm": samples.REUTERS,
        "test/Q9.sgm": samples.ACE_SGM, "test/Q9.apf.xml": samples.ace_annotation(),
    }  # fmt: skip
    records = read(write_files(tmp_path / "in", files))
    back, losses = round_trip(records, tmp_path / name)
    assert not losses
    assert [(r.document, r.annotation, r.split) for r in back] == [
        (r.document, r.annotation, r.split) for r in records
    ]


def test_conllu_keeps_trees_heads_and_speakers(tmp_path):
    records = read(write_files(tmp_path, {"f.conllu": samples.CONLLU}))
    [back], losses = round_trip(records, tmp_path / "o.conllu")
    assert back.document == records[0].document
    assert back.annotation.clusters == records[0].annotation.clusters
    assert losses == {"appositions": 1}
    assert [m.head.form for m in udapi_mentions(tmp_path / "o.conllu")] == ["pilot", "Zoë", "I"]


def test_discontinuous_mentions_are_kept_or_counted(tmp_path):
    mention = AnnotatedMention(0, 9, Span(8, 9), "big-thing", (Span(0, 3), Span(6, 9)))
    record = Record(Document("d", "a b c d e"), Annotation(((mention,),)))
    [back], _ = round_trip([record], tmp_path / "o.conllu")
    assert back.annotation == record.annotation
    [loaded] = udapi_mentions(tmp_path / "o.conllu")
    assert ([word.form for word in loaded.words], loaded.head.form) == (list("abde"), "e")
    assert round_trip([record], tmp_path / "o.conll")[1]["gaps in discontinuous mentions"] == 1


def test_mentions_that_do_not_fit_given_tokens_are_counted(tmp_path):
    document = Document("d", "pro-Ivo ran Go", ((Span(0, 7), Span(8, 11)), (Span(12, 14),)))
    clusters = ((AnnotatedMention(4, 7),), (AnnotatedMention(8, 14),))
    [back], losses = round_trip([Record(document, Annotation(clusters))], tmp_path / "o.conllu")
    assert chains(back) == [["pro-Ivo"]]
    assert losses == {
        "mention edges inside a token, moved to its edge": 1,
        "mentions that cross a sentence boundary": 1,
    }


def test_conll2012_keeps_parts_trees_and_speakers(tmp_path):
    records = read(write_files(tmp_path, {"q.conll": samples.CONLL}))
    back, losses = round_trip(records, tmp_path / "o.conll")
    assert (
        "#begin document (bc/quay/00/quay_0001); part 001\n" in (tmp_path / "o.conll").read_text()
    )
    assert [r.document for r in back] == [r.document for r in records]
    assert back[1].annotation == records[1].annotation
    assert not losses


def test_raw_text_is_tokenized_plainly(tmp_path):
    document = Document("d", 'FERRY SOLD\nMr. Lund\'s firm paid 3.5 mln. "Good." Go', breaks=(11,))
    [back], _ = round_trip([Record(document)], tmp_path / "o.jsonlines")
    sentences = [" ".join(shown(back, sentence)) for sentence in back.document.sentences]
    assert sentences == ["FERRY SOLD", "Mr. Lund 's firm paid 3.5 mln .", '" Good . "', "Go"]


def test_output_goes_to_a_url():
    [back], _ = round_trip([Record(Document("d", "Go."))], "memory://written/o.jsonl")
    assert back.document == Document("d", "Go.")


@pytest.mark.parametrize("suffix", OUTPUT_SUFFIXES)
def test_a_failed_conversion_leaves_the_old_output(tmp_path, suffix):
    write_files(tmp_path, {"s.jsonl": samples.JSONL + "broken\n", f"out/o{suffix}": "old"})
    arguments = ["convert", str(tmp_path / "s.jsonl"), str(tmp_path / f"out/o{suffix}"), "--strict"]
    assert isinstance(CliRunner().invoke(app, arguments).exception, CorefineryError)
    assert [path.read_text() for path in (tmp_path / "out").iterdir()] == ["old"]


def test_convert_reports_failures_and_losses(tmp_path):
    source = write_files(tmp_path / "in", {"f.conllu": samples.CONLLU, "g.jsonl": "broken"})
    result = CliRunner().invoke(app, ["convert", str(source), str(tmp_path / "o.conll"), "--json"])
    summary = json.loads(result.stdout)
    assert summary["documents"] == {"total": 2, "written": 1, "failed": 1}
    assert summary["losses"]["mention heads"] == 3
    assert "g.jsonl:1" in result.stderr
    assert list(texts(read(tmp_path / "o.conll"))) == ["ferry"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["o.docx"], r"\.conllu"),
        (["s.jsonl"], "source itself"),
        (["o.jsonl", "--format", "docx"], "conll2012"),
        (["o.jsonl", "--encoding", "zip"], "unknown encoding"),
    ],
)
def test_convert_names_mistakes(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(write_files(tmp_path, {"s.jsonl": samples.JSONL}))
    with pytest.raises(CorefineryError, match=cause):
        CliRunner().invoke(app, ["convert", "s.jsonl", *arguments], catch_exceptions=False)


@pytest.mark.parametrize("suffix", OUTPUT_SUFFIXES)
def test_the_scorer_cases_survive(shared_data, tmp_path, suffix):
    for path in sorted((shared_data / "scorer-cases").glob("TC-*")):
        records = read(path)
        back, _ = round_trip(records, tmp_path / f"o{suffix}")
        assert list(map(positions, back)) == list(map(positions, records)), path.name


@pytest.mark.slow
@pytest.mark.parametrize("corpus", ["gum", "ontogum", "litbank"])
def test_the_public_corpora_survive(shared_data, tmp_path, corpus):
    """The documents are dealt out among the formats, so that each format meets every genre."""
    records, mentions = read(shared_data / corpus), {}
    for number, suffix in enumerate(OUTPUT_SUFFIXES):
        share = records[number :: len(OUTPUT_SUFFIXES)]
        expected = {record.document.id: positions(record) for record in share}
        back, _ = round_trip(share, tmp_path / f"o{suffix}")
        assert {record.document.id: positions(record) for record in back} == expected
        mentions[suffix] = sum(len(each) for clusters in expected.values() for each in clusters)
    assert len(udapi_mentions(tmp_path / "o.conllu")) == mentions[".conllu"] > 0
