"""Count within a shard, add the shards up, and build the thesaurus."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from corefinery.appositions.apposition import Apposition
from corefinery.appositions.detect import find_appositions_in_each
from corefinery.core.parse import Parse
from corefinery.core.tables import Table, table_from_rows
from corefinery.induction.counting import apposition_table, find_triples
from corefinery.induction.evidence import find_sightings
from corefinery.knowledge.tables import (
    APPOSITIONS,
    INFORMATION,
    NOUN_COUNTS,
    THESAURUS,
    TRIPLES,
    merge_counts,
)
from corefinery.storage.corpus import Member
from corefinery.storage.manifests import Manifest, StoredFile
from corefinery.storage.parses import decode_parses
from corefinery.storage.schemas import PARSES, SHARD_APPOSITIONS, SHARD_NOUN_COUNTS, SHARD_TRIPLES
from corefinery.tasks.shards.guard import Job

STAGE = "count-shard"

Counts = Counter[tuple[str, ...]]


class Findings(NamedTuple):
    appositions: list[Apposition]
    nouns: Counts
    triples: Counts


class Totals(NamedTuple):
    """The files that some shards' live documents add up to."""

    appositions: StoredFile
    nouns: StoredFile
    triples: StoredFile
    marks: list[str]
    """The nouns of evenly spaced rows of the triples, which show where to cut them into parts."""


class NounRange(NamedTuple):
    first: str = ""
    after: str | None = None


def count_shard(job: Job, key: str, file: StoredFile) -> Manifest:
    """Count every text of a shard, live or not, so that the result serves any corpus."""
    parses = dict(decode_parses(job.workspace.read_table(PARSES, [file])))
    findings, reasons = job.guard(
        {digest: len(parse.text) for digest, parse in parses.items()},
        lambda digests: _examine([parses[digest] for digest in digests]),
    )
    appositions = apposition_table(
        (digest, parses[digest], found.appositions) for digest, found in findings.items()
    )
    tables = {
        SHARD_APPOSITIONS: appositions.rename_columns({"document_id": "digest"}),
        SHARD_NOUN_COUNTS: _count_rows(
            {d: f.nouns for d, f in findings.items()}, SHARD_NOUN_COUNTS
        ),
        SHARD_TRIPLES: _count_rows({d: f.triples for d, f in findings.items()}, SHARD_TRIPLES),
    }
    files = job.workspace.write_tables(tables)
    return job.workspace.commit(
        Manifest(stage=STAGE, key=key, tables=files, details={"failed": reasons})
    )


def _examine(parses: Sequence[Parse]) -> Iterator[Findings]:
    for parse, appositions in zip(parses, find_appositions_in_each(parses), strict=True):
        sightings, triples = find_sightings(parse, appositions), find_triples(parse)
        yield Findings(appositions, Counter(sightings), Counter(triples))


def _count_rows(counts: Mapping[str, Counts], table: Table) -> pa.Table:
    rows = [(digest, *seen, n) for digest, own in counts.items() for seen, n in own.items()]
    return table_from_rows(rows, table)


def add_shards(
    job: Job, shards: Sequence[tuple[Manifest, list[Member]]], rows_a_mark: int
) -> Totals:
    """Add up the members' rows. Of documents with the same text, the first stands for all."""
    workspace = job.workspace

    def live(table: Table) -> Iterator[pa.Table]:
        for counted, members in shards:
            yield _live_rows(workspace.read(counted, table), members)

    nouns = merge_counts(live(SHARD_NOUN_COUNTS), NOUN_COUNTS)
    triples = merge_counts(live(SHARD_TRIPLES), TRIPLES)
    return Totals(
        workspace.write_table(APPOSITIONS, pa.concat_tables(live(SHARD_APPOSITIONS))),
        workspace.write_table(NOUN_COUNTS, nouns),
        workspace.write_table(TRIPLES, triples),
        triples["noun"][::rows_a_mark].to_pylist(),
    )


def _live_rows(rows: pa.Table, members: Sequence[Member]) -> pa.Table:
    ids, digests = (pa.array(column, pa.string()) for column in zip(*members, strict=True))
    owners = ids.take(pc.index_in(rows["digest"], digests))
    return rows.append_column("document_id", owners).filter(pc.is_valid(owners))


def add_totals(job: Job, table: Table, files: Iterable[StoredFile], nouns: NounRange) -> StoredFile:
    workspace, wanted = job.workspace, pc.field("noun") >= nouns.first
    if nouns.after is not None:
        wanted &= pc.field("noun") < nouns.after
    parts = (workspace.read_table(table, [file]).filter(wanted) for file in files)
    return workspace.write_table(table, merge_counts(parts, table))


def weigh_part(job: Job, own: StoredFile, parts: Sequence[StoredFile]) -> StoredFile:
    from corefinery.induction.thesaurus import weigh_contexts  # Only the thesaurus needs SciPy.

    tables = (job.workspace.read_table(TRIPLES, [file]) for file in (own, *parts))
    return job.workspace.write_table(INFORMATION, weigh_contexts(next(tables), tables))


def match_part(job: Job, own: StoredFile, parts: Sequence[StoredFile]) -> StoredFile:
    from corefinery.induction.thesaurus import find_neighbours

    tables = (job.workspace.read_table(INFORMATION, [file]) for file in (own, *parts))
    return job.workspace.write_table(THESAURUS, find_neighbours(next(tables), tables))
