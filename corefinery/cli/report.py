"""`corefinery report`."""

import json
from typing import Annotated

import typer

from corefinery.cli.common.options import (
    JsonOption,
    StoredAnnotatedOption,
    StoredCorpusOption,
    WorkspaceOption,
)
from corefinery.cli.common.terminal import file_size
from corefinery.core.errors import CorefineryError
from corefinery.core.messages import harmless


def report(
    output: Annotated[
        str, typer.Option(metavar="FILE", help="A path or URL, or - for standard output.")
    ] = "report.html",
    corpus: StoredCorpusOption = None,
    annotated: StoredAnnotatedOption = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write one self-contained HTML page about the workspace."""
    from corefinery.cli.common.tables import plain_errors
    from corefinery.formats.writers.files import atomic_output
    from corefinery.storage.report.page import render_report
    from corefinery.storage.workspace import Workspace

    if output == "-" and as_json:
        raise CorefineryError("Standard output takes the page or --json, not both.")
    with plain_errors():
        page = render_report(Workspace.open(workspace), corpus, annotated).encode()
    if output == "-":
        typer.echo(page, nl=False)
        return
    with atomic_output(output) as file:
        file.write(page)
    written = {"report": output, "bytes": len(page)}
    print(json.dumps(written) if as_json else f"Wrote {harmless(output)} ({file_size(len(page))}).")
