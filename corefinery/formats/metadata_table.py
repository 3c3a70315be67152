"""The user's own columns as a table, with one type a column over the whole source.

A type is known only at the source's end, so rows wait on disk until then. A column whose values
share no type is text.
"""

import hashlib
import json
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from typing import IO, Any, NamedTuple

import pyarrow as pa

from corefinery.core import limits
from corefinery.core.tables import BOOLEAN, INTEGER, REAL, TEXT
from corefinery.formats.metadata import Cell, free_name, json_value

BATCH_ROWS = 1_000
OTHER_COLUMNS = "other_columns"
"""Holds, as a JSON object, the columns past the limit."""
_DEEPEST_TYPE = 8
_NO_COMMON_TYPE = (pa.ArrowException, OverflowError, ValueError)

_DAY = r"\d{4}-\d\d-\d\d"
_MOMENT = _DAY + r"[T ]\d\d:\d\d(:\d\d(\.\d{1,6})?)?"
_WHOLE = r"(0|-?[1-9]\d{0,17})"


class _Spelling(NamedTuple):
    """How text writes the values of a type. None loses anything, such as the zeros of `007`."""

    pattern: re.Pattern[str]
    parse: Callable[[str], object]
    is_for_cells_only: bool = False
    """JSON has these types itself, so there a string is meant as a string."""


_SPELLINGS = {
    pa.date32(): _Spelling(re.compile(_DAY, re.A), date.fromisoformat),
    pa.timestamp("us"): _Spelling(re.compile(_MOMENT, re.A), datetime.fromisoformat),
    pa.timestamp("us", "UTC"): _Spelling(
        re.compile(_MOMENT + r"(Z|\+00(:?00)?)", re.A), datetime.fromisoformat
    ),
    BOOLEAN: _Spelling(re.compile("true|false", re.I), lambda text: text.lower() == "true", True),
    INTEGER: _Spelling(re.compile(_WHOLE, re.A), int, True),
    REAL: _Spelling(
        re.compile(r"-?(0|[1-9]\d{0,14})(\.\d{1,20}([eE][-+]?\d\d?)?|[eE][-+]\d\d)?", re.A),
        float,
        True,
    ),
}


class _Batch(NamedTuple):
    rows: int
    size: int
    """Its bytes in the spool."""
    types: dict[str, pa.DataType]
    as_json: set[str]
    """The columns whose values wait as JSON, since they may yet turn out to be text."""


