"""Cut a document into the short passages that a model reads one at a time.

No sentence crosses a passage, so cutting is also how headlines, turns and paragraphs end
sentences. The cuts depend on the document alone, never on its neighbours in a batch.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from corefinery.core.arrays import Ints, expand_ranges
from corefinery.core.document import Document, Span
from corefinery.core.limits import SYMBOL_RUN

MAX_PASSAGE_CHARACTERS = 3_000

# Control characters, zero-width spaces and byte-order marks separate words as white space does.
_VISIBLE_RUN = re.compile(r"[^\s\x00-\x1f\x7f\u200b\ufeff]+")
_PARAGRAPH_END = re.compile(r"(?:\r\n?+|\n)[^\S\r\n]*+[\r\n]|[\f\u2029]")
# From best to worst. Each is greedy, so it finds the last such place. The three lower-case
# letters keep "Mr." and "U.S." from passing for the end of a sentence.
_CUTS = (
    re.compile(r"(?s).*[a-z]{3}[.!?][\"'”’)]*\s(?=\s*[\"'“‘(]?[A-Z])"),
    re.compile(r"(?s).*[.!?;][\"'”’)]*\s"),
    re.compile(r"(?s).*\n"),
    re.compile(r"(?s).*\s"),
)
# Models never met "Acme <ACM> said", and take the brackets for words. They know round ones.
_ANGLE_BRACKETS = re.compile(r"<([A-Za-z][^<>]{0,100}+)>")
# spaCy's models mistag contractions with a typographic apostrophe.
_APOSTROPHES = str.maketrans("‘’", "''")


@dataclass(frozen=True, slots=True)
class Passage:
    """Raw text that the model splits into tokens and sentences, or one given sentence."""

    words: list[str]
    """The given tokens, or else the runs between white space, spelt as models know them."""
    start: list[int]
    end: list[int]
    is_given_sentence: bool

    @property
    def text(self) -> str:
        """What the model reads: the words with one space between them."""
        return " ".join(self.words)

    def locate(self, start: Ints, end: Ints) -> tuple[Ints, Ints]:
        """Turn offsets into `text` of a raw passage into offsets into the document."""
        _, offsets = expand_ranges(np.array(self.start), np.array(self.end) + 1)
        return offsets[start], offsets[end - 1] + 1


def cut_passages(document: Document) -> Iterator[Passage]:
    """Yield the document's passages in order. None of them is empty."""
    if document.sentences is not None:
        for sentence in filter(None, document.sentences):
            yield _given_passage(document.text, sentence)
        return
    for block_start, block_end in pairwise(_forced_boundaries(document)):
        for start, end in _cut_block(document.text, block_start, block_end):
            text = _ANGLE_BRACKETS.sub(r"(\1)", document.text[start:end]).translate(_APOSTROPHES)
            if runs := list(_runs(text)):
                starts = [start + offset for offset, _ in runs]
                ends = [start + offset + len(word) for offset, word in runs]
                yield Passage([word for _, word in runs], starts, ends, is_given_sentence=False)


def _runs(text: str) -> Iterator[tuple[int, str]]:
    """Each with its offset. Models read a run of symbols as dashes, which they leave whole."""
    position = 0
    for start, end in (*(run.span() for run in SYMBOL_RUN.finditer(text)), (len(text),) * 2):
        yield from ((run.start(), run[0]) for run in _VISIBLE_RUN.finditer(text, position, start))
        if start < end:
            yield start, "-" * (end - start)
        position = end


def _given_passage(text: str, sentence: tuple[Span, ...]) -> Passage:
    words = [text[start:end].translate(_APOSTROPHES) for start, end in sentence]
    starts, ends = [start for start, _ in sentence], [end for _, end in sentence]
    return Passage(words, starts, ends, is_given_sentence=True)


def _forced_boundaries(document: Document) -> list[int]:
    offsets = {0, len(document.text), *document.breaks}
    offsets.update(offset for turn in document.turns for offset in (turn.start, turn.end))
    offsets.update(match.end() for match in _PARAGRAPH_END.finditer(document.text))
    return sorted(offsets)


def _cut_block(text: str, start: int, end: int) -> Iterator[Span]:
    while end - start > MAX_PASSAGE_CHARACTERS:
        limit = start + MAX_PASSAGE_CHARACTERS
        matches = (cut.match(text, start + MAX_PASSAGE_CHARACTERS // 4, limit) for cut in _CUTS)
        stop = next((match.end() for match in matches if match), limit)
        yield Span(start, stop)
        start = stop
    yield Span(start, end)
