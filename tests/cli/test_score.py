import csv
import json

import pytest
from typer.testing import CliRunner

from corefinery.cli.app import app
from corefinery.core.errors import CorefineryError

KEY = "The/(1 cook/1) said/- she/(1) wo/- n't/- go/- ./-"
REFERENCE_NAMES = {"bcub": "b_cubed", "ceafm": "ceaf_m", "ceafe": "ceaf_e"}


def run(*arguments):
    return CliRunner().invoke(app, ["score", *map(str, arguments)], catch_exceptions=False)


def scores(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


@pytest.fixture
def conll(tmp_path):
    """Write documents of `word/cell` items."""

    def write(name, **documents):
        lines = []
        for id, text in documents.items():
            cells = (item.split("/") for item in text.split())
            lines.append(f"#begin document ({id}); part 000")
            lines += [f"{id}\t0\t{n}\t{word}\t{cell}" for n, (word, cell) in enumerate(cells)]
            lines += ["", "#end document"]
        path = tmp_path / f"{name}.conll"
        path.write_text("\n".join(lines) + "\n")
        return path

    return write


@pytest.fixture
def jsonl(tmp_path):
    """Write one document whose one entity is the given phrases."""

    def write(id, text, *phrases):
        cluster = [{"start": text.index(p), "end": text.index(p) + len(p)} for p in phrases]
        path = tmp_path / "response.jsonl"
        path.write_text(json.dumps({"id": id, "status": "ok", "text": text, "clusters": [cluster]}))
        return path

    return write


@pytest.fixture
def conllu(tmp_path):
    rows = [
        ("The", "DET", 2, "det", "Entity=(e1"),
        ("cook", "NOUN", 3, "nsubj", "Entity=e1)"),
        ("said", "VERB", 0, "root", "_"),
        ("she", "PRON", 5, "nsubj", "Entity=(e1)"),
        ("left", "VERB", 3, "ccomp", "_"),
    ]
    lines = ["# newdoc id = d", "# global.Entity = eid"] + [
        f"{n}\t{word}\t{word}\t{upos}\t_\t_\t{head}\t{deprel}\t_\t{misc}"
        for n, (word, upos, head, deprel, misc) in enumerate(rows, 1)
    ]
    path = tmp_path / "key.conllu"
    path.write_text("\n".join(lines) + "\n\n")
    return path


def test_every_case_of_the_reference_scorer(shared_data):
    folder = shared_data / "scorer-cases"
    with (folder / "expected.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    pairs = {(row["key"], row["response"]) for row in rows}
    results = {response: scores(folder / key, folder / response) for key, response in pairs}
    assert len(rows) == 180
    for row in rows:
        found = results[row["response"]][REFERENCE_NAMES.get(row["metric"], row["metric"])]
        for measure, value in found.items():
            # The reference truncates to two decimals.
            assert -1e-6 < value - float(row[measure]) < 0.01 + 1e-6, row


def test_the_json_has_every_metric_and_the_settings(conll):
    result = scores(conll("key", d=KEY), conll("response", d=KEY), "--singletons", "drop")
    for metric in ("muc", "b_cubed", "ceaf_m", "ceaf_e", "lea", "blanc", "mentions"):
        assert result[metric] == {"recall": 100, "precision": 100, "f1": 100}
    assert result["conll"] == 100
    assert result["settings"] == {"match": "exact", "singletons": "drop"}


def test_documents_pair_by_id_in_any_order(conll):
    other = "Ann/(1) and/- Ann/(1)"
    assert scores(conll("key", a=KEY, b=other), conll("response", b=other, a=KEY))["conll"] == 100


def test_spacing_and_tokenization_do_not_matter(conll):
    response = conll("response", d="The/(1 co/- ok/1) said/- she/(1) won't/- go./-")
    result = scores(conll("key", d=KEY), response)
    assert (result["conll"], result["warnings"]) == (100, [])


def test_raw_text_is_scored_against_tokens(conllu, jsonl):
    response = jsonl("d", "\n The  cook said\u00a0she left", "The  cook", "she")
    assert scores(conllu, response)["conll"] == 100


def test_treebank_escapes_equal_what_they_stand_for(conll):
    key = conll("key", d="``/- Ann/(1) ''/- -LRB-/- she/(1) -RRB-/-")
    result = scores(key, conll("response", d="“/- Ann/(1) ”(/- she/(1) )/-"))
    assert (result["conll"], result["warnings"]) == (100, [])


def test_heads_come_from_the_keys_trees(conllu, jsonl):
    response = jsonl("d", "The cook said she left", "cook", "she")
    assert scores(conllu, response, "--match", "head")["conll"] == 100
    assert scores(conllu, response)["muc"]["f1"] == 0


def test_head_match_without_heads_is_refused(conll):
    with pytest.raises(CorefineryError, match="without heads"):
        run(conll("key", d=KEY), conll("response", d=KEY), "--match", "head")


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (KEY.replace("said/- ", ""), "8 tokens and the response 7; token 3 is 'said'"),
        (KEY.replace(" ./-", ""), "stops before token 8"),
        (KEY.replace("said/- she/(1)", "she/(1) too/-"), "do not correspond; token 3"),
        ("a/- b/- c/- d/- e/- f/- g/- h/-", "do not correspond; token 1"),
    ],
)
def test_tokens_out_of_step_are_named_and_not_scored(conll, response, message):
    with pytest.raises(CorefineryError, match=message):
        run(conll("key", d=KEY), conll("response", d=response))


