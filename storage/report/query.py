"""What the parts of the report share: rows as dictionaries."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from duckdb import DuckDBPyConnection

Row = dict[str, Any]


def select(database: DuckDBPyConnection, query: str, **parameters: object) -> list[Row]:
    result = database.execute(query, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def group_rows(rows: Iterable[Row], column: str) -> defaultdict[Any, list[Row]]:
    """The rows in their order, by a column that is taken out of them."""
    groups = defaultdict(list)
    for row in rows:
        groups[row.pop(column)].append(row)
    return groups
