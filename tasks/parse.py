"""The parse stage. A text is parsed once for each parser, in whichever corpus it first appears.

Workers store parses in shards, each an artifact of its own that belongs to no corpus. A corpus's
artifact lists its documents, and says which shard holds the parse of each.
"""

import asyncio
import gc
from collections.abc import Sequence
from functools import cache, partial
from typing import Any, Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corefinery.core.arrays import Ints
from corefinery.core.document import Document
from corefinery.core.errors import CorefineryError
from corefinery.core.tables import Row, table_from_rows
from corefinery.formats.metadata_table import collect_metadata
from corefinery.formats.options import ReadOptions
from corefinery.knowledge.vectors import SHIPPED_VECTORS
from corefinery.parsing.parser import Parser
from corefinery.parsing.registry import load_parser, own_folder, prepare_parser
from corefinery.parsing.settings import ParserSettings
from corefinery.parsing.transcripts.backend import BUNDLED_MODELS, is_transcript
from corefinery.storage.folders import cached_folder, store_folder
from corefinery.storage.manifests import Manifest, StoredFile, checksum, make_key
from corefinery.storage.metadata import write_metadata
from corefinery.storage.parses import encode_parses
from corefinery.storage.schemas import (
    ANNOTATIONS,
    DOCUMENTS,
    FAILURES,
    METADATA,
    PARSES,
    PLACEMENTS,
)
from corefinery.storage.workspace import MANIFESTS
from corefinery.tasks.ingest import TEXTS, Listing, ingest
from corefinery.tasks.parse_index import ParsedShard, ParseIndex
from corefinery.tasks.runtime.checks import source_name
from corefinery.tasks.runtime.fanout import Work, map_shards
from corefinery.tasks.runtime.guard import Job
from corefinery.tasks.runtime.session import current_session
from corefinery.tasks.runtime.stage import (
    Artifact,
    finish_stage,
    gather_tables,
    obtain,
    stage_task,
)
from corefinery.tasks.runtime.summary import DocumentCounts

VERSION = 1
"""Raise it whenever the stage's output changes. The golden tests insist on it."""
SHARD = "parse-shard"
FIRST_TRANSCRIPT_PARSER = "b6fbcc49a41302a0095871863cf69d7c"
"""The first release's. Settings that name no transcript parser mean this one."""

ParseStage = Literal["parse", "annotated", "auxiliary", "supplement", "appositions"]
"""The raw corpus, the annotated source, a second annotation of it, or further labelled texts."""


@stage_task
def parse_source(
    source: str, stage: ParseStage, parser: ParserSettings, reading: ReadOptions
) -> Artifact:
    """Parse the texts of a source that have no stored parse, and list all its documents."""
    annotated, fingerprint = stage != "parse", prepare_parser(parser)
    index = _load_index(fingerprint)
    warm_up = partial(load_ahead, parser, fingerprint)
    with collect_metadata() as metadata:
        is_parsed = partial(_confirm, index, fingerprint)
        listing, new = ingest(source, reading, is_parsed, warm_up, metadata, annotated=annotated)
        if new:
            index.add(_parse_shards(new, parser, fingerprint))
        placed = _place(listing, index)
        failures = _failure_rows(listing, index, placed)
        corpus = _obtain_corpus(listing, index, placed, failures, fingerprint, annotated=annotated)

    counts = _count_documents(listing, placed, len(failures))
    if counts.failed == counts.total:
        _, _, place, reason = failures[0]
        raise CorefineryError(f"{place}: {reason}\nEvery document failed ({counts.total}).")

    summary = current_session().summary
    if stage == "parse":
        summary.documents = counts
    elif stage == "annotated":
        summary.annotated_documents = counts
    computed = bool(new or counts.parsed)
    return finish_stage(stage, source_name(source), corpus, computed=computed)


def parse_settings(fingerprint: str, *, transcripts: bool = True) -> dict[str, object]:
    """What parses depend on besides their texts. Written ones do not on the transcript parser."""
    settings: dict[str, object] = {"version": VERSION, "parser": fingerprint}
    if transcripts and transcript_fingerprint() != FIRST_TRANSCRIPT_PARSER:
        settings["transcript_parser"] = transcript_fingerprint()
    return settings


