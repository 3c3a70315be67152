"""Resolving a stream of documents in this process, for the API, the commands and spaCy."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import tee
from typing import NamedTuple

import numpy as np

from corefinery.appositions.detect import find_appositions
from corefinery.core.document import Annotation, Document, Record, Span
from corefinery.core.errors import CorefineryError, Failure
from corefinery.core.parse import Parse
from corefinery.core.result import Mention, Result
from corefinery.entities.assemble import build_result, describe_appositions
from corefinery.parsing.parser import Parser
from corefinery.resolvers.model import Model

_SURROGATE = re.compile("[\ud800-\udfff]")


class Parsed(NamedTuple):
    record: Record
    parse: Parse


class Resolved(NamedTuple):
    record: Record
    parse: Parse
    result: Result


def parse_records(parser: Parser, items: Iterable[Record | Failure]) -> Iterator[Parsed | Failure]:
    """One outcome an item, in order, reading no more than the parser's batch ahead."""
    items, ahead = tee(items)
    # A failure takes a place in the batch, so that a long run of them cannot pile up in memory.
    documents = (Document("", "") if isinstance(i, Failure) else _encodable(i) for i in ahead)
    for parse, item in zip(parser.parse(documents), items, strict=True):
        if isinstance(item, Failure):
            yield item
        elif isinstance(parse, Failure):
            yield replace(parse, place=item.place)
        else:
            yield Parsed(item, parse)


def resolve_parsed(
    model: Model, parsed: Parsed | Failure, *, singletons: bool, given_mentions: bool
) -> Resolved | Failure:
    """With `given_mentions`, link the spans of the record's annotation and no others."""
    if isinstance(parsed, Failure):
        return parsed
    record, parse = parsed
    try:
        given = _align(parse, record.annotation) if given_mentions else None
    except CorefineryError as error:
        return Failure(record.document.id, record.place, str(error))
    resolution = model.resolve(parse, given=None if given is None else list(given))
    appositions = find_appositions(parse)
    if parse.text != record.document.text:
        parse = replace(parse, text=record.document.text)
    result = build_result(
        parse, resolution, appositions, singletons=singletons, id=record.document.id
    )
    return Resolved(record, parse, _with_given_offsets(result, parse, given) if given else result)


def with_appositions_only(parsed: Parsed | Failure) -> Resolved | Failure:
    if isinstance(parsed, Failure):
        return parsed
    record, parse = parsed
    appositions = describe_appositions(parse, find_appositions(parse))
    result = Result(id=record.document.id, text=parse.text, appositions=appositions)
    return Resolved(record, parse, result)


def failed_result(failure: Failure, text: str = "") -> Result:
    return Result(id=failure.document_id, text=text, status="failed", reason=failure.reason)


def _encodable(record: Record) -> Document:
    """Parsers cannot hold half a surrogate pair. One character for one keeps every offset."""
    return replace(record.document, text=_SURROGATE.sub("\ufffd", record.document.text))


def _align(parse: Parse, annotation: Annotation | None) -> dict[tuple[int, int], Span]:
    """The given mentions by the tokens that they touch."""
    if annotation is None:
        raise CorefineryError('gives no mentions; add "clusters", or omit --given-mentions')
    given: dict[tuple[int, int], Span] = {}
    for span in sorted({Span(m.start, m.end) for cluster in annotation.clusters for m in cluster}):
        first = int(np.searchsorted(parse.end, span.start, side="right"))
        after = int(np.searchsorted(parse.start, span.end))
        if first >= after:
            raise CorefineryError(f"its mention {tuple(span)} holds no word; check the offsets")
        if (other := given.setdefault((first, after), span)) != span:
            raise CorefineryError(
                f"its mentions {tuple(other)} and {tuple(span)} cover the same tokens; "
                "drop one, or give tokens that tell them apart"
            )
    return given


def _with_given_offsets(result: Result, parse: Parse, given: dict[tuple[int, int], Span]) -> Result:
    """Hand back the caller's own spans, also where one ends inside a token."""
    spans = {
        (int(parse.start[first]), int(parse.end[after - 1])): span
        for (first, after), span in given.items()
    }

    def as_given(mention: Mention) -> Mention:
        start, end = spans[mention.start, mention.end]
        return replace(mention, start=start, end=end, text=result.text[start:end])

    clusters = (replace(c, mentions=tuple(map(as_given, c))) for c in result.clusters)
    return replace(result, clusters=tuple(clusters))
