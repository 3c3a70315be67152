"""The prose of CommonMark with GitHub's extensions, found with pulldown-cmark."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyromark

from corefinery.core.arrays import Ints
from corefinery.core.prose import Syntax
from corefinery.parsing.markup.builder import ProseBuilder
from corefinery.parsing.markup.html import HtmlReader

_OPTIONS = (
    pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_GFM
    | pyromark.Options.ENABLE_HEADING_ATTRIBUTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_WIKILINKS
)
_INLINE = ("Emphasis", "Strong", "Strikethrough", "Link", "Image")
_ADDRESS_LINKS = ("Autolink", "Email")
_LINKS_BY_THEIR_TEXT = ("Shortcut", "Collapsed", {"WikiLink": {"has_pothole": False}})


def read_markdown(text: str, prose: ProseBuilder, kept: Ints | None = None) -> None:
    """`kept` has the offsets of the characters to parse, if not all are."""
    html = HtmlReader(prose)
    # For each open element, how its text is written; None where that is not prose.
    open_syntax: list[Syntax | None] = [Syntax.MARKDOWN]
    html_lines: list[tuple[int, int]] = []
    skipping_before = html.skipping
    for event, start, end in _events(text, np.arange(len(text)) if kept is None else kept):
        kind, content = _named(event)
        syntax = None if html.skipping else open_syntax[-1]
        if kind == "Start":
            element, details = _named(content)
            open_syntax.append(_syntax_within(element, details, open_syntax[-1]))
            if element not in _INLINE:
                prose.end_block()
                skipping_before = html.skipping
        elif kind == "End":
            open_syntax.pop()
            if html_lines:
                html.read(_joined(text, html_lines), html_lines[0][0])
                html_lines.clear()
            elif _named(content)[0] not in _INLINE:
                # A tag that a paragraph leaves open hides nothing after it.
                html.skipping = skipping_before
            if _named(content)[0] not in _INLINE:
                prose.end_block()
                skipping_before = html.skipping
        elif kind == "Html":
            html_lines.append((start, end))
        elif kind == "InlineHtml":
            html.read(text[start:end], start)
        elif syntax is None:
            continue
        elif kind == "Text":
            prose.add(content, start, end, syntax)
        elif kind in ("SoftBreak", "HardBreak"):
            prose.add(" " if kind == "SoftBreak" else "\n", start, end, syntax)
        elif kind == "Code":
            prose.add_code()


def _events(text: str, kept: Ints) -> Iterator[tuple[Any, int, int]]:
    """The parser's events, with offsets into `text` in place of its offsets in bytes."""
    characters = np.frombuffer(text.encode("utf-32-le"), np.uint32)[kept]
    sizes = 1 + np.searchsorted([0x80, 0x800, 0x10000], characters, "right")
    offset_of_byte = np.append(np.repeat(kept, sizes), len(text))
    parsed = characters.tobytes().decode("utf-32-le")
    for event, span in pyromark.events_with_range(parsed, options=_OPTIONS):
        start = int(offset_of_byte[span["start"]])
        is_empty = span["end"] == span["start"]
        yield event, start, start if is_empty else int(offset_of_byte[span["end"] - 1]) + 1


def _named(variant: Any) -> tuple[str, Any]:
    """The parser gives a bare name, or a dictionary of one name with its details."""
    return (variant, None) if isinstance(variant, str) else next(iter(variant.items()))


def _syntax_within(element: str, details: Any, outer: Syntax | None) -> Syntax | None:
    link_type = details["link_type"] if element == "Link" else None
    if outer is None or element in ("CodeBlock", "HtmlBlock", "Image"):
        return None
    if link_type in _ADDRESS_LINKS:
        return None
    return Syntax.FIXED if link_type in _LINKS_BY_THEIR_TEXT else outer


def _joined(text: str, lines: list[tuple[int, int]]) -> str:
    """The lines at their own offsets, with spaces for the `>` of a quotation around them."""
    ends = [lines[0][0], *(end for _, end in lines)]
    return "".join(
        " " * (start - before) + text[start:end]
        for before, (start, end) in zip(ends, lines, strict=False)
    )
