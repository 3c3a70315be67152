"""Stretches of a document that stand alone, because each names the entities that it speaks of."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import index
from typing import NamedTuple

from corefinery.core.edits import Edit, Replacement, apply_replacements, original_span
from corefinery.core.errors import CorefineryError

_WORD = re.compile(r"\w\w+")
_FUNCTION_WORDS = re.compile(
    r"(?i)the|an|this|that|these|those|of|and|for|in|his|her|its|their|my|our|your"
)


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
        names: Sequence[str | None],
        mentions: Iterable[Place],
        replacements: Iterable[Replacement],
    ) -> None:
        """`names` has one for each entity, and `replacements` are those that may be made."""
        self._text, self._names, self._mentions = text, names, sorted(mentions)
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
        named = {place.entity for place in mentions if self._bears_name(place, end)}
        shown = " ".join(self._text[start:end].split())
        # Results that earlier releases saved do not say which mention a replacement is for.
        chosen = [each for each in self._changes[None, None] if _is_inside(each, start, end)]
        for place in mentions:
            changes = self._changes.get((place.entity, place.mention))
            if not changes or not all(_is_inside(each, start, end) for each in changes):
                continue
            if place.entity not in named and not _holds(shown, self._names[place.entity] or ""):
                chosen += changes
                named.add(place.entity)
                # `Ann's firm` also names Ann.
                shown += "".join(f"\n{change.text}" for change in changes)
        chosen.sort(key=lambda change: change.start)
        text, edits = apply_replacements(self._text, chosen, start, end)
        entities = tuple(dict.fromkeys(place.entity for place in mentions))
        return Chunk(text=text, start=start, end=end, edits=edits, entities=entities)

    def _bears_name(self, place: Place, end: int) -> bool:
        """Whether a mention needs no name put in, because it is one or repeats a word of one."""
        if place.kind == "pronoun" or (place.entity, place.mention) in self._changes:
            return False
        if place.kind == "name":
            return True
        words = set(_WORD.findall(self._text, place.start, min(place.end, end)))
        own = _WORD.findall(self._names[place.entity] or "")
        return any(word in words and not _FUNCTION_WORDS.fullmatch(word) for word in own)


def _is_inside(change: Replacement, start: int, end: int) -> bool:
    return start <= change.start and change.end <= end


def _holds(text: str, name: str) -> bool:
    """Whether the name stands in the text as whole words, whatever its article."""
    name = re.sub(r"(?i)^(the|an?) ", "", name)
    position = text.find(name) if name else -1
    while position >= 0:
        after = position + len(name)
        if not (text[position - 1 : position].isalnum() or text[after : after + 1].isalnum()):
            return True
        position = text.find(name, after)
    return False
