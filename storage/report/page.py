"""Gather the parts that the workspace has, and fill the template with them."""

import base64
import hashlib
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from corefinery.core.errors import CorefineryError
from corefinery.scoring.scores import TITLES
from corefinery.storage.report import errors, knowledge, lineage
from corefinery.storage.report.query import select
from corefinery.storage.report.samples import read_samples
from corefinery.storage.status import ArtifactStatus, list_artifacts, stage_position
from corefinery.storage.views import connect
from corefinery.storage.workspace import Workspace

_TEMPLATES = Path(__file__).with_name("templates")
_MOST_GENRES = 30
_MOST_FAILURES = 10

_TOTALS = """
    SELECT (SELECT count(*) FROM documents) AS documents,
           (SELECT sum(words) FROM documents) AS words,
           (SELECT count(*) FROM failures) AS failures,
           (SELECT count(DISTINCT genre) FROM scores WHERE genre <> 'all') AS genres
"""
_SCORES = """
    FROM scores
    QUALIFY dense_rank() OVER (ORDER BY genre <> 'all', documents DESC, genre) <= $most + 1
    ORDER BY f1 DESC, genre
"""
_FAILURES = """
    SELECT stage, left(reason, 300) AS reason, count(*) AS documents, min(document_id) AS example
    FROM failures GROUP BY ALL ORDER BY documents DESC, stage, reason LIMIT $most
"""


def render_report(
    workspace: Workspace, corpus: str | None = None, annotated: str | None = None
) -> str:
    latest = list_artifacts(workspace, corpus, annotated)
    latest.sort(key=stage_position)
    artifacts = [each for each in latest if each.current]
    if not artifacts:
        raise CorefineryError(f"{workspace.url}: no stage has finished. Run `corefinery run`.")
    if damaged := [each.stage for each in artifacts if each.state == "damaged"]:
        raise CorefineryError(
            f"{workspace.url}: files of the {damaged[0]} stage are missing or damaged. "
            "Run the command that made them again."
        )
    with connect(workspace, corpus, annotated) as database:
        parts = _read_parts(database, {each.stage: each for each in artifacts})
    # The page's policy lets this one script run, and forbids every request.
    script = (_TEMPLATES / "report.js").read_text(encoding="utf-8")
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return (
        _environment()
        .get_template("report.html")
        .render(
            parts,
            artifacts=artifacts,
            graph=lineage.lay_out(latest),
            written=datetime.now(UTC),
            version=version("corefinery"),
            metric_titles=TITLES,
            outcomes=errors.OUTCOMES,
            script=script,
            script_hash=script_hash,
        )
    )


def _read_parts(database: DuckDBPyConnection, stages: dict[str, ArtifactStatus]) -> dict[str, Any]:
    induced, evaluated = stages.get("induce"), stages.get("evaluate")
    evidence = induced.settings["classes"]["evidence"] if induced else []
    # Offsets of an earlier evaluation may not fit the annotated texts as they are now.
    has_texts = evaluated is not None and evaluated.state == "ok"
    return {
        "stages": stages,
        "totals": select(database, _TOTALS)[0],
        "scores": select(database, _SCORES, most=_MOST_GENRES),
        "lexicon": knowledge.read_lexicon(database, evidence) if induced else [],
        "patterns": knowledge.read_patterns(database),
        "samples": read_samples(database, from_corpus="resolve" in stages),
        "errors": errors.analyse_errors(database, with_examples=has_texts),
        "failures": select(database, _FAILURES, most=_MOST_FAILURES),
    }


def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters.update(
        number="{:,}".format,
        metric_title=TITLES.get,
        score="{:.1f}".format,
        short_id=lineage.short_id,
        source_title=lineage.source_title,
    )
    return environment
