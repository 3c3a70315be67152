"""Resolve one shard of annotated documents, and compare the result with their labels."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from corefinery.core.document import Clusters
from corefinery.core.parse import Parse
from corefinery.core.tables import Table, table_from_rows
from corefinery.entities.assemble import build_result
from corefinery.scoring.counts import Counts, count_document
from corefinery.scoring.settings import ScoreSettings
from corefinery.storage.corpus import Shard
from corefinery.storage.manifests import Manifest, StoredFile
from corefinery.storage.schemas import FAILURES, KEY_MENTIONS, RESPONSE_MENTIONS
from corefinery.tasks.shards.guard import Job
from corefinery.tasks.shards.models import read_model
from corefinery.tasks.shards.resolve import Row, mention_rows

_KIND_OF_TAG = {"PROPN": "name", "PRON": "pronoun", "DET": "pronoun", "VERB": "event"}


class Evaluated(NamedTuple):
    counts: dict[str, Counts]
    """By document id, for those that did not fail."""
    tables: dict[str, list[StoredFile]]


def evaluate_shard(
    job: Job, shard: Shard, keys: Mapping[str, Clusters], model: Manifest, settings: ScoreSettings
) -> Evaluated:
    resolver = read_model(job.workspace, model)
    parses = shard.read_parses(job.workspace)
    resolutions, reasons = job.guard(
        {digest: len(parse.text) for digest, parse in parses.items()},
        lambda digests: (resolver.resolve(parses[digest]) for digest in digests),
    )
    singletons = settings.singletons == "keep"
    counts = {}
    rows: dict[Table, list[Row]] = {KEY_MENTIONS: [], RESPONSE_MENTIONS: [], FAILURES: []}
    for name, digest in shard.members:
        parse = parses[digest]
        key = tuple(cluster for cluster in keys[name] if singletons or len(cluster) > 1)
        rows[KEY_MENTIONS] += _key_rows(name, parse, key)
        if digest in reasons:
            rows[FAILURES].append((name, "evaluate", "", reasons[digest]))
            continue
        counts[name] = count_document(keys[name], resolutions[digest].clusters(parse), settings)
        result = build_result(parse, resolutions[digest], [], singletons=singletons)
        rows[RESPONSE_MENTIONS] += mention_rows(name, result.clusters)
    tables = {table: table_from_rows(rows[table], table) for table in rows if rows[table]}
    return Evaluated(counts, job.workspace.write_tables(tables))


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
