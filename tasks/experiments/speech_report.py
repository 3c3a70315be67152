"""The speech experiment's tables as Markdown."""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import BaseModel

from corefinery.experiments.speech.results import ASR, GOLD, Results
from corefinery.storage.manifests import Manifest
from corefinery.tasks.runtime.reporting import escape, markdown_table, publish_markdown
from corefinery.tasks.runtime.session import current_session
from corefinery.tasks.runtime.summary import Summary

_TABLES = {
    "Table 2: baselines and oracles": (
        "Adjacent NPs, head first",
        "Adjacent NPs, attribute first",
        "Oracle, parser",
        "Oracle, chunker",
    ),
    "Table 3: single systems": ("BP", "IOB", "PH", "Joint pairs"),
    "Table 4: combinations": ("BP+IOB", "BP+PH"),
}
_PAIR_SYSTEMS = ("BP", "IOB", "PH", "BP+IOB", "BP+PH", "Joint pairs")


class SpeechResult(BaseModel):
    """What the flow returns, and what `--json` prints."""

    summary: Summary
    settings: dict[str, Any]
    results: Results
    report: str
    """The same as Markdown."""


def publish_result(experiment: Manifest) -> SpeechResult:
    session, settings = current_session(), experiment.settings
    results = Results.model_validate(experiment.details["results"])
    report = write_report(results, settings["data"], settings["split"], settings.get("encoder"))
    publish_markdown("speech", "Appositions in speech", report)
    return SpeechResult(summary=session.summary, settings=settings, results=results, report=report)


def write_report(results: Results, data: str, split: str, encoder: str | None) -> str:
    sections = [
        "# Appositions in speech",
        " ".join(_introduction(results, data, split, encoder)),
        "## Table 1: data",
        _data_table(results),
    ]
    for title, systems in _TABLES.items():
        sections += [f"## {title}", _score_table(results, systems, "spans")]
    kinds = results.errors[GOLD]
    sections += [
        "## Table 5: errors of PH before unpaired spans are removed",
        "In percent: first by kind, then by the first likely cause that applies.",
        markdown_table(
            ["", *results.errors],
            ([kind, *(f"{own[kind]:.0f}" for own in results.errors.values())] for kind in kinds),
        ),
        "## Whole pairs, in either order",
        _score_table(results, _PAIR_SYSTEMS, "pairs"),
        "## Supporting models",
        "Names are scored against those that the parser of written text finds.",
        markdown_table(["Model", "F"], ([row["model"], _cell(row)] for row in results.models)),
    ]
    return "\n\n".join(sections) + "\n"


def _introduction(results: Results, data: str, split: str, encoder: str | None) -> Iterator[str]:
    yield f"F over exact, labelled HEAD and ATTR spans on {escape(data)}, {split} split, in speech"
    yield "style, with 95% intervals from resampling documents. REF has the reference's words and"
    yield "sentences. Manual parses are the corpus's trees and tags, without function tags."
    if encoder:
        yield f"The network reads the frozen states of {escape(encoder)}."
    if split == "dev":
        yield "Thresholds were tuned on these documents."
    if ASR in results.errors:
        source = "recognised" if results.is_trained_on_asr else "the reference's"
        yield f"For ASR, the classifiers were trained on {source} words."
    if not results.has_pauses:
        yield "No training document has word times, so no system uses pauses."


def _data_table(results: Results) -> str:
    counts = ("documents", "words", "appositions", "recognised_words")
    return markdown_table(
        ("Split", "Documents", "Words", "Appositions", "Words recognised", "Word error rate"),
        (
            [
                row["split"],
                *(f"{row[name]:,}" for name in counts),
                "" if row["word_error_rate"] is None else f"{row['word_error_rate']}%",
            ]
            for row in results.data
        ),
    )


def _score_table(results: Results, systems: Sequence[str], unit: str) -> str:
    cells = {(r["system"], r["condition"]): _cell(r) for r in results.scores if r["unit"] == unit}
    rows = ([system, *(cells.get((system, c), "") for c in results.errors)] for system in systems)
    return markdown_table(["System", *results.errors], rows)


def _cell(score: dict[str, Any]) -> str:
    return f"{score['f1']:.1f} ({score['low']:.1f}–{score['high']:.1f})"
