"""A workspace's documents, rewritten whole or in chunks, one at a time in the source's order.

Each table is sorted by DuckDB, which spills to disk, and the sorted streams are read side by side.
"""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import pyarrow as pa
from duckdb import DuckDBPyConnection

from corefinery.core.chunks import Chunker, Place
from corefinery.core.edits import PRONOUN, Edit, Replacement, apply_replacements
from corefinery.core.errors import CorefineryError
from corefinery.core.tables import DOCUMENT_ID, INTEGER, REAL, TEXT
from corefinery.entities.cutting import cut_spans

_OFFSETS = ("start", "end", "new_start", "new_end")
_EDIT = pa.struct(
    dict.fromkeys(_OFFSETS, INTEGER) | {"text": TEXT, "confidence": REAL, "kind": TEXT}
)
_ENTITY = pa.struct({"name": TEXT, "semantic_class": TEXT, "corpus_entity_id": TEXT})
EXPORTED = pa.schema(
    {
        "id": TEXT,
        "document_id": TEXT,
        "chunk": INTEGER,
        "start": INTEGER,
        "end": INTEGER,
        "text": TEXT,
        "original": TEXT,
        "edits": pa.list_(_EDIT),
        "entities": pa.list_(_ENTITY),
    }
)

_MEMORY_LIMIT = "1GB"
_BATCH_ROWS = 512
_DOCUMENTS = (
    "SELECT position, document_id, text FROM documents SEMI JOIN rewritten USING (document_id)"
)
_METADATA = """
    SELECT d.position, "own columns"
    FROM metadata "own columns" JOIN documents d USING (document_id)
"""
_EDITS = """
    SELECT position, e.* EXCLUDE (document_id) FROM edits e JOIN documents USING (document_id)
    WHERE confidence >= {threshold} AND (kind = '{pronoun}' OR {descriptions})
"""
_NAMED = """
    SELECT position, m.start, coalesce(c.name, n.name) AS name,
           coalesce(c.semantic_class, n.semantic_class) AS semantic_class, corpus_entity_id
    FROM named_mentions m
    JOIN named_entities n USING (document_id, named_entity)
    JOIN documents USING (document_id)
    LEFT JOIN corpus_mentions USING (document_id, start, "end")
    LEFT JOIN corpus_entities c USING (corpus_entity_id)
    WHERE m.confidence >= {threshold} OR m.kind = 'name'
"""
_MENTIONS = """
    SELECT position, start, "end", kind, entity, mention
    FROM mentions JOIN documents USING (document_id)
"""
_SENTENCES = """
    SELECT position, min(start) AS start, max("end") AS "end"
    FROM tokens JOIN documents USING (document_id) GROUP BY position, sentence
"""


@dataclass(frozen=True, kw_only=True)
class ExportSettings:
    min_confidence: float
    descriptions: bool = False
    chunk_words: int | None = None


class Exported(NamedTuple):
    """One document's rows of `EXPORTED`, and the user's columns, which follow in each."""

    rows: list[dict[str, Any]]
    metadata: Mapping[str, object]


def count_unresolved(database: DuckDBPyConnection) -> int:
    """The documents that failed. Raises if the edits are not those of the current texts."""
    [(total, failed, stale)] = database.sql("""
        SELECT count(*), count(*) FILTER (r.digest IS NULL),
               count(*) FILTER (r.digest IS DISTINCT FROM d.digest AND f.document_id IS NULL)
        FROM documents d
        LEFT JOIN rewritten r USING (document_id)
        LEFT JOIN (SELECT DISTINCT document_id FROM failures WHERE stage <> 'read') f
        USING (document_id)
    """).fetchall()
    if total == failed:
        raise CorefineryError("The workspace holds no rewritten text. Run `corefinery run SOURCE`.")
    if stale:
        raise CorefineryError(
            f"The corpus has changed since it was resolved (documents: {stale:,}). "
            "Run `corefinery run SOURCE` again; it resolves only what is new."
        )
    [(unread,)] = database.sql("SELECT count(*) FROM failures WHERE stage = 'read'").fetchall()
    return int(failed + unread)


