import json

import pytest

from corefinery.core.errors import CorefineryError
from tests.formats import samples
from tests.formats.samples import chains, conllu_rows, read, read_mixed, shown, write_files


def mentions(record):
    return [mention for cluster in record.annotation.clusters for mention in cluster]


def test_conllu_gives_text_speakers_heads_types_and_trees(tmp_path):
    [record] = read(write_files(tmp_path, {"f.conllu": samples.CONLLU, "f.ptb": samples.PTB}))
    document = record.document
    assert (document.id, document.genre) == ("ferry", "news")
    assert document.text == "The pilot, Zoë, spoke\n\nI'm late."
    assert shown(record, document.sentences[1]) == ["I", "'m", "late", "."]
    assert shown(record, document.turns) == ["I'm late."]
    assert [word.head for word in document.syntax[6:]] == [8, 8, -1, 8]
    assert chains(record) == [["The pilot", "Zoë", "I"]]
    assert shown(record, [m.head for m in mentions(record)]) == ["pilot", "Zoë", "I"]
    assert {m.entity_type for m in mentions(record)} == {"person"}
    assert record.annotation.trees[1] == samples.PTB.splitlines()[-1]


def test_the_name_heads_an_apposition_wherever_it_stands(tmp_path):
    [record] = read(write_files(tmp_path, {"f.conllu": samples.CONLLU}))
    [apposition] = record.annotation.appositions
    assert shown(record, apposition) == ["Zoë", "The pilot"]


def test_corefud_empty_nodes_discontinuous_mentions_and_bridging(tmp_path, caplog):
    content = conllu_rows(
        "# global.Entity = eid-etype-head-other",
        "0.1 _ Entity=(e2--1)",
        "1 A Entity=(e1[1/2]-thing-3",
        "1.1 _ _",
        "2 boat Entity=e1[1/2])",
        "3-4 won't _",
        "3 will _",
        "4 not _",
        "5 leaky Entity=(e1[2/2]-thing-3",
        "6 keel Entity=(e3--1)e1[2/2])|Bridge=e1<e3",
    )
    [record] = read(write_files(tmp_path, {"f.conllu": content}))
    boat, _ = mentions(record)
    assert chains(record) == [["A boat will not leaky keel"], ["keel"]]
    assert shown(record, boat.parts) == ["A boat", "leaky keel"]
    assert shown(record, [boat.head]) == ["boat"]
    assert record.document.syntax is None
    assert "mentions that consist of empty nodes: 1" in caplog.text


def test_a_treebank_without_entities_is_not_annotated(tmp_path):
    [record] = read(write_files(tmp_path, {"f.conllu": conllu_rows("1 Go VERB 0 root _")}))
    assert (record.document.id, record.annotation) == ("f", None)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (conllu_rows("1 A Entity=(1-x"), "never closed"),
        (conllu_rows("1 A Entity=1)"), "never opened"),
        (conllu_rows("2 A _"), "expected word 1"),
        (conllu_rows("1 A X 9 dep _"), "outside its sentence"),
        (conllu_rows("1 A Entity=(1[2/2])"), "earlier part"),
        ("1 A a X\n\n", "10 tab-separated columns"),
    ],
)
def test_a_damaged_conllu_document_spares_the_next(tmp_path, row, cause):
    write_files(tmp_path, {"f.conllu": f"# newdoc id = bad\n{row}{samples.CONLLU}"})
    ids, [failure] = read_mixed(tmp_path)
    assert ids == ["ferry"]
    assert (failure.document_id, failure.place) == ("bad", f"{tmp_path}/f.conllu:2")
    assert cause in failure.reason


def test_conll2012_parts_speakers_and_trees(tmp_path):
    first, second = read(write_files(tmp_path, {"q.v4_gold_conll": samples.CONLL}))
    assert [r.document.id[-11:] for r in (first, second)] == ["quay_0001_0", "quay_0001_1"]
    assert (first.document.text, first.document.genre) == ("Zoë moored her boat .", "bc")
    assert [turn.speaker for turn in first.document.turns] == ["Ivo_Lund"]
    assert (chains(first), chains(second)) == ([["Zoë", "her"], ["her boat"]], [["It"]])
    assert second.annotation.trees == ("(TOP (S (NP (PRP It)) (VP (VBD sank))))",)


def test_litbank_cells_and_repeated_spans(tmp_path):
    rows = [("_", "(2(2"), ("Ivo", "(1)|2)2)"), ("rows", "")]
    body = "".join(f"b\t0\t{n}\t{w}\t" + "_\t" * 8 + f"{c}\n" for n, (w, c) in enumerate(rows))
    content = f"#begin document (b); part 0\n{body}\n#end document\n"
    [record] = read(write_files(tmp_path, {"b.key": content}))
    assert (record.document.id, record.document.text) == ("b", "_ Ivo rows")
    assert chains(record) == [["_ Ivo", "_ Ivo"], ["Ivo"]]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("(VP*)))     - - - - * -\n\n#end document\n", "(VP*))) - - - - * -\n", "cut short"),
        ("- - - - * (4)", "- - - - (PERSON)", "last column"),
    ],
)
def test_a_damaged_conll2012_part_fails_alone(tmp_path, old, new, cause):
    ids, [failure] = read_mixed(write_files(tmp_path, {"q.conll": samples.CONLL.replace(old, new)}))
    assert len(ids) == 1
    assert cause in failure.reason


