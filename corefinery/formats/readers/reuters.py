"""Reuters news: Reuters-21578 as SGML and as NLTK's text files, and RCV1's XML."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from corefinery.core.document import Document, Record
from corefinery.formats.inputs import InputFile, MalformedError, Outcome
from corefinery.formats.readers.building import PARAGRAPH_GAP, parse_xml, unescape

_NEWID = re.compile(r'NEWID="(\d+)"')
_CONTROL = re.compile(r"&#\d;|[\x00-\x08\x7f]")
_SIGN_OFF = re.compile(r"^[ \t]*reuters?\s*\Z", re.I | re.M)
_INDENTED_LINE = re.compile(r"\n(?: {3,}|\t)(?=\S)")


def read_reuters_nltk(file: InputFile) -> Iterator[Outcome]:
    """The first line is the headline. The body is indented by two, and a paragraph by more."""
    text = unescape(file.text("latin-1"))
    breaks = {*_paragraph_starts(text), text.find("\n") + 1} - {0, len(text)}
    if sign_off := _SIGN_OFF.search(text):
        breaks.add(sign_off.start())
    yield Record(Document(file.id, text, breaks=tuple(sorted(breaks))), place=file.place)


def read_reuters_sgml(file: InputFile) -> Iterator[Outcome]:
    story: list[str] = []
    first_line = 0
    for number, line in file.lines("latin-1"):
        if line.startswith("<REUTERS"):
            yield from _sgml_outcome(file, story, first_line)
            story, first_line = [], number
        if first_line:
            story.append(line.rstrip("\r\n") + "\n")
    yield from _sgml_outcome(file, story, first_line)


def _sgml_outcome(file: InputFile, story: list[str], line: int) -> Iterator[Outcome]:
    if story:
        stated = _NEWID.search(story[0])
        story_id = stated[1] if stated else f"{file.id}:{line}"
        yield file.attempt(story_id, line, partial(_sgml, story_id, "".join(story), file.at(line)))


def _sgml(story_id: str, story: str, place: str) -> Record:
    content = _element("TEXT", story)
    if content is None or "</REUTERS>" not in story:
        raise MalformedError("the story lacks its TEXT element or its closing </REUTERS>")
    blocks = [_element(name, content) for name in ("TITLE", "DATELINE", "BODY")]
    if not any(blocks):
        blocks = [content]
    cleaned = (_SIGN_OFF.sub("", unescape(_CONTROL.sub("", block or ""))) for block in blocks)
    return Record(_story(story_id, cleaned), place=place)


def _element(name: str, sgml: str) -> str | None:
    opening = re.search(rf"<{name}\b[^<>]*>", sgml)
    end = sgml.find(f"</{name}>")
    return sgml[opening.end() : end] if opening and end >= 0 else None


def read_rcv1(file: InputFile) -> Iterator[Outcome]:
    item = parse_xml(file)
    if item.tag != "newsitem":
        raise MalformedError(f"an RCV1 story is a <newsitem>, not a <{item.tag}>")
    headline = item.findtext("headline", "").strip() or item.findtext("title", "")
    paragraphs = ("".join(paragraph.itertext()) for paragraph in item.iterfind("text/p"))
    yield Record(_story(item.get("itemid") or file.id, [headline, *paragraphs]), place=file.place)


def _story(story_id: str, blocks: Iterable[str]) -> Document:
    """Join blocks so that no sentence runs from one into the next."""
    text, breaks = "", []
    for block in filter(None, map(str.strip, blocks)):
        if text:
            text += PARAGRAPH_GAP
            breaks.append(len(text))
        breaks += (len(text) + start for start in _paragraph_starts(block))
        text += block
    return Document(story_id, text, breaks=tuple(breaks))


def _paragraph_starts(text: str) -> list[int]:
    return [indent.end() for indent in _INDENTED_LINE.finditer(text)]
