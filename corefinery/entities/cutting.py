"""Where to cut a document into chunks of about equal length: at paragraphs, or else sentences."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from corefinery.core.document import Span

MAX_HEADING_WORDS = 12

_PARAGRAPH_GAP = re.compile(r"(?i)\n[^\S\n]*\n|\r\r|\u2029|</(?:p|div|li|tr|h\d|blockquote)>")
_CUTS = tuple(map(re.compile, (r"(?s).*[\n\r]", r"(?s).*</\w+>", r"[^\s<]*")))
"""Each matches a gap up to its cut. Markup that opens a sentence stays with that sentence."""
_SENTENCE_END = re.compile(r"[.!?…][\"'”’)\]]*$")


def cut_spans(text: str, sentences: Sequence[tuple[int, int]], max_words: int) -> list[Span]:
    """Spans that hold all the text but white space. Only a lone sentence exceeds `max_words`.

    Code and markup between two sentences count as words of the earlier one.
    """
    starts, size = [0], 0
    for paragraph in _paragraphs(text, sentences):
        sizes = [len(text[start:end].split()) for start, end in paragraph]
        is_whole = sum(sizes) <= max_words
        units = [(paragraph[0], sum(sizes))] if is_whole else zip(paragraph, sizes, strict=True)
        for unit, words in units:
            if size and size + words > max_words:
                starts.append(unit.start)
                size = 0
            size += words
    trimmed = (_trim(text, start, end) for start, end in pairwise([*starts, len(text)]))
    return [span for span in trimmed if span.start < span.end]


def _paragraphs(text: str, sentences: Sequence[tuple[int, int]]) -> Iterator[list[Span]]:
    """Each paragraph's sentences, widened to cover the gaps. A heading joins what it heads."""
    has_blank_lines = bool(_PARAGRAPH_GAP.search(text))
    paragraph, start = [], 0
    for (first, end), (following, _) in pairwise(sentences):
        gap = text[end:following]
        cut = end + next(found.end() for cut in _CUTS if (found := cut.match(gap)))
        paragraph.append(Span(start, cut))
        start = cut
        is_break = _PARAGRAPH_GAP.search(gap) if has_blank_lines else "\n" in gap
        if is_break and not _is_heading(text[first:end]):
            yield paragraph
            paragraph = []
    yield [*paragraph, Span(start, len(text))]


def _is_heading(sentence: str) -> bool:
    return len(sentence.split()) <= MAX_HEADING_WORDS and not _SENTENCE_END.search(sentence)


def _trim(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    return Span(end - len(piece.lstrip()), start + len(piece.rstrip()))
