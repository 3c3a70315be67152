"""From a resolver's answer to one that knows the document's quotations."""

from collections.abc import Iterator
from dataclasses import replace

from corefinery.core.parse import Parse
from corefinery.core.resolution import Quotation, Resolution
from corefinery.knowledge.lexicon import Lexicon
from corefinery.quotes.addressees import find_addressees
from corefinery.quotes.cast import Cast
from corefinery.quotes.marks import find_stretches, paragraph_starts
from corefinery.quotes.participants import join_participants, mention_rows
from corefinery.quotes.story import Passage, Story
from corefinery.quotes.tagged import attribute_by_tags
from corefinery.quotes.turns import address_other_parties, find_conversations
from corefinery.quotes.untagged import infer_speakers


def with_quotations(
    parse: Parse, resolution: Resolution, lexicon: Lexicon, *, are_given: bool = False
) -> Resolution:
    """Attribute quotations, and join each `I` and `you` in them to the right person.

    That can add mentions, unless they `are_given`.
    """
    paragraphs = paragraph_starts(parse.text)
    if not (stretches := find_stretches(parse.text, paragraphs)):
        return resolution
    story = Story(parse, paragraphs, stretches)
    cast = Cast(story, resolution, lexicon)
    attribute_by_tags(story, cast)
    find_addressees(story, cast)
    for conversation in find_conversations(story, cast):
        infer_speakers(story, cast, conversation)
        address_other_parties(cast, conversation)
    joined = join_participants(story, cast, are_given=are_given)
    return replace(joined, quotations=tuple(_quotations(story, cast, joined)))


def _quotations(story: Story, cast: Cast, resolution: Resolution) -> Iterator[Quotation]:
    rows = mention_rows(resolution)
    for passages in _speeches(story):
        start, end = passages[0].stretch.start, passages[-1].stretch.end
        surest = max(passages, key=lambda passage: passage.confidence)
        if surest.speaker is None:
            yield Quotation(start, end, None, None, 0.0)
        else:
            figure = cast.figure(surest.speaker)
            span = figure.first, figure.after
            yield Quotation(start, end, span, rows.get(span), surest.confidence)


def _speeches(story: Story) -> list[list[Passage]]:
    """Each passage alone, but together those of a speech that runs over paragraphs."""
    speeches: list[list[Passage]] = []
    for passage in story.passages:
        last = speeches[-1][-1] if speeches else None
        is_open = last and not last.stretch.is_closed and last.after == passage.first
        if not (is_open and passage.continues):
            speeches.append([])
        speeches[-1].append(passage)
    return speeches
