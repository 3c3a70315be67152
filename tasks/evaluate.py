"""The evaluate stage. A document that fails counts as one in which nothing was found."""

import time
from collections.abc import Iterator, Mapping
from typing import Any

from corefinery.core.tables import table_from_rows
from corefinery.scoring.settings import ScoreSettings
from corefinery.storage.annotations import decode_annotations
from corefinery.storage.corpus import list_shards
from corefinery.storage.folders import folder_digest
from corefinery.storage.manifests import Manifest, make_key
from corefinery.storage.schemas import ANNOTATIONS, DOCUMENTS, FAILURES, SCORES
from corefinery.tasks.fanout import Work, map_shards
from corefinery.tasks.models import obtain_model
from corefinery.tasks.session import Session, current_session
from corefinery.tasks.settings import EvaluationSettings
from corefinery.tasks.sources import content_tag, short_name
from corefinery.tasks.stage import stage_task
from corefinery.tasks.train import list_splits, require_split
from corefinery.tasks.versions import recipe

ALL = "all"
SAMPLE_CAVEAT = "the embedded sample is tiny and model-labelled, so this is no claim of quality"
TRAINING_CAVEAT = "the model was trained on these documents, so this is no claim of quality"


@stage_task
def evaluate_model(model_name: str | None, settings: EvaluationSettings) -> Manifest:
    """Resolve the run's annotated documents and score them."""
    session, started = current_session(), time.monotonic()
    model = obtain_model(model_name, session.artifacts["annotated"])
    manifest = obtain_scores(session, model, settings)
    session.summary.scores = manifest.details["scores"] | {"settings": manifest.settings}
    session.finish_stage("evaluate", session.sources["annotated"], manifest, started)
    return manifest


def obtain_scores(session: Session, model: Manifest, settings: EvaluationSettings) -> Manifest:
    annotated = session.artifacts["annotated"]
    conditions = _conditions(session, model, settings)

    def make() -> dict[str, Any]:
        scoring = ScoreSettings(singletons=settings.singletons)
        return _score(session, model, scoring, conditions) | {
            "settings": conditions,
            "inputs": {"annotated": annotated.id, "model": model.id},
            "parts": [model.id],
        }

    method = recipe("evaluate"), recipe("resolve"), folder_digest(model)
    key = make_key(method, annotated.details["content"], conditions)
    return session.obtain("evaluate", key, make)


def _conditions(session: Session, model: Manifest, settings: EvaluationSettings) -> dict[str, Any]:
    """Everything that a reader of the scores must know."""
    annotated, source = session.artifacts["annotated"], session.sources["annotated"]
    was_trained_on = content_tag(annotated) in model.details["data"]
    split: str = settings.split
    if split == "auto":
        is_held_out = was_trained_on or annotated.details["has_own_splits"]
        held_out = [
            each for each in ("test", "dev") if is_held_out and each in list_splits(session)
        ]
        split = held_out[0] if held_out else ALL
    if split != ALL:
        require_split(session, split)
    caveat = TRAINING_CAVEAT if was_trained_on and split in ("train", ALL) else None
    return {
        "data": short_name(source),
        "split": split,
        "match": "exact",
        "singletons": settings.singletons,
        "given": describe_given(annotated),
        "resolver": model.details["resolver"],
        "caveat": SAMPLE_CAVEAT if source == "sample" else caveat,
    }


def describe_given(annotated: Manifest) -> str:
    given = [*annotated.details["given"]]
    if "corpus-trees" in annotated.settings["parser"]:
        given.append("trees")
    return f"gold {', '.join(given)}" if given else "raw text"


def _score(
    session: Session, model: Manifest, scoring: ScoreSettings, conditions: Mapping[str, Any]
) -> dict[str, Any]:
    # Scoring imports SciPy, which a run with nothing to compute is spared.
    from corefinery.scoring.counts import count_document
    from corefinery.scoring.scores import score_counts
    from corefinery.tasks.shards.evaluate import evaluate_shard

    workspace, annotated = session.workspace, session.artifacts["annotated"]
    splits = None if conditions["split"] == ALL else [conditions["split"]]
    keys = {
        name: labels.clusters
        for name, labels in decode_annotations(workspace.read(annotated, ANNOTATIONS)).items()
    }
    work = [
        Work((shard, {name: keys[name] for name, _ in shard.members}, model, scoring), shard.words)
        for shard in list_shards(workspace, annotated, splits)
    ]
    shards = map_shards("Evaluating", evaluate_shard, work)
    counts = {name: each for shard in shards for name, each in shard.counts.items()}
    by_genre: dict[str, list[Any]] = {ALL: []}
    for row in workspace.read(annotated, DOCUMENTS).to_pylist():
        if splits is None or row["split"] in splits:
            name = row["document_id"]
            own = counts[name] if name in counts else count_document(keys[name], (), scoring)
            for genre in {ALL, row["genre"] or ALL}:
                by_genre.setdefault(genre, []).append(own)
    scores = {genre: score_counts(each).as_json() for genre, each in by_genre.items()}
    rows = [
        (genre, *metric, len(by_genre[genre]), *conditions.values())
        for genre in scores
        for metric in _metric_rows(scores[genre])
    ]
    tables = workspace.write_tables({SCORES: table_from_rows(rows, SCORES)})
    for shard in shards:
        for table, files in shard.tables.items():
            tables.setdefault(table, []).extend(files)
    failed = sum(file.rows for file in tables.get(FAILURES.name, ()))
    return {"tables": tables, "details": {"scores": scores[ALL], "failed": failed}}


def _metric_rows(scores: Mapping[str, Any]) -> Iterator[tuple[object, ...]]:
    for metric, score in scores.items():
        if isinstance(score, dict):
            yield metric, score["recall"], score["precision"], score["f1"]
        else:
            yield metric, None, None, score
