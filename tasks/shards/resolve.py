"""Resolve one shard into rows of `mentions` and `entities`."""

from collections.abc import Iterator, Sequence

from corefinery.appositions.detect import find_appositions_in_each
from corefinery.core.result import Cluster
from corefinery.core.tables import Table, table_from_rows
from corefinery.entities.assemble import build_result
from corefinery.storage.corpus import Shard
from corefinery.storage.manifests import Manifest
from corefinery.storage.schemas import ENTITIES, FAILURES, MENTIONS
from corefinery.tasks.shards.guard import Job
from corefinery.tasks.shards.models import read_model

STAGE = "resolve-shard"

Row = tuple[object, ...]


def resolve_shard(
    job: Job, key: str, shard: Shard, model: Manifest, lexicon: Manifest | None, singletons: bool
) -> Manifest:
    resolver = read_model(job.workspace, model, lexicon)
    parses = shard.read_parses(job.workspace)

    def resolve(digests: Sequence[str]) -> Iterator[tuple[Cluster, ...]]:
        chosen = [parses[digest] for digest in digests]
        for parse, appositions in zip(chosen, find_appositions_in_each(chosen), strict=True):
            resolution = resolver.resolve(parse)
            yield build_result(parse, resolution, appositions, singletons=singletons).clusters

    lengths = {digest: len(parse.text) for digest, parse in parses.items()}
    clusters, reasons = job.guard(lengths, resolve)
    resolved = [(name, clusters[digest]) for name, digest in shard.members if digest in clusters]
    rows: dict[Table, list[Row]] = {
        MENTIONS: [row for document in resolved for row in mention_rows(*document)],
        ENTITIES: [row for document in resolved for row in _entity_rows(*document)],
        FAILURES: [(name, "resolve", "", reasons[d]) for name, d in shard.members if d in reasons],
    }
    tables = {table: table_from_rows(rows[table], table) for table in rows if rows[table]}
    files = job.workspace.write_tables(tables)
    return job.workspace.commit(
        Manifest(stage=STAGE, key=key, tables=files, details={"failed": len(rows[FAILURES])})
    )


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
