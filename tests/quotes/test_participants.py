import pytest

from corefinery.formats.readers.facts import read_facts
from tests.quotes.marked import entities, result_of


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"I lost my key," Ann Hale said.', [["I", "my", "Ann Hale"]]),
        ('"I think," said Tom, "that I am lost."', [["I", "Tom", "I"]]),
        ('"Tom, did you call me?" Ann asked.', [["Tom", "you"], ["me", "Ann"]]),
        ('"You are late, Mr. Hale," said Ann.', [["You", "Mr. Hale"]]),
        ('"I need your car," Ann told Tom.', [["I", "Ann"], ["your", "Tom"]]),
        ('Ann said to Tom, "You are late."', [["Tom", "You"]]),
        ('"Are you cold?" Ann asked.\n\n"I am," said Tom.', [["you", "I", "Tom"]]),
        ('"Hello Tom, how are you?" said Jane.', [["Tom", "you"]]),
        ('"Mr. Hale, did you call?" Ann asked Tom.', [["Mr. Hale", "you", "Tom"]]),
        ('"Sit, Tom," said the judge. "I know you."', [["Tom", "you"], ["the judge", "I"]]),
        ('Ann was told, "You are late."', [["Ann", "You"]]),
    ],
)
def test_i_joins_the_speaker_and_you_the_person_addressed(text, expected):
    assert entities(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        '"You never know," Ann told reporters.',
        '"You can ask my brother, Tom, about it," the company said.',
        '"Well, you know, it rained," Ann told Tom.',
        "\"Tom shouted 'I quit' and left,\" Ann said.",
        'Ann said she liked "I Love Paris".',
    ],
)
def test_other_pronouns_are_left_alone(text):
    assert entities(text) == []


def test_two_speakers_whom_the_resolver_merged_come_apart():
    text = (
        '"[I]{1} left," [Tom Reed]{1} said. "[I]{1} stayed," said [Ann Hale]{1}. [She]{1} smiled.'
    )
    assert entities(text) == [["I", "Tom Reed"], ["I", "Ann Hale", "She"]]


def test_unnamed_speakers_come_apart_too():
    text = '"[I]{1} left," a farmer said. "[I]{1} stayed," said a nurse.'
    assert entities(text) == [["I", "a farmer"], ["I", "a nurse"]]


def test_a_right_link_through_a_quoted_pronoun_stays():
    text = '[Ann Hale]{1} came home. "[I]{1} am tired," [she]{1} said.'
    assert entities(text) == [["Ann Hale", "I", "she"]]
    assert result_of(text).rewrite() == 'Ann Hale came home. "I am tired," Ann Hale said.'


def test_an_office_gives_its_holder_no_gender():
    text = '[Mayor Linda Cho]{1} came home. "[I]{1} am tired," [she]{2} said.'
    assert entities(text) == [["Mayor Linda Cho", "I", "she"]]


@pytest.mark.parametrize(
    ("facts", "text", "expected"),
    [
        (
            "name,pronouns\nJohn Hale,she",
            '[John Hale]{1} came home. "[I]{1} am tired," [she]{2} said.',
            [["John Hale", "I", "she"]],
        ),
        (
            "name,alias\nJohn Hale,Sparks",
            '[John Hale]{1} came home. "[I]{1} am tired," [Sparks]{1} said.',
            [["John Hale", "I", "Sparks"]],
        ),
        (
            "name\nJohn Hale\nTom Hale",
            '[John Hale]{1} came home. "[I]{1} am tired," [Tom Hale]{2} said.',
            [["I", "Tom Hale"]],
        ),
    ],
    ids=["pronouns", "alias", "namesakes"],
)
def test_the_users_facts_decide_who_a_speaker_can_be(facts, text, expected, tmp_path):
    (path := tmp_path / "facts.csv").write_text(facts)
    assert entities(text, facts=read_facts(str(path))) == expected


def test_a_name_in_apposition_tells_speakers_apart():
    text = '"[I]{1} left," [Jo Marsh]{1} said. "[I]{1} stayed," said [the nurse, Bill Ames]{1}.'
    assert entities(text) == [["I", "Jo Marsh"], ["I", "the nurse, Bill Ames"]]


def test_turns_alternate_between_two_whom_the_resolver_merged():
    text = '"Where were [you]{1}?" [Alice]{1} asked [Bob]{1}.\n"At work."\n"[I]{1} called."'
    assert [quote.speaker.text for quote in result_of(text).quotes] == ["Alice", "Bob", "Alice"]
    assert entities(text) == [["you", "Bob"], ["Alice", "I"]]


def test_a_speaker_is_not_the_person_addressed():
    text = '"[I]{1} need [you]{1}," [she]{2} told [the nurse]{3}.'
    assert entities(text) == [["I", "she"], ["you", "the nurse"]]


def test_given_mentions_are_linked_and_none_is_added():
    text = '"[I]{1} lost [my]{2} key and my hat," Ann said.'
    assert entities(text, are_given=True) == [["I", "my"]]
    assert result_of(text, are_given=True).quotes[0].speaker.text == "Ann"


def test_a_quote_points_at_its_speakers_cluster():
    text = (
        '[The road]{1} flooded. [Ann]{2} saw [it]{1}. "Wet," [she]{2} said. "Dry," [Tom]{3} said.'
    )
    assert [quote.entity for quote in result_of(text).quotes] == [1, None]
    assert [quote.entity for quote in result_of(text, singletons=True).quotes] == [1, 2]
