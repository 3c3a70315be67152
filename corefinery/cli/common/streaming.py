"""Where `resolve` and `appositions` send their results, one document at a time."""

import json
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import IO, Any

import typer

from corefinery.cli.common.options import check_output_is_not_source
from corefinery.core.document import (
    AnnotatedApposition,
    AnnotatedMention,
    Annotation,
    Record,
    Span,
    Word,
)
from corefinery.core.errors import CorefineryError, Failure
from corefinery.core.messages import tell
from corefinery.core.result import Phrase, Result
from corefinery.formats.metadata import with_metadata
from corefinery.formats.reading import check_source
from corefinery.formats.rows import markup_field, row_from_record
from corefinery.formats.sources.locations import redact
from corefinery.formats.writers.files import atomic_output, open_writer, output_suffix
from corefinery.resolving import Resolved, failed_result

Outcome = Resolved | Failure
Sink = Callable[[Outcome], None]
Row = Callable[[Result], dict[str, Any]]


@dataclass(frozen=True)
class Destination:
    """Where results go, and in what form."""

    output: str | None
    as_json: bool
    row: Row
    """A result as a JSON object."""
    show: Callable[[Result], None] | None
    """Prints a result for people. None prints JSONL."""


def check_paths(source: str, output: str | None) -> None:
    """Refuse a wrong path before any model is loaded."""
    check_source(source)
    if output:
        output_suffix(output)
        check_output_is_not_source(output, source)


def deliver(outcomes: Iterable[Outcome], destination: Destination, *, strict: bool) -> None:
    """Write every outcome. An output file appears only if the command succeeds."""
    counts = Counter(total=0, ok=0, failed=0)
    with _open_sink(destination, counts) as write, _progress(destination.output) as report:
        for outcome in outcomes:
            if isinstance(outcome, Failure):
                problem = f"{outcome.place}: {outcome.reason}"
                if strict:
                    raise CorefineryError(problem)
                tell(f"failed: {problem}")
            counts.update(["total", "failed" if isinstance(outcome, Failure) else "ok"])
            write(outcome)
            report(f"Documents so far: {counts['total']:,}")
        if not counts["ok"]:
            raise CorefineryError("every document failed")
    output = destination.output and redact(destination.output)
    if output or counts["failed"]:
        place = f" to {output}" if output else ""
        summary = f"Documents written{place}: {counts['ok']:,}; failed: {counts['failed']:,}."
        tell(summary)
    if output and destination.as_json:
        typer.echo(json.dumps({"output": output, "documents": counts}))


@contextmanager
def _open_sink(destination: Destination, counts: Counter[str]) -> Iterator[Sink]:
    output, row, show = destination.output, destination.row, destination.show
    if output and output_suffix(output) == ".jsonl":
        with atomic_output(output) as file:
            yield _json_lines(file, row)
    elif output and output_suffix(output) == ".parquet":
        with _parquet_rows(output, row) as write:
            yield write
    elif output:
        with open_writer(output) as writer:
            yield _unless_failed(lambda resolved: writer.write(_as_record(resolved)))
        for kind, count in writer.losses.items():
            tell(f"Lost {kind}: {count:,}")
    elif destination.as_json:
        with _json_object(row, counts) as write:
            yield write
    elif show:
        yield _unless_failed(lambda resolved: show(resolved.result))
    else:
        yield _json_lines(sys.stdout.buffer, row)


def _unless_failed(write: Callable[[Resolved], None]) -> Sink:
    return lambda outcome: None if isinstance(outcome, Failure) else write(outcome)


def _json(outcome: Outcome, row: Row) -> str:
    # ASCII only, so that no text can end a line or send a terminal an escape code.
    if isinstance(outcome, Failure):
        return json.dumps(row(failed_result(outcome)))
    own = row(outcome.result) | markup_field(outcome.record.document)
    return json.dumps(with_metadata(own, outcome.record.metadata))


def _json_lines(file: IO[bytes], row: Row) -> Sink:
    def write(outcome: Outcome) -> None:
        file.write(f"{_json(outcome, row)}\n".encode())
        if file is sys.stdout.buffer:
            file.flush()

    return write


@contextmanager
def _parquet_rows(output: str, row: Row) -> Iterator[Sink]:
    """The fields of JSONL, with the tokens, trees and speakers that `convert` would write."""
    from corefinery.formats.writers.parquet import RESULTS
    from corefinery.formats.writers.parquet_file import open_parquet

    def write(outcome: Outcome) -> None:
        if isinstance(outcome, Failure):
            write_row(row(failed_result(outcome)), {})
            return
        fields = row_from_record(_as_record(outcome)) | row(outcome.result)
        for cluster, mentions in zip(outcome.result.clusters, fields["clusters"], strict=True):
            for mention in mentions:
                mention["entity_type"] = cluster.semantic_class.lower()
        write_row(fields, outcome.record.metadata)

    with atomic_output(output) as file, open_parquet(file, RESULTS) as write_row:
        yield write


@contextmanager
def _json_object(row: Row, counts: Counter[str]) -> Iterator[Sink]:
    """One object for the whole run, printed piecemeal so that memory does not grow."""

    def write(outcome: Outcome) -> None:
        opening = '{"results": [' if counts["total"] == 1 else ", "
        typer.echo(opening + _json(outcome, row), nl=False)

    try:
        yield write
    finally:
        if counts["total"]:
            typer.echo(f'], "documents": {json.dumps(counts)}}}')


def _progress(output: str | None) -> AbstractContextManager[Callable[[str], None]]:
    return _spinner() if output and sys.stderr.isatty() else nullcontext(lambda message: None)


@contextmanager
def _spinner() -> Iterator[Callable[[str], None]]:
    from rich.console import Console

    with Console(stderr=True).status("Reading") as status:
        yield status.update


def _as_record(resolved: Resolved) -> Record:
    """The result as a corpus's labels, over the parser's tokens and trees."""
    record, parse, result = resolved
    tokens = list(map(Span, parse.start.tolist(), parse.end.tolist()))
    bounds = parse.sentence_bounds.tolist()
    sentences = tuple(tuple(tokens[first:after]) for first, after in pairwise(bounds))
    columns = (column.tolist() for column in (parse.upos, parse.xpos, parse.head, parse.deprel))
    syntax = tuple(map(Word, parse.lemma, *columns))
    clusters = tuple(
        tuple(
            AnnotatedMention(m.start, m.end, _span(m.head), cluster.semantic_class.lower())
            for m in cluster
        )
        for cluster in result.clusters
    )
    appositions = (
        AnnotatedApposition(_span(a.head), _span(a.attribute)) for a in result.appositions
    )
    return replace(
        record,
        document=replace(record.document, sentences=sentences, syntax=syntax),
        annotation=Annotation(clusters, tuple(appositions)),
    )


def _span(phrase: Phrase) -> Span:
    return Span(phrase.start, phrase.end)
