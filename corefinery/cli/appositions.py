"""`corefinery appositions`."""

import sys
from typing import Annotated, Any

import typer

from corefinery.cli.job_options import (
    JsonOption,
    KeepTreesOption,
    ParserModelOption,
    ParserOption,
    StrictOption,
)
from corefinery.cli.options import (
    EncodingOption,
    FormatOption,
    IdFieldOption,
    SourceArgument,
    TextFieldOption,
    read_options,
)
from corefinery.cli.terminal import show_appositions
from corefinery.core.errors import CorefineryError
from corefinery.core.result import Result


def appositions(
    source: SourceArgument,
    output: Annotated[
        str | None, typer.Option(help="A .jsonl or .parquet file; .gz may follow.")
    ] = None,
    strict: StrictOption = False,
    as_json: JsonOption = False,
    parser: ParserOption = "spacy",
    parser_model: ParserModelOption = None,
    keep_trees: KeepTreesOption = False,
    format_name: FormatOption = None,
    encoding: EncodingOption = None,
    id_field: IdFieldOption = "id",
    text_field: TextFieldOption = "text",
) -> None:
    """Find appositions in this process, streaming. `-` reads standard input."""
    from corefinery.cli.streaming import Destination, check_paths, deliver
    from corefinery.formats.reading import read_source
    from corefinery.formats.writers.files import output_suffix
    from corefinery.parsing.registry import load_parser
    from corefinery.parsing.settings import ParserSettings
    from corefinery.resolving import detect_appositions

    options = read_options(format_name, encoding, id_field, text_field)
    check_paths(source, output)
    if output and output_suffix(output) not in (".jsonl", ".parquet"):
        raise CorefineryError("--output: this format holds no appositions; use .jsonl or .parquet")
    settings = ParserSettings(name=parser, model=parser_model, keep_trees=keep_trees)
    outcomes = detect_appositions(load_parser(settings), read_source(source, options))
    view = show_appositions if sys.stdout.isatty() else None
    destination = Destination(output, as_json, _row, view)
    deliver(outcomes, destination, strict=strict)


def _row(result: Result) -> dict[str, Any]:
    row = result.to_dict()
    return {key: row[key] for key in ("id", "status", "reason", "appositions") if key in row}
