"""Write Parquet: one row a document, with the fields of JSONL."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from corefinery.core.document import Record
from corefinery.formats.rows import row_from_record

_OFFSETS = [("start", pa.int32()), ("end", pa.int32())]
_PHRASE = pa.struct([*_OFFSETS, ("text", pa.string())])
_MENTION = pa.struct(
    [*_PHRASE, ("head", _PHRASE), ("entity_type", pa.string()), ("parts", pa.list_(_PHRASE))]
)
_LABELS = [(name, pa.string()) for name in ("lemma", "upos", "xpos", "deprel")]
_LAYOUT = pa.struct(
    {
        "sentences": pa.list_(pa.list_(pa.list_(pa.int32()))),
        "breaks": pa.list_(pa.int32()),
        "syntax": pa.list_(pa.struct([*_LABELS, ("head", pa.int32())])),
    }
)
SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "status": pa.string(),
        "text": pa.string(),
        "clusters": pa.list_(pa.list_(_MENTION)),
        "appositions": pa.list_(pa.struct({"head": _PHRASE, "attribute": _PHRASE})),
        "trees": pa.list_(pa.string()),
        "speakers": pa.list_(pa.struct([*_OFFSETS, ("speaker", pa.string())])),
        "genre": pa.string(),
        "split": pa.string(),
        "layout": _LAYOUT,
    }
)
_ROW_GROUP_CHARACTERS = 1_000_000


@contextmanager
def parquet_rows(output: IO[bytes]) -> Iterator[Callable[[Record], None]]:
    rows: list[dict[str, Any]] = []
    characters = 0

    def write(record: Record) -> None:
        nonlocal characters
        rows.append(row_from_record(record))
        characters += len(record.document.text) + 1
        if characters > _ROW_GROUP_CHARACTERS:
            writer.write_table(pa.Table.from_pylist(rows, SCHEMA))
            rows.clear()
            characters = 0

    with pq.ParquetWriter(output, SCHEMA, compression="zstd") as writer:
        yield write
        if rows:
            writer.write_table(pa.Table.from_pylist(rows, SCHEMA))