def export_documents(database: DuckDBPyConnection, settings: ExportSettings) -> Iterator[Exported]:
    """`database` has a workspace's views."""
    database.execute(f"SET memory_limit = '{_MEMORY_LIMIT}'")
    # Not as parameters, with which DuckDB would hold each whole result in memory.
    values = {
        "threshold": f"'{float(settings.min_confidence)}'::DOUBLE",
        "pronoun": PRONOUN,
        "descriptions": settings.descriptions,
    }
    edits = _Stream(database, _EDITS.format_map(values), "start")
    named = _Stream(database, _NAMED.format_map(values), "start, name, corpus_entity_id")
    metadata = _Stream(database, _METADATA, "", keep_types=True)
    cutter = _Cutter(database, settings.chunk_words) if settings.chunk_words else None
    for document in _sorted_rows(database, _DOCUMENTS, ""):
        position, document_id, text = document.values()
        replacements = [Replacement(**row) for row in edits.take(position)]
        if cutter:
            pieces = cutter.cut(position, text, replacements)
        else:
            pieces = [_Piece(0, len(text), *apply_replacements(text, replacements))]
        mentions = named.take(position)
        rows = [
            {
                "id": f"{document_id}#{number}" if cutter else document_id,
                "document_id": document_id,
                "chunk": number,
                "start": piece.start,
                "end": piece.end,
                "text": piece.text,
                "original": text[piece.start : piece.end],
                "edits": list(map(asdict, piece.edits)),
                "entities": _entities(mentions, piece),
            }
            for number, piece in enumerate(pieces)
        ]
        own = {
            name: value
            for row in metadata.take(position)
            for name, value in row["own columns"].items()
            if name != DOCUMENT_ID.name
        }
        yield Exported(rows, own)


class _Piece(NamedTuple):
    start: int
    end: int
    text: str
    edits: tuple[Edit, ...]


class _Cutter:
    def __init__(self, database: DuckDBPyConnection, max_words: int) -> None:
        self._max_words = max_words
        self._mentions = _Stream(database, _MENTIONS, "")
        self._sentences = _Stream(database, _SENTENCES, "start")

    def cut(self, position: int, text: str, replacements: list[Replacement]) -> list[_Piece]:
        mentions = (Place(**row) for row in self._mentions.take(position))
        sentences = [(row["start"], row["end"]) for row in self._sentences.take(position)]
        chunker = Chunker(text, mentions, replacements)
        chunks = (chunker.chunk(*span) for span in cut_spans(text, sentences, self._max_words))
        return [_Piece(chunk.start, chunk.end, chunk.text, chunk.edits) for chunk in chunks]


def _entities(mentions: Sequence[dict[str, Any]], piece: _Piece) -> list[dict[str, Any]]:
    low, high = (bisect_left(mentions, offset, key=itemgetter("start")) for offset in piece[:2])
    distinct = dict.fromkeys(map(itemgetter(*_ENTITY.names), mentions[low:high]))
    return [dict(zip(_ENTITY.names, values, strict=True)) for values in distinct]


class _Stream:
    """A query's rows, taken a document at a time by rising position."""

    def __init__(
        self, database: DuckDBPyConnection, query: str, order: str, *, keep_types: bool = False
    ) -> None:
        rows = _sorted_rows(database, query, order, keep_types=keep_types)
        self._groups = groupby(rows, lambda row: row.pop("position"))
        self._next = next(self._groups, None)

    def take(self, position: int) -> list[dict[str, Any]]:
        rows = []
        while self._next and self._next[0] <= position:
            rows = list(self._next[1]) if self._next[0] == position else []
            self._next = next(self._groups, None)
        return rows


def _sorted_rows(
    database: DuckDBPyConnection, query: str, order: str, *, keep_types: bool = False
) -> Iterator[dict[str, Any]]:
    """With `keep_types`, the values besides `position` are Arrow scalars."""
    with database.cursor() as cursor:
        ordered = cursor.sql(f"FROM ({query}) ORDER BY position, {order or 1}")
        for batch in ordered.to_arrow_reader(_BATCH_ROWS):
            if keep_types:
                for row in batch.to_struct_array():
                    yield {**row, "position": row["position"].as_py()}
            else:
                yield from batch.to_pylist()
