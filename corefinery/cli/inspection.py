"""The commands that look into a workspace. None of them imports Prefect or Dask."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer

from corefinery.cli.job_options import JsonOption, WorkspaceOption
from corefinery.cli.terminal import harmless
from corefinery.core.errors import CorefineryError

if TYPE_CHECKING:
    from corefinery.storage.garbage import Garbage
    from corefinery.storage.status import Artifact

CorpusOption = Annotated[
    str | None,
    typer.Option(
        metavar="SOURCE", help="One of the workspace's corpora; the last used unless given."
    ),
]
AnnotatedOption = Annotated[
    str | None,
    typer.Option(
        metavar="SOURCE", help="One of its annotated sources; the last used unless given."
    ),
]
_AGE_UNITS = {"d": timedelta(days=1), "h": timedelta(hours=1), "min": timedelta(minutes=1)}
_LONGEST_GRACE_HOURS = 24 * 365 * 100


def status(workspace: WorkspaceOption = None, as_json: JsonOption = False) -> None:
    """List each source's latest artifacts with their rows, size, age and inputs."""
    from corefinery.cli.rows import print_table
    from corefinery.storage.activity import active_runs
    from corefinery.storage.status import list_artifacts
    from corefinery.storage.workspace import DATA, Workspace

    opened = Workspace.open(workspace)
    artifacts, runs = list_artifacts(opened), len(active_runs(opened))
    size = sum(opened.list_files(DATA).values())
    if as_json:
        listed = [artifact.model_dump(mode="json") for artifact in artifacts]
        totals = {"workspace": opened.url, "bytes": size, "active_runs": runs}
        print(json.dumps(totals | {"artifacts": listed}))
        return
    print(harmless(f"{opened.url}: {_size(size)}") + (f"; runs under way: {runs}" if runs else ""))
    for source, group in groupby(artifacts, lambda artifact: artifact.source):
        print(f"\n{harmless(source)}")
        headings = "stage", "rows", "size", "age", "made from"
        print_table(headings, (_status_row(each, artifacts) for each in group), numeric={2, 3})
    if not artifacts:
        print("No stage has finished yet.")
    elif any(artifact.state != "ok" for artifact in artifacts):
        print("\nTo renew an outdated or damaged artifact, run the command that made it again.")
    if not all(artifact.current for artifact in artifacts):
        print(
            "\n* Not what `sql` and `report` show by default; see their --corpus and --annotated."
        )


def sql(
    query: Annotated[
        str, typer.Argument(help="DuckDB's SQL, or - for standard input. Try 'show tables'.")
    ],
    corpus: CorpusOption = None,
    annotated: AnnotatedOption = None,
    workspace: WorkspaceOption = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV for a spreadsheet.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Query the workspace's tables: documents, tokens, mentions, entities and the rest."""
    from corefinery.cli import rows
    from corefinery.workspace_tables import open_tables

    if as_csv and as_json:
        raise CorefineryError("Give --csv or --json, not both.")
    text = sys.stdin.read().removeprefix("\ufeff") if query == "-" else query
    if not text.strip():
        raise CorefineryError("The query is empty. Try: corefinery sql 'show tables'")
    show = rows.show_as_json if as_json else rows.show_as_csv if as_csv else rows.show_as_table
    with _plain_errors(), open_tables(workspace, corpus=corpus, annotated=annotated) as database:
        # A statement such as COPY has no result.
        if (result := database.sql(text)) is not None:
            show(result)
        elif as_json:
            print(json.dumps({"columns": [], "rows": []}))


def report(
    output: Annotated[str, typer.Option(metavar="FILE", help="A path or URL.")] = "report.html",
    corpus: CorpusOption = None,
    annotated: AnnotatedOption = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write one self-contained HTML page about the workspace."""
    from corefinery.formats.writers.files import atomic_output
    from corefinery.storage.report.page import render_report
    from corefinery.storage.workspace import Workspace

    with _plain_errors():
        page = render_report(Workspace.open(workspace), corpus, annotated).encode()
    with atomic_output(output) as file:
        file.write(page)
    written = {"report": output, "bytes": len(page)}
    print(json.dumps(written) if as_json else f"Wrote {harmless(output)} ({_size(len(page))}).")


def gc(
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List what would go, and remove nothing.")
    ] = False,
    older_than: Annotated[
        float,
        typer.Option(min=0, max=_LONGEST_GRACE_HOURS, metavar="HOURS", help="Spare newer files."),
    ] = 1,
    forget: Annotated[
        list[str] | None,
        typer.Option(metavar="SOURCE", help="Stop keeping this source's artifacts. Repeatable."),
    ] = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Remove what neither a source's latest artifacts nor any model version needs."""
    from corefinery.storage.garbage import collect_garbage
    from corefinery.storage.workspace import Workspace

    opened, grace = Workspace.open(workspace), timedelta(hours=older_than)
    garbage = collect_garbage(opened, grace, forget=forget or (), dry_run=dry_run)
    outcome = {
        "dry_run": dry_run,
        "postponed": garbage.is_postponed,
        "artifacts": garbage.artifacts,
        "files": list(garbage.files),
        "bytes": sum(garbage.files.values()),
        "spared_bytes": sum(garbage.spared.values()),
    }
    print(json.dumps(outcome) if as_json else "\n".join(_describe_garbage(garbage, dry_run)))


@contextmanager
def _plain_errors() -> Iterator[None]:
    import duckdb

    try:
        yield
    except duckdb.Error as error:
        # The rest of DuckDB's message quotes the query.
        raise CorefineryError(harmless(str(error).partition("\n\n")[0])) from error


def _status_row(artifact: "Artifact", latest: "list[Artifact]") -> tuple[str, ...]:
    from corefinery.storage.status import name_input

    stage = artifact.stage + ("" if artifact.current else "*")
    inputs = [name_input(name, latest) for name in artifact.made_from.values()]
    parser_model = artifact.settings.get("parser", "").split("/")[1:2]
    return (
        stage if artifact.state == "ok" else f"{stage}\n({artifact.state})",
        "\n".join(f"{rows:,} {table}" for table, rows in artifact.rows.items() if rows),
        _size(artifact.bytes),
        _age(datetime.now(UTC) - artifact.created),
        "\n".join(inputs or ["the source", *parser_model]),
    )


def _describe_garbage(garbage: "Garbage", dry_run: bool) -> Iterator[str]:
    if garbage.is_postponed:
        yield "A run is under way, or was killed in the last ten minutes, so nothing is removed."
        return
    if dry_run:
        yield from map(harmless, garbage.files)
    yield (
        f"{'Would remove' if dry_run else 'Removed'} {len(garbage.artifacts):,} artifacts, "
        f"{len(garbage.files):,} files, {_size(sum(garbage.files.values()))}."
    )
    if garbage.spared:
        size = _size(sum(garbage.spared.values()))
        yield f"Another {size} is unused but recent; --older-than 0 removes that too."


def _size(size: int) -> str:
    from rich.filesize import decimal

    return decimal(size)


def _age(age: timedelta) -> str:
    return next(
        (f"{age // unit} {name}" for name, unit in _AGE_UNITS.items() if age >= unit), "now"
    )
