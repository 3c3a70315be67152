"""The prose of a marked-up text, and the way between its offsets and those of the source."""

import html
import re
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from corefinery.core.arrays import Ints

_LONE_CR = re.compile(r"\r(?!\n)")
_ACTIVE_IN_MARKDOWN = re.compile(
    r"[\\`*\[\]<>|~{}]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|(?<!\S)#|!$"
    # What would open a list, were the name to start a line.
    r"|^[-+=]"
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")


class Syntax(IntEnum):
    """How text is written in some place of the source. The numbers are stored."""

    FIXED = 0
    """It cannot be changed, as in a link whose text is also its address."""
    PLAIN = 1
    HTML = 2
    MARKDOWN = 3


@dataclass(frozen=True, eq=False)
class Prose:
    """Plain text in pieces, each from a span of the source.

    A piece is a copy of its span, or else one character: `&` for `&amp;`, a space for inline code,
    a line end for the end of a block.
    """

    text: str
    bounds: Ints
    """Piece `p` is `text[bounds[p] : bounds[p + 1]]`."""
    start: Ints
    """Where each piece starts in the source."""
    end: Ints
    syntax: Ints
    code_subjects: Ints
    """Offsets into `text` where code opened a sentence, and so is probably its missing subject."""

    @classmethod
    def of_plain(cls, text: str) -> "Prose":
        """Plain text is its own prose."""
        ends, plain = np.array([len(text)]), np.array([Syntax.PLAIN])
        return cls(with_line_feeds(text), np.append(0, ends), np.array([0]), ends, plain, ends[:0])

    def to_source(self, start: Ints, end: Ints) -> tuple[Ints, Ints]:
        """Turn non-empty spans of `text` into spans of the source."""
        first, last = self._piece(start), self._piece(end - 1)
        return (
            self.start[first] + (start - self.bounds[first]),
            self.end[last] - (self.bounds[last + 1] - end),
        )

    def from_source(self, start: Ints, end: Ints) -> tuple[Ints, Ints]:
        """The prose within spans of the source. A span with none gets `start >= end`."""
        if not len(self.start):
            return np.zeros_like(start), np.zeros_like(end)
        first = np.minimum(self.end.searchsorted(start, "right"), len(self.start) - 1)
        last = np.maximum(self.start.searchsorted(end) - 1, 0)
        return self._within(first, start), self._within(last, end)

    def written(self, source: str, start: int, end: int, new_text: str) -> str | None:
        """What to write in the source to make `text[start:end]` read `new_text`.

        None where no edit may be made, since it would remove markup or change an address.
        """
        (first,), (after,) = self.to_source(np.array([start]), np.array([end]))
        pieces = slice(self._piece(np.array(start)), self._piece(np.array(end - 1)) + 1)
        syntax = Syntax(self.syntax[pieces].min())
        if syntax == Syntax.PLAIN:
            return new_text
        is_only_prose = html.unescape(source[first:after]).split() == self.text[start:end].split()
        if syntax == Syntax.FIXED or not is_only_prose or source.endswith(("\\", "<"), 0, first):
            return None
        if syntax == Syntax.HTML:
            return html.escape(new_text, quote=False)
        return _LIST_NUMBER.sub(r"\1\\\2", _ACTIVE_IN_MARKDOWN.sub(r"\\\g<0>", new_text))

    def _piece(self, offset: Ints) -> Ints:
        return self.bounds.searchsorted(offset, "right") - 1

    def _within(self, piece: Ints, offset: Ints) -> Ints:
        moved = self.bounds[piece] + np.maximum(offset - self.start[piece], 0)
        within: Ints = np.minimum(moved, self.bounds[piece + 1])
        return within


def with_line_feeds(text: str) -> str:
    """The same offsets, with a line feed wherever a carriage return alone ends a line."""
    return _LONE_CR.sub("\n", text) if "\r" in text else text
