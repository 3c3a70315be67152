"""One Markdown, MDX or HTML file a document. The parser finds its prose; the text stays whole."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from corefinery.core.document import Document, Record
from corefinery.core.markup import Markup
from corefinery.formats.inputs import InputFile, Outcome

_CHARSET = re.compile(rb"""<meta\s[^<>]{0,200}?charset\s*=\s*["']?([\w-]+)""", re.I)
_DECLARED_WITHIN_BYTES = 1024


def read_html(file: InputFile) -> Iterator[Outcome]:
    data = file.data()
    text = file.decode(data, _encoding_of_page(data))
    yield Record(Document(file.id, text, markup="html"), place=file.place)


def _encoding_of_page(data: bytes) -> str:
    """UTF-8 comes first, since a page that was saved again in it keeps its old declaration."""
    with suppress(UnicodeDecodeError):
        data.decode()
        return "utf-8"
    if declared := _CHARSET.search(data[:_DECLARED_WITHIN_BYTES]):
        name = declared[1].decode().lower()
        with suppress(LookupError):
            "a".encode(name)
            # Browsers read Latin-1 as its superset, and authors rely on that.
            return "cp1252" if name in ("iso-8859-1", "latin1", "us-ascii") else name
    return "utf-8"


def _read(markup: Markup, file: InputFile) -> Iterator[Outcome]:
    yield Record(Document(file.id, file.text(), markup=markup), place=file.place)


read_markdown = partial(_read, "markdown")
read_mdx = partial(_read, "mdx")
read_plain = partial(_read, "plain")
