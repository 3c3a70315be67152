"""A workspace's current tables as DuckDB views. They name files from manifests, never by a glob."""

import glob
import tempfile
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from uuid import uuid4

import duckdb
import pyarrow as pa

from corefinery.core.tables import DOCUMENT_ID, INTEGER, TEXT, Column, Table
from corefinery.storage import schemas
from corefinery.storage.catalog import current_artifacts, current_tables
from corefinery.storage.manifests import StoredFile
from corefinery.storage.schemas import DOCUMENTS, PARSES, PLACEMENTS
from corefinery.storage.workspace import Workspace

ANNOTATED = "annotated_"

_DOCUMENTS_VIEW = Table(
    "documents",
    "One row a document that could be read.",
    (*DOCUMENTS.columns, Column("text", TEXT, "What offsets point into; null if parsing failed.")),
)
_TOKENS_VIEW = Table(
    "tokens",
    "One row a token of each parsed document.",
    (
        DOCUMENT_ID,
        Column("token", INTEGER, "The token's position in its document, from 0."),
        *schemas.TOKEN_COLUMNS,
        Column("speaker", TEXT, "Who says the sentence; null where unknown."),
    ),
)
_FLAT_VIEWS = [
    table for table in schemas.TABLES.values() if table not in (DOCUMENTS, PLACEMENTS, PARSES)
]
VIEWS = (_DOCUMENTS_VIEW, _TOKENS_VIEW, *_FLAT_VIEWS)
"""The first two also exist with the prefix `ANNOTATED`, for the annotated source."""

_SQL_TYPES = {
    pa.bool_(): "BOOLEAN",
    pa.int32(): "INTEGER",
    pa.int64(): "BIGINT",
    pa.float32(): "FLOAT",
    pa.float64(): "DOUBLE",
    pa.string(): "VARCHAR",
    pa.large_string(): "VARCHAR",
}


def connect(
    workspace: Workspace, corpus: str | None = None, annotated: str | None = None
) -> duckdb.DuckDBPyConnection:
    """An in-memory database with every view. Those of a stage that has not run are empty."""
    database = _open_database(workspace)
    files = current_tables(current_artifacts(workspace, corpus, annotated))
    damaged = workspace.find_damaged(chain.from_iterable(files.values()))

    def scan(table: Table, prefix: str = "") -> str:
        return _scan(workspace, table, files.get(prefix + table.name, ()), damaged)

    queries = {table.name: f"FROM {scan(table)}" for table in _FLAT_VIEWS}
    # A source that is both the corpus and the annotated data lists its failures twice.
    queries["failures"] = f"SELECT DISTINCT * FROM {scan(schemas.FAILURES)}"
    for prefix in ("", ANNOTATED):
        stored = [scan(table, prefix) for table in (DOCUMENTS, PLACEMENTS, PARSES)]
        queries[f"{prefix}documents"] = _select_documents(*stored)
        queries[f"{prefix}tokens"] = _select_tokens(*stored)
    for name, query in queries.items():
        database.execute(f"CREATE VIEW {name} AS {query}")
    return database


def connect_to_files(
    workspace: Workspace, tables: Mapping[Table, Sequence[StoredFile]]
) -> duckdb.DuckDBPyConnection:
    """A database with a view of each of these tables only, for a stage that computes in SQL."""
    database = _open_database(workspace)
    # A worker shares the command's standard output, where a long query would draw its progress.
    database.execute("SET enable_progress_bar = false")
    damaged = workspace.find_damaged(chain.from_iterable(tables.values()))
    for table, files in tables.items():
        database.execute(
            f"CREATE VIEW {table.name} AS FROM {_scan(workspace, table, files, damaged)}"
        )
    return database


def _open_database(workspace: Workspace) -> duckdb.DuckDBPyConnection:
    # By default DuckDB spills into the working folder. It makes this one only if it needs to.
    spill = Path(tempfile.gettempdir(), f"corefinery-{uuid4().hex}")
    database = duckdb.connect(
        config={"temp_directory": str(spill), "autoinstall_known_extensions": False}
    )
    if not workspace.is_local:
        database.register_filesystem(workspace.fs)
    return database


def sql_type(kind: pa.DataType) -> str:
    if pa.types.is_list(kind):
        return f"{sql_type(kind.value_type)}[]"
    if pa.types.is_struct(kind):
        fields = ", ".join(f'"{field.name}" {sql_type(field.type)}' for field in kind)
        return f"STRUCT({fields})"
    return _SQL_TYPES[kind]


def _scan(
    workspace: Workspace, table: Table, files: Sequence[StoredFile], damaged: set[StoredFile]
) -> str:
    """A subquery with all the table's columns, even if its files predate some of them."""

    def select(value: str) -> str:
        columns = (f'{value}::{sql_type(each.type)} AS "{each.name}"' for each in table.columns)
        return f"SELECT {', '.join(columns)}"

    if bad := next((file for file in files if file in damaged), None):
        # Only a query that uses this table fails. A filter on a null would skip the error.
        error = f"error({_quote(workspace.describe_damage(bad.path))})::VARCHAR"
        return f"({select(error)} WHERE {error} IS NULL)"
    empty = f"{select('NULL')} WHERE false"
    if not files:
        return f"({empty})"
    paths = ", ".join(_quote(glob.escape(_address(workspace, file))) for file in files)
    stored = f"read_parquet([{paths}], hive_partitioning = false, union_by_name = true)"
    return f"({empty} UNION ALL BY NAME FROM {stored})"


def _address(workspace: Workspace, file: StoredFile) -> str:
    path = workspace.locate(file.path)
    return path if workspace.is_local else str(workspace.fs.unstrip_protocol(path))


def _quote(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _select_documents(documents: str, placements: str, parses: str) -> str:
    return f"""
        SELECT d.*, p.text
        FROM {documents} d
        LEFT JOIN {placements} USING (digest)
        LEFT JOIN {parses} p USING (digest, shard)
    """


def _select_tokens(documents: str, placements: str, parses: str) -> str:
    return f"""
        SELECT * EXCLUDE (speakers), nullif(speakers[sentence + 1], '') AS speaker
        FROM (
            SELECT document_id, generate_subscripts(tokens, 1) - 1 AS token,
                   unnest(tokens, recursive := true), speakers
            FROM {documents} JOIN {placements} USING (digest) JOIN {parses} USING (digest, shard)
        )
    """
