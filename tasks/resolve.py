"""The resolve stage: a corpus's mentions and entities, with all that is known of it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from corefinery.core.errors import Failure
from corefinery.core.parse import Parse
from corefinery.core.result import Cluster, Result
from corefinery.core.tables import Row, Table
from corefinery.entities.linking.document import find_named_entities
from corefinery.entities.linking.named_entity import NamedEntity
from corefinery.entities.linking.rows import document_rows
from corefinery.entities.tables import EDITS, REWRITTEN, edit_rows
from corefinery.resolvers.model import Model
from corefinery.resolving import resolve_informed
from corefinery.storage.corpus import Shard
from corefinery.storage.folders import folder_digest
from corefinery.storage.knowledge import knowledge_digest
from corefinery.storage.manifests import Manifest
from corefinery.storage.schemas import ENTITIES, FAILURES, MENTIONS
from corefinery.tasks.models import read_model, warn_of_other_parser
from corefinery.tasks.runtime.guard import Job
from corefinery.tasks.runtime.stage import Artifact, recipe, stage_task, tabulate_corpus

VERSION = 7
"""Raise it whenever the stage's output changes. The golden tests insist on it."""


@stage_task
def resolve_corpus(
    corpus: Artifact, model: Manifest, lexicon: Artifact, singletons: bool
) -> Artifact:
    """Resolve a parsed corpus into mentions, entities and edits, and what linking reads."""
    warn_of_other_parser(model, corpus)
    digests = folder_digest(model), knowledge_digest(lexicon)
    return tabulate_corpus(
        "resolve",
        corpus,
        (recipe(VERSION), corpus.settings, *digests, singletons),
        partial(resolve_shard, model=model, lexicon=lexicon, singletons=singletons),
        label="Resolving",
        settings={"singletons": singletons},
        inputs={"induce": lexicon, "model": model},
        keep=[model],
    )


def resolve_shard(
    job: Job, shard: Shard, *, model: Manifest, lexicon: Manifest, singletons: bool
) -> dict[Table, list[Row]]:
    """On a worker: one shard's rows."""
    loaded = read_model(job.workspace, model, lexicon)
    outcomes, reasons = job.guard_parses(
        shard.read_parses(job.workspace), partial(_resolve, loaded, singletons=singletons)
    )
    rows: dict[Table, list[Row]] = defaultdict(list)
    for document_id, digest in shard.members:
        if digest in outcomes:
            result, named = outcomes[digest]
            rows[MENTIONS] += mention_rows(document_id, result.clusters)
            rows[ENTITIES] += _entity_rows(document_id, result.clusters)
            rows[EDITS] += edit_rows(document_id, result)
            rows[REWRITTEN].append((document_id, result.rewrite(), digest))
            for table, own in document_rows(document_id, result, named).items():
                rows[table] += own
    return rows | {FAILURES: shard.failure_rows("resolve", reasons)}


def _resolve(
    model: Model, parses: Sequence[Parse], *, singletons: bool
) -> Iterator[tuple[Result, list[NamedEntity]] | Failure]:
    for outcome in resolve_informed(model, parses, singletons=singletons):
        if isinstance(outcome, Failure):
            yield outcome
        else:
            yield outcome.result, find_named_entities(*outcome, model.facts)


def mention_rows(document_id: str, clusters: Sequence[Cluster]) -> Iterator[Row]:
    for entity, cluster in enumerate(clusters):
        for number, mention in enumerate(cluster):
            span = mention.start, mention.end, mention.text
            link = mention.antecedent, mention.confidence
            yield document_id, entity, number, *span, mention.kind, *link


def _entity_rows(document_id: str, clusters: Sequence[Cluster]) -> Iterator[Row]:
    for entity, cluster in enumerate(clusters):
        described = cluster.name, cluster.semantic_class, cluster.descriptions
        yield document_id, entity, *described, len(cluster)
