"""`corefinery resolve`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from corefinery.cli.common.options import (
    OUTPUT_HELP,
    FactsOption,
    JsonOption,
    ParserOptions,
    ReadingOptions,
    SourceArgument,
    StoredCorpusOption,
    StrictOption,
    WorkspaceOption,
)
from corefinery.cli.common.terminal import show_clusters, show_rewritten
from corefinery.core.document import Record
from corefinery.core.edits import choose_replacements
from corefinery.core.errors import CorefineryError, Failure
from corefinery.core.messages import tell
from corefinery.core.result import Result

if TYPE_CHECKING:
    from corefinery.resolvers.model import Model
    from corefinery.resolving import Resolved

_VIEWS = {"clusters": show_clusters, "rewritten": show_rewritten, "jsonl": None}


def resolve(
    source: SourceArgument,
    *,
    model: Annotated[
        str | None,
        typer.Option(help="fast (default), accurate, ranker, a folder, or promoted, v1, ..."),
    ] = None,
    facts: FactsOption = None,
    output: Annotated[str | None, typer.Option(help=OUTPUT_HELP)] = None,
    show: Annotated[
        Literal["clusters", "rewritten", "jsonl"] | None,
        typer.Option(help="What to print: by default clusters on a terminal, and else JSONL."),
    ] = None,
    threshold: Annotated[
        float,
        typer.Option(
            "--min-confidence",
            "--threshold",
            min=0,
            max=1,
            help="Make only replacements with this confidence.",
        ),
    ] = 0.0,
    descriptions: Annotated[
        bool, typer.Option("--descriptions", help='Also replace "the company" with its name.')
    ] = False,
    singletons: Annotated[
        bool, typer.Option("--singletons", help="Keep entities that are mentioned once.")
    ] = False,
    given_mentions: Annotated[
        bool,
        typer.Option("--given-mentions", help="Link the source's own mentions, and no others."),
    ] = False,
    strict: StrictOption = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = None,
    corpus: StoredCorpusOption = None,
    alone: Annotated[
        bool, typer.Option("--alone", help="Do not use what the workspace has learned.")
    ] = False,
    parser: ParserOptions,
    reading: ReadingOptions,
) -> None:
    """Resolve documents in this process, streaming. `-` reads standard input.

    Given --workspace or --corpus, it uses what the workspace has learned from that corpus.
    """
    from corefinery.cli.common.streaming import Destination, check_paths, deliver
    from corefinery.formats.readers.facts import read_facts
    from corefinery.formats.reading import read_source
    from corefinery.parsing.registry import load_parser, prepare_parser
    from corefinery.resolving import resolve_records

    if show and (output or as_json):
        raise CorefineryError("--show chooses what is printed; omit it with --output or --json")
    check_paths(source, output)
    stated = None if facts is None else read_facts(facts)
    loaded = _load_model(model, workspace)
    if (workspace or corpus) and not alone:
        loaded = _with_learning(loaded, workspace, corpus)
    loaded = loaded.with_facts(stated)
    loaded.check_parser(prepare_parser(parser))
    records = (_choose_mentions(each, given_mentions) for each in read_source(source, reading))
    outcomes = resolve_records(loaded, load_parser(parser), records, singletons=singletons)
    view = _VIEWS[show or ("clusters" if sys.stdout.isatty() else "jsonl")]
    destination = Destination(output, as_json, Result.to_dict, view)
    chosen = (_choose_edits(outcome, threshold, descriptions) for outcome in outcomes)
    deliver(chosen, destination, strict=strict)


def _load_model(name: str | None, location: str | None) -> "Model":
    from corefinery.resolvers.model import load_model

    if name is None or Path(name).is_dir():
        return load_model(name)
    from corefinery.storage.folders import local_folder
    from corefinery.storage.promotions import find_version, is_version_name
    from corefinery.storage.workspace import Workspace

    if not is_version_name(name):
        return load_model(name)
    workspace = Workspace.open(location)
    with local_folder(workspace, find_version(workspace, name)) as folder:
        return load_model(folder)


def _with_learning(model: "Model", location: str | None, corpus: str | None) -> "Model":
    from corefinery.storage.knowledge import find_induced, taught
    from corefinery.storage.workspace import Workspace

    try:
        workspace = Workspace.open(location)
        induced = find_induced(workspace, corpus)
    except CorefineryError as error:
        if corpus:
            raise
        # The workspace may be named only for its model, or by the environment.
        tell(f"Resolving each document alone. {error}")
        return model
    return taught(model, workspace, induced)


def _choose_mentions(record: Record | Failure, given_mentions: bool) -> Record | Failure:
    """Keep a record's annotation only if its mentions are the ones to link."""
    if isinstance(record, Failure):
        return record
    if given_mentions and record.annotation is None:
        reason = 'gives no mentions; add "clusters", or omit --given-mentions'
        return Failure(record.document.id, record.place, reason)
    return record if given_mentions else replace(record, annotation=None)


def _choose_edits(
    outcome: "Resolved | Failure", threshold: float, descriptions: bool
) -> "Resolved | Failure":
    """Leave in `replacements` just what is to be made, so that they give `rewritten`."""
    if isinstance(outcome, Failure):
        return outcome
    result = outcome.result
    made, optional = result.replacements, result.expansions
    if descriptions:
        made, optional = made + optional, ()
    chosen = replace(
        result,
        replacements=choose_replacements(made, threshold),
        expansions=choose_replacements(optional, threshold),
    )
    return outcome._replace(result=chosen)
