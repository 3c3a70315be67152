import pytest

from corefinery.formats.readers.plain import parse_brackets
from tests.entities.marked import result_of

TOYOTA = "[Toyota]{a} recalled the cars. "
ANN = "[Ann Hale]{a} came home. "


@pytest.mark.parametrize(
    ("context", "sentence", "expected"),
    [
        (TOYOTA, "[The carmaker]{a} said [it]{a} was sorry.", "Toyota said Toyota was sorry."),
        (TOYOTA, "We sued [the Japanese company]{a}.", "We sued Toyota."),
        (TOYOTA, "[The company's]{a} shares fell.", "Toyota's shares fell."),
        (TOYOTA, "We sued [the firm, which is rich]{a}.", "We sued Toyota, which is rich."),
        ("[Acme Inc.]{a} grew. ", "We bought [the firm]{a}.", "We bought Acme Inc."),
        ("We rang [the White House]{a}. ", "[The office]{a} agreed.", "The White House agreed."),
        ("[NASA]{a}, which is rich, grew. ", "We sued [the agency]{a}.", "We sued NASA."),
        (ANN, "Tom thanked [Hale]{a}.", "Tom thanked Ann Hale."),
        (ANN, "Tom took [Hale's]{a} key.", "Tom took Ann Hale's key."),
    ],
)
def test_a_description_or_a_surname_becomes_the_name(context, sentence, expected):
    result = result_of(context + sentence)
    assert result.rewrite(descriptions=True) == parse_brackets(context)[0] + expected
    assert {edit.kind for edit in result.edits()} <= {"pronoun"}


@pytest.mark.parametrize(
    "marked",
    [
        "[Toyota]{a} is [the market leader]{a}.",
        "[Ann Hale]{a} became [the chief]{a}.",
        "[Ann Hale]{a} served as [the mayor]{a}.",
        "We met [Ann Hale]{a}, [the mayor]{a}, in May.",
        "[Ann Hale]{a} came. We met [the mayor, Hale]{a}.",
        TOYOTA + "[The world's largest carmaker]{a} paid.",
        TOYOTA + "[The firm that made them]{a} paid.",
        TOYOTA + "[A carmaker]{a} paid.",
        ANN + "[The 43-year-old nurse]{a} left.",
        ANN + "Tom thanked [Dr. Hale]{a}.",
        ANN + "Tom thanked [Ann]{a}.",
        ANN + "Tom read the [Hale]{a} report.",
        "[Ann Hale]{a} met [the president]{a}.",
        "[NAIROBI]{a} (Reuters) - Rebels have seized much of [the country]{a}.",
        "[A tall man]{a} came. [The visitor]{a} left.",
        "[Monday]{a} was wet. We lost [the day]{a}.",
    ],
)
def test_a_phrase_that_says_something_new_stays(marked):
    result = result_of(marked)
    assert result.clusters
    assert result.expansions == ()


def test_a_shared_surname_is_only_as_sure_as_its_link():
    marked = "[Ann Hale]{a} met [Tom Hale]{b}. We thanked [Hale]{b}. We met [Eva Reed]{c}. "
    result = result_of(marked + "We thanked [Reed]{c}.", confidences=[0.5, 0.5])
    assert [(e.text, e.confidence) for e in result.expansions] == [
        ("Tom Hale", 0.5),
        ("Eva Reed", 1),
    ]
