"""Read a source once: list its documents, and save the texts that have no parse yet as shards."""

import hashlib
import json
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

from corefinery.core.document import Document, Record
from corefinery.core.errors import Failure
from corefinery.formats.splits import hashed_split
from corefinery.storage.annotations import encode_annotation
from corefinery.storage.manifests import StoredFile
from corefinery.storage.schemas import DOCUMENTS
from corefinery.tasks.session import Session, WarmUp
from corefinery.tasks.shards.parse import TEXTS

SMALLEST_SHARD, LARGEST_SHARD = 3_000, 100_000
SHARD_GROWTH = 16
"""A source's size is unknown until its end, so a shard gets this fraction of the words so far."""
_DOCUMENT_OVERHEAD = 10
"""In words. It keeps a shard of near-empty documents from growing without bound."""
_REPORT_EVERY = 500


@dataclass
class Plan:
    """Shards of texts to parse, saved in the workspace as they fill."""

    session: Session
    warm_up: WarmUp
    shards: list[tuple[StoredFile, int]] = field(default_factory=list)
    """Each with its number of words."""
    digests: set[str] = field(default_factory=set)
    _open: dict[str, Document] = field(default_factory=dict)
    _open_words: int = 0
    _saved_words: int = 0

    def add(self, digest: str, document: Document, words: int) -> None:
        if digest in self.digests:
            return
        self.session.start_cluster(self.warm_up)
        self.digests.add(digest)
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

    columns: dict[str, list[Any]] = field(
        default_factory=lambda: {name: [] for name in DOCUMENTS.schema.names}
    )
    """Of the `documents` table."""
    annotations: list[dict[str, Any]] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    has_own_splits: bool = False
    given: set[str] = field(default_factory=set)
    """What the documents supply besides their text."""
    content: Any = field(default_factory=lambda: hashlib.blake2b(digest_size=16))
    """A running hash of the documents and labels, wherever they lie."""

    def __len__(self) -> int:
        return len(self.columns["digest"])

    def add(self, record: Record, digest: str, words: int, *, annotated: bool) -> None:
        document, labels = record.document, None
        split = record.split if annotated else None
        if annotated and record.annotation:
            labels = encode_annotation(document.id, record.annotation)
            self.annotations.append(labels)
            self.has_own_splits |= split != hashed_split(document.text)
        if document.sentences is not None:
            self.given |= {"tokens", "sentences"}
        if document.turns:
            self.given.add("speakers")
        self.content.update(
            json.dumps([document.id, digest, document.genre, split, labels]).encode()
        )
        row = (document.id, len(self), digest, document.genre, split, record.place, words)
        for column, value in zip(self.columns.values(), row, strict=True):
            column.append(value)


def ingest(
    outcomes: Iterable[Record | Failure],
    plan: Plan,
    known: Container[str],
    report: Callable[[int], None],
    *,
    annotated: bool,
) -> Listing:
    """List a source, and plan each text whose digest is not `known`."""
    listing = Listing()
    for outcome in outcomes:
        if isinstance(outcome, Failure):
            listing.failures.append(outcome)
            continue
        digest, words = outcome.document.digest(), len(outcome.document.text.split())
        listing.add(outcome, digest, words, annotated=annotated)
        if digest not in known:
            plan.add(digest, outcome.document, words)
        if len(listing) % _REPORT_EVERY == 0:
            report(len(listing))
    plan.save()
    return listing
