import json

import pytest

from corefinery.appositions.detect import find_appositions
from corefinery.induction.counting import count_name_types
from tests.parsing.transcripts.test_backend import NEWS, parse


def phrases(parsed):
    return [
        (
            parsed.span_text(found.head_first, found.head_after),
            parsed.span_text(found.attribute_first, found.attribute_after),
        )
        for found in find_appositions(parsed)
    ]


def test_its_appositions_are_found_and_teach_the_lexicon():
    (parsed,) = parse(f"good evening\n{NEWS}")
    assert phrases(parsed) == [("maria lopez", "a spokeswoman for the company")]
    (row,) = count_name_types([(parsed, find_appositions(parsed))]).to_pylist()
    assert (row["noun"], row["name_type"]) == ("spokeswoman", "PERSON")


def test_a_list_is_no_apposition():
    assert phrases(*parse("we bought apples pears and some plums at the market")) == []


@pytest.mark.parametrize("pause", [0.1, 2])
def test_the_command_reads_ctm_and_a_long_pause_parts_the_phrases(tmp_path, pause):
    from typer.testing import CliRunner

    from corefinery.cli.app import app

    path = tmp_path / "news.ctm"
    path.write_text(
        "".join(
            f"news A {number * 0.3 + pause * (number > 1):.2f} 0.3 {word}\n"
            for number, word in enumerate(NEWS.upper().split())
        )
    )
    output = tmp_path / "found.jsonl"
    assert (
        CliRunner().invoke(app, ["appositions", str(path), "--output", str(output)]).exit_code == 0
    )
    heads = [found["head"]["text"] for found in json.loads(output.read_text())["appositions"]]
    assert heads == (["MARIA LOPEZ"] if pause < 1 else [])
