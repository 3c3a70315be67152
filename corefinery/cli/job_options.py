"""Options that the commands which parse documents share."""

from typing import Annotated, Literal

import typer

from corefinery.storage.location import DEFAULT_WORKSPACE, WORKSPACE_VARIABLE

_PANEL = "Parsing"

ParserOption = Annotated[
    Literal["spacy", "stanza"],
    typer.Option("--parser", help="Stanza is slower, and an extra.", rich_help_panel=_PANEL),
]
ParserModelOption = Annotated[
    str | None,
    typer.Option(
        "--parser-model",
        help="Such as en_core_web_md, a Stanza package, or a folder.",
        rich_help_panel=_PANEL,
    ),
]
KeepTreesOption = Annotated[
    bool,
    typer.Option(
        "--keep-trees",
        help="Use the corpus's own dependency trees where it has them.",
        rich_help_panel=_PANEL,
    ),
]
WorkspaceOption = Annotated[
    str | None,
    typer.Option(
        "--workspace",
        envvar=WORKSPACE_VARIABLE,
        help=f"A folder or fsspec URL; {DEFAULT_WORKSPACE} unless given.",
    ),
]
StrictOption = Annotated[bool, typer.Option("--strict", help="Stop if a document fails.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
