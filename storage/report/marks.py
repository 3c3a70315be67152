"""Text with marked spans, nested as HTML needs them."""

from collections.abc import Iterable
from typing import NamedTuple


class Mark(NamedTuple):
    start: int
    end: int
    label: int | str


class Marked(NamedTuple):
    label: int | str
    pieces: "Pieces"


Pieces = list[str | Marked]


def mark_up(text: str, marks: Iterable[Mark]) -> Pieces:
    """A mark that crosses another's end, or the text's, stops there."""
    whole, position = Marked("", []), 0
    open_marks = [(whole, len(text))]

    def advance(offset: int) -> None:
        nonlocal position
        while open_marks and position < offset:
            innermost, end = open_marks[-1]
            if position < min(end, offset):
                innermost.pieces.append(text[position : min(end, offset)])
                position = min(end, offset)
            while open_marks and open_marks[-1][1] <= position:
                open_marks.pop()

    for start, end, label in sorted(marks, key=lambda mark: (mark.start, -mark.end)):
        if 0 <= start < min(end, len(text)):
            advance(start)
            parent, limit = open_marks[-1]
            parent.pieces.append(marked := Marked(label, []))
            open_marks.append((marked, min(end, limit)))
    advance(len(text))
    return whole.pieces
