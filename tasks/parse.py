"""The parse stage. A text is parsed once for each parser, in whichever corpus it first appears."""

import time
from collections.abc import Iterable
from functools import partial
from typing import Any, Literal

import pyarrow as pa

from corefinery.core.errors import CorefineryError
from corefinery.core.tables import table_from_rows
from corefinery.formats.options import ReadOptions
from corefinery.formats.reading import read_source
from corefinery.formats.splits import read_annotated
from corefinery.parsing.registry import own_folder, prepare_parser
from corefinery.parsing.settings import ParserSettings
from corefinery.storage.folders import store_folder
from corefinery.storage.manifests import Manifest, make_key
from corefinery.storage.schemas import ANNOTATIONS, DOCUMENTS, FAILURES, PARSES, PLACEMENTS
from corefinery.storage.workspace import Workspace
from corefinery.tasks.fanout import Work, map_shards
from corefinery.tasks.ingest import Listing, Plan, ingest
from corefinery.tasks.session import Session, current_session
from corefinery.tasks.shards.parse import STAGE, load_ahead, parse_shard, shard_settings
from corefinery.tasks.sources import short_name, source_name
from corefinery.tasks.stage import gather_tables, stage_task
from corefinery.tasks.summary import DocumentCounts

ParseRole = Literal["parse", "annotated", "auxiliary"]
"""The raw corpus, the annotated source, or a second annotation of it."""


class ParseIndex:
    """What became of every text that this parser has met."""

    def __init__(self) -> None:
        self.parsed: dict[str, Manifest] = {}
        self.failed: dict[str, Manifest] = {}

    def __contains__(self, digest: object) -> bool:
        return digest in self.parsed or digest in self.failed

    def add(self, shards: Iterable[Manifest], *, failures: bool = True) -> None:
        for shard in shards:
            self.parsed |= dict.fromkeys(shard.details["parsed"], shard)
            if failures:
                self.failed |= dict.fromkeys(shard.details["failed"], shard)


@stage_task
def parse_source(
    source: str, role: ParseRole, parser: ParserSettings, reading: ReadOptions
) -> Manifest:
    """Parse the texts of a source that have no stored parse, and list all its documents."""
    session, started = current_session(), time.monotonic()
    fingerprint = prepare_parser(parser)
    index = _load_index(session, fingerprint)
    plan = Plan(session, partial(load_ahead, parser, fingerprint))
    listing = _read(source, reading, plan, index, annotated=role != "parse")
    folder = _share_parser(session, parser, fingerprint) if plan.shards else None
    work = [Work((file, parser, fingerprint, folder), words) for file, words in plan.shards]
    index.add(map_shards("Parsing", parse_shard, work))
    manifest = _describe_corpus(session, listing, index, fingerprint, annotated=role != "parse")
    if plan.shards:
        session.computed.add(manifest.id)
    else:
        session.computed.discard(manifest.id)
    counts = _count_documents(listing, index, plan)
    if counts.failed == counts.total:
        first = _failure_rows(listing, index)[0]
        raise CorefineryError(f"{first[2]}: {first[3]}\nEvery document failed ({counts.total}).")
    if role == "parse":
        session.summary.documents = counts
    elif role == "annotated":
        session.summary.annotated_documents = counts
    session.finish_stage(role, source_name(source), manifest, started)
    return manifest


def _share_parser(session: Session, parser: ParserSettings, fingerprint: str) -> Manifest | None:
    """Other machines can fetch a published model, but a folder must go through the workspace."""
    if not (session.execution.scheduler and (folder := own_folder(parser))):
        return None
    return session.obtain(
        "parser",
        make_key(fingerprint),
        lambda: {"folder": store_folder(session.workspace, "parsers", folder)},
    )


def _load_index(session: Session, fingerprint: str) -> ParseIndex:
    settings = shard_settings(fingerprint)
    shards = [each for each in session.workspace.manifests(STAGE) if each.settings == settings]
    index = ParseIndex()
    index.add(session.workspace.intact(shards), failures=not session.execution.retry_failed)
    return index


def _read(
    source: str, reading: ReadOptions, plan: Plan, index: ParseIndex, *, annotated: bool
) -> Listing:
    def report(documents: int, total: int | None = None) -> None:
        plan.session.display.progress(
            f"Reading {short_name(source)}", documents, total, "documents"
        )

    outcomes = read_annotated(source, reading) if annotated else read_source(source, reading)
    listing = ingest(outcomes, plan, index, report, annotated=annotated)
    report(len(listing), len(listing))
    return listing


def _count_documents(listing: Listing, index: ParseIndex, plan: Plan) -> DocumentCounts:
    total = len(listing) + len(listing.failures)
    succeeded = sum(digest in index.parsed for digest in listing.columns["digest"])
    parsed = sum(digest in index.parsed for digest in plan.digests)
    reused = succeeded - parsed
    return DocumentCounts(total=total, parsed=parsed, reused=reused, failed=total - succeeded)


def _failure_rows(listing: Listing, index: ParseIndex) -> list[tuple[str, str, str, str]]:
    documents = zip(*(listing.columns[c] for c in ("document_id", "digest", "place")), strict=True)
    return [(each.document_id, "read", each.place, each.reason) for each in listing.failures] + [
        (document_id, "parse", place, index.failed[digest].details["failed"][digest])
        for document_id, digest, place in documents
        if digest not in index.parsed
    ]


def _describe_corpus(
    session: Session, listing: Listing, index: ParseIndex, fingerprint: str, *, annotated: bool
) -> Manifest:
    digests = dict.fromkeys(listing.columns["digest"])
    homes = {digest: index.parsed[digest] for digest in digests if digest in index.parsed}
    unparsed = [digest for digest in digests if digest not in homes]
    shards = list({shard.key: shard for shard in homes.values()}.values())
    failures = _failure_rows(listing, index)
    # Later stages are keyed by this, so neither the source's path nor the shards' layout counts.
    content = make_key(shard_settings(fingerprint), listing.content.hexdigest(), unparsed)

    def make() -> dict[str, Any]:
        placements = [(digest, shard.key) for digest, shard in homes.items()]
        tables = _write_listing(session.workspace, listing, placements, failures)
        return {
            "settings": shard_settings(fingerprint) | {"annotated": annotated},
            "parts": sorted(
                {each.id for each in (*shards, *map(index.failed.__getitem__, unparsed))}
            ),
            "tables": tables | gather_tables(shards, [PARSES.name]),
            "details": {
                "content": content,
                "labels": listing.content.hexdigest(),
                "shards": [shard.key for shard in shards],
                "words": sum(listing.columns["words"]),
                "given": sorted(listing.given),
                "has_own_splits": listing.has_own_splits,
            },
        }

    layout = [shard.tables[PARSES.name][0].path for shard in shards]
    key = make_key(content, layout, make_key(listing.columns["place"]), failures)
    return session.obtain("parse", key, make)


def _write_listing(
    workspace: Workspace,
    listing: Listing,
    placements: list[tuple[str, str]],
    failures: list[tuple[str, str, str, str]],
) -> dict[str, Any]:
    tables = {
        DOCUMENTS: pa.table(listing.columns, schema=DOCUMENTS.schema),
        PLACEMENTS: table_from_rows(placements, PLACEMENTS),
        FAILURES: table_from_rows(failures, FAILURES),
    }
    if listing.annotations:
        tables[ANNOTATIONS] = pa.Table.from_pylist(listing.annotations, ANNOTATIONS.schema)
    return workspace.write_tables(tables)
