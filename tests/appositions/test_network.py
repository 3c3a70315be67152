"""The default model's network, in writing and in transcripts."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import corefinery
from corefinery.appositions.neural import reader
from corefinery.cli.app import app
from corefinery.induction.counting import count_name_types
from corefinery.resolvers.appositions import best_appositions, quick_appositions
from tests.appositions.test_detect import PIECES, parse_text, phrases
from tests.flows.helpers import stories
from tests.parsing.transcripts.test_backend import NEWS


def find(text):
    result = corefinery.load().resolve(text)
    return [(each.head.text, each.attribute.text, each.kind) for each in result.appositions]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Acme Corp, a maker of anvils, cut jobs.", [("Acme Corp", "a maker of anvils")]),
        ("She met the novelist Toni Morrison there.", [("Toni Morrison", "the novelist")]),
        ("John Smith, 45, a lawyer, was arrested.", [("John Smith", "a lawyer")]),
        ("The World Trade Organization (WTO) agreed.", [("The World Trade Organization", "WTO")]),
        (f"good evening\n{NEWS}", [("maria lopez", "a spokeswoman for the company")]),
        ("We flew to Rome, Oslo, Lima and Cairo.", []),
        ("He lives in Tulsa, Oklahoma, with his son.", []),
        ("we bought apples pears and some plums at the market", []),
        ("", []),
        (", (", []),
    ],
)
def test_appositions(text, expected):
    assert find(text) == [(*pair, "apposition") for pair in expected]


def test_a_title_is_its_own_kind_and_survives_storing():
    result = corefinery.load().resolve("Shares will fall, said senior oil analyst Ann Lee.")
    [title] = result.appositions
    assert (title.attribute.text, title.head.text) == ("senior oil analyst", "Ann Lee")
    assert title.kind == "title"
    assert corefinery.Result.from_dict(result.to_dict()) == result


def test_resolving_finds_the_same_as_the_command_wherever_runs_end(monkeypatch):
    text = "\n\n".join(stories(8).values())
    whole = find(text)
    monkeypatch.setattr(reader, "_RUN_TOKENS", 1)
    parse = parse_text(text)

    assert len(whole) > 5
    assert phrases(parse, next(best_appositions([parse]))) == [each[:2] for each in whole]


@settings(max_examples=25)
@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_phrases_are_disjoint_and_in_one_sentence(pieces):
    parse = parse_text(" ".join(pieces))
    for found in next(best_appositions([parse])):
        left, right = sorted(
            [(found.head_first, found.head_after), (found.attribute_first, found.attribute_after)]
        )
        assert left[0] < left[1] <= right[0] < right[1]
        assert parse.sentence[left[0]] == parse.sentence[right[1] - 1]
        assert 0 < found.confidence <= 1


def test_a_transcript_among_written_texts_teaches_the_lexicon_and_serves_the_ranker():
    parses = [parse_text(text) for text in ("Acme Corp, a maker of anvils, cut jobs.", NEWS)]
    counts = count_name_types(zip(parses, quick_appositions(parses), strict=True))
    assert set(counts["noun"].to_pylist()) == {"maker", "spokeswoman"}
    [found] = corefinery.load("ranker").resolve(NEWS).appositions
    assert found.head.text == "maria lopez"


@pytest.mark.parametrize("pause", [0.1, 0.8, 2])
def test_in_ctm_only_a_pause_too_long_for_a_comma_parts_the_phrases(tmp_path, pause):
    path, output = tmp_path / "news.ctm", tmp_path / "found.jsonl"
    path.write_text(
        "".join(
            f"news A {number * 0.3 + pause * (number > 1):.2f} 0.3 {word}\n"
            for number, word in enumerate(NEWS.upper().split())
        )
    )
    done = CliRunner().invoke(app, ["appositions", str(path), "--output", str(output)])
    assert done.exit_code == 0
    heads = [found["head"]["text"] for found in json.loads(output.read_text())["appositions"]]
    assert heads == (["MARIA LOPEZ"] if pause < 1 else [])
