import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.quotes.marked import result_of, speakers


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"The road is shut," Ann Hale said.', ["Ann Hale"]),
        ("‘The road is shut,’ said the driver.", ["the driver"]),
        ("'The road is shut', she told reporters.", ["she"]),
        ('"Is the road shut?" Tom asked.', ["Tom"]),
        ('"Stop!" cried Ann.', ["Ann"]),
        ('"Perhaps it is," Tom shrugged.', ["Tom"]),
        ('"The road is shut," according to the council.', ["the council"]),
        ('"The road is shut," the tired, angry driver said.', ["the tired, angry driver"]),
        ('"It is shut," Ann Hale, a councillor, said on Monday.', ["Ann Hale"]),
        ('Ann Hale said: "The road is shut."', ["Ann Hale"]),
        ('Ann Hale wrote in a letter:\n\n"The road is shut."', ["Ann Hale"]),
        ('Ann turned to Tom and said, "Go."', ["Ann"]),
        ('Ann Hale issued a statement saying, "The road is shut."', ["Ann Hale"]),
        ('Ann Hale was blunt: "The road is shut."', ["Ann Hale"]),
        ('Said Ann Hale: "The road is shut."', ["Ann Hale"]),
        ('"The road," she said, "is shut."', ["she", "she"]),
        ('"The road is shut," said Ann. "Nobody can pass."', ["Ann", "Ann"]),
        ('"It is shut," said Ann, and Tom replied, "It is open."', ["Ann", "Tom"]),
        ('Ann said, "Sit down" -- pointing to a chair -- "and talk."', ["Ann", "Ann"]),
        ('Tom heard Ann say, "The road is shut."', ["Ann"]),
        ('Ann said, "Show me!" Tom pointed to the far end of the road.', ["Ann"]),
        ('Ann Hale said the road was "in a shocking state".', ["Ann Hale"]),
        ('Ann Hale called the delay "shameful".', ["Ann Hale"]),
        ('Ann was asked, "Is the road shut?" She answered, "It is."', [None, "She"]),
        ('"The road is shut, said Ann.\n\n"It is open," said Tom.', ["Ann", "Tom"]),
    ],
)
def test_tags(text, expected):
    assert speakers(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        'Ann said she had read "The Mill on the Floss" twice.',
        'Ann wrote "A Short Walk" in 1990.',
        'Ann sang "I Will Follow" at the party.',
        '"Jaws" made him rich, Tom said.',
        '"Jaws," a film about a shark, opened in June.',
        '"Help!" is a song.',
        'On "Morning Report," Ann said that the road was shut.',
        'Tom praised her novel, "The Long Road."',
        'The "experts" were wrong again.',
        'Tom said the "experts" were wrong.',
        'Tom said that a so-called "fair use of force" was planned.',
        'Tom said the word "road" has four letters.',
        'The plan, known as "the big dig", failed, Tom said.',
    ],
)
def test_titles_and_scare_quotes_have_no_speaker(text):
    [quote] = result_of(text).quotes
    assert (quote.speaker, quote.entity, quote.confidence) == (None, None, 0)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Ann Hale was furious. "The road has been shut for a year."', ["Ann Hale"]),
        ('The council said that work had begun.\n\n"The road will open in May."', ["The council"]),
        ('"The road has been shut for a year." Tom shook his head.', ["Tom"]),
        ('Ann Hale was furious.\n\n"HOST: Why is the road shut?"', [None]),
        ('It rained all day.\n\n"The road is shut."', [None]),
        (
            '"It is late," said Ann.\n\n"Is it?" said Tom.\n\n"Very late."\n\n"Then let us go."',
            ["Ann", "Tom", "Ann", "Tom"],
        ),
        (
            '"Where is the key, Tom?" Ann asked.\n\n"In the car."\n\n"Fetch it."',
            ["Ann", "Tom", "Ann"],
        ),
        ('"Where is the key, Tom?" Ann asked. "In the car."', ["Ann", "Tom"]),
        ('"Who is there?"\n\n"It is only me, Helen," said Tom.', ["Helen", "Tom"]),
        (
            '"The road has been shut for a year, and trade in the town has suffered," Tom said.\n\n'
            '"Work on the bridge began in May and will take two more years," Ann said.\n\n'
            '"Until then a ferry will cross the river every hour of the day."',
            ["Tom", "Ann", "Ann"],
        ),
    ],
)
def test_speakers_from_the_sentences_around(text, expected):
    assert speakers(text) == expected


@pytest.mark.parametrize(
    ("before", "after"), [("Ann Hale said: ", '"'), ("", '" said Ann Hale.')], ids=["lead", "tag"]
)
def test_a_speech_over_paragraphs_is_one_quotation(before, after):
    speech = '"The road is shut.\n\n"The bridge is down.\n\n"Stay at home!'
    result = result_of(before + speech + after)
    [quote] = result.quotes
    assert (result.text[quote.start : quote.end], quote.speaker.text) == (speech + '"', "Ann Hale")


def test_an_unclosed_mark_does_not_take_the_next_speakers_words():
    text = 'Ann said, "The road is shut.\n\n"It is open," said Tom.\n\nHe left. "Goodbye."'
    assert speakers(text) == ["Ann", "Tom", "He"]


PIECES = [
    '"',
    "“",
    "”",
    "'",
    " ",
    ", ",
    ". ",
    "? ",
    ": ",
    "\n\n",
    "I",
    "you",
    "Ann",
    " said ",
    " told ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_any_text_gives_ordered_quotes_whose_speakers_are_in_their_entities(pieces):
    result = result_of("".join(pieces))
    reached = 0
    for quote in result.quotes:
        assert reached <= quote.start < quote.end <= len(result.text)
        reached = quote.end
        if quote.entity is not None:
            assert quote.speaker.start in [each.start for each in result.clusters[quote.entity]]
