"""One row a document: CSV and TSV."""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import islice, zip_longest

from corefinery.core import limits
from corefinery.core.errors import Failure
from corefinery.formats.inputs import InputFile, MalformedError, Outcome, check_decoded
from corefinery.formats.metadata import Cell
from corefinery.formats.readers.jsonl import outcome_of_row
from corefinery.formats.rows import describe_missing, find_field

_DELIMITERS = ",\t;|"
_LINES_ABOVE_HEADER = 20
_CHOOSE_FIELD = "choose one with --text-field"


def read_csv(file: InputFile) -> Iterator[Outcome]:
    yield from _read_delimited(file, ",")


def read_tsv(file: InputFile) -> Iterator[Outcome]:
    yield from _read_delimited(file, "\t")


def _read_delimited(file: InputFile, usual_delimiter: str) -> Iterator[Outcome]:
    rows = delimited_rows(file, usual_delimiter, file.options.text_field, _CHOOSE_FIELD)
    for count, (line, row) in enumerate(rows, start=1):
        if isinstance(row, MalformedError):
            yield Failure(f"{file.id}:{count}", file.at(line), str(row))
        else:
            yield outcome_of_row(row, file, count, file.at(line))


def delimited_rows(
    file: InputFile, usual_delimiter: str, column: str, remedy: str
) -> Iterator[tuple[int, object]]:
    """Each row's line, with its cells by heading or with its MalformedError.

    The header must name `column`; `remedy` says what to do if none does.
    """
    csv.field_size_limit(limits.MAX_RECORD_BYTES)
    lines = (line for _, line in file.lines())
    header_line, header, delimiter = _find_header(lines, column, usual_delimiter, remedy)
    check_decoded(header, header_line)
    names = _numbered_repeats(_names(header, delimiter))
    is_spaced = header.count(delimiter + " ") == header.count(delimiter) > 0
    rows = (
        _tab_rows(lines, len(names))
        if delimiter == "\t"
        else _quoted_rows(lines, delimiter, is_spaced)
    )
    for offset, cells in rows:
        if isinstance(cells, str) or any(cell.strip() for cell in cells):
            line = header_line + offset
            try:
                yield line, _named_cells(names, cells, line, delimiter)
            except MalformedError as error:
                yield line, error


def _find_header(
    lines: Iterator[str], text_field: str, usual: str, remedy: str
) -> tuple[int, str, str]:
    """The header is the first line that names the text column, and it shows the delimiter."""
    widest: list[str] = []
    for number, line in enumerate(islice(lines, _LINES_ABOVE_HEADER), start=1):
        for delimiter in dict.fromkeys(usual + _DELIMITERS):
            names = _names(line, delimiter)
            if (name := find_field(names, text_field)) is not None:
                if names.count(name) > 1:
                    raise MalformedError(f"two columns are named {name!r}; rename one", number)
                return number, line, delimiter
            widest = max(widest, names, key=len) if len(widest) < 2 else widest
        check_decoded(line, number)
    raise MalformedError(f"{describe_missing(widest, text_field)}; {remedy}")


def _names(header: str, delimiter: str) -> list[str]:
    return next(csv.reader([header], delimiter=delimiter, skipinitialspace=True), [])


def _numbered_repeats(names: list[str]) -> list[str]:
    """A repeated heading gets its column's number, so that it hides no other."""
    first = {name: number for number, name in reversed(list(enumerate(names, start=1)))}
    return [
        f"{name}_{number}" if name and first[name] < number else name
        for number, name in enumerate(names, start=1)
    ]


def _quoted_rows(
    lines: Iterator[str], delimiter: str, is_spaced: bool
) -> Iterator[tuple[int, list[str] | str]]:
    """Each row's first line, with its cells or with what is wrong with its quotes."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=is_spaced, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            yield line, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            lost = f"{reader.line_num - line + 1} lines from here"
            yield line, f'broken quoting in {lost} ({error}); write "" for a quote inside quotes'


def _tab_rows(lines: Iterator[str], width: int) -> Iterator[tuple[int, list[str] | str]]:
    """Spreadsheets quote TSV cells, but most programs do not, and then a quote is just text."""
    unread: deque[str] = deque()
    number = 0

    def take(taken: list[str]) -> Iterator[str]:
        while line := unread.popleft() if unread else next(lines, ""):
            taken.append(line)
            yield line

    while True:
        taken: list[str] = []
        try:
            cells = next(csv.reader(take(taken), delimiter="\t", strict=True))
        except StopIteration:
            return
        except csv.Error:
            cells = None
        joins_whole_rows = len(taken) > 1 and all(t.count("\t") == width - 1 > 0 for t in taken)
        if cells is None or joins_whole_rows:
            cells = taken[0].rstrip("\r\n").split("\t")
            unread.extendleft(reversed(taken[1:]))
            del taken[1:]
        yield number + 1, cells
        number += len(taken)


def _named_cells(
    names: list[str], cells: list[str] | str, line: int, delimiter: str
) -> dict[str, str | None]:
    if isinstance(cells, str):
        raise MalformedError(cells)
    check_decoded("".join(cells), line)
    if any(cell.strip() for cell in cells[len(names) :]):
        raise MalformedError(
            f"has {len(cells)} cells under {len(names)} headings; "
            f"put quotes around text that contains {delimiter!r}"
        )
    named = enumerate(zip_longest(names, cells[: len(names)]), start=1)
    return {
        name or f"column_{number}": None if cell is None else Cell(cell)
        for number, (name, cell) in named
        if name or cell
    }
