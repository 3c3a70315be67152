import pytest

from corefinery.core.speech_style import is_speech_style, split_words


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("Ann 's firm paid $ 2.5 million .", "ann 's firm paid two point five million dollars"),
        ("the BBC , in the 1980s", "the b b c in the nineteen eighties"),
        (
            "U.S. sales : 1,204 ( up 3 % )",
            "u s sales one thousand two hundred four up three percent",
        ),
        ("Mr. O’Neil came 21st in 2005", "mister o'neil came twenty first in two thousand five"),
        ("THE MILL REOPENS", "the mill reopens"),
        ("agent 007 — well-known", "agent zero zero seven well known"),
        ("* * *", ""),
    ],
)
def test_speaking(written, spoken):
    pytest.importorskip("num2words", reason="needs corefinery[speech]")
    from corefinery.training.transcripts.style import speak

    assert [word for word, _ in speak(written.split())] == spoken.split()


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
