"""The `metadata` table, whose columns are the source's own."""

from collections.abc import Iterator

import pyarrow as pa

from corefinery.core.tables import DOCUMENT_ID, Column, define_table
from corefinery.formats.metadata import output_names
from corefinery.formats.metadata_table import BATCH_ROWS, MetadataTable
from corefinery.storage.manifests import StoredFile
from corefinery.storage.schemas import METADATA
from corefinery.storage.workspace import Workspace

_FILE_BYTES = 32 * 2**20
"""In memory, before compression."""


def write_metadata(
    workspace: Workspace, ids: pa.ChunkedArray, metadata: MetadataTable
) -> list[StoredFile]:
    """Write files of one schema, with their rows in the source's order."""
    schema = metadata.schema()
    # SQL ignores letter case, so `Document_ID` is taken too.
    taken = [name for name in schema.names if name.lower() == DOCUMENT_ID.name]
    names = output_names(schema.names, taken)
    own = (Column(name, kind, "") for name, kind in zip(names, schema.types, strict=True))
    table = define_table(METADATA.name, METADATA.description, DOCUMENT_ID, *own)
    batches = (
        pa.table([ids.slice(number * BATCH_ROWS, BATCH_ROWS), *columns], schema=table.schema)
        for number, columns in enumerate(metadata.batches())
    )
    return [workspace.write_table(table, rows) for rows in _joined(batches)]


def _joined(batches: Iterator[pa.Table]) -> Iterator[pa.Table]:
    waiting, size = [], 0
    for batch in batches:
        waiting.append(batch)
        size += batch.nbytes
        if size >= _FILE_BYTES:
            yield pa.concat_tables(waiting)
            waiting, size = [], 0
    if waiting:
        yield pa.concat_tables(waiting)
