"""Read a source once: list its documents, and save the texts that have no parse yet as shards."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from uuid import uuid4

import pyarrow as pa
from pydantic import TypeAdapter

from corefinery.core.document import Document, Record
from corefinery.core.errors import Failure
from corefinery.core.tables import Row, table_from_rows
from corefinery.formats.metadata_table import MetadataTable
from corefinery.formats.options import ReadOptions
from corefinery.formats.reading import read_source
from corefinery.formats.splits import hashed_split, read_annotated
from corefinery.parsing.transcripts.backend import is_transcript
from corefinery.storage.annotations import encode_annotation
from corefinery.storage.manifests import StoredFile
from corefinery.storage.schemas import DOCUMENTS
from corefinery.tasks.runtime.checks import short_name
from corefinery.tasks.runtime.session import Session, WarmUp, current_session

TEXTS = TypeAdapter(dict[str, Document])
"""The scratch file in which a shard's documents, by digest, reach the worker."""
SMALLEST_SHARD, LARGEST_SHARD = 3_000, 100_000
SHARD_GROWTH = 16
"""A source's size is unknown until its end, so a shard gets this fraction of the words so far."""
_DOCUMENT_OVERHEAD = 10
"""In words. It keeps a shard of near-empty documents from growing without bound."""
_REPORT_EVERY = 500
_BATCH_ROWS = 10_000


@dataclass
class NewTexts:
    """The texts to parse, in shards that are saved as they fill. The first starts the cluster."""

    session: Session
    warm_up: WarmUp
    shards: list[tuple[StoredFile, int]] = field(default_factory=list)
    """Each with its number of words."""
    _seen: set[int] = field(default_factory=set)
    """Digests as numbers, which take half the memory."""
    _open: dict[str, Document] = field(default_factory=dict)
    _open_words: int = 0
    _saved_words: int = 0

    def add(self, digest: str, document: Document, words: int) -> None:
        if (number := int(digest, 16)) in self._seen:
            return
        self.session.start_cluster(self.warm_up)
        self._seen.add(number)
        self._open[digest] = document
        self._open_words += words
        target = min(max(self._saved_words // SHARD_GROWTH, SMALLEST_SHARD), LARGEST_SHARD)
        if self._open_words + _DOCUMENT_OVERHEAD * len(self._open) >= target:
            self.save()

    def save(self) -> None:
        if self._open:
            path = f"{self.session.scratch}/texts/{uuid4().hex}.json"
            file = self.session.workspace.write_file(path, TEXTS.dump_json(self._open))
            self.shards.append((file, self._open_words))
            self._saved_words += self._open_words + _DOCUMENT_OVERHEAD * len(self._open)
            self._open, self._open_words = {}, 0


@dataclass
class Listing:
    """All that the driver keeps of a source, which leaves out the text."""

    metadata: MetadataTable
    """Stays empty for an annotated source."""
    annotations: list[dict[str, Any]] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    has_own_splits: bool = False
    has_transcripts: bool = False
    given: set[str] = field(default_factory=set)
    """What the documents supply besides their text."""
    content: Any = field(default_factory=lambda: hashlib.blake2b(digest_size=16))
    """A running hash of the documents and labels, wherever they lie."""
    places: Any = field(default_factory=lambda: hashlib.blake2b(digest_size=16))
    """One of where they lie."""
    _batches: list[pa.Table] = field(default_factory=list)
    """Of `_BATCH_ROWS` each. Arrow holds a row in a quarter of the memory that objects take."""
    _rows: list[Row] = field(default_factory=list)

    @cached_property
    def documents(self) -> pa.Table:
        """The `documents` table, once all have been added."""
        return pa.concat_tables([*self._batches, table_from_rows(self._rows, DOCUMENTS)])

    def __len__(self) -> int:
        return _BATCH_ROWS * len(self._batches) + len(self._rows)

    def add(self, record: Record, digest: str, words: int, *, annotated: bool) -> None:
        document, labels = record.document, None
        split = record.split if annotated else None
        if annotated and record.annotation:
            labels = encode_annotation(document.id, record.annotation)
            self.annotations.append(labels)
            self.has_own_splits |= split != hashed_split(document.text)
        if not annotated:
            self.metadata.add(record.metadata)
        self.has_transcripts |= is_transcript(document)
        if document.sentences is not None:
            self.given |= {"tokens", "sentences"}
        if document.turns:
            self.given.add("speakers")
        self.content.update(
            json.dumps([document.id, digest, document.genre, split, labels]).encode()
        )
        self.places.update(json.dumps(record.place).encode())
        self._rows.append(
            (document.id, len(self), digest, document.genre, split, record.place, words)
        )
        if len(self._rows) == _BATCH_ROWS:
            self._batches.append(table_from_rows(self._rows, DOCUMENTS))
            self._rows = []


def ingest(
    source: str,
    reading: ReadOptions,
    is_parsed: Callable[[str, Document], bool],
    warm_up: WarmUp,
    metadata: MetadataTable,
    *,
    annotated: bool,
) -> tuple[Listing, list[tuple[StoredFile, int]]]:
    """List a source, and set aside each text for which `is_parsed(digest, document)` is false.

    Those come in shards, each with its number of words.
    """
    session = current_session()
    listing, new = Listing(metadata), NewTexts(session, warm_up)
    label = f"Reading {'the labels of ' if annotated else ''}{short_name(source)}"
    for outcome in read_annotated(source, reading) if annotated else read_source(source, reading):
        if isinstance(outcome, Failure):
            listing.failures.append(outcome)
            continue
        document = outcome.to_parse
        digest, words = document.digest(), len(document.text.split())
        listing.add(outcome, digest, words, annotated=annotated)
        if not is_parsed(digest, document):
            new.add(digest, document, words)
        if len(listing) % _REPORT_EVERY == 0:
            session.display.progress(label, len(listing), None, "documents")
    new.save()
    session.display.progress(label, len(listing), len(listing), "documents")
    return listing, new.shards
