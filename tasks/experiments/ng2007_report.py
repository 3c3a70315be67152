"""The experiment's tables as Markdown."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from corefinery.core.tables import Table
from corefinery.experiments.ng2007 import tables as ng2007_tables
from corefinery.experiments.ng2007.design import (
    ABLATIONS,
    BASELINE_SYSTEM,
    EXPANDED_SYSTEM,
    INDUCTION_SYSTEMS,
    SYSTEMS,
    TABLE_SYSTEMS,
)
from corefinery.storage import schemas
from corefinery.storage.manifests import Manifest
from corefinery.tasks.runtime.reporting import escape, markdown_table, publish_markdown
from corefinery.tasks.runtime.session import current_session
from corefinery.tasks.runtime.summary import Summary, describe_conditions

REPORT_FILE = "ng2007.md"
SIGNIFICANCE = 0.05

Rows = list[dict[str, Any]]

_TITLES = {
    "muc": "Table 5: MUC",
    "ceaf_m": "Table 6: CEAF, by mentions",
    "ceaf_e": "Table 6: CEAF, by entities",
}
_NUMBERS = {system.name: number for number, system in enumerate(SYSTEMS, 1)}


class Ng2007Result(BaseModel):
    """What the flow returns, and what `--json` prints."""

    summary: Summary
    settings: dict[str, Any]
    tables: dict[str, Rows]
    """By their names in the workspace."""
    report: str
    """The same as Markdown."""


def publish_result(experiment: Manifest) -> Ng2007Result:
    session = current_session()
    report = session.workspace.read_file(experiment.folder[REPORT_FILE]).decode()
    publish_markdown("ng2007", "The tables of Ng (2007)", report)
    tables = {
        name: session.workspace.read(experiment, schemas.TABLES[name]).to_pylist()
        for name in experiment.tables
    }
    return Ng2007Result(
        summary=session.summary, settings=experiment.settings, tables=tables, report=report
    )


def save_report(report: str, folder: Path) -> None:
    (folder / REPORT_FILE).write_bytes(report.encode())


def write_report(conditions: Mapping[str, Any], tables: Mapping[Table, Rows]) -> str:
    scores = tables[ng2007_tables.SCORES]
    sections = [
        "# Ng (2007), Shallow Semantics for Coreference Resolution",
        *_introduction(conditions),
        *(f"## {title}\n\n{_score_table(scores, metric)}" for metric, title in _TITLES.items()),
        *_feature_analysis(tables[ng2007_tables.TREES], tables[ng2007_tables.DEPTHS]),
        "## Spot checks",
        _spot_check_table(tables[ng2007_tables.SPOT_CHECKS]),
        "## Induced classes against first senses",
        _class_table(tables[ng2007_tables.CLASSES]),
        "## The resolver by corpus size and class rule",
        _induction_table(scores),
        "## Pruning",
        "Each tree's level is chosen on dev. Where two rows differ in it, that alone may move F.",
        _pruning_table(tables[ng2007_tables.TREES]),
    ]
    return "\n\n".join(sections) + "\n"


def _introduction(conditions: Mapping[str, Any]) -> Iterator[str]:
    induction = conditions["induction"]
    classes = induction["classes"]
    thesaurus = "Lin's" if induction["thesaurus"] == "lin" else "induced"
    yield escape(describe_conditions(conditions))
    yield (
        f"Classes are induced from {escape(conditions['corpus'])} by the paper's rule, and the "
        f"thesaurus is {thesaurus}. The configured rule has threshold {classes['threshold']}, "
        f"minimum count {classes['min_count']} and evidence {', '.join(classes['evidence'])}."
    )
    if not conditions["has_dev"]:
        yield "There is no dev split, so every tree is pruned at C4.5's default level."
    yield (
        f"A star marks an F that differs at p < {SIGNIFICANCE} from that of the row under "
        f"*Against*, by approximate randomization over documents with seed "
        f"{conditions['seed']}. The p shown is for all documents."
    )


def _f1(row: Mapping[str, Any]) -> str:
    is_significant = row["p_value"] is not None and row["p_value"] < SIGNIFICANCE
    return f"{row['f1']:.1f}{'*' if is_significant else ''}"


def _score_table(scores: Rows, metric: str) -> str:
    cells = {(row["system"], row["genre"]): row for row in scores if row["metric"] == metric}
    genres = {genre: row["documents"] for (_, genre), row in cells.items()}
    header = ["", "System", "Against", "p"]
    for genre, documents in genres.items():
        header += [f"{escape(genre)} ({documents}): R", "P", "F"]
    lines = []
    for system in TABLE_SYSTEMS:
        rows = [cells[system.name, genre] for genre in genres]
        line: list[object] = [_NUMBERS[system.name], system.name]
        reference = system.reference
        line += [_NUMBERS[reference], f"{rows[0]['p_value']:.4f}"] if reference else ["", ""]
        for row in rows:
            line += [f"{row['recall']:.1f}", f"{row['precision']:.1f}", _f1(row)]
        lines.append(line)
    return markdown_table(header, lines)


def _feature_analysis(trees: Rows, depths: Rows) -> Iterator[str]:
    tree = next(row for row in trees if row["system"] == EXPANDED_SYSTEM.name)
    yield "## Section 4.4: the top of the expanded tree"
    yield f"It has {tree['nodes']:,} nodes after pruning at confidence {tree['pruning']}."
    yield f"```\n{tree['top']}\n```"
    yield "The level at which each feature is first tested, from 1 at the root:"
    systems = [EXPANDED_SYSTEM.name, ABLATIONS[0].name, BASELINE_SYSTEM.name]
    depth = {(row["system"], row["feature"]): row["depth"] or "unused" for row in depths}
    features = dict.fromkeys(f for system in systems for own, f in depth if own == system)
    yield markdown_table(
        ["Feature", *map(escape, systems)],
        (
            [feature, *(depth.get((system, feature), "") for system in systems)]
            for feature in features
        ),
    )


def _spot_check_table(checks: Rows) -> str:
    verdicts = {True: "yes", False: "no", None: "no evidence"}
    rows = ((row["claim"], row["found"], verdicts[row["holds"]]) for row in checks)
    return markdown_table(("The paper", "Here", "Holds"), rows)


def _class_table(classes: Rows) -> str:
    if not classes:
        return "The annotated source gives no entity types to measure against."
    rows = (
        (
            f"{row['share']}%",
            row["rule"],
            row["method"],
            f"{row['mentions']:,}",
            f"{row['coverage']:.1f}",
            f"{row['accuracy']:.1f}" if row["mentions"] else "",
        )
        for number, row in enumerate(classes)
        # First senses alone are the same under every rule and share.
        if number == 0 or row["method"] != classes[0]["method"]
    )
    return markdown_table(("Corpus", "Rule", "Classes", "Mentions", "Coverage", "Accuracy"), rows)


def _induction_table(scores: Rows) -> str:
    cells = {(row["system"], row["metric"]): row for row in scores if row["genre"] == "all"}
    rows = (
        [
            system.name,
            _NUMBERS[system.reference or system.name],
            *(_f1(cells[system.name, metric]) for metric in (*_TITLES, "conll")),
        ]
        for system in (EXPANDED_SYSTEM, *INDUCTION_SYSTEMS)
    )
    return markdown_table(("F", "Against", "MUC", "CEAF-m", "CEAF-e", "CoNLL"), rows)


def _pruning_table(trees: Rows) -> str:
    rows = ((t["system"], f"{t['pairs']:,}", t["pruning"], f"{t['nodes']:,}") for t in trees)
    return markdown_table(("System", "Training pairs", "Confidence", "Nodes"), rows)