class MetadataTable:
    """Takes one document's metadata at a time. Get one from `collect_metadata`."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool = spool
        self._names: dict[str, None] = {}
        self._open: list[Mapping[str, object]] = []
        self._batches: list[_Batch] = []
        self._hash = hashlib.blake2b(digest_size=16)

    def add(self, metadata: Mapping[str, object]) -> None:
        if not metadata.keys() <= self._names.keys():
            metadata = self._within_limit(metadata)
        self._open.append(metadata)
        if len(self._open) == BATCH_ROWS:
            self._save()

    def digest(self) -> str:
        """Identify the rows so far."""
        self._save()
        return self._hash.hexdigest()

    def schema(self) -> pa.Schema:
        """The columns in the order in which they first came."""
        self._save()
        types = {name: _unify([b.types.get(name) for b in self._batches]) for name in self._names}
        # A wider type may not hold a narrower one's values: no float is 2**53 + 1.
        for batch, stored in self._read_batches():
            for name, kind in batch.types.items():
                if types[name] not in (kind, TEXT):
                    try:
                        _convert(stored[name], name in batch.as_json, types[name])
                    except _NO_COMMON_TYPE:
                        types[name] = TEXT
        return pa.schema(types)

    def batches(self) -> Iterator[list[pa.ChunkedArray]]:
        """The columns of `schema()`, for `BATCH_ROWS` rows at a time."""
        schema = self.schema()
        for batch, stored in self._read_batches():
            yield [
                _convert(stored[field.name], field.name in batch.as_json, field.type)
                if field.name in batch.types
                else pa.chunked_array([pa.nulls(batch.rows, field.type)])
                for field in schema
            ]

    def _within_limit(self, metadata: Mapping[str, object]) -> Mapping[str, object]:
        kept, others = {}, {}
        for name, value in metadata.items():
            if name in self._names or len(self._names) < limits.MAX_METADATA_COLUMNS:
                self._names[name], kept[name] = None, value
            else:
                others[name] = value
        if others:
            name = free_name(OTHER_COLUMNS, kept)
            self._names[name], kept[name] = None, _as_text(json_value(others))
        return kept

    def _save(self) -> None:
        if not self._open:
            return
        columns, types, as_json = {}, {}, set()
        for name in dict.fromkeys(name for row in self._open for name in row):
            values = [row.get(name) for row in self._open]
            if (typed := _from_scalars(values)) is not None:
                columns[name], types[name] = typed, typed.type
            else:
                plain = list(map(json_value, values))
                columns[name] = pa.array(map(json.dumps, plain), pa.large_string())
                types[name] = _infer(plain)
                as_json.add(name)
        table, sink = pa.table(columns), pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, table.schema) as writer:
            writer.write_table(table)
        content = sink.getvalue()
        self._spool.write(content)
        self._hash.update(content)
        self._hash.update(f"{len(self._open)} {types}".encode())
        self._batches.append(_Batch(len(self._open), len(content), types, as_json))
        self._open = []

    def _read_batches(self) -> Iterator[tuple[_Batch, pa.Table]]:
        self._spool.seek(0)
        for batch in self._batches:
            yield batch, pa.ipc.open_stream(self._spool.read(batch.size)).read_all()


@contextmanager
def collect_metadata() -> Iterator[MetadataTable]:
    with tempfile.TemporaryFile() as spool:
        yield MetadataTable(spool)


def _from_scalars(values: Sequence[Any]) -> pa.Array | None:
    """The values as an array, if they all come from Parquet columns of one type."""
    types = {getattr(value, "type", None) for value in values if value is not None}
    return pa.array(values, *types) if len(types) == 1 and None not in types else None


def _infer(values: Sequence[Any]) -> pa.DataType:
    present = [value for value in values if value not in (None, "")]
    classes = set(map(type, present))
    if not present:
        return pa.null()
    if classes <= {str, Cell}:
        spelt = (kind for kind, spelling in _SPELLINGS.items() if _is_spelt(present, spelling))
        return next(spelt, TEXT)
    if len(classes) > 1 and classes != {int, float}:
        return TEXT
    try:
        kind = pa.array(present).type
    except _NO_COMMON_TYPE:
        return TEXT
    return kind if _is_storable(kind) else TEXT


def _is_spelt(texts: Sequence[str], spelling: _Spelling) -> bool:
    if spelling.is_for_cells_only and not all(isinstance(text, Cell) for text in texts):
        return False
    try:
        return all(spelling.pattern.fullmatch(t) and spelling.parse(t) is not None for t in texts)
    except ValueError:
        return False


def _is_storable(kind: pa.DataType, depth: int = 0) -> bool:
    """Parquet has no empty objects, and objects used as dictionaries would be vast structs."""
    if pa.types.is_struct(kind) and not 0 < kind.num_fields <= limits.MAX_METADATA_COLUMNS:
        return False
    inner = (kind.field(number).type for number in range(kind.num_fields))
    return depth <= _DEEPEST_TYPE and all(_is_storable(each, depth + 1) for each in inner)


def _unify(types: Sequence[pa.DataType | None]) -> pa.DataType:
    distinct = [kind for kind in dict.fromkeys(types) if kind not in (None, pa.null())]
    if len(distinct) <= 1:
        return distinct[0] if distinct else TEXT
    try:
        schemas = [pa.schema({"": kind}) for kind in distinct]
        kind = pa.unify_schemas(schemas, promote_options="permissive")[0].type
    except _NO_COMMON_TYPE:
        return TEXT
    return kind if _is_storable(kind) else TEXT


def _convert(stored: pa.ChunkedArray, is_json: bool, kind: pa.DataType) -> pa.ChunkedArray:
    if not is_json and (kind != TEXT or stored.type == TEXT):
        return stored.cast(kind)
    values = list(map(json.loads, stored.to_pylist()) if is_json else map(json_value, stored))
    if pa.types.is_string(kind) or pa.types.is_large_string(kind):
        values = list(map(_as_text, values))
    else:
        values = [_parse(value, kind) if isinstance(value, str) else value for value in values]
    return pa.chunked_array([pa.array(values, kind)])


def _parse(text: str, kind: pa.DataType) -> object:
    if text and kind not in _SPELLINGS:
        raise ValueError(f"text does not spell {kind}")
    return _SPELLINGS[kind].parse(text) if text else None


def _as_text(value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False)
