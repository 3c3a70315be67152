import pytest

from corefinery.mentions.candidates import candidate_spans, given_spans, noun_phrases
from tests.builders import build_parse

APPOSITION = (
    "Mira/NNP/7/nsubj/B-PERSON Voss/NNP/1/flat/I-PERSON ,/,/5/punct the/DT/5/det chef/NN/1/appos "
    ",/,/5/punct sold/VBD/0/root her/PRP$/9/nmod:poss vans/NNS/7/obj and/CC/11/cc cars/NNS/9/conj"
)


def texts(parse, spans):
    return [parse.span_text(first, after) for first, after in zip(*spans[:2], strict=True)]


def test_noun_phrases_are_whole_and_in_text_order():
    parse = build_parse(APPOSITION)

    assert texts(parse, noun_phrases(parse)) == [
        "Mira Voss , the chef", "Mira Voss", "the chef", "her vans and cars", "her vans", "her",
        "cars",
    ]  # fmt: skip


@pytest.mark.parametrize("find", [noun_phrases, candidate_spans])
def test_a_phrase_leaves_out_its_preposition_and_the_clause_of_a_copula(find):
    parse = build_parse(
        "It/PRP/4/nsubj is/VBZ/4/cop a/DT/4/det mill/NN/0/root in/IN/6/case Leeds/NNP/4/nmod/B-GPE"
    )
    found = texts(parse, find(parse))

    assert {"It", "a mill in Leeds", "Leeds"} <= set(found)
    assert not [text for text in found if text.startswith(("It ", "is ", "in "))]


@pytest.mark.parametrize("find", [noun_phrases, candidate_spans])
def test_a_possessor_keeps_its_mark_and_a_bracket_is_closed(find):
    parse = build_parse(
        "Oak/NNP/3/nmod:poss/B-ORG 's/POS/1/case unit/NN/0/root (/-LRB-/5/punct OU/NNP/3/appos "
        ")/-RRB-/5/punct"
    )

    assert {"Oak 's", "Oak 's unit ( OU )"} <= set(texts(parse, find(parse)))


def test_candidates_survive_a_modifier_attached_too_high():
    parse = build_parse(
        "Sell/VB/0/root the/DT/3/det mill/NN/1/obj in/IN/5/case Leeds/NNP/1/obl/B-GPE"
    )

    assert {"the mill", "the mill in Leeds"} <= set(texts(parse, candidate_spans(parse)))


def test_a_long_list_gives_a_linear_number_of_candidates():
    items = " ".join(f"w{i}/NN/1/conj" for i in range(300))
    parse = build_parse(f"list/NN/0/root {items}")

    assert len(candidate_spans(parse).first) < 3 * len(parse)


def test_given_spans_are_sorted_and_get_heads():
    spans = given_spans(build_parse(APPOSITION), [(7, 9), (3, 5), (7, 8), (3, 5)])

    assert [column.tolist() for column in spans] == [[3, 7, 7], [5, 9, 8], [4, 8, 7]]
