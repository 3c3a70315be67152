import json
from itertools import pairwise

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from corefinery.core.errors import CorefineryError
from corefinery.formats.readers import penn
from tests.formats import samples
from tests.formats.samples import read, read_mixed, shown, texts, write_files

TWO_STORIES = {"a": "Zoë sailed.", "b": "Ivo, her son, stayed."}


def blocks(document):
    edges = [0, *document.breaks, len(document.text)]
    return [document.text[a:b].strip() for a, b in pairwise(edges)]


def test_text_keeps_its_line_ends_and_loses_its_byte_order_mark(tmp_path):
    records = read(write_files(tmp_path, {"x/a.txt": "\ufeffOne.\r\nTwo.\r"}))
    assert texts(records) == {"x/a": "One.\r\nTwo.\r"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("s.jsonl", samples.JSONL),
        ("s.JSONL", "\ufeff\r\n" + samples.JSONL.replace("\n", "\r\n\r\n")),
        ("s.json", json.dumps([{"id": k, "text": v} for k, v in TWO_STORIES.items()], indent=1)),
        ("export", samples.JSONL),
        ("s.csv", samples.CSV),
        (
            "s.csv",
            "\ufeffStories\r\n\r\nID; Text ;\r\na;Zoë sailed.;\r\n;;\r\nb;Ivo, her son, stayed.",
        ),
        ("s.csv", samples.CSV.replace("\n", "\r")),
        ("s.csv", 'id, text\na, Zoë sailed.\nb, "Ivo, her son, stayed."\n'),
        ("s.tsv", samples.TSV),
    ],
)
def test_tables_as_people_save_them(tmp_path, name, content):
    assert texts(read(write_files(tmp_path, {name: content}))) == TWO_STORIES


def test_tsv_with_and_without_quoting(tmp_path):
    content = (
        'text\tid\n"Go," he said\ta\n"Open\tb\nshut"\tc\n"Two\nlines, ""quoted"""\td\n"Hi."\te\n'
    )
    assert texts(read(write_files(tmp_path, {"s.tsv": content}))) == {
        "a": '"Go," he said',
        "b": '"Open',
        "c": 'shut"',
        "d": 'Two\nlines, "quoted"',
        "e": "Hi.",
    }


