"""Changes to a text, and the offsets that lead back from the changed text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

RECOMMENDED_THRESHOLD = 0.8
"""For text that goes into an index. `python -m benchmarks.rewriting` gives the curve behind it."""

PRONOUN, DESCRIPTION, SURNAME = "pronoun", "description", "surname"


@dataclass(frozen=True, slots=True, kw_only=True)
class Replacement:
    """New `text` for a mention, or for a verb that must agree with a pronoun's new text."""

    start: int
    end: int
    text: str
    confidence: float
    """How surely the mention stands for the name that replaces it."""
    kind: str = PRONOUN
    """`pronoun`, `description` or `surname`. A verb has its pronoun's kind, entity and mention."""
    entity: int | None = None
    mention: int | None = None
    """The mention is `result.clusters[entity][mention]`."""
    named_before: int | None = None
    """Where the prose last states the name before the mention: the start of those words."""
    named_after: int | None = None
    """Where it next does: the end of those words. A chunk that holds either needs no edit."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Edit:
    """A replacement as made: `start:end` of the original became `new_start:new_end`."""

    start: int
    end: int
    new_start: int
    new_end: int
    text: str
    confidence: float
    kind: str = PRONOUN


def choose_replacements(
    replacements: Iterable[Replacement], threshold: float
) -> tuple[Replacement, ...]:
    """Those to make, in text order."""
    sure = (each for each in replacements if each.confidence >= threshold)
    return tuple(sorted(sure, key=lambda each: each.start))


def apply_replacements(
    text: str, replacements: Iterable[Replacement], start: int = 0, end: int | None = None
) -> tuple[str, tuple[Edit, ...]]:
    """Rewrite `text[start:end]`, given replacements that lie in it, in order."""
    pieces, edits, position, growth = [], [], start, -start
    for change in replacements:
        new_start = change.start + growth
        edit = Edit(
            start=change.start,
            end=change.end,
            new_start=new_start,
            new_end=new_start + len(change.text),
            text=change.text,
            confidence=change.confidence,
            kind=change.kind,
        )
        edits.append(edit)
        pieces += [text[position : edit.start], edit.text]
        position, growth = edit.end, edit.new_end - edit.end
    return "".join([*pieces, text[position:end]]), tuple(edits)


def original_span(edits: Sequence[Edit], start: int, end: int) -> tuple[int, int]:
    """Map `start:end` of a rewritten text back to the original, given the rewrite's edits.

    A span that touches part of a replacement grows to cover all that was replaced.
    """
    if before := bisect_right(edits, start, key=lambda edit: edit.new_start):
        edit = edits[before - 1]
        start = edit.start if start < edit.new_end else start - edit.new_end + edit.end
    if before := bisect_left(edits, end, key=lambda edit: edit.new_start):
        edit = edits[before - 1]
        end = edit.end + max(end - edit.new_end, 0)
    return start, end
