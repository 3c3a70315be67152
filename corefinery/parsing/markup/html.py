"""The prose of HTML, found with Python's own parser."""

import re
from html import unescape
from html.parser import HTMLParser

from corefinery.core.prose import Syntax
from corefinery.parsing.markup.builder import ProseBuilder

_BLOCKS = frozenset({
    "address", "article", "aside", "blockquote", "body", "button", "caption", "center", "dd",
    "details", "dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form",
    "h1", "h2", "h3", "h4", "h5", "h6", "head", "header", "hr", "html", "legend", "li", "main",
    "menu", "nav", "ol", "p", "pre", "section", "summary", "table", "td", "th", "title", "tr", "ul",
})  # fmt: skip
_CODE = frozenset({"code", "kbd", "math", "samp", "tt", "var"})
_NOT_PROSE = _CODE | {
    "audio", "canvas", "datalist", "iframe", "nav", "noscript", "object", "pre", "rp", "rt",
    "script", "select", "style", "svg", "template", "textarea", "video", "xmp",
}  # fmt: skip
_REFERENCE = re.compile(r"&(?:#\d{1,8}|#[xX][\da-fA-F]{1,8}|\w{2,32});|&(?:amp|lt|gt|nbsp|quot)\b")
_AS_SPACES = str.maketrans("\r\n\t\f", "    ")


class HtmlReader:
    """Reads a whole page, or one after another the stretches of HTML in Markdown."""

    def __init__(self, prose: ProseBuilder) -> None:
        self._prose = prose
        self.skipping: tuple[str, int] | None = None
        """The outermost open element that holds no prose, and how many of its name are open."""
        self._open_blocks = 0
        self._has_closed_link = False

    def read(self, html: str, offset: int = 0) -> None:
        """`html` starts at `offset` of the source."""
        _Tokenizer(self, html, offset).run()

    def open(self, tag: str) -> None:
        if self.skipping:
            self._count(tag, 1)
            return
        if tag in _BLOCKS:
            self._prose.end_block()
            self._open_blocks += tag != "hr"
        elif tag in _CODE:
            self._prose.add_code()
        elif tag == "br":
            self._prose.add_line_end()
        elif tag == "img" or (tag == "a" and self._has_closed_link):
            self._prose.add_space()
        if tag in _NOT_PROSE:
            self.skipping = tag, 1

    def close(self, tag: str) -> None:
        if self.skipping:
            self._count(tag, -1)
            # These two need no end tag of their own.
            if tag == "ruby" and self.skipping and self.skipping[0] in ("rp", "rt"):
                self.skipping = None
        if not self.skipping and tag in _BLOCKS:
            self._prose.end_block()
            self._open_blocks = max(self._open_blocks - 1, 0)
        self._has_closed_link |= tag == "a"

    def add_text(self, text: str, start: int) -> None:
        if self.skipping:
            return
        self._has_closed_link = False
        # Outside every block, as in a blog's database, blank lines still part paragraphs.
        text, done = text.translate(_AS_SPACES) if self._open_blocks else text, 0
        for reference in _REFERENCE.finditer(text):
            # An unknown name stays as it is, or has only its first letters expanded.
            if len(character := unescape(reference[0])) == 1:
                first, after = reference.span()
                self._prose.add(text[done:first], start + done, start + first, Syntax.HTML)
                self._prose.add(character, start + first, start + after, Syntax.HTML)
                done = after
        self._prose.add(text[done:], start + done, start + len(text), Syntax.HTML)

    def _count(self, tag: str, change: int) -> None:
        if self.skipping and self.skipping[0] == tag:
            depth = self.skipping[1] + change
            self.skipping = (tag, depth) if depth else None


class _Tokenizer(HTMLParser):
    """Passes on tags, and text with its offset."""

    def __init__(self, reader: HtmlReader, html: str, offset: int) -> None:
        super().__init__(convert_charrefs=False)
        self._reader, self._html, self._offset = reader, html, offset
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", html))]

    def run(self) -> None:
        # Hidden from the parser: references, which it would report without their extent; marked
        # sections, on which it raises; and each `<` that nothing closes, which is text.
        tags, end, rest = self._html.replace("&", "?").replace("<![", "<! ").rpartition(">")
        # No `close`: on an unfinished tag it takes quadratic time, and browsers drop that too.
        self.feed(tags + end + rest.replace("<", "?"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._reader.open(tag)

    def handle_endtag(self, tag: str) -> None:
        self._reader.close(tag)

    def handle_data(self, data: str) -> None:
        line, column = self.getpos()
        start = self._line_starts[line - 1] + column
        self._reader.add_text(self._html[start : start + len(data)], self._offset + start)
