"""Stream rows of a known schema to Parquet, each followed by the user's own columns."""

import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from corefinery.formats.metadata import OWN_FIELDS, json_value, output_names
from corefinery.formats.metadata_table import MetadataTable, collect_metadata

WriteRow = Callable[[Mapping[str, Any], Mapping[str, object]], None]
"""Takes a row with a `text`, and its metadata."""

_ROW_GROUP_CHARACTERS = 1_000_000


@contextmanager
def open_parquet(output: IO[bytes], schema: pa.Schema) -> Iterator[WriteRow]:
    """Rows wait in a temporary file, since the last one can still change a column's type."""
    rows: list[Mapping[str, Any]] = []
    characters = 0
    shared = [name for name in ("genre", "split") if name in schema.names]

    def write(row: Mapping[str, Any], metadata: Mapping[str, object]) -> None:
        nonlocal characters
        given = {name: json_value(metadata[name]) for name in shared if name in metadata}
        # As text, these two of the user's columns are the schema's own.
        fitting = {name: value for name, value in given.items() if isinstance(value, str | None)}
        rows.append({**row, **{name: value for name, value in fitting.items() if value}})
        others.add({name: value for name, value in metadata.items() if name not in fitting})
        characters += len(row.get("text") or "") + 1
        if characters > _ROW_GROUP_CHARACTERS:
            spool.write_table(pa.Table.from_pylist(rows, schema))
            rows.clear()
            characters = 0

    with tempfile.TemporaryFile() as file, collect_metadata() as others:
        with pa.ipc.new_stream(file, schema) as spool:
            yield write
            if rows:
                spool.write_table(pa.Table.from_pylist(rows, schema))
        file.seek(0)
        _write_side_by_side(output, pa.ipc.open_stream(file), others)


def _write_side_by_side(
    output: IO[bytes], groups: pa.RecordBatchReader, metadata: MetadataTable
) -> None:
    added = metadata.schema()
    names = output_names(added.names, OWN_FIELDS.union(groups.schema.names))
    schema = pa.schema([*groups.schema, *zip(names, added.types, strict=True)])
    batches, waiting = metadata.batches(), added.empty_table()
    with pq.ParquetWriter(output, schema, compression="zstd") as writer:
        for group in groups:
            while names and len(waiting) < len(group):
                waiting = pa.concat_tables([waiting, pa.table(next(batches), schema=added)])
            columns = [*group.columns, *waiting.slice(0, len(group)).columns]
            writer.write_table(pa.table(columns, schema=schema))
            waiting = waiting.slice(len(group))
