"""Stretches of a document that stand alone, because each names the entities that it speaks of."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from operator import index
from typing import NamedTuple

from corefinery.core.edits import Edit, Replacement, apply_replacements, original_span
from corefinery.core.errors import CorefineryError

_AROUND_NAME = re.compile(r"(?i)^the |['’]s?$")


@dataclass(frozen=True, slots=True, kw_only=True)
class Chunk:
    """`start:end` of the original, rewritten as `text`."""

    text: str
    start: int
    end: int
    edits: tuple[Edit, ...]
    """Their `start:end` are in the whole original, and their `new_start:new_end` in `text`."""
    entities: tuple[int, ...]
    """The positions in `clusters` of the entities that it mentions, in order of appearance."""

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """Map `text[start:end]` back to the whole original."""
        opening = Edit(
            start=self.start, end=self.start, new_start=0, new_end=0, text="", confidence=1.0
        )
        first, last = original_span((opening, *self.edits), start, end)
        return first, max(first, last)


class Place(NamedTuple):
    """What chunking needs of a mention."""

    start: int
    end: int
    kind: str
    entity: int
    mention: int


class Chunker:
    """Rewrites any stretch of one document, in time that follows the stretch's length."""

    def __init__(
        self,
        text: str,
        mentions: Iterable[Place],
        replacements: Iterable[Replacement],
    ) -> None:
        """`replacements` are those that may be made."""
        self._text, self._mentions = text, sorted(mentions)
        self._changes: defaultdict[tuple[int | None, int | None], list[Replacement]]
        self._changes = defaultdict(list)
        for change in replacements:
            self._changes[change.entity, change.mention].append(change)

    def chunk(self, start: int, end: int) -> Chunk:
        start, end = index(start), index(end)
        if not 0 <= start <= end <= len(self._text):
            raise CorefineryError(
                f"({start}, {end}) is no span of this text, which has {len(self._text):,} "
                "characters. Give (start, end) offsets into result.text."
            )
        low, high = (bisect_left(self._mentions, (offset,)) for offset in (start, end))
        mentions = self._mentions[low:high]
        named = {place.entity for place in mentions if self._is_name(place)}
        # Results that earlier releases saved do not say which mention a replacement is for.
        chosen = [each for each in self._changes[None, None] if _is_inside(each, start, end)]
        for place in mentions:
            changes = self._changes.get((place.entity, place.mention))
            if not changes or not all(_is_inside(each, start, end) for each in changes):
                continue
            # The other changes are to verbs.
            own = min(changes, key=lambda change: abs(change.start - place.start))
            is_named = place.entity in named or _is_named_inside(own, start, end)
            if not (is_named or _holds(chosen, own)):
                chosen += changes
                named.add(place.entity)
        chosen.sort(key=lambda change: change.start)
        text, edits = apply_replacements(self._text, chosen, start, end)
        entities = tuple(dict.fromkeys(place.entity for place in mentions))
        return Chunk(text=text, start=start, end=end, edits=edits, entities=entities)

    def _is_name(self, place: Place) -> bool:
        """A bare surname that may be expanded does not count."""
        return place.kind == "name" and (place.entity, place.mention) not in self._changes


def _is_inside(change: Replacement, start: int, end: int) -> bool:
    return start <= change.start and change.end <= end


def _is_named_inside(change: Replacement, start: int, end: int) -> bool:
    before, after = change.named_before, change.named_after
    return (before is not None and start <= before) or (after is not None and after <= end)


def _holds(made: Iterable[Replacement], change: Replacement) -> bool:
    """Whether the name was put in as part of another: `Ann's firm` also names Ann."""
    name = _AROUND_NAME.sub("", change.text)
    texts = (each.text for each in made if name in each.text)
    return any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text) for text in texts)
