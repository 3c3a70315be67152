"""The markup languages that a text may be written in, and how to tell them from plain text."""

import re
from typing import Literal

Markup = Literal["plain", "markdown", "mdx", "html"]

_ELEMENTS = (
    "a|article|b|blockquote|body|code|div|em|h[1-6]|html|i|li|ol|p|pre|script|section|span|strong"
    "|table|td|ul"
)
_DOCTYPE = re.compile(r"\s*+<!doctype html", re.I)
_OPENING_TAG = re.compile(rf"<({_ELEMENTS})[\s>]", re.I)
_CLOSING_TAG = re.compile(rf"</({_ELEMENTS})>", re.I)
_FENCE = re.compile(r"(?<![^\r\n])```[\w+#-]*+ *+(?![^\r\n])")
_MARKDOWN_MARK = re.compile(
    r"\[[^\[\]\n]++\]\((?:https?://|[./#])[^\s()\[\]]++\)"
    r"|(?<!\S)\*\*\w[^*\n]*+(?<=\S)\*\*"
    r"|(?<!\S)`\w[^`'\n]*+(?<=\S)`(?!\w)"
    r"|\A#{1,6} \w"
)
# Plain text has indented paragraphs and ``quotations'', which Markdown would take for code.
_MISTAKEN_FOR_CODE = re.compile(r"(?<![^\r\n])(?: {4}|\t)[ \t]*+[^\s*+-]|``")


def guess_markup(text: str) -> Markup:
    """For a text whose format nobody has stated. It is plain unless it clearly is not."""
    if _DOCTYPE.match(text):
        return "html"
    has_element = "</" in text and bool(_names(_OPENING_TAG, text) & _names(_CLOSING_TAG, text))
    # Searching for the few characters first saves most of the time that plain text would take.
    if "```" in text and len(_FENCE.findall(text)) > 1:
        return "html" if has_element and text.lstrip().startswith("<") else "markdown"
    has_mark = any(mark in text for mark in ("](", "**", "`", "# ")) and _MARKDOWN_MARK.search(text)
    if has_mark and not _MISTAKEN_FOR_CODE.search(text) and not text.lstrip().startswith("<"):
        return "markdown"
    return "html" if has_element else "plain"


def _names(tag: re.Pattern[str], text: str) -> set[str]:
    return {name.lower() for name in tag.findall(text)}
