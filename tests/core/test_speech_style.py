import pytest

from corefinery.core.speech_style import is_speech_style, split_words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("MY AUNT ROSA CALLED THE U. S. EMBASSY", True),
        ("then I met mr. lee and mrs. lee with 1,000 others", True),
        ("My aunt Rosa called the embassy today", False),
        ("my aunt, rosa, called the embassy today", False),
        ("my aunt called. she is very well", False),
        ("she said she left", False),
        ("1 2 3 4 5 6 7", False),
    ],
)
def test_what_counts_as_a_transcript(text, expected):
    assert is_speech_style(text) == expected


def test_clitics_are_split_as_in_treebanks():
    text = "ANN’S dogs' gonna cannot don't o'neil 's well-known 3.5"
    words = [text[start:end] for start, end in split_words(text)]
    assert " ".join(words) == "ANN ’S dogs gon na can not do n't o'neil 's well known 3.5"