def test_another_text_is_refused_at_the_first_difference(conllu, jsonl):
    with pytest.raises(CorefineryError, match="character 9 the key has 'said she left'"):
        run(conllu, jsonl("d", "The cook thinks she left", "she"))


def test_a_respelled_word_is_scored_by_position_and_named(conll):
    result = run(conll("key", d=KEY), conll("response", d=KEY.replace("cook", "chef")), "--json")
    assert json.loads(result.stdout)["conll"] == 100
    assert "token 2 is 'cook' in the key and 'chef'" in result.stderr


def test_unpaired_documents_are_named(conll):
    files = conll("key", one=KEY, lost=KEY), conll("response", one=KEY, extra=KEY)
    with pytest.raises(CorefineryError, match=r"lost.*extra"):
        run(*files)
    result = scores(*files, "--allow-missing")
    assert (result["muc"]["recall"], result["muc"]["precision"]) == (50, 100)
    assert len(result["warnings"]) == 2


def test_repeated_spans_are_reported(conll):
    response = conll("response", d=KEY.replace("she/(1)", "she/(1)|(2)"))
    assert "ignored 1 repeated span" in run(conll("key", d=KEY), response).stderr


def test_text_without_annotation_is_refused(conll, tmp_path):
    (tmp_path / "d.txt").write_text("The cook said she won't go.")
    with pytest.raises(CorefineryError, match="no coreference annotation"):
        run(conll("key", d=KEY), tmp_path / "d.txt")


def test_intervals_and_the_paired_test(conll):
    key = conll("key", **{f"d{n}": KEY for n in range(12)})
    worse = conll("worse", **{f"d{n}": KEY.replace("she/(1)", "she/(2)") for n in range(12)})
    result = scores(key, key, "--intervals", "--compare", worse)
    assert result["intervals"]["muc"] == [100, 100]
    assert result["compared"]["muc"]["f1"] == 0
    assert result["p_values"]["muc"] < 0.01
    text = run(key, key, "--intervals", "--compare", worse).stdout
    assert "exact match, singletons kept" in text
    assert "+100.00" in text


IN_TWO = "The/(1|(2 cook/1)|2) said/- she/(1) wo/- n't/(2) go/(2) ./-"


@pytest.mark.parametrize("suffix", [".conll", ".jsonl", ".conllu"])
def test_a_span_in_two_entities_is_named_and_converted_once(suffix, conll, tmp_path):
    key, response, output = conll("key", d=KEY), conll("two", d=IN_TWO), tmp_path / f"out{suffix}"
    before = scores(key, response)
    assert "'The cook' at 0-8 in d" in before["warnings"][0]
    done = CliRunner().invoke(app, ["convert", str(response), str(output)])
    assert "'The cook' at 0-8 in d" in done.stderr
    assert scores(key, output) == before | {"warnings": []}


def test_muc_without_a_link_is_said_to_be_undefined(conll):
    linked, alone = conll("linked", d=KEY), conll("alone", d=KEY.replace("she/(1)", "she/(2)"))
    assert "MUC precision is 0/0, since" in scores(linked, alone)["warnings"][0]
    assert "MUC recall is 0/0, since" in scores(alone, linked)["warnings"][0]


def test_ontonotes_texts_that_nobody_annotated_are_left_out_of_the_key(conll):
    one, two = "nw/x/00/x_0001", "nw/x/00/x_0002"
    bare = " ".join(item.partition("/")[0] + "/-" for item in KEY.split())
    key = conll("key", **{one: KEY, two: bare})
    found = scores(key, conll("response", **{one: KEY, two: KEY}))
    assert (found["documents"], found["conll"]) == (1, 100)
    assert "left out 1 OntoNotes document" in found["warnings"][0]
    assert scores(key, conll("nothing", **{one: bare}))["conll"] == 0
