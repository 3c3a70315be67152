"""`corefinery score`."""

import json
from typing import Annotated

import typer

from corefinery.cli.common.option_groups import Group
from corefinery.cli.common.options import JsonOption
from corefinery.core.errors import CorefineryError
from corefinery.core.messages import tell
from corefinery.formats.options import ReadOptions
from corefinery.scoring.settings import ScoreSettings


def score(
    key: Annotated[str, typer.Argument(help="The gold annotation: any annotated SOURCE.")],
    response: Annotated[str, typer.Argument(help="A system's output, in any annotated format.")],
    *,
    settings: Annotated[ScoreSettings, Group()],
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
    reading: Annotated[ReadOptions, Group("Reading", omit=["format", "id_field", "text_field"])],
    as_json: JsonOption = False,
) -> None:
    """Score a response against a key by MUC, B-cubed, CEAF, LEA and BLANC."""
    from corefinery.formats.reading import read_source
    from corefinery.scoring.corpus import Corpus, count_corpus, undefined_muc_warnings
    from corefinery.scoring.summary import Summary

    gold = Corpus.collect(key, read_source(key, reading))
    counts, warnings = [], gold.repeat_warnings()
    if unannotated := gold.unannotated():
        gold = gold.without(unannotated)
        if not gold.records:
            raise CorefineryError(
                f"{key}: none of these OntoNotes texts is annotated for coreference"
            )
        warnings.append(
            f"{key}: left out {len(unannotated)} OntoNotes document(s) that are not annotated for "
            f"coreference, such as {unannotated[0]}"
        )
    for source in [response] if compare is None else [response, compare]:
        system = Corpus.collect(source, read_source(source, reading)).without(unannotated)
        documents, problems = count_corpus(gold, system, settings, allow_missing=allow_missing)
        counts.append(documents)
        warnings += problems + undefined_muc_warnings(key, source, documents)
    if (intervals or compare) and len(gold.records) == 1:
        warnings.append("intervals and tests resample documents, so with one they say nothing")
    warnings = list(dict.fromkeys(warnings))
    for warning in warnings:
        tell(f"warning: {warning}")
    summary = Summary.of(settings, *counts, intervals=intervals, seed=seed)
    print(json.dumps(summary.as_json() | {"warnings": warnings}) if as_json else summary.as_text())
