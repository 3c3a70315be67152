"""`corefinery appositions`."""

import sys
from typing import Annotated, Any

import typer

from corefinery.cli.common.options import (
    JsonOption,
    ParserOptions,
    ReadingOptions,
    SourceArgument,
    StrictOption,
)
from corefinery.cli.common.terminal import show_appositions
from corefinery.core.errors import CorefineryError
from corefinery.core.result import Result


def appositions(
    source: SourceArgument,
    *,
    output: Annotated[
        str | None, typer.Option(help="A .jsonl or .parquet file; .gz may follow.")
    ] = None,
    strict: StrictOption = False,
    as_json: JsonOption = False,
    parser: ParserOptions,
    reading: ReadingOptions,
) -> None:
    """Find appositions in this process, streaming. `-` reads standard input."""
    from corefinery.cli.common.streaming import Destination, check_paths, deliver
    from corefinery.formats.reading import read_source
    from corefinery.formats.writers.files import output_suffix
    from corefinery.parsing.registry import load_parser
    from corefinery.resolving import detect_appositions

    check_paths(source, output)
    if output and output_suffix(output) not in (".jsonl", ".parquet"):
        raise CorefineryError("--output: this format holds no appositions; use .jsonl or .parquet")
    outcomes = detect_appositions(load_parser(parser), read_source(source, reading))
    view = show_appositions if sys.stdout.isatty() else None
    destination = Destination(output, as_json, _row, view)
    deliver(outcomes, destination, strict=strict)


def _row(result: Result) -> dict[str, Any]:
    row = result.to_dict()
    return {key: row[key] for key in ("id", "status", "reason", "appositions") if key in row}
