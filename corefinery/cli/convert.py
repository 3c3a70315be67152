"""`corefinery convert`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from corefinery.cli.job_options import JsonOption, StrictOption
from corefinery.cli.options import (
    EncodingOption,
    FormatOption,
    IdFieldOption,
    SourceArgument,
    TextFieldOption,
    read_options,
)
from corefinery.cli.terminal import harmless
from corefinery.core.errors import CorefineryError, Failure


def convert(
    source: SourceArgument,
    output: Annotated[
        str,
        typer.Argument(
            help="A .jsonl, .parquet, .conllu, .conll or .jsonlines file; .gz may follow."
        ),
    ],
    format_name: FormatOption = None,
    encoding: EncodingOption = None,
    id_field: IdFieldOption = "id",
    text_field: TextFieldOption = "text",
    strict: StrictOption = False,
    as_json: JsonOption = False,
) -> None:
    """Convert between corpus formats, counting whatever is lost."""
    from corefinery.formats.inputs import Omissions
    from corefinery.formats.reading import check_source, read_source
    from corefinery.formats.sources.locations import redact
    from corefinery.formats.writers.files import open_writer

    options = read_options(format_name, encoding, id_field, text_field)
    check_source(source)
    if Path(output).exists() and Path(source).exists() and Path(output).samefile(source):
        raise CorefineryError(f"{output}: is the source itself; name another file to write")
    omissions = Omissions()
    written = failed = 0
    with open_writer(output) as writer:
        for outcome in read_source(source, options, omissions):
            if not isinstance(outcome, Failure):
                writer.write(outcome)
                written += 1
                continue
            problem = harmless(f"{outcome.place}: {outcome.reason}")
            if strict:
                raise CorefineryError(problem)
            typer.echo(f"failed: {problem}", err=True)
            failed += 1
    losses = writer.losses + omissions.layers
    for kind, count in losses.items():
        typer.echo(f"Lost {kind}: {count:,}", err=True)
    typer.echo(f"Documents written to {redact(output)}: {written:,}; failed: {failed:,}.", err=True)
    if as_json:
        documents = {"total": written + failed, "written": written, "failed": failed}
        summary = {"documents": documents, "losses": losses, "skipped": omissions.skipped}
        typer.echo(json.dumps(summary))