def test_parquet_with_chosen_columns(tmp_path):
    pq.write_table(pa.table({"key": [7, 8], "body": ["Ivo ran.", None]}), tmp_path / "s.parquet")
    ids, [failure] = read_mixed(tmp_path, id_field="key", text_field="body")
    assert ids == ["7"]
    assert (failure.document_id, failure.place) == ("8", f"{tmp_path}/s.parquet, row 2")
    with pytest.raises(CorefineryError, match=r"'key', 'body'.*--text-field"):
        read_mixed(tmp_path)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"id": "x", "text": ', "not JSON"),
        (b"[1]", "expected an object"),
        (b'{"id": "x", "body": "y"}', "--text-field"),
        (b'{"id": "x", "text": 5}', "holds int"),
        (b'{"id": "x", "text": "caf\xe9"}', "--encoding"),
        (b'{"id": "x", "text": "\\ud83d"}', "surrogate"),
        (b'{"id": "a", "text": "again"}', "'a' is repeated"),
        (b'{"text": ' + b"[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_line_fails_alone(tmp_path, line, cause):
    first, second = samples.JSONL.encode().splitlines()
    write_files(tmp_path, {"s.jsonl": b"\n".join([first, line, second])})
    ids, [failure] = read_mixed(tmp_path)
    assert ids == ["a", "b"]
    assert failure.place == f"{tmp_path}/s.jsonl:2"
    assert cause in failure.reason


def test_unquoted_commas_and_open_quotes_are_not_read_silently(tmp_path):
    write_files(tmp_path, {"s.csv": samples.CSV + 'c,One, two\nd,"Open\ne,Lost\n'})
    ids, (commas, quote) = read_mixed(tmp_path)
    assert ids == ["a", "b"]
    assert (commas.place[-2:], quote.place[-2:]) == (":4", ":5")
    assert "3 cells under 2 headings" in commas.reason
    assert "2 lines" in quote.reason


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
@pytest.mark.parametrize(("name", "content"), [("s.csv", samples.CSV), ("a.txt", "Zoë sailed.")])
def test_another_encoding_needs_the_option(tmp_path, name, content, encoding):
    write_files(tmp_path, {name: content.replace("Ivo", "Ivö").encode(encoding)})
    with pytest.raises(CorefineryError, match=f"{name}.*--encoding"):
        read_mixed(tmp_path)
    assert texts(read(tmp_path, encoding=encoding))["a"] == "Zoë sailed."


def test_speakers_in_raw_jsonl(tmp_path):
    row = {"text": "Hi. Yo.", "speakers": [{"start": 4, "end": 7, "speaker": "Ivo"}]}
    other = {"text": "Hi.", "speakers": ["Ivo"], "status": "draft", "clusters": [3]}
    spoken, plain = read(write_files(tmp_path, {"s.json": json.dumps([row, other])}))
    assert (spoken.document.id, spoken.document.turns) == ("s:1", ((4, 7, "Ivo"),))
    assert (plain.document.turns, plain.annotation) == ((), None)


def test_bllip_is_tokenized_text_without_labels(tmp_path):
    [record] = read(write_files(tmp_path, {"w7_001.004": samples.BLLIP}))
    assert (record.document.id, record.annotation) == ("w7_001.004", None)
    assert [shown(record, sentence) for sentence in record.document.sentences] == [
        ["Zoë", "owed", "#", "1/2", "(", "again", ")"],
        ["She", "did"],
    ]


def test_a_long_tree_file_becomes_several_documents(tmp_path, monkeypatch):
    monkeypatch.setattr(penn, "TREES_PER_DOCUMENT", 3)
    records = read(write_files(tmp_path, {"t.mrg": "( (S (VB Go))) ((S (VB Stay)))\n" * 2}))
    assert texts(records) == {"t": "Go Stay Go", "t_1": "Stay"}


@pytest.mark.parametrize(
    ("tree", "cause"),
    [("(S (VB Go)", "closing bracket"), ("(S (VB Go)))", "outside"), ("(S " * 999, "limit of 300")],
)
def test_damaged_trees(tmp_path, tree, cause):
    with pytest.raises(CorefineryError, match=f"t.mrg:2: .*{cause}"):
        read_mixed(write_files(tmp_path, {"t.mrg": f"(S (VB Run))\n{tree}"}))


def test_rcv1(tmp_path):
    [record] = read(write_files(tmp_path, {"77newsML.xml": samples.RCV1.encode("latin-1")}))
    assert record.document.id == "77"
    assert blocks(record.document) == ["Ferry sold", "Zoë Lund & Co sold a ferry", "-- Oslo desk"]


def test_xml_entities_are_never_expanded(tmp_path):
    declared = '<!DOCTYPE newsitem [<!ENTITY a "b">]>\n<newsitem'
    write_files(tmp_path, {"1.xml": samples.RCV1.replace("<newsitem", declared)})
    with pytest.raises(CorefineryError, match="declares XML entities"):
        read_mixed(tmp_path, format="rcv1")


def test_reuters_sgml(tmp_path):
    records = read(write_files(tmp_path, {"reut2-000.sgm": samples.REUTERS.encode("latin-1")}))
    assert {record.document.id: blocks(record.document) for record in records} == {
        "31": [
            "LUND <LND> SELLS FERRY",
            "OSLO, May 4 -",
            "Lund Lines sold its\noldest ferry",
            "Zoë Lund resigned.",
        ],
        "32": ["PORT SHUT"],
        "33": ["Tides are low."],
    }


def test_reuters_from_nltk(tmp_path):
    story = "LUND &lt;LND> SELLS\n  Lund sold its\n  ferry\n      Ivo left.\n"
    [record] = read(write_files(tmp_path, {"reuters/test/5": story}))
    assert blocks(record.document) == ["LUND <LND> SELLS", "Lund sold its\n  ferry", "Ivo left."]
