"""Gather the parts that the workspace has, and fill the template with them."""

import base64
import hashlib
from collections.abc import Mapping
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from corefinery.core.errors import CorefineryError
from corefinery.knowledge.settings import ClassSettings
from corefinery.scoring.scores import TITLES
from corefinery.storage.catalog import current_artifacts
from corefinery.storage.manifests import Manifest
from corefinery.storage.report import errors, knowledge, labels, lineage
from corefinery.storage.report.entities import read_entities
from corefinery.storage.report.excerpts import Texts
from corefinery.storage.report.failures import read_failures
from corefinery.storage.report.models import model_behind
from corefinery.storage.report.query import select
from corefinery.storage.report.samples import read_samples
from corefinery.storage.status import list_artifacts, stage_position
from corefinery.storage.views import connect
from corefinery.storage.workspace import Workspace

_TEMPLATES = Path(__file__).with_name("templates")
_SCRIPTS = ("common.js", "documents.js", "entities.js", "lexicon.js")
_MOST_GENRES = 30

_TOTALS = """
    SELECT (SELECT count(*) FROM documents) AS documents,
           (SELECT sum(words) FROM documents) AS words,
           (SELECT count(DISTINCT genre) FROM scores WHERE genre <> 'all') AS genres
"""
_SCORES = """
    FROM scores
    QUALIFY dense_rank() OVER (ORDER BY genre <> 'all', documents DESC, genre) <= $most + 1
    ORDER BY f1 DESC, genre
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
    manifests = current_artifacts(workspace, corpus, annotated)
    with connect(workspace, corpus, annotated) as database:
        parts = _read_parts(workspace, database, manifests)
    titles = labels.source_titles([each.source for each in latest])
    failures = {
        source: read_failures(
            workspace, (manifests[each.stage] for each in artifacts if each.source == source)
        )
        for source in dict.fromkeys(each.source for each in artifacts)
    }
    # The page's policy lets this one script run, and forbids every request.
    script = "\n".join((_TEMPLATES / name).read_text(encoding="utf-8") for name in _SCRIPTS)
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    template = _environment(titles).get_template("report.html")
    page = template.render(
        parts,
        artifacts=artifacts,
        stages={each.stage: each for each in artifacts},
        models={stage: model_behind(workspace, each) for stage, each in manifests.items()},
        failures={source: rows for source, rows in failures.items() if rows},
        graph=lineage.lay_out(latest, titles),
        written=datetime.now(UTC),
        version=version("corefinery"),
        metric_titles=TITLES,
        outcomes=errors.OUTCOMES,
        script=script,
        script_hash=script_hash,
    )
    return labels.spell_out_reordering(page)


def _read_parts(
    workspace: Workspace, database: DuckDBPyConnection, stages: Mapping[str, Manifest]
) -> dict[str, Any]:
    corpus, annotated = (Texts(workspace, stages.get(stage)) for stage in ("parse", "annotated"))
    settings = ClassSettings(**stages["induce"].settings["classes"] if "induce" in stages else {})
    # A page about a corpus shows no other source's documents as if they were its own.
    has_corpus = "parse" in stages
    return {
        "totals": select(database, _TOTALS)[0],
        "entities": read_entities(database, corpus),
        "sampled": "resolve" if has_corpus else "evaluate",
        "samples": read_samples(database, from_corpus=has_corpus),
        "lexicon": knowledge.read_lexicon(database, corpus, settings),
        "scores": select(database, _SCORES, most=_MOST_GENRES),
        "errors": errors.analyse_errors(database, annotated),
        "patterns": knowledge.read_patterns(database),
    }


def _environment(source_titles: Mapping[str, str]) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.filters.update(
        elide=labels.elide,
        number="{:,}".format,
        metric_title=TITLES.get,
        score="{:.1f}".format,
        short_id=lineage.short_id,
        source_title=source_titles.get,
        tab_labels=labels.tab_labels,
    )
    return environment
