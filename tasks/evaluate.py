"""The evaluate stage. A document that fails counts as one in which nothing was found."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from corefinery.core.document import AnnotatedMention, Clusters
from corefinery.core.parse import Parse
from corefinery.core.tables import Row, Table
from corefinery.resolving import resolve_parses
from corefinery.scoring.scores import TITLES
from corefinery.scoring.settings import ScoreSettings
from corefinery.storage.corpus import Shard, list_shards
from corefinery.storage.folders import folder_digest
from corefinery.storage.manifests import Manifest, StoredFile, make_key
from corefinery.storage.schemas import DOCUMENTS, FAILURES, KEY_MENTIONS, RESPONSE_MENTIONS, SCORES
from corefinery.tasks import resolve
from corefinery.tasks.annotated import (
    SAMPLE_CAVEAT,
    content_tag,
    describe_given,
    read_keys,
    read_splits,
    require_split,
)
from corefinery.tasks.models import read_model, warn_of_other_parser
from corefinery.tasks.runtime.checks import short_name
from corefinery.tasks.runtime.fanout import Work, map_shards
from corefinery.tasks.runtime.guard import Job
from corefinery.tasks.runtime.reporting import escape, markdown_table, publish_markdown
from corefinery.tasks.runtime.session import current_session
from corefinery.tasks.runtime.stage import Artifact, finish_stage, obtain, recipe, stage_task
from corefinery.tasks.runtime.summary import describe_conditions
from corefinery.tasks.settings import EvaluationSettings

if TYPE_CHECKING:
    from corefinery.scoring.counts import Counts

VERSION = 1
"""Raise it whenever the stage's output changes. The golden tests insist on it."""
ALL = "all"
TRAINING_CAVEAT = "the model was trained on these documents, so this is no claim of quality"

_KIND_OF_TAG = {"PROPN": "name", "PRON": "pronoun", "DET": "pronoun", "VERB": "event"}


class Evaluated(NamedTuple):
    """What a worker makes of one shard."""

    counts: dict[str, "Counts"]
    """By document id, for those that did not fail."""
    tables: dict[str, list[StoredFile]]


@stage_task
def evaluate_model(annotated: Artifact, model: Manifest, settings: EvaluationSettings) -> Artifact:
    """Resolve annotated documents with a model, and score the result."""
    warn_of_other_parser(model, annotated)
    scores = finish_stage("evaluate", annotated.source, obtain_scores(annotated, model, settings))
    current_session().summary.scores = scores.details["scores"] | {"settings": scores.settings}
    _publish_scores(scores)
    return scores


def obtain_scores(annotated: Artifact, model: Manifest, settings: EvaluationSettings) -> Manifest:
    conditions = _conditions(annotated, model, settings)

    def make() -> dict[str, Any]:
        scoring = ScoreSettings(singletons=settings.singletons)
        return _score(annotated, model, scoring, conditions) | {
            "settings": conditions,
            "inputs": {"annotated": annotated.id, "model": model.id},
            "parts": [model.id],
        }

    method = recipe(VERSION), recipe(resolve.VERSION), folder_digest(model)
    return obtain("evaluate", make_key(method, annotated.details["content"], conditions), make)


def _conditions(
    annotated: Artifact, model: Manifest, settings: EvaluationSettings
) -> dict[str, Any]:
    """Everything that a reader of the scores must know."""
    was_trained_on = content_tag(annotated) in model.details["data"]
    split: str = settings.split
    if split == "auto":
        is_held_out = was_trained_on or annotated.details["has_own_splits"]
        present = set(read_splits(annotated).values())
        split = next((each for each in ("test", "dev") if is_held_out and each in present), ALL)
    if split != ALL:
        require_split(annotated, split)
    caveat = TRAINING_CAVEAT if was_trained_on and split in ("train", ALL) else None
    return {
        "data": short_name(annotated.source),
        "split": split,
        "match": "exact",
        "singletons": settings.singletons,
        "given": describe_given(annotated),
        "resolver": model.details["resolver"],
        "caveat": SAMPLE_CAVEAT if annotated.source == "sample" else caveat,
    }


