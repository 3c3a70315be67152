import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefinery.appositions import detect
from corefinery.appositions.detect import find_appositions
from corefinery.core.document import (
    Document,
)
from corefinery.induction.counting import apposition_table
from corefinery.parsing.registry import load_parser
from corefinery.parsing.settings import ParserSettings
from tests.flows.helpers import stories


def parse_text(text):
    (parse,) = load_parser(ParserSettings()).parse([Document("test", text)])
    return parse


def phrases(parse, appositions):
    rows = apposition_table([("test", parse, appositions)]).to_pylist()
    return [(row["head"], row["attribute"]) for row in rows]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Acme Corp, a maker of anvils, cut jobs.", [("Acme Corp", "a maker of anvils")]),
        ("The firm's founder, Jane Doe, resigned.", [("Jane Doe", "The firm's founder")]),
        ("She met the novelist Toni Morrison there.", [("Toni Morrison", "the novelist")]),
        ("John Smith, 45, a lawyer, was arrested.", [("John Smith", "a lawyer")]),
        ("The World Trade Organization (WTO) agreed.", [("The World Trade Organization", "WTO")]),
        (
            "Mary Jones, the president of Acme, and Bob Lee, its treasurer, resigned.",
            [("Mary Jones", "the president of Acme"), ("Bob Lee", "its treasurer")],
        ),
        ("We flew to Rome, Oslo, Lima and Cairo.", []),
        ("He lives in Tulsa, Oklahoma, with his son.", []),
        ("Prices are sticky (Taylor, 1980).", []),
        ("BONN, May 4 - Rates rose.", []),
        ("Shr 12 cts vs 9 cts Net 410,000 vs 305,000", []),
        ("Gold fell to 410 dlrs an ounce.", []),
        ("", []),
        (", (", []),
    ],
)
def test_the_bundled_detector(text, expected):
    parse = parse_text(text)
    assert phrases(parse, find_appositions(parse)) == expected


PIECES = [
    "Ann Lee",
    "the bank",
    "a lawyer",
    "said",
    ",",
    ",",
    "(",
    ")",
    '"',
    "-",
    ".",
    "45",
    "\n\n",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_phrases_are_disjoint_and_in_one_sentence(pieces):
    parse = parse_text(" ".join(pieces))
    for found in find_appositions(parse):
        assert found.head_first <= found.head_token < found.head_after
        assert found.attribute_first <= found.attribute_token < found.attribute_after
        assert (
            found.head_after <= found.attribute_first or found.attribute_after <= found.head_first
        )
        assert parse.sentence[found.head_first] == parse.sentence[found.attribute_after - 1]
        assert 0 < found.confidence <= 1


def test_the_table_has_offsets_sentence_and_evidence():
    parse = parse_text("It rained. Acme Corp, a maker of anvils, cut jobs.")
    (row,) = apposition_table([("a", parse, find_appositions(parse))]).to_pylist()
    assert parse.text[row["attribute_start"] : row["attribute_end"]] == "a maker of anvils"
    assert row["sentence"] == "Acme Corp, a maker of anvils, cut jobs."
    assert (row["noun"], row["name_type"]) == ("maker", "ORGANIZATION")


def test_a_batch_finds_what_each_document_finds_alone(monkeypatch):
    """Texts are cut anywhere, so that phrases, commas and brackets lie at their edges."""
    words, chance = " ".join(stories(12).values()).split(), random.Random(0)
    starts = [chance.randrange(len(words)) for _ in range(120)]
    texts = [" ".join(words[start : start + chance.randrange(30)]) for start in starts]
    texts += ["He met the Open Data", "(OD) portal's owner, Ann Lee,", "a banker, left.", ""]
    parses = list(load_parser(ParserSettings()).parse(Document("", text) for text in texts))
    monkeypatch.setattr(detect, "BATCH_TOKENS", 800)

    alone = [find_appositions(parse) for parse in parses]

    assert sum(map(len, alone)) > 10
    assert list(detect.find_appositions_in_each(parses)) == alone
