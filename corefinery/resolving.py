"""From text to `Result`: the one path that the API, the commands, spaCy and the pipeline take.

`resolve_records` is the whole path, and `resolve_parses` its second half. Both are lazy streams
that give one outcome a document, in order. A document that goes wrong becomes a `Failure`.
Workers take that half in two steps, `prepare` and `resolve_prepared`, and skip what is unchanged.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import repeat
from typing import NamedTuple, TypeVar

from corefinery.core.batches import in_batches
from corefinery.core.document import Document, Record, Span
from corefinery.core.errors import FATAL_ERRORS, Failure
from corefinery.core.parse import Parse
from corefinery.core.result import Mention, Result
from corefinery.entities.assemble import build_result, describe_appositions
from corefinery.entities.source_offsets import in_source
from corefinery.parsing.parser import BATCH_CHARACTERS, Parser
from corefinery.resolvers.appositions import appositions_beside, best_appositions
from corefinery.resolvers.model import Model

_SHORTEST_TEXT = 50
"""What an empty or failed document counts for in a batch, so that they cannot pile up in memory."""
_SURROGATE = re.compile("[\ud800-\udfff]")

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
WithText = TypeVar("WithText", Document, Parse)
GivenMentions = Mapping[tuple[int, int], Span]
"""The only mentions to link: each one's character offsets, by its tokens `(first, after)`."""


class Resolved(NamedTuple):
    """A result with what it was made from, which writers of corpus formats need."""

    record: Record
    parse: Parse
    result: Result


class Informed(NamedTuple):
    """A result with its parse, as corrected by what the model knows of names."""

    parse: Parse
    result: Result


class Prepared(NamedTuple):
    """A document that is ready for a model to read."""

    source: Parse
    readable: Parse
    """Without markup, or characters that no model can read."""
    informed: Parse
    """The same, corrected by what the model knows of names."""
    given: GivenMentions | None

    @property
    def plain(self) -> Parse:
        """The informed parse, with any unreadable characters back in its text."""
        text = self.source.plain.text
        return self.informed if self.informed.text is text else replace(self.informed, text=text)


class _Parsed(NamedTuple):
    record: Record
    parse: Parse
    given: GivenMentions | None = None


def resolve_records(
    model: Model, parser: Parser, records: Iterable[Record | Failure], *, singletons: bool = False
) -> Iterator[Resolved | Failure]:
    """Parse and resolve documents. Where a record has an annotation, link its mentions only."""
    for batch in in_batches(records, BATCH_CHARACTERS, _record_size):
        outcomes = [_align_mentions(outcome) for outcome in _parse(parser, batch)]
        parsed = [outcome for outcome in outcomes if isinstance(outcome, _Parsed)]
        parses, given = [each.parse for each in parsed], [each.given for each in parsed]
        results = resolve_parses(model, parses, given=given, singletons=singletons)
        yield from _attach_results(outcomes, results)


def resolve_parses(
    model: Model,
    parses: Iterable[Parse],
    *,
    given: Iterable[GivenMentions | None] | None = None,
    singletons: bool = False,
) -> Iterator[Result | Failure]:
    """Resolve parsed documents. A parse has no id, so neither has its outcome."""

    def resolve(batch: Sequence[tuple[Parse, GivenMentions | None]]) -> Iterator[Result]:
        prepared = [prepare(model, *each) for each in batch]
        return (each.result for each in _resolve(model, prepared, singletons))

    documents = zip(parses, repeat(None) if given is None else given, strict=given is not None)
    for batch in in_batches(documents, BATCH_CHARACTERS, lambda each: _size(each[0].text)):
        yield from _confine_errors(resolve, batch)


def resolve_prepared(
    model: Model, documents: Iterable[Prepared], *, singletons: bool = False
) -> Iterator[Informed | Failure]:
    """Like `resolve_parses`, for a caller that reads the informed parses before and after."""
    for batch in in_batches(documents, BATCH_CHARACTERS, lambda each: _size(each.source.text)):
        yield from _confine_errors(lambda part: _resolve(model, part, singletons), batch)


def prepare(model: Model, parse: Parse, given: GivenMentions | None = None) -> Prepared:
    readable = _without_surrogates(parse.plain)
    return Prepared(parse, readable, model.inform(readable, _token_spans(given)), given)


def _resolve(model: Model, batch: Sequence[Prepared], singletons: bool) -> Iterator[Informed]:
    appositions = appositions_beside(model, [each.readable for each in batch])
    resolutions = model.resolve_each([(each.informed, _token_spans(each.given)) for each in batch])
    for document, resolution in zip(batch, resolutions, strict=True):
        source, given, parse = document.source, document.given, document.plain
        if (apposed := resolution.appositions) is None:
            apposed = next(appositions)
        result = in_source(build_result(parse, resolution, apposed, singletons=singletons), source)
        result = _with_given_offsets(result, source, given) if given else result
        yield Informed(over_source(parse, source), result)