@cache
def transcript_fingerprint() -> str:
    """Identify the bundled transcript parser by its labels, weights and word vectors."""
    own = (path for path in BUNDLED_MODELS.iterdir() if path.suffix in (".json", ".safetensors"))
    return make_key([checksum(path.read_bytes()) for path in (*sorted(own), SHIPPED_VECTORS)])


def _load_index(fingerprint: str) -> ParseIndex:
    session, index = current_session(), ParseIndex()
    needed = parse_settings(fingerprint, transcripts=False).items()
    stored = session.workspace.stream_folder_json(f"{MANIFESTS}/{SHARD}", Manifest)
    shards = [ParsedShard.of(each) for each in stored if needed <= each.settings.items()]
    intact = {each.key for each in session.workspace.intact([s.manifest for s in shards])}
    shards.sort(key=lambda shard: shard.manifest.settings == parse_settings(fingerprint))
    index.add([shard for shard in shards if shard.manifest.key in intact])
    if session.execution.retry_failed:
        index.failed.clear()
    return index


def _confirm(index: ParseIndex, fingerprint: str, digest: str, document: Document) -> bool:
    """Whether a text has an outcome. A transcript loses any from another transcript parser."""
    while shard := index.outcome(digest):
        if not is_transcript(document) or shard.settings == parse_settings(fingerprint):
            return True
        index.forget(digest)
    return False


def _parse_shards(
    new: Sequence[tuple[StoredFile, int]], parser: ParserSettings, fingerprint: str
) -> list[ParsedShard]:
    folder = _share_parser(parser, fingerprint)
    work = [Work((texts, parser, fingerprint, folder), size) for texts, size in new]
    shards = map_shards("Parsing", parse_shard, work)
    current_session().computed.update(shard.manifest.id for shard in shards)
    return shards


def _share_parser(parser: ParserSettings, fingerprint: str) -> Manifest | None:
    """The user's own model folder as an artifact, if other machines will need it."""
    session = current_session()
    if not (session.execution.scheduler and (folder := own_folder(parser))):
        return None
    return obtain(
        "parser",
        make_key(fingerprint),
        lambda: {"folder": store_folder(session.workspace, "parsers", folder)},
    )


class _Placed(NamedTuple):
    """A corpus's distinct texts, in the order in which they first come."""

    shards: list[Manifest]
    parsed: pa.ChunkedArray
    homes: Ints
    """For each of those digests, its place in `shards`."""
    unparsed: list[str]


def _place(listing: Listing, index: ParseIndex) -> _Placed:
    digests = listing.documents["digest"]
    homes, is_first = index.place(digests)
    used = pc.dictionary_encode(pa.array(homes[is_first]))
    shards = [index.shards[home] for home in used.dictionary.to_pylist()]
    unparsed = pc.unique(digests.filter(homes < 0)).to_pylist()
    return _Placed(shards, digests.filter(is_first), used.indices.to_numpy(), unparsed)


def _failure_rows(listing: Listing, index: ParseIndex, placed: _Placed) -> list[Row]:
    """What could not be read, and then what could not be parsed."""
    rows: list[Row] = [(f.document_id, "read", f.place, f.reason) for f in listing.failures]
    has_failed = pc.is_in(listing.documents["digest"], pa.array(placed.unparsed, pa.string()))
    for each in listing.documents.filter(has_failed).to_pylist():
        reason = index.failed[each["digest"]].details["failed"][each["digest"]]
        rows.append((each["document_id"], "parse", each["place"], reason))
    return rows


def _count_documents(listing: Listing, placed: _Placed, failed: int) -> DocumentCounts:
    """A text counts as parsed if this run parsed it, for whichever source."""
    total = len(listing) + len(listing.failures)
    is_new = np.array([shard.id in current_session().computed for shard in placed.shards])
    parsed = int(is_new[placed.homes].sum())
    return DocumentCounts(total=total, parsed=parsed, reused=total - failed - parsed, failed=failed)


