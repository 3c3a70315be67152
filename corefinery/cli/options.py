"""Options that every command which reads a SOURCE shares."""

from typing import Annotated, get_args

import typer
from pydantic import ValidationError

from corefinery.core.errors import CorefineryError
from corefinery.formats.options import FormatName, ReadOptions

SOURCE_HELP = (
    "A file, folder, glob, archive, fsspec URL, or one of sample, reuters-21578, gum, ontogum, "
    "litbank."
)
_FORMATS = ", ".join(get_args(FormatName))
_PANEL = "Reading"

SourceArgument = Annotated[str, typer.Argument(help=SOURCE_HELP, show_default=False)]
FormatOption = Annotated[
    str | None,
    typer.Option(
        "--format",
        help=f"Recognised from names and first bytes unless given: {_FORMATS}.",
        rich_help_panel=_PANEL,
    ),
]
EncodingOption = Annotated[
    str | None,
    typer.Option(
        "--encoding",
        help="Such as cp1252 or utf-16. UTF-8 unless the format prescribes another.",
        rich_help_panel=_PANEL,
    ),
]
IdFieldOption = Annotated[
    str,
    typer.Option("--id-field", help="The field or column with the id.", rich_help_panel=_PANEL),
]
TextFieldOption = Annotated[
    str,
    typer.Option("--text-field", help="The field or column with the text.", rich_help_panel=_PANEL),
]


def read_options(
    format_name: str | None, encoding: str | None, id_field: str = "id", text_field: str = "text"
) -> ReadOptions:
    chosen = format_name.lower() if format_name else None
    if chosen and chosen not in get_args(FormatName):
        raise CorefineryError(f"--format: unknown format {format_name!r}; choose from {_FORMATS}")
    fields = {
        "format": chosen,
        "encoding": encoding,
        "id_field": id_field,
        "text_field": text_field,
    }
    try:
        return ReadOptions.model_validate(fields)
    except ValidationError as error:
        raise CorefineryError(f"--encoding: {error.errors()[0]['ctx']['error']}") from None
