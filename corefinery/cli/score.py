"""`corefinery score`."""

import json
import sys
from typing import Annotated

import typer

from corefinery.cli.options import EncodingOption, read_options
from corefinery.scoring.settings import Match, ScoreSettings, Singletons


def score(
    key: Annotated[str, typer.Argument(help="The gold annotation: any annotated SOURCE.")],
    response: Annotated[str, typer.Argument(help="A system's output, in any annotated format.")],
    singletons: Annotated[
        Singletons, typer.Option(help="Keep or drop entities of one mention, on both sides.")
    ] = "keep",
    match: Annotated[
        Match, typer.Option(help="Whether mentions match by their exact span or by their head.")
    ] = "exact",
    intervals: Annotated[
        bool, typer.Option("--intervals", help="Add 95% bootstrap intervals over documents.")
    ] = False,
    compare: Annotated[
        str | None,
        typer.Option(metavar="RESPONSE", help="A second response, for a paired significance test."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the intervals and the test.")] = 0,
    allow_missing: Annotated[
        bool,
        typer.Option(
            "--allow-missing",
            help="Count a document that the response lacks as unresolved; ignore one that the "
            "key lacks.",
        ),
    ] = False,
    encoding: EncodingOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Score a response against a key by MUC, B-cubed, CEAF, LEA and BLANC."""
    from corefinery.formats.reading import read_source
    from corefinery.scoring.corpus import Corpus, count_corpus
    from corefinery.scoring.summary import Summary

    settings, options = ScoreSettings(match, singletons), read_options(None, encoding)
    gold = Corpus.collect(key, read_source(key, options))
    counts, warnings = [], gold.repeat_warnings()
    for source in [response] if compare is None else [response, compare]:
        system = Corpus.collect(source, read_source(source, options))
        documents, problems = count_corpus(gold, system, settings, allow_missing=allow_missing)
        counts.append(documents)
        warnings += problems
    if (intervals or compare) and len(gold.records) == 1:
        warnings.append("intervals and tests resample documents, so with one they say nothing")
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)
    summary = Summary.of(settings, *counts, intervals=intervals, seed=seed)
    print(json.dumps(summary.as_json() | {"warnings": warnings}) if as_json else summary.as_text())
