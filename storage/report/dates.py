"""The date of each document, from whichever of the user's columns holds it."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from math import ceil
from typing import NamedTuple

from duckdb import DuckDBPyConnection

MOST_BARS = 360
_VALUES_TRIED = 1_000
_LEAST_SHARE_PLOTTED = 0.95
"""If so many dated documents lie within `MOST_BARS` months, the others are taken for strays."""
_DATE_LIKE_NAME = re.compile("date|publish|time|month|day|creat|post", re.IGNORECASE)
_WRITTEN_DATE = (
    r"\d{4}[-/]\d\d?([-/]\d\d?)?|\d{8}$|\d\d?[/.]\d\d?[/.]\d{2,4}"
    r"|\d\d? \pL+ \d{4}|\pL+ \d\d?, \d{4}"
)
_FORMATS = ("%Y-%m-%d", "%Y-%m", "%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y")
_ORDERS = (("%m/%d/%y", "%m/%d/%Y"), ("%d/%m/%y", "%d/%m/%Y", "%d.%m.%y", "%d.%m.%Y"))
"""Of day and month. A column has the one that reads more of it, and neither if they tie."""


class Axis(NamedTuple):
    first: int
    """In months since the year 0."""
    months_a_bar: int
    bars: int


def add_dates(database: DuckDBPyConnection) -> str | None:
    """Make the table `dates`, with each dated document's day and month. Returns the column used."""
    database.execute("SET TimeZone = 'UTC'")
    *_, column, day = max(_date_columns(database), default=(None, "NULL::DATE"))
    database.execute(f"""
        CREATE TEMPORARY TABLE dates AS
        SELECT document_id, day, 12 * year(day) + month(day) - 1 AS month
        FROM (SELECT document_id, {day} AS day FROM metadata) WHERE day IS NOT NULL
    """)
    return column


def choose_axis(database: DuckDBPyConnection) -> Axis | None:
    """A bar a month. Only if the documents spread over too many, a bar for some years."""
    rows = database.sql("SELECT month, count(*) FROM dates GROUP BY ALL ORDER BY ALL").fetchall()
    if not rows:
        return None
    months, counts = zip(*rows, strict=True)
    before = [0, *accumulate(counts)]
    spans = ((first, bisect_left(months, month + MOST_BARS)) for first, month in enumerate(months))
    first, after = max(spans, key=lambda span: before[span[1]] - before[span[0]])
    if before[after] - before[first] >= _LEAST_SHARE_PLOTTED * before[-1]:
        return Axis(months[first], 1, months[after - 1] - months[first] + 1)
    january = months[0] - months[0] % 12
    length = months[-1] - january + 1
    step = 12 * ceil(length / 12 / MOST_BARS)
    return Axis(january, step, ceil(length / step))


def quote_name(column: str) -> str:
    return '"' + column.replace('"', '""') + '"'


def _date_columns(database: DuckDBPyConnection) -> Iterator[tuple[bool, bool, int, int, str, str]]:
    """Each column that mostly holds dates: its rank, its name, and the SQL that reads it."""
    metadata = database.table("metadata")
    for position, (name, kind) in enumerate(zip(metadata.columns, metadata.types, strict=True)):
        is_named = bool(_DATE_LIKE_NAME.search(name))
        is_typed = str(kind).startswith(("DATE", "TIMESTAMP"))
        if not position or not (is_named or is_typed or str(kind) == "VARCHAR"):
            continue
        value = f"trim({quote_name(name)}::VARCHAR)"
        # Eight digits are more often an id than a date.
        sure = (*_FORMATS, "%Y%m%d") if is_named else _FORMATS
        readings = [_reading(value, (*sure, *order)) for order in ((), *_ORDERS)]
        [(tried, *read)] = database.sql(f"""
            SELECT count(*), {", ".join(f"count({each})" for each in readings)}
            FROM (FROM metadata WHERE {value} <> '' LIMIT {_VALUES_TRIED})
        """).fetchall()
        best = 0 if read[1] == read[2] else read.index(max(read))
        if 2 * read[best] > tried:
            yield name.lower() == "date", is_named, read[best], -position, name, readings[best]


def _reading(value: str, formats: tuple[str, ...]) -> str:
    """The day as it is written, whatever time or zone follows."""
    written = f"regexp_extract({value}, '^(?:\\pL+, )?({_WRITTEN_DATE})', 1)"
    # As a format, `%Y/%m/%d` would take `3/4/24` for a day of the year 3.
    dashed = rf"regexp_replace({written}, '^(\d{{4}})/(\d+)/', '\1-\2-')"
    return f"try_strptime({dashed}, {list(formats)})::DATE"
