"""The stage that runs Ng's experiment on a corpus and an annotated source."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from corefinery.core.errors import CorefineryError
from corefinery.core.tables import Table, table_from_rows
from corefinery.experiments.ng2007 import design
from corefinery.experiments.ng2007 import tables as ng2007_tables
from corefinery.experiments.ng2007.class_accuracy import compare_classes, count_gold_nouns
from corefinery.experiments.ng2007.design import SHARES, SYSTEMS, Induction
from corefinery.experiments.ng2007.settings import Ng2007Settings
from corefinery.storage import schemas
from corefinery.storage.corpus import read_examples
from corefinery.storage.folders import store_saved
from corefinery.storage.manifests import Manifest, make_key
from corefinery.tasks import train
from corefinery.tasks.annotated import (
    SAMPLE_CAVEAT,
    describe_given,
    read_keys,
    read_splits,
    require_split,
)
from corefinery.tasks.experiments.ng2007_report import save_report, write_report
from corefinery.tasks.induce import obtain_lexicon
from corefinery.tasks.models import read_lexicon
from corefinery.tasks.runtime.checks import short_name
from corefinery.tasks.runtime.fanout import Work, map_shards
from corefinery.tasks.runtime.session import current_session
from corefinery.tasks.runtime.stage import Artifact, finish_stage, obtain, recipe, stage_task
from corefinery.tasks.settings import InductionSettings

if TYPE_CHECKING:
    from corefinery.experiments.ng2007.results import Outcome, Row

VERSION = 1
"""Raise it whenever the stage's output changes."""
DEV_CAVEAT = "pruning was tuned on these documents"
_CONDITION_COLUMNS = ("data", "split", "match", "singletons", "given", "caveat")


@stage_task
def check_annotation(annotated: Artifact, settings: Ng2007Settings) -> None:
    """Refuse an annotated source that cannot serve, before the corpus is parsed."""
    for split in ("train", settings.split):
        require_split(annotated, split)
    keys = read_keys(annotated, settings.split).values()
    if settings.match == "head" and any(not m.head for key in keys for one in key for m in one):
        raise CorefineryError(f"{annotated.source}: its mentions have no heads. Use --match exact.")


@stage_task
def run_ng2007(
    annotated: Artifact,
    corpus: Artifact,
    lexicon: Artifact,
    settings: Ng2007Settings,
    induction: InductionSettings,
) -> Artifact:
    """Train and score every system. `lexicon` is the whole corpus's, under `induction`."""
    workspace = current_session().workspace
    conditions = _conditions(annotated, corpus, settings)
    conditions["induction"] = induction.model_dump(mode="json")

    def make() -> dict[str, Any]:
        lexicons = {share: _share_lexicon(corpus, share, induction) for share in SHARES[:-1]}
        tables = _tabulate(annotated, settings, lexicons | {SHARES[-1]: lexicon}, conditions)
        report = write_report(conditions, {t: rows.to_pylist() for t, rows in tables.items()})
        return {
            "settings": conditions,
            "inputs": {"annotated": annotated.id, "lexicon": lexicon.id},
            "tables": workspace.write_tables(tables),
            "folder": store_saved(workspace, "reports", partial(save_report, report)),
        }

    inputs = lexicon.key, annotated.details["content"]
    key = make_key(recipe(VERSION), recipe(train.VERSION), inputs, conditions)
    return finish_stage("experiment", annotated.source, obtain("ng2007", key, make))


def _conditions(annotated: Artifact, corpus: Artifact, settings: Ng2007Settings) -> dict[str, Any]:
    """Everything that a reader of the scores must know."""
    source = annotated.source
    caveat = DEV_CAVEAT if settings.split == "dev" else None
    return settings.model_dump() | {
        "resolver": "tree",
        "data": short_name(source),
        "corpus": short_name(corpus.source),
        "given": describe_given(annotated),
        "has_dev": "dev" in read_splits(annotated).values(),
        "caveat": SAMPLE_CAVEAT if source == "sample" else caveat,
    }


