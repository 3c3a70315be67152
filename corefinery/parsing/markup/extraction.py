"""From a marked-up document to the plain one that a model reads, and from its parse back."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from corefinery.core.crawled import Repair
from corefinery.core.document import Document, Span, Turn
from corefinery.core.markup import Markup
from corefinery.core.parse import Parse
from corefinery.core.prose import Prose, Syntax, with_line_feeds
from corefinery.parsing.markup.builder import ProseBuilder
from corefinery.parsing.markup.html import HtmlReader
from corefinery.parsing.markup.markdown import read_markdown
from corefinery.parsing.markup.mdx import read_mdx

_FRONT_MATTER = re.compile(
    r"(?s)\ufeff?(?:\s*+(---|\+\+\+)[ \t\r]*+\n(?=\s*+[#\w\"'\[{]).*?^(?:\1|\.\.\.)[ \t\r]*+$)?",
    re.M,
)
_SETTING = re.compile(r"(?m)^[\w\"' .-]++[:=]")


def extract_prose(source: str, markup: Markup) -> Prose | None:
    """Headings, paragraphs, list items and cells become paragraphs. None for plain text."""
    if markup == "plain":
        return None
    text, prose = _without_front_matter(with_line_feeds(source)), ProseBuilder()
    if markup == "html":
        HtmlReader(prose).read(text)
    elif markup == "mdx":
        read_mdx(text, prose)
    else:
        read_markdown(text, prose)
    return prose.build()


def repaired_prose(document: Document) -> Prose | None:
    """A plain text without what a crawl has left in it. None if there is no such thing."""
    source, pieces, position = with_line_feeds(document.text), list[Repair](), 0
    for repair in sorted(document.repairs(), key=lambda each: (each.start, -each.end)):
        if repair.start >= position:
            pieces += [Repair(position, repair.start, source[position : repair.start]), repair]
            position = repair.end
    if not pieces:
        return None
    pieces.append(Repair(position, len(source), source[position:]))
    pieces = [piece for piece in pieces if piece.text]
    start, end = np.array([piece[:2] for piece in pieces], dtype=np.int64).reshape(-1, 2).T
    texts, syntax = [piece.text for piece in pieces], np.full(len(pieces), Syntax.PLAIN)
    return Prose("".join(texts), np.cumsum([0, *map(len, texts)]), start, end, syntax, start[:0])


def plain_document(document: Document, prose: Prose) -> Document:
    """The document that the prose is, with any given tokens, turns and breaks in their places."""

    def moved(spans: Sequence[Span | Turn]) -> list[Span]:
        start, end = np.array([span[:2] for span in spans], dtype=np.int64).reshape(-1, 2).T
        return list(map(Span, *(each.tolist() for each in prose.from_source(start, end))))

    sentences = document.sentences and tuple(tuple(moved(each)) for each in document.sentences)
    if any(not prose.text[slice(*token)].strip() for each in sentences or () for token in each):
        raise ValueError("one of its given tokens is markup, not prose")
    spoken = zip(moved(document.turns), document.turns, strict=True)
    return replace(
        document,
        text=prose.text,
        markup="plain",
        sentences=sentences,
        turns=tuple(Turn(*span, turn.speaker) for span, turn in spoken if span.start < span.end),
        breaks=tuple(span.start for span in moved([Span(at, at) for at in document.breaks])),
    )


def source_parse(plain: Parse, source: str, prose: Prose) -> Parse:
    """The parse of the prose, with offsets into the source."""
    start, end = prose.to_source(plain.start, plain.end)
    return replace(plain, text=source, start=start, end=end, prose=prose)


def _without_front_matter(text: str) -> str:
    """Blank a byte-order mark, and YAML or TOML. Prose between two rules has no setting in it."""
    found = _FRONT_MATTER.match(text)
    length = found.end() if found and _SETTING.search(found[0]) else int(text.startswith("\ufeff"))
    return "\n" * length + text[length:]
