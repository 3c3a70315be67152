from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefinery.quotes.marks import find_stretches, paragraph_starts


def quoted(text):
    return [text[each.start : each.end] for each in find_stretches(text, paragraph_starts(text))]


@pytest.mark.parametrize(
    "marks", ['""', "“”", "''", "‘’", "«»", "„“", ("``", "''"), ("''", "''"), "`'", '“"']
)
def test_every_style_of_mark(marks):
    one, two = (f"{marks[0]}{words}{marks[1]}" for words in ("It isn't late,", "Go home."))
    assert quoted(f"{one} Ann said. {two}") == [one, two]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The boys' dog isn't Ann's. Rock 'n' roll ruled the '60s, so get 'em.", []),
        ('A 12" pipe, 6\' 2" long, lay there. "Lift it," he said.', ['"Lift it,"']),
        ("'The boys' room is goin' dark,' she said.", ["'The boys' room is goin' dark,'"]),
        ("He wrote 'two cats' and 'a dog' there.", ["'two cats'", "'a dog'"]),
        ("‘Yes --’ she paused ‘-- or no.’", ["‘Yes --’", "‘-- or no.’"]),
        ('" Go , " he said . " Now . "', ['" Go , "', '" Now . "']),
        ('He said,"Go"—and left.', ['"Go"']),
        ("“Go,“ he said. “Now.”", ["“Go,“", "“Now.”"]),
        ("“He said “no” and “never” to me,” she said.", ["“He said “no” and “never” to me,”"]),
        ("\"He said 'no,'\" she said.", ["\"He said 'no,'\""]),
        ("''He said 'no,''' she said.", ["''He said 'no,'''"]),
        ('"It is late, said Ann.', ['"It is late,']),
        ('"It is late. Tom left. "Wait," Ann said.', ['"It is late. Tom left.', '"Wait,"']),
    ],
)
def test_pairing(text, expected):
    assert quoted(text) == expected


@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\n", "\r\n\r\n", "\n    "])
def test_an_unclosed_mark_ends_with_its_paragraph(gap):
    text = gap.join(['Ann said, "It is late.', "Tom left.", '"Wait," Ann said.'])
    assert quoted(text) == ['"It is late.', '"Wait,"']


@pytest.mark.parametrize("gap", ["\n", "\r\n"])
def test_wrapped_lines_are_one_paragraph(gap):
    speech = gap.join(['"It is late and the', "road is long.", "Nobody will come", 'now,"'])
    assert quoted(f"{speech} Ann said.") == [speech]


def test_a_single_mark_stays_open_only_if_the_next_paragraph_goes_on():
    assert quoted("'It is late.\n\n'Go home,' Ann said.") == ["'It is late.", "'Go home,'"]
    assert quoted("Ask 'Arry about it.\n\nHe knows.") == []


@given(st.text("\"'“”‘’`«» \n,.sA", max_size=60))
def test_stretches_are_in_order_and_within_one_paragraph(text):
    paragraphs = paragraph_starts(text)
    stretches = find_stretches(text, paragraphs)
    assert all(earlier.end <= later.start for earlier, later in pairwise(stretches))
    assert all(each.start < each.end <= len(text) for each in stretches)
    assert not any(each.start < start < each.end for each in stretches for start in paragraphs)