def _share_lexicon(corpus: Artifact, share: int, induction: InductionSettings) -> Manifest:
    """Induce from some of the corpus's documents. Their parses and counts are all reused."""
    workspace = current_session().workspace
    key = make_key(corpus.details["content"], share)

    def make() -> dict[str, Any]:
        documents = workspace.read(corpus, schemas.DOCUMENTS)
        digests = documents["digest"].to_pylist()
        chosen = design.choose_share(digests, share)
        kept = documents.filter(pa.array([digest in chosen for digest in digests]))
        return {
            "inputs": {"parse": corpus.id},
            "tables": corpus.tables | workspace.write_tables({schemas.DOCUMENTS: kept}),
            "details": corpus.details | {"content": key},
        }

    return obtain_lexicon(obtain("corpus-share", key, make), induction)


def _tabulate(
    annotated: Artifact,
    settings: Ng2007Settings,
    lexicons: Mapping[int, Manifest],
    conditions: Mapping[str, Any],
) -> dict[Table, pa.Table]:
    # SciPy and scikit-learn take seconds to import, which a run that reuses its result is spared.
    from corefinery.experiments.ng2007 import results

    outcomes, spot_checks = _train_systems(annotated, settings, lexicons)
    documents = current_session().workspace.read(annotated, schemas.DOCUMENTS)
    genres = {
        row["document_id"]: design.genre_group(row["document_id"], row["genre"])
        for row in documents.to_pylist()
        if row["split"] == settings.split
    }
    stated = [conditions[name] for name in _CONDITION_COLUMNS]
    rows = {
        ng2007_tables.SCORES: [
            (*row, *stated) for row in results.score_rows(outcomes, genres, settings.seed)
        ],
        ng2007_tables.TREES: list(results.tree_rows(outcomes)),
        ng2007_tables.DEPTHS: list(results.depth_rows(outcomes)),
        ng2007_tables.CLASSES: list(_class_accuracy_rows(annotated, settings.split, lexicons)),
        ng2007_tables.SPOT_CHECKS: spot_checks,
    }
    return {table: table_from_rows(found, table) for table, found in rows.items()}


def _train_systems(
    annotated: Artifact, settings: Ng2007Settings, lexicons: Mapping[int, Manifest]
) -> tuple[dict[str, "Outcome"], list["Row"]]:
    from corefinery.scoring.counts import count_document
    from corefinery.tasks.experiments.ng2007_shards import Setup, extract_features, train_system

    setup = Setup(annotated, settings, current_session().scratch)
    work = {}
    for induction in dict.fromkeys(system.induction for system in SYSTEMS):
        systems = [system for system in SYSTEMS if system.induction == induction]
        both_halves = any(system.uses_both_halves for system in systems)
        arguments = setup, lexicons[induction.share], induction, design.features_of(systems)
        work[induction] = Work((*arguments, both_halves))
    found = map_shards("Extracting features", extract_features, list(work.values()), "lexicons")
    extracted = dict(zip(work, found, strict=True))
    rows = [Work((setup, system, extracted[system.induction])) for system in SYSTEMS]
    # A document that could not be parsed counts as one in which nothing was found.
    unresolved = {
        id: count_document(key, (), settings.scoring())
        for id, key in read_keys(annotated, settings.split).items()
    }
    outcomes = {
        system.name: outcome._replace(counts=unresolved | outcome.counts)
        for system, outcome in zip(
            SYSTEMS, map_shards("Training", train_system, rows, "trees"), strict=True
        )
    }
    return outcomes, extracted[Induction()].spot_checks


def _class_accuracy_rows(
    annotated: Artifact, split: str, lexicons: Mapping[int, Manifest]
) -> Iterator["Row"]:
    workspace = current_session().workspace
    examples = read_examples(workspace, annotated, split)
    gold = count_gold_nouns((example.parse, example.annotation) for example in examples)
    if not gold:
        return
    for share, stored in lexicons.items():
        lexicon = read_lexicon(workspace, stored)
        for induction in (Induction(share, "paper"), Induction(share, "configured")):
            yield from (
                (*induction, *row) for row in compare_classes(gold, induction.apply_rule(lexicon))
            )
