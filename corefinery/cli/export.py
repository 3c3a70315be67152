"""`corefinery export`."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from corefinery.cli.common.options import JsonOption, StoredCorpusOption, WorkspaceOption
from corefinery.core.edits import RECOMMENDED_THRESHOLD
from corefinery.core.errors import CorefineryError
from corefinery.core.messages import tell

if TYPE_CHECKING:
    from corefinery.formats.writers.parquet_file import WriteRow

_SUFFIXES = (".jsonl", ".jsonl.gz", ".parquet")


def export(
    output: Annotated[
        str, typer.Argument(help="A .jsonl, .jsonl.gz or .parquet file.", show_default=False)
    ],
    *,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, metavar="P", help="Make only edits this sure.")
    ] = RECOMMENDED_THRESHOLD,
    descriptions: Annotated[
        bool, typer.Option("--descriptions", help='Also replace "the company" with its name.')
    ] = False,
    chunk_words: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Write chunks of up to N words that stand alone."),
    ] = None,
    corpus: StoredCorpusOption = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write the workspace's documents with names in place of pronouns, whole or in chunks."""
    from corefinery.cli.common.tables import plain_errors
    from corefinery.formats.sources.locations import redact
    from corefinery.storage.export import ExportSettings, count_unresolved, export_documents
    from corefinery.workspace_tables import open_tables

    shown = redact(output)
    if not output.lower().endswith(_SUFFIXES):
        known = ", ".join(_SUFFIXES)
        raise CorefineryError(f"{shown}: unknown output format; end the name in {known}")
    settings = ExportSettings(
        min_confidence=min_confidence, descriptions=descriptions, chunk_words=chunk_words
    )
    with plain_errors(), open_tables(workspace, corpus=corpus) as database:
        _check_is_no_source(output, workspace)
        counts = Counter(documents=0, rows=0, edits=0, failed=count_unresolved(database))
        with _open_rows(output) as write:
            for rows, metadata in export_documents(database, settings):
                for row in rows:
                    write(row, metadata)
                counts.update(documents=1, rows=len(rows), edits=sum(len(r["edits"]) for r in rows))
    chunks = f"; chunks: {counts['rows']:,}" if chunk_words else ""
    failed = f" Left out, and listed in `failures`: {counts['failed']:,}." * bool(counts["failed"])
    written = f"{counts['documents']:,}{chunks}; edits: {counts['edits']:,}"
    tell(f"Documents written to {shown}: {written}.{failed}")
    if as_json:
        typer.echo(json.dumps({"output": shown, **counts}))


def _check_is_no_source(output: str, workspace: str | None) -> None:
    from corefinery.cli.common.options import check_output_is_not_source
    from corefinery.storage.catalog import list_pointers
    from corefinery.storage.workspace import Workspace

    for pointer in list_pointers(Workspace.open(workspace)):
        check_output_is_not_source(output, pointer.source)


@contextmanager
def _open_rows(output: str) -> Iterator["WriteRow"]:
    from corefinery.formats.metadata import with_metadata
    from corefinery.formats.writers.files import atomic_output
    from corefinery.formats.writers.parquet_file import open_parquet
    from corefinery.storage.export import EXPORTED

    def write_line(row: Mapping[str, Any], metadata: Mapping[str, object]) -> None:
        # ASCII only, so that no text can end a line.
        file.write(f"{json.dumps(with_metadata(row, metadata))}\n".encode())

    with atomic_output(output) as file:
        if output.lower().endswith(".parquet"):
            with open_parquet(file, EXPORTED) as write:
                yield write
        else:
            yield write_line
