"""Read a SOURCE: a file, folder, glob, archive, fsspec URL, corpus name, or `-`."""

import json
import logging
from collections.abc import Iterable, Iterator

from corefinery.core import limits
from corefinery.core.document import Record
from corefinery.core.errors import CorefineryError, Failure
from corefinery.formats.inputs import Omissions, printable
from corefinery.formats.metadata import json_value
from corefinery.formats.named import NAMES, read_named
from corefinery.formats.options import DEFAULT_OPTIONS, ReadOptions
from corefinery.formats.sources.locations import describe, locate, redact
from corefinery.formats.walking import Walker

logger = logging.getLogger(__name__)


def check_source(source: str) -> None:
    """Raise CorefineryError for a wrong path, without reading or downloading anything."""
    if source not in NAMES:
        locate(source)


def read_source(
    source: str, options: ReadOptions = DEFAULT_OPTIONS, omissions: Omissions | None = None
) -> Iterator[Record | Failure]:
    """Stream a source's documents in a stable order, with a Failure for each that is damaged.

    Files that were passed over are logged at the end. If no document could be read,
    CorefineryError is raised there.
    """
    walker = Walker(options, omissions or Omissions())
    outcomes = read_named(source, walker) if source in NAMES else walker.read(locate(source))
    first_failure, failures, has_read = None, 0, False
    for outcome in _checked(outcomes):
        if isinstance(outcome, Failure):
            first_failure, failures = first_failure or outcome, failures + 1
        else:
            has_read = True
        yield outcome
    for kind, count in walker.omissions.skipped.items():
        logger.warning("Skipped %s: %d, such as %s", kind, count, walker.omissions.examples[kind])
    if has_read:
        return
    if first_failure is None:
        raise CorefineryError(f"{redact(source)}: holds no documents")
    others = f"\nNothing could be read: {failures - 1} more failed." if failures > 1 else ""
    raise CorefineryError(f"{first_failure.place}: {first_failure.reason}{others}")


def _checked(outcomes: Iterable[Record | Failure]) -> Iterator[Record | Failure]:
    # Hashes, since the ids themselves would be most of the memory that a large corpus takes.
    seen: set[int] = set()
    for outcome in outcomes:
        if isinstance(outcome, Failure):
            yield Failure(printable(outcome.document_id), outcome.place, printable(outcome.reason))
        elif reason := _reason_to_refuse(outcome, seen):
            yield Failure(printable(outcome.document.id), outcome.place, printable(reason))
        else:
            seen.add(hash(outcome.document.id))
            yield outcome


def _reason_to_refuse(record: Record, seen: set[int]) -> str | None:
    document = record.document
    if hash(document.id) in seen:
        return f"the id {document.id!r} is repeated; give each document its own"
    if len(document.text) > limits.MAX_DOCUMENT_CHARACTERS:
        return (
            f"has {len(document.text):,} characters, over the limit of "
            f"{limits.MAX_DOCUMENT_CHARACTERS:,}; split it into several documents"
        )
    for name, value in _fields_with_text(record):
        try:
            name.encode()
            if not isinstance(value, str):
                value = json.dumps(json_value(value), ensure_ascii=False)
            value.encode()
        except UnicodeEncodeError as error:
            half = f"{error.object[error.start]!a}, half of a surrogate pair"
            return f"the field {name!a} holds {half}; repair or remove it"
        except (NotImplementedError, RecursionError, ValueError) as error:
            return f"the field {name!a} cannot be read ({describe(error)}); repair or remove it"
    return None


def _fields_with_text(record: Record) -> Iterator[tuple[str, object]]:
    """Everything in a record that could keep it from being stored or written."""
    document = record.document
    yield from (("id", document.id), ("text", document.text), ("genre", document.genre))
    yield "speakers", "".join(turn.speaker for turn in document.turns)
    words = document.syntax or ()
    yield "layout", "".join(f"{w.lemma}{w.upos}{w.xpos}{w.deprel}" for w in words)
    if annotation := record.annotation:
        yield "clusters", "".join(m.entity_type for cluster in annotation.clusters for m in cluster)
        yield "trees", "".join(annotation.trees)
    yield from record.metadata.items()
