import pytest

from corefinery.core.apposition import Apposition
from corefinery.induction.counting import evidence_rows
from corefinery.induction.evidence import find_sightings
from tests.builders import build_parse


def apposed(name, noun):
    return [Apposition(name, name + 1, name, noun, noun + 1, noun, "apposition", 1.0)]


@pytest.mark.parametrize(
    ("sentence", "appositions", "expected"),
    [
        (
            "Acme/NNP/0/root/B-ORG ,/,/3/punct Bank/NN/1/appos",
            apposed(0, 2),
            [("bank", "ORGANIZATION", "apposition")],
        ),
        (
            "Acme/NNP/0/root/B-ORG ,/,/3/punct bank/NN/1/appos",
            apposed(2, 0),
            [("bank", "ORGANIZATION", "apposition")],
        ),
        (
            "Senator/NNP/2/nmod:desc Lee/NNP/0/root/B-PERSON",
            [],
            [("senator", "PERSON", "title")],
        ),
        (
            "analyst/NN/0/root Lee/NNP/1/appos/B-PERSON",
            apposed(1, 0),
            [("analyst", "PERSON", "title")],
        ),
        (
            "Peru/NNP/3/nsubj/B-GPE is/VBZ/3/cop exporter/NN/0/root",
            [],
            [("exporter", "LOCATION", "copula")],
        ),
        (
            "John/NNP/0/root/B-PERSON Doe/NNP/1/flat/I-PERSON Inc./NNP/1/flat/I-PERSON "
            "brewer/NN/1/appos",
            apposed(0, 3),
            [("brewer", "ORGANIZATION", "apposition")],
        ),
        (
            "Friday/NNP/0/root/B-DATE the/DT/3/det deadline/NN/1/appos",
            apposed(0, 2),
            [("deadline", "DATE", "apposition")],
        ),
    ],
    ids=["apposition", "either order", "title", "counted once", "copula", "legal form", "date"],
)
def test_evidence(sentence, appositions, expected):
    assert [seen[:3] for seen in find_sightings(build_parse(sentence), appositions)] == expected


def test_evidence_locates_the_noun_and_the_whole_name():
    parse = build_parse(
        "Fordham/NNP/2/nsubj/B-ORG hired/VBD/0/root analyst/NN/4/nmod:desc "
        "Ann/NNP/2/obj/B-PERSON Ford/NNP/4/flat/I-PERSON",
        "Acme/NNP/5/nsubj Corp/NNP/1/flat is/VBZ/5/cop a/DT/5/det bank/NN/0/root",
    )
    assert list(evidence_rows(parse, [])) == [
        ("analyst", "PERSON", "title", "analyst", 14, 21, "Ann Ford", 22, 30),
        ("bank", "ORGANIZATION", "copula", "bank", 46, 50, "Acme Corp", 31, 40),
    ]


@pytest.mark.parametrize(
    ("sentence", "appositions"),
    [
        ("Acme/NNP/4/nsubj/B-ORG is/VBZ/4/cop in/IN/4/case talks/NNS/0/root", []),
        ("Acme/NNP/4/nsubj/B-ORG is/VBZ/4/cop not/RB/4/advmod bank/NN/0/root", []),
        ("the/DT/2/det tanker/NN/3/nmod:desc Maria/NNP/0/root/B-PERSON", []),
        ("Shr/NNP/0/root/B-ORG 5/CD/3/nummod cts/NNS/1/appos", apposed(0, 2)),
        ("1986/CD/0/root/B-DATE profit/NN/1/appos", apposed(0, 1)),
        ("Paris/NNP/0/root/B-GPE France/NNP/1/appos/B-GPE", apposed(0, 1)),
        ("Petrobras/NNP/0/root/B-PERSON company/NN/1/appos", apposed(0, 1)),
    ],
    ids=["preposition", "denial", "ship", "unit", "table row", "two names", "doubtful person"],
)
def test_no_evidence(sentence, appositions):
    assert list(find_sightings(build_parse(sentence), appositions)) == []
