"""From a resolver's answer to one that knows the document's quotations."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from corefinery.core.parse import Parse
from corefinery.core.resolution import Quotation, Resolution
from corefinery.knowledge.lexicon import Lexicon
from corefinery.quotes.addressees import find_addressees
from corefinery.quotes.cast import Cast
from corefinery.quotes.marks import find_stretches, paragraph_starts
from corefinery.quotes.participants import join_participants, restate_links
from corefinery.quotes.story import Passage, Story
from corefinery.quotes.tagged import attribute_by_tags
from corefinery.quotes.turns import follow_turns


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
    follow_turns(story, cast)
    entity, ruled = join_participants(story, cast)

    is_resolved = cast.resolved_row >= 0
    sizes = Counter(entity)
    is_joined = np.array([sizes[each] > 1 for each in entity], dtype=np.bool_)
    kept = np.flatnonzero(is_resolved if are_given else is_resolved | is_joined)
    joined = cast.mentions.take(kept).resolution(*restate_links(cast, entity, ruled, kept))
    # A name's class depends on the mentions around it, so the resolver's own are kept.
    classes = joined.semantic_class.copy()
    classes[is_resolved[kept]] = resolution.semantic_class[cast.resolved_row[is_resolved]]
    position = {row: number for number, row in enumerate(kept.tolist())}
    return replace(
        joined, semantic_class=classes, quotations=tuple(_quotations(story, cast, position))
    )


def _quotations(story: Story, cast: Cast, position: dict[int, int]) -> Iterator[Quotation]:
    """One for each passage, but one for all the paragraphs that a speech runs over."""
    runs: list[list[Passage]] = []
    for passage in story.passages:
        last = runs[-1][-1] if runs else None
        if (
            last
            and passage.continues
            and not last.stretch.is_closed
            and last.after == passage.first
        ):
            runs[-1].append(passage)
        else:
            runs.append([passage])
    for run in runs:
        surest = max(run, key=lambda passage: passage.confidence)
        speaker, mention = None, None
        if surest.speaker in cast.row_of:
            row = cast.row_of[surest.speaker]
            speaker = int(cast.mentions.first[row]), int(cast.mentions.after[row])
            mention = position.get(row)
        elif surest.speaker is not None:
            speaker = surest.speaker, surest.speaker + 1
        yield Quotation(
            run[0].stretch.start, run[-1].stretch.end, speaker, mention, surest.confidence
        )