def _token_spans(given: GivenMentions | None) -> list[tuple[int, int]] | None:
    return None if given is None else list(given)


def detect_appositions(
    parser: Parser, records: Iterable[Record | Failure]
) -> Iterator[Resolved | Failure]:
    """Like `resolve_records` with no linking: the results hold only appositions."""

    def detect(parses: Sequence[Parse]) -> Iterator[Result]:
        for parse, found in zip(parses, best_appositions(parses), strict=True):
            yield Result(text=parse.text, appositions=describe_appositions(parse, found))

    for batch in in_batches(records, BATCH_CHARACTERS, _record_size):
        outcomes = list(_parse(parser, batch))
        parses = [outcome.parse for outcome in outcomes if isinstance(outcome, _Parsed)]
        yield from _attach_results(outcomes, _confine_errors(detect, parses))


def failed_result(failure: Failure, text: str = "") -> Result:
    return Result(id=failure.document_id, text=text, status="failed", reason=failure.reason)


def _parse(parser: Parser, batch: Sequence[Record | Failure]) -> Iterator[_Parsed | Failure]:
    documents = (each.to_parse for each in batch if isinstance(each, Record))
    parses = parser.parse(map(_without_surrogates, documents))
    for record in batch:
        if isinstance(record, Failure):
            yield record
        elif isinstance(parse := next(parses), Failure):
            yield _failure(record, parse.reason)
        else:
            yield _Parsed(record, replace(parse, text=record.document.text))


def _align_mentions(parsed: _Parsed | Failure) -> _Parsed | Failure:
    """Find the tokens that each mention of the record's annotation touches."""
    if isinstance(parsed, Failure) or parsed.record.annotation is None:
        return parsed
    record, parse, clusters = parsed.record, parsed.parse, parsed.record.annotation.clusters
    given: dict[tuple[int, int], Span] = {}
    for span in sorted({Span(m.start, m.end) for cluster in clusters for m in cluster}):
        first, after = parse.token_span(*span)
        if first >= after:
            return _failure(record, f"its mention {tuple(span)} holds no word; check the offsets")
        if (other := given.setdefault((first, after), span)) != span:
            return _failure(
                record,
                f"its mentions {tuple(other)} and {tuple(span)} cover the same tokens; "
                "drop one, or give tokens that tell them apart",
            )
    return _Parsed(record, parse, given)


def over_source(plain: Parse, source: Parse) -> Parse:
    """A parse of the prose, with the source's text and offsets."""
    if source.plain is source:
        return plain
    return replace(plain, text=source.text, start=source.start, end=source.end, prose=source.prose)


def _with_given_offsets(result: Result, parse: Parse, given: GivenMentions) -> Result:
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


def _confine_errors(
    process: Callable[[Sequence[Item]], Iterable[Outcome]], batch: Sequence[Item]
) -> Iterator[Outcome | Failure]:
    """Process a batch together, and after an exception take what is left of it one at a time."""
    done = 0
    try:
        for result in process(batch):
            done += 1
            yield result
        return
    except FATAL_ERRORS:
        raise
    except Exception as error:
        failure = Failure("", "", f"{type(error).__name__}: {error}")
    if len(batch) == 1:
        yield failure
    else:
        for item in batch[done:]:
            yield from _confine_errors(process, [item])


def _attach_results(
    outcomes: Iterable[_Parsed | Failure], results: Iterator[Result | Failure]
) -> Iterator[Resolved | Failure]:
    """Give each parsed record the next result, and let earlier failures keep their places."""
    for outcome in outcomes:
        if isinstance(outcome, Failure):
            yield outcome
        elif isinstance(result := next(results), Failure):
            yield _failure(outcome.record, result.reason)
        else:
            named = replace(result, id=outcome.record.document.id)
            yield Resolved(outcome.record, outcome.parse, named)


def _failure(record: Record, reason: str) -> Failure:
    return Failure(record.document.id, record.place, reason)


def _without_surrogates(item: WithText) -> WithText:
    """Replace each half of a surrogate pair, which no model can read, keeping every offset."""
    text, count = _SURROGATE.subn("\ufffd", item.text)
    return replace(item, text=text) if count else item


def _record_size(record: Record | Failure) -> int:
    return _size("" if isinstance(record, Failure) else record.document.text)


def _size(text: str) -> int:
    return max(len(text), _SHORTEST_TEXT)
