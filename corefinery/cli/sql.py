"""`corefinery sql`."""

import json
import re
import sys
from typing import Annotated

import typer

from corefinery.cli.common.options import (
    JsonOption,
    StoredAnnotatedOption,
    StoredCorpusOption,
    WorkspaceOption,
)
from corefinery.core.errors import CorefineryError
from corefinery.core.messages import tell


def sql(
    query: Annotated[
        str, typer.Argument(help="DuckDB's SQL, or - for standard input. Try 'show tables'.")
    ],
    corpus: StoredCorpusOption = None,
    annotated: StoredAnnotatedOption = None,
    workspace: WorkspaceOption = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV for a spreadsheet.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Query the workspace's tables: documents, tokens, mentions, entities and the rest."""
    from corefinery.cli.common.tables import plain_errors, show_as_csv, show_as_json, show_as_table
    from corefinery.storage.status import describe_gaps
    from corefinery.storage.workspace import Workspace
    from corefinery.workspace_tables import open_tables

    if as_csv and as_json:
        raise CorefineryError("Give --csv or --json, not both.")
    text = sys.stdin.read().removeprefix("\ufeff") if query == "-" else query
    if not text.strip():
        raise CorefineryError("The query is empty. Try: corefinery sql 'show tables'")
    show = show_as_json if as_json else show_as_csv if as_csv else show_as_table
    with plain_errors(), open_tables(workspace, corpus=corpus, annotated=annotated) as database:
        words = re.findall(r"\w+", text.lower())
        for gap in describe_gaps(Workspace.open(workspace), corpus, annotated, words):
            tell(gap)
        # A statement such as COPY has no result.
        if (result := database.sql(text)) is not None:
            show(result)
        elif as_json:
            print(json.dumps({"columns": [], "rows": []}))