def _score(
    annotated: Artifact, model: Manifest, scoring: ScoreSettings, conditions: Mapping[str, Any]
) -> dict[str, Any]:
    # Scoring imports SciPy, which a run with nothing to compute is spared.
    from corefinery.scoring.counts import count_document
    from corefinery.scoring.scores import score_counts

    workspace = current_session().workspace
    split = None if conditions["split"] == ALL else conditions["split"]
    keys = read_keys(annotated, split)
    work = [
        Work((shard, {name: keys[name] for name, _ in shard.members}, model, scoring), shard.words)
        for shard in list_shards(workspace, annotated, [split] if split else None)
    ]
    shards = map_shards("Evaluating", evaluate_shard, work)
    counts = {name: each for shard in shards for name, each in shard.counts.items()}
    by_genre: dict[str, list[Any]] = {ALL: []}
    for row in workspace.read(annotated, DOCUMENTS).to_pylist():
        if (name := row["document_id"]) in keys:
            own = counts[name] if name in counts else count_document(keys[name], (), scoring)
            for genre in {ALL, row["genre"] or ALL}:
                by_genre.setdefault(genre, []).append(own)
    scores = {genre: score_counts(each).as_json() for genre, each in by_genre.items()}
    rows = [
        (genre, *metric, len(by_genre[genre]), *conditions.values())
        for genre in scores
        for metric in _metric_rows(scores[genre])
    ]
    tables = workspace.write_rows({SCORES: rows})
    for shard in shards:
        for table, files in shard.tables.items():
            tables.setdefault(table, []).extend(files)
    failed = sum(file.rows for file in tables.get(FAILURES.name, ()))
    return {"tables": tables, "details": {"scores": scores[ALL], "failed": failed}}


def _metric_rows(scores: Mapping[str, Any]) -> Iterator[Row]:
    for metric, score in scores.items():
        if isinstance(score, dict):
            yield metric, score["recall"], score["precision"], score["f1"]
        else:
            yield metric, None, None, score


def evaluate_shard(
    job: Job, shard: Shard, keys: Mapping[str, Clusters], model: Manifest, settings: ScoreSettings
) -> Evaluated:
    """On a worker: resolve one shard's documents, and compare the result with their labels."""
    from corefinery.scoring.counts import count_document

    loaded, parses = read_model(job.workspace, model), shard.read_parses(job.workspace)
    singletons = settings.singletons == "keep"
    results, reasons = job.guard_parses(
        parses, partial(resolve_parses, loaded, singletons=singletons)
    )
    counts = {}
    rows: dict[Table, list[Row]] = {KEY_MENTIONS: [], RESPONSE_MENTIONS: []}
    for name, digest in shard.members:
        key = tuple(cluster for cluster in keys[name] if singletons or len(cluster) > 1)
        rows[KEY_MENTIONS] += _key_rows(name, parses[digest], key)
        if digest in results:
            clusters = results[digest].clusters
            response = tuple(tuple(AnnotatedMention(m.start, m.end) for m in c) for c in clusters)
            counts[name] = count_document(keys[name], response, settings)
            rows[RESPONSE_MENTIONS] += resolve.mention_rows(name, clusters)
    rows[FAILURES] = shard.failure_rows("evaluate", reasons)
    return Evaluated(counts, job.workspace.write_rows({t: own for t, own in rows.items() if own}))


def _key_rows(document_id: str, parse: Parse, key: Clusters) -> Iterator[Row]:
    for entity, cluster in enumerate(key):
        for number, (start, end) in enumerate(sorted((m.start, m.end) for m in cluster)):
            kind = _kind(parse, start, end)
            yield document_id, entity, number, start, end, parse.text[start:end], kind


def _kind(parse: Parse, start: int, end: int) -> str:
    """Labels do not say what kind a mention is, so its predicted head does."""
    first, after = parse.token_span(start, end)
    if first >= after:
        return "nominal"
    return _KIND_OF_TAG.get(parse.upos[parse.span_head(first, after)], "nominal")


def _publish_scores(evaluation: Manifest) -> None:
    scores = current_session().workspace.read(evaluation, SCORES).to_pylist()
    overall = [
        (TITLES[row["metric"]], *(_percent(row[name]) for name in ("recall", "precision", "f1")))
        for row in scores
        if row["genre"] == "all"
    ]
    genres = [
        (row["genre"], row["documents"], _percent(row["f1"]))
        for row in scores
        if row["metric"] == "conll"
    ]
    sections = (
        escape(describe_conditions(evaluation.settings)),
        markdown_table(("Metric", "Recall", "Precision", "F1"), overall),
        markdown_table(("Genre", "Documents", "CoNLL F1"), genres),
    )
    publish_markdown("scores", "Coreference scores", "\n\n".join(sections))


def _percent(value: float | None) -> str:
    return "" if value is None else f"{value:.1f}"
