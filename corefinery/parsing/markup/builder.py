"""Collects a text's prose piece by piece, in the source's order."""

import re

import numpy as np

from corefinery.core.prose import Prose, Syntax

LEFT_OUT = "\ufffc"
"""Stands for what is not prose in the text that a markup parser is given."""

_NOT_PROSE = re.compile(
    # Addresses, without the punctuation that follows them.
    r"(?:\b(?:https?|ftp|file)://|\bwww\."
    # Paths, alone or after a bare domain.
    r"|(?<![^\s(\"'“‘])(?:~|\.\.?|[A-Z]:|[a-z\d-]++(?:\.[a-z]{2,}+)++)?[/\\](?=[\w.]))"
    r"\S*[^\s.,;:!?)\]\"'”’]"
    r"|(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)++"
    # Templates, formulas, footnote numbers, and the fences of call-outs.
    r"|\{\{[^{}]*+\}\}|\{%[^{}%]*+%\}|\$\$[^$\n]*+\$\$|\[\d{1,3}\]|(?<!\S):::++\w*+"
    rf"|{LEFT_OUT}++"
)
_SENTENCE_ENDS = ".!?:"


class ProseBuilder:
    def __init__(self) -> None:
        self._texts: list[str] = []
        self._pieces: list[tuple[int, int, Syntax]] = []
        self._code_subjects: list[int] = []
        self._length = self._position = 0
        self._last_visible = ""
        """Of the open block."""

    def add(self, text: str, start: int, end: int, syntax: Syntax) -> None:
        """Append the prose that `start:end` of the source stands for."""
        visible = text.rstrip()
        if text and start >= self._position and (visible or self._last_visible):
            self._append(text if len(text) == end - start else text[0], start, end, syntax)
            self._last_visible = visible[-1:] or self._last_visible

    def add_space(self) -> None:
        self.add(" ", self._position, self._position, Syntax.FIXED)

    def add_line_end(self) -> None:
        self.add("\n", self._position, self._position, Syntax.FIXED)

    def add_code(self) -> None:
        """Leave a gap for inline code."""
        if self._last_visible in _SENTENCE_ENDS:
            self._code_subjects.append(self._length)
        self.add_space()

    def end_block(self) -> None:
        """End the sentence and the paragraph."""
        self.add_line_end()
        self.add_line_end()
        self._last_visible = ""

    def build(self) -> Prose:
        text = _NOT_PROSE.sub(lambda found: " " * len(found[0]), "".join(self._texts))
        start, end, syntax = np.array(self._pieces, dtype=np.int64).reshape(-1, 3).T
        bounds = np.cumsum([0, *map(len, self._texts)])
        return Prose(text, bounds, start, end, syntax, np.array(self._code_subjects, np.int64))

    def _append(self, text: str, start: int, end: int, syntax: Syntax) -> None:
        self._texts.append(text)
        self._pieces.append((start, end, syntax))
        self._length += len(text)
        self._position = end
