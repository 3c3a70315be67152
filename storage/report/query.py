"""What the parts of the report share: rows as dictionaries, and text with marked spans."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

Row = dict[str, Any]


def select(database: DuckDBPyConnection, query: str, **parameters: object) -> list[Row]:
    result = database.execute(query, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def cut_before(text: str) -> str:
    """Text that was cut at its start, without the broken word."""
    return f"… {text.partition(' ')[2]}"


def cut_after(text: str) -> str:
    return f"{text.rpartition(' ')[0]} …"


class Mark(NamedTuple):
    start: int
    end: int
    label: int | str


@dataclass
class Marked:
    label: int | str
    pieces: "list[str | Marked]" = field(default_factory=list)


def mark_up(text: str, marks: Iterable[Mark]) -> list[str | Marked]:
    """Nest the marks as HTML needs. One that crosses another's end, or the text's, stops there."""
    whole, position = Marked(""), 0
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
            parent.pieces.append(marked := Marked(label))
            open_marks.append((marked, min(end, limit)))
    advance(len(text))
    return whole.pieces