def _obtain_corpus(
    listing: Listing,
    index: ParseIndex,
    placed: _Placed,
    failures: list[Row],
    fingerprint: str,
    *,
    annotated: bool,
) -> Manifest:
    """The corpus's artifact: its documents, labels and failures, and the shards of its parses."""
    shards, unparsed, documents = placed.shards, placed.unparsed, listing.documents
    settings = parse_settings(fingerprint, transcripts=listing.has_transcripts)
    # Later stages are keyed by this, which leaves out paths, metadata and the shards' layout.
    content = make_key(settings, listing.content.hexdigest(), unparsed)

    def make() -> dict[str, Any]:
        keys = pa.array([shard.key for shard in shards], pa.string())
        homes = pa.DictionaryArray.from_arrays(placed.homes, keys)
        tables = {
            DOCUMENTS: documents,
            PLACEMENTS: pa.table([placed.parsed, homes], PLACEMENTS.schema.names),
            FAILURES: table_from_rows(failures, FAILURES),
        }
        if listing.annotations:
            tables[ANNOTATIONS] = pa.Table.from_pylist(listing.annotations, ANNOTATIONS.schema)
        workspace = current_session().workspace
        files = {table.name: workspace.write_in_pieces(table, tables[table]) for table in tables}
        if not annotated:
            ids = documents["document_id"]
            files[METADATA.name] = write_metadata(workspace, ids, listing.metadata)
        with_failures = [index.failed[digest] for digest in unparsed]
        return {
            "settings": settings | {"annotated": annotated},
            "parts": sorted({shard.id for shard in shards + with_failures}),
            "tables": files | gather_tables(shards, [PARSES]),
            "details": {
                "content": content,
                "labels": listing.content.hexdigest(),
                "shards": [shard.key for shard in shards],
                "words": int(documents["words"].to_numpy().sum()),
                "given": sorted(listing.given),
                "has_own_splits": listing.has_own_splits,
            },
        }

    layout = [shard.tables[PARSES.name][0].path for shard in shards]
    key = make_key(content, layout, listing.places.hexdigest(), failures, listing.metadata.digest())
    return obtain("parse", key, make)


def parse_shard(
    job: Job, texts: StoredFile, settings: ParserSettings, fingerprint: str, model: Manifest | None
) -> ParsedShard:
    """On a worker: parse and commit one shard. `model` is a shared model folder, if any."""
    if model:
        settings = settings.model_copy(update={"model": str(cached_folder(job.workspace, model))})
    parser = matching_parser(settings, fingerprint)
    documents = TEXTS.validate_json(job.workspace.read_file(texts))
    parses, reasons = job.guard(
        {digest: len(document.text) for digest, document in documents.items()},
        lambda digests: parser.parse(documents[digest] for digest in digests),
    )
    key = make_key(parse_settings(fingerprint), list(documents))
    rows = encode_parses(key, parses)
    manifest = Manifest(
        stage=SHARD,
        key=key,
        settings=parse_settings(fingerprint),
        tables={PARSES.name: [job.workspace.write_table(PARSES, rows)]},
        details={"parsed": list(parses), "failed": reasons},
    )
    return ParsedShard.of(job.workspace.commit(manifest))


async def load_ahead(settings: ParserSettings, fingerprint: str) -> None:
    """Load the parser while the driver is still reading, or waiting for Prefect."""
    await asyncio.to_thread(matching_parser, settings, fingerprint)


@cache
def matching_parser(settings: ParserSettings, fingerprint: str) -> Parser:
    """Load the parser, fetching its model if this machine lacks it."""
    if (found := prepare_parser(settings)) != fingerprint:
        raise CorefineryError(
            f"A worker has the parser {found}, but this machine has {fingerprint}. "
            "Install the same model on both."
        )
    parser = load_parser(settings)
    # It lasts as long as the worker, whose exit would otherwise spend half a second on it.
    gc.freeze()
    return parser
