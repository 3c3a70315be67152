"""The user's own columns: which fields of a row they are, and how they join a row that is written.

A value is what JSON gave, a `Cell` of CSV, or from Parquet an Arrow scalar, which keeps its type.
"""

import base64
import math
from collections.abc import Collection, Iterable, Mapping
from datetime import date, time
from typing import Any

OWN_FIELDS = frozenset({
    "id", "status", "reason", "text", "clusters", "entities", "appositions", "quotes",
    "replacements", "expansions", "rewritten", "trees", "speakers", "layout", "markup",
})  # fmt: skip
"""The fields of the rows that corefinery writes, besides the user's `genre` and `split`."""
_READ_AS_TEXT = ("genre", "split")


class Cell(str):
    """A CSV cell. It has no type until its whole column has been seen."""

    __slots__ = ()


def free_name(name: str, taken: Collection[str]) -> str:
    """The name for a user's column where corefinery's own may have the same."""
    while name in taken:
        name = f"source_{name}"
    return name


def output_names(names: Iterable[str], own: Collection[str]) -> list[str]:
    """The names of the user's columns beside the columns `own`."""
    names = list(names)
    taken = {*own, *names}
    return [free_name(name, taken) if name in own else name for name in names]


def with_metadata(row: Mapping[str, Any], metadata: Mapping[str, object]) -> dict[str, Any]:
    """A row of JSON types, followed by the user's columns."""
    own = OWN_FIELDS.union(row).difference(_READ_AS_TEXT)
    values = map(json_value, metadata.values())
    return {**row, **dict(zip(output_names(metadata, own), values, strict=True))}


def json_value(value: Any) -> Any:
    """A value in JSON's types: ISO 8601 for dates, Base64 for bytes, and null for NaN."""
    match value:
        case None | str() | int():
            return value
        case float():
            return value if math.isfinite(value) else None
        case list() | tuple():
            return [json_value(item) for item in value]
        case dict():
            return {name: json_value(item) for name, item in value.items()}
        case date() | time():
            return value.isoformat()
        case bytes():
            return base64.b64encode(value).decode()
    if not hasattr(value, "as_py"):
        return str(value)
    try:
        return json_value(value.as_py())
    except (OverflowError, ValueError):
        # Python's dates end with the year 9999, and have no nanoseconds.
        return value.cast("string").as_py()
