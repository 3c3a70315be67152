"""The resolve stage: a corpus's mentions and entities, with its own counts added to the model's."""

from collections.abc import Iterator, Sequence
from functools import partial

from corefinery.core.result import Cluster
from corefinery.core.tables import Row, Table
from corefinery.resolving import resolve_parses
from corefinery.storage.corpus import Shard
from corefinery.storage.folders import folder_digest
from corefinery.storage.manifests import Manifest
from corefinery.storage.schemas import ENTITIES, FAILURES, MENTIONS
from corefinery.tasks.models import read_model, warn_of_other_parser
from corefinery.tasks.runtime.guard import Job
from corefinery.tasks.runtime.stage import Artifact, recipe, stage_task, tabulate_corpus

VERSION = 1
"""Raise it whenever the stage's output changes. The golden tests insist on it."""


@stage_task
def resolve_corpus(
    corpus: Artifact, model: Manifest, lexicon: Artifact, singletons: bool
) -> Artifact:
    """Resolve a parsed corpus into `mentions` and `entities`."""
    warn_of_other_parser(model, corpus)
    added = None if _carries(model, lexicon) else lexicon
    digests = folder_digest(model), folder_digest(lexicon)
    return tabulate_corpus(
        "resolve",
        corpus,
        (recipe(VERSION), corpus.settings, *digests, singletons),
        partial(resolve_shard, model=model, lexicon=added, singletons=singletons),
        label="Resolving",
        settings={"singletons": singletons},
        inputs={"induce": lexicon, "model": model},
        keep=[model],
    )


def _carries(model: Manifest, lexicon: Manifest) -> bool:
    """Whether the model was trained with this very lexicon, whose counts must not be doubled."""
    own = {file.checksum for file in model.folder.values()}
    return all(file.checksum in own for file in lexicon.folder.values())


def resolve_shard(
    job: Job, shard: Shard, *, model: Manifest, lexicon: Manifest | None, singletons: bool
) -> dict[Table, list[Row]]:
    """On a worker: one shard's rows."""
    loaded = read_model(job.workspace, model, lexicon)
    results, reasons = job.guard_parses(
        shard.read_parses(job.workspace), partial(resolve_parses, loaded, singletons=singletons)
    )
    resolved = [(id, results[digest].clusters) for id, digest in shard.members if digest in results]
    return {
        MENTIONS: [row for document in resolved for row in mention_rows(*document)],
        ENTITIES: [row for document in resolved for row in _entity_rows(*document)],
        FAILURES: shard.failure_rows("resolve", reasons),
    }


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
