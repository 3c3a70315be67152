import pytest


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
