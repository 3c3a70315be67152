"""Annotated documents, each in one of train, dev and test."""

import hashlib
import logging
from collections.abc import Iterator
from dataclasses import replace

from corefinery.core.document import Record, Split
from corefinery.core.errors import CorefineryError, Failure
from corefinery.formats.options import DEFAULT_OPTIONS, ReadOptions
from corefinery.formats.reading import read_source
from corefinery.formats.sources.locations import redact

logger = logging.getLogger(__name__)

_SPLIT_BY_TENTH: dict[int, Split] = {0: "test", 1: "dev"}


def read_annotated(
    source: str, options: ReadOptions = DEFAULT_OPTIONS
) -> Iterator[Record | Failure]:
    """Stream the documents that have labels, once each, with `annotation` and `split` set.

    A source's own split is kept. Otherwise a hash of the text sends a tenth to dev and a tenth to
    test, so a document stays where it is when others come and go.
    """
    seen: set[bytes] = set()
    duplicates = unlabelled = 0
    for outcome in read_source(source, options):
        if isinstance(outcome, Failure):
            yield outcome
        elif outcome.annotation is None:
            unlabelled += 1
        elif (digest := _text_digest(outcome.document.text)) in seen:
            duplicates += 1
        else:
            seen.add(digest)
            yield replace(outcome, split=outcome.split or hashed_split(outcome.document.text))
    if not seen:
        raise CorefineryError(
            f"{redact(source)}: no document has coreference labels; give CoNLL-U with Entity=, "
            "CoNLL-2012, jsonlines, ACE, OntoNotes or .brackets files"
        )
    if duplicates:
        logger.warning("Skipped documents that repeat an earlier one's text: %d", duplicates)
    if unlabelled and source != "sample":
        logger.warning("Skipped documents without coreference labels: %d", unlabelled)


def hashed_split(text: str) -> Split:
    return _SPLIT_BY_TENTH.get(int.from_bytes(_text_digest(text)) % 10, "train")


def _text_digest(text: str) -> bytes:
    """Ignore white space, which is all that differs between formats of one text."""
    return hashlib.blake2b("".join(text.split()).encode(), digest_size=16).digest()