def test_jsonlines(tmp_path):
    [record] = read(write_files(tmp_path, {"q.jsonl": samples.JSONLINES}))
    assert chains(record) == [["Zoë", "I"]]
    assert (record.document.genre, shown(record, record.document.turns)) == ("tc", ["I did"])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"clusters": [[[3, 4]]]}, "ends are inclusive"),
        ({"clusters": [[[0, 1, 2]]]}, "jsonlines needs"),
        ({"subtoken_map": []}, "word pieces"),
        ({"sentences": ["Zoë sailed"]}, "list of non-empty words"),
    ],
)
def test_jsonlines_look_alikes_are_refused(tmp_path, change, cause):
    write_files(tmp_path, {"q.jsonlines": json.dumps(json.loads(samples.JSONLINES) | change)})
    with pytest.raises(CorefineryError, match=cause):
        read_mixed(tmp_path)


def test_resolved_jsonl_is_annotated_and_its_offsets_are_checked(tmp_path):
    good = {"id": "a", "status": "ok", "text": "Ivo ran", "clusters": [[{"start": 0, "end": 3}]]}
    shifted = good | {"id": "b", "clusters": [[{"start": 0, "end": 2, "text": "Ivo"}]]}
    failed = {"id": "c", "status": "failed", "reason": "too long", "clusters": []}
    write_files(tmp_path, {"r.jsonl": "\n".join(map(json.dumps, (good, shifted, failed)))})
    ids, failures = read_mixed(tmp_path)
    assert ids == ["a"]
    assert "end is exclusive" in failures[0].reason
    assert "too long" in failures[1].reason


def test_brackets(tmp_path):
    [record] = read(write_files(tmp_path, {"s.brackets": samples.BRACKETS}))
    assert record.document.text == "Zoë Lund sold her boat [sic].\nIt sank.\n"
    assert chains(record) == [["Zoë Lund", "her"], ["her boat", "It"]]


@pytest.mark.parametrize("line", ["[Ivo ran", "Ivo]{a} ran", "[Ivo] ran", "[]{a}", "[" * 400])
def test_broken_brackets_name_the_line(tmp_path, line):
    with pytest.raises(CorefineryError, match=r"s\.brackets:2: "):
        read_mixed(write_files(tmp_path, {"s.brackets": f"Fine.\n{line}"}))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("stem", "suffix", "annotation", "genre", "split"),
    [
        ("bn/timex2norm/Q9", ".apf.xml", {}, "bn", None),
        ("ace2_train/bnews/Q9", ".sgm.tmx.rdc.xml", {"release": 2}, "bnews", "train"),
        (
            "ace2_devtest/nwire/Q9",
            ".sgm.tmx.rdc.xml",
            {"release": 2, "expanded": True},
            "nwire",
            "test",
        ),
    ],
)
def test_ace(tmp_path, stem, suffix, annotation, genre, split, newline):
    sgml = samples.ACE_SGM.replace("\n", newline)
    files = {f"{stem}.sgm": sgml, stem + suffix: samples.ace_annotation(**annotation)}
    [record] = read(write_files(tmp_path, files | {"bn/fp1/Q9.sgm": sgml}))
    assert (record.document.id, record.document.genre, record.split) == ("Q9", genre, split)
    assert chains(record) == [["Lund & Co", "it"], ["a young pilot", "She"]]
    assert shown(record, [m.head for m in mentions(record)]) == ["Lund & Co", "it", "pilot", "She"]
    assert [m.entity_type for m in mentions(record)] == ["ORG", "ORG", "PER", "PER"]
    assert [turn.speaker for turn in record.document.turns] == ["Ivo"]
    assert "Q9" not in record.document.text


@pytest.mark.parametrize("source", ["Q9.apf.xml", "*.xml"])
def test_ace_finds_its_source_outside_the_selection(tmp_path, source):
    write_files(tmp_path, {"Q9.sgm": samples.ACE_SGM, "Q9.apf.xml": samples.ace_annotation()})
    assert len(chains(*read(tmp_path / source))) == 2


@pytest.mark.parametrize(
    ("files", "cause"),
    [({}, "missing"), ({"Q9.sgm": "Moved." + samples.ACE_SGM}, "offsets do not fit")],
)
def test_ace_with_the_wrong_source_is_refused(tmp_path, files, cause):
    write_files(tmp_path, files | {"Q9.apf.xml": samples.ace_annotation()})
    with pytest.raises(CorefineryError, match=cause):
        read_mixed(tmp_path)


def test_ontonotes_drops_null_elements_and_keeps_appositions_apart(tmp_path):
    files = {"q.coref": samples.COREF, "q.parse": samples.PARSE, "q.speaker": "0 2 Ivo male native"}
    [record] = read(write_files(tmp_path, files | {"q.onf": "-----"}))
    assert record.document.id == "bn/quay/00/quay_0003_0"
    assert record.document.text == "A pilot , Zoë said 0 & pro-Zoë"
    assert chains(record) == [["A pilot , Zoë", "Zoë"]]
    assert shown(record, record.annotation.appositions[0]) == ["Zoë", "A pilot"]
    assert record.document.turns[0].speaker == "Ivo"
    assert "-NONE-" not in record.annotation.trees[0]


def test_ontonotes_without_trees_says_so(tmp_path, caplog):
    [record] = read(write_files(tmp_path, {"q.coref": samples.COREF}))
    assert record.document.text == "A pilot , Zoë said 0 0 & pro-Zoë"
    assert ".parse" in caplog.text
