"""A query's result as a table, CSV or JSON. A document's text stays text in each."""

import csv
import io
import json
import sys
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain

import duckdb
from duckdb import DuckDBPyRelation
from rich import box
from rich.console import Console, JustifyMethod
from rich.table import Table
from rich.text import Text

from corefinery.core.errors import CorefineryError
from corefinery.core.messages import harmless, tell

TABLE_ROWS = 200
CELL_CHARACTERS = 300
_NARROWEST_WRAP = 18
_BATCH_ROWS = 2048
_UNLIMITED_WIDTH = 100_000
_FORMULA_STARTS = ("=", "+", "-", "@")
_NUMBER_TYPES = ("int", "integer", "float", "double", "decimal")


@contextmanager
def plain_errors() -> Iterator[None]:
    """Report DuckDB's errors as the user's."""
    try:
        yield
    except duckdb.Error as error:
        # The rest of DuckDB's message quotes the query.
        raise CorefineryError(str(error).partition("\n\n")[0]) from error


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], numeric: Container[int] = ()
) -> None:
    """Print a table whose cells wrap to fit a terminal, but not in a file or pipe."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for position, heading in enumerate(headings):
        justify: JustifyMethod = "right" if position in numeric else "left"
        table.add_column(Text(harmless(heading)), justify=justify, overflow="fold")
    for row in rows:
        table.add_row(*(Text(harmless(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else _UNLIMITED_WIDTH).print(table)


def show_as_table(result: DuckDBPyRelation) -> None:
    rows = list(_fetch(result.limit(TABLE_ROWS + 1), "{}::VARCHAR"))
    cells = [[_shorten(cell) for cell in row] for row in rows[:TABLE_ROWS]]
    if cells and _is_too_wide([result.columns, *cells]):
        records = ([*zip(result.columns, row, strict=True), ("", "")] for row in cells)
        print_table(("column", "value"), chain.from_iterable(records))
    else:
        print_table(result.columns, cells, _numeric_columns(result))
    if len(rows) > TABLE_ROWS:
        tell(f"These are the first {TABLE_ROWS} rows. --csv and --json give all.")


def show_as_csv(result: DuckDBPyRelation) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    numeric, writer = _numeric_columns(result), csv.writer(sys.stdout)
    show = harmless if sys.stdout.isatty() else str
    writer.writerow(show(_not_a_formula(name)) for name in result.columns)
    for row in _fetch(result, "{}::VARCHAR"):
        writer.writerow(
            cell if cell is None or position in numeric else show(_not_a_formula(cell))
            for position, cell in enumerate(row)
        )


def show_as_json(result: DuckDBPyRelation) -> None:
    """One object, written as the rows arrive."""
    # Selecting everything again numbers the columns whose names repeat.
    columns = result.project("*").columns
    print(f'{{"columns": {json.dumps(columns)}, "rows": [', end="")
    for number, row in enumerate(_fetch(result, "to_json({})")):
        # JSON has no NaN or infinity.
        values = (cell and json.loads(cell, parse_constant=lambda _: None) for cell in row)
        print(
            ", " if number else "",
            json.dumps(dict(zip(columns, values, strict=True))),
            sep="",
            end="",
        )
    print("]}")


def _fetch(result: DuckDBPyRelation, conversion: str) -> Iterator[tuple[str | None, ...]]:
    """Stream the rows, with DuckDB turning every type into text."""
    positions = range(1, len(result.columns) + 1)
    texts = result.project(", ".join(conversion.format(f"#{each}") for each in positions))
    try:
        for batch in texts.to_arrow_reader(_BATCH_ROWS):
            yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)
    except OSError as error:  # Arrow's form of an error that comes after the first rows.
        raise duckdb.Error(str(error)) from error


def _numeric_columns(result: DuckDBPyRelation) -> set[int]:
    return {i for i, kind in enumerate(result.types) if kind.id.endswith(_NUMBER_TYPES)}


def _is_too_wide(rows: Sequence[Sequence[str]]) -> bool:
    """Whether a terminal would wrap the columns into slivers."""
    widths = (min(max(map(len, column)), _NARROWEST_WRAP) + 2 for column in zip(*rows, strict=True))
    return sys.stdout.isatty() and sum(widths) > Console().width


def _shorten(cell: str | None) -> str:
    text = "NULL" if cell is None else " ".join(cell.split())
    return text if len(text) <= CELL_CHARACTERS else f"{text[:CELL_CHARACTERS]}…"


def _not_a_formula(text: str) -> str:
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
