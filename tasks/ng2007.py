"""The stage that runs Ng's experiment on the run's corpus and annotated source."""

import time
from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from corefinery.core.document import Clusters
from corefinery.core.errors import CorefineryError
from corefinery.core.tables import Table, table_from_rows
from corefinery.experiments.ng2007 import design
from corefinery.experiments.ng2007 import tables as ng2007_tables
from corefinery.experiments.ng2007.class_accuracy import compare_classes, count_gold_nouns
from corefinery.experiments.ng2007.design import SHARES, SYSTEMS, Induction
from corefinery.experiments.ng2007.settings import Ng2007Settings
from corefinery.storage import schemas
from corefinery.storage.annotations import decode_annotations
from corefinery.storage.corpus import read_examples
from corefinery.storage.folders import store_saved
from corefinery.storage.manifests import Manifest, make_key
from corefinery.tasks.evaluate import SAMPLE_CAVEAT, describe_given
from corefinery.tasks.fanout import Work, map_shards
from corefinery.tasks.induce import obtain_lexicon
from corefinery.tasks.ng2007_report import save_report, write_report
from corefinery.tasks.session import Session, current_session
from corefinery.tasks.settings import InductionSettings
from corefinery.tasks.shards.models import read_lexicon
from corefinery.tasks.sources import short_name
from corefinery.tasks.stage import stage_task
from corefinery.tasks.train import list_splits, require_split
from corefinery.tasks.versions import recipe

if TYPE_CHECKING:
    from corefinery.experiments.ng2007.results import Outcome, Row

DEV_CAVEAT = "pruning was tuned on these documents"
_CONDITION_COLUMNS = ("data", "split", "match", "singletons", "given", "caveat")


@stage_task
def check_annotation(settings: Ng2007Settings) -> None:
    """Refuse an annotated source that cannot serve, before the corpus is parsed."""
    session = current_session()
    for split in ("train", settings.split):
        require_split(session, split)
    keys = _keys(session, settings.split).values()
    if settings.match == "head" and any(not m.head for key in keys for one in key for m in one):
        raise CorefineryError(
            f"{session.sources['annotated']}: its mentions have no heads. Use --match exact."
        )


@stage_task
def run_ng2007(settings: Ng2007Settings, induction: InductionSettings) -> Manifest:
    session, started = current_session(), time.monotonic()
    annotated, lexicon = session.artifacts["annotated"], session.artifacts["induce"]
    conditions = _conditions(session, settings) | {"induction": induction.model_dump(mode="json")}

    def make() -> dict[str, Any]:
        lexicons = {share: _share_lexicon(session, share, induction) for share in SHARES[:-1]}
        tables = _tabulate(session, settings, lexicons | {SHARES[-1]: lexicon}, conditions)
        report = write_report(conditions, {t: rows.to_pylist() for t, rows in tables.items()})
        return {
            "settings": conditions,
            "inputs": {"annotated": annotated.id, "lexicon": lexicon.id},
            "tables": session.workspace.write_tables(tables),
            "folder": store_saved(session.workspace, "reports", partial(save_report, report)),
        }

    inputs = lexicon.key, annotated.details["content"]
    key = make_key(recipe("ng2007"), recipe("train"), inputs, conditions)
    manifest = session.obtain("ng2007", key, make)
    session.finish_stage("experiment", session.sources["annotated"], manifest, started)
    return manifest


def _conditions(session: Session, settings: Ng2007Settings) -> dict[str, Any]:
    """Everything that a reader of the scores must know."""
    source = session.sources["annotated"]
    caveat = DEV_CAVEAT if settings.split == "dev" else None
    return settings.model_dump() | {
        "resolver": "tree",
        "data": short_name(source),
        "corpus": short_name(session.sources["parse"]),
        "given": describe_given(session.artifacts["annotated"]),
        "has_dev": "dev" in list_splits(session),
        "caveat": SAMPLE_CAVEAT if source == "sample" else caveat,
    }


def _share_lexicon(session: Session, share: int, induction: InductionSettings) -> Manifest:
    """Induce from some of the corpus's documents. Their parses and counts are all reused."""
    corpus = session.artifacts["parse"]
    key = make_key(corpus.details["content"], share)

    def make() -> dict[str, Any]:
        documents = session.workspace.read(corpus, schemas.DOCUMENTS)
        digests = documents["digest"].to_pylist()
        chosen = design.choose_share(digests, share)
        kept = documents.filter(pa.array([digest in chosen for digest in digests]))
        return {
            "inputs": {"parse": corpus.id},
            "tables": corpus.tables | session.workspace.write_tables({schemas.DOCUMENTS: kept}),
            "details": corpus.details | {"content": key},
        }

    return obtain_lexicon(session, session.obtain("corpus-share", key, make), induction)


def _tabulate(
    session: Session,
    settings: Ng2007Settings,
    lexicons: Mapping[int, Manifest],
    conditions: Mapping[str, Any],
) -> dict[Table, pa.Table]:
    # SciPy and scikit-learn take seconds to import, which a run that reuses its result is spared.
    from corefinery.experiments.ng2007 import results

    outcomes, spot_checks = _train_systems(session, settings, lexicons)
    documents = session.workspace.read(session.artifacts["annotated"], schemas.DOCUMENTS)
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
        ng2007_tables.CLASSES: list(_class_accuracy_rows(session, settings.split, lexicons)),
        ng2007_tables.SPOT_CHECKS: spot_checks,
    }
    return {table: table_from_rows(found, table) for table, found in rows.items()}


def _train_systems(
    session: Session, settings: Ng2007Settings, lexicons: Mapping[int, Manifest]
) -> tuple[dict[str, "Outcome"], list["Row"]]:
    from corefinery.scoring.counts import count_document
    from corefinery.tasks.shards.ng2007 import Setup, extract_features, train_system

    setup = Setup(session.artifacts["annotated"], settings, session.scratch)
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
        for id, key in _keys(session, settings.split).items()
    }
    outcomes = {
        system.name: outcome._replace(counts=unresolved | outcome.counts)
        for system, outcome in zip(
            SYSTEMS, map_shards("Training", train_system, rows, "trees"), strict=True
        )
    }
    return outcomes, extracted[Induction()].spot_checks


def _keys(session: Session, split: str) -> dict[str, Clusters]:
    workspace, annotated = session.workspace, session.artifacts["annotated"]
    annotations = decode_annotations(workspace.read(annotated, schemas.ANNOTATIONS))
    documents = workspace.read(annotated, schemas.DOCUMENTS, ["document_id", "split"]).to_pydict()
    return {
        id: annotations[id].clusters
        for id, own_split in zip(*documents.values(), strict=True)
        if own_split == split
    }


def _class_accuracy_rows(
    session: Session, split: str, lexicons: Mapping[int, Manifest]
) -> Iterator["Row"]:
    examples = read_examples(session.workspace, session.artifacts["annotated"], split)
    gold = count_gold_nouns((example.parse, example.annotation) for example in examples)
    if not gold:
        return
    for share, stored in lexicons.items():
        lexicon = read_lexicon(session.workspace, stored)
        for induction in (Induction(share, "paper"), Induction(share, "configured")):
            yield from (
                (*induction, *row) for row in compare_classes(gold, induction.apply_rule(lexicon))
            )
