"""`corefinery convert`."""

import json
from collections import Counter
from dataclasses import replace
from typing import Annotated

import typer

from corefinery.cli.common.options import (
    OUTPUT_HELP,
    JsonOption,
    ReadingOptions,
    SourceArgument,
    StrictOption,
    check_output_is_not_source,
)
from corefinery.core.document import Record
from corefinery.core.errors import CorefineryError, Failure
from corefinery.core.messages import harmless, tell


def convert(
    source: SourceArgument,
    output: Annotated[str, typer.Argument(help=OUTPUT_HELP)],
    *,
    reading: ReadingOptions,
    strict: StrictOption = False,
    as_json: JsonOption = False,
) -> None:
    """Convert between corpus formats, counting whatever is lost."""
    from corefinery.formats.inputs import Omissions
    from corefinery.formats.reading import check_source, read_source
    from corefinery.formats.sources.locations import redact
    from corefinery.formats.writers.files import open_writer

    check_source(source)
    check_output_is_not_source(output, source)
    omissions = Omissions()
    written = failed = 0
    with open_writer(output) as writer:
        for outcome in read_source(source, reading, omissions):
            if not isinstance(outcome, Failure):
                writer.write(_each_span_once(outcome, omissions.layers))
                written += 1
                continue
            problem = harmless(f"{outcome.place}: {outcome.reason}")
            if strict:
                raise CorefineryError(problem)
            tell(f"failed: {problem}")
            failed += 1
    losses = writer.losses + omissions.layers
    for kind, count in losses.items():
        tell(f"Lost {kind}: {count:,}")
    tell(f"Documents written to {redact(output)}: {written:,}; failed: {failed:,}.")
    if as_json:
        documents = {"total": written + failed, "written": written, "failed": failed}
        summary = {"documents": documents, "losses": losses, "skipped": omissions.skipped}
        typer.echo(json.dumps(summary))


def _each_span_once(record: Record, losses: Counter[str]) -> Record:
    """Scorers refuse or miscount a span that is in two entities."""
    from corefinery.scoring.corpus import name_repeats
    from corefinery.scoring.matching import without_repeats

    if record.annotation is None or not (repeats := name_repeats(record)):
        return record
    kind = "repeats of a span, which stays in the entity that starts first"
    if not losses[kind]:
        tell(f"warning: the first repeated span is {repeats[0]}")
    losses[kind] += len(repeats)
    clusters = without_repeats(record.annotation.clusters)
    return replace(record, annotation=replace(record.annotation, clusters=clusters))
