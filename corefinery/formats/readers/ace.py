"""ACE-2 and ACE 2005: an SGML source, and stand-off XML (APF) whose offsets skip its tags."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from corefinery.core.document import AnnotatedMention, Annotation, Document, Record, Span, Turn
from corefinery.formats.inputs import InputFile, MalformedError, Outcome, check_decoded
from corefinery.formats.readers.building import REFERENCE, as_clusters, parse_xml, unescape

_TAG = re.compile(r"<(/?)(\w*)[^>]*>")
_PIECE = re.compile(f"{_TAG.pattern}|{REFERENCE.pattern}", re.I)
_NOT_PROSE = {
    "DOCID", "DOCNO", "DOCTYPE", "DATETIME", "DATE_TIME", "END_TIME", "ENDTIME", "HEADER",
    "TRAILER", "POSTDATE",
}  # fmt: skip
_GENRE = re.compile(r"(?:^|/)(bnews|npaper|nwire|bc|bn|cts|nw|un|wl)(?=/)")
_SHORT_TYPES = {
    "PERSON": "PER", "ORGANIZATION": "ORG", "LOCATION": "LOC", "FACILITY": "FAC", "GSP": "GPE",
}  # fmt: skip
_ACE2_SOURCES = {"broadcast news": "bnews", "newspaper": "npaper", "newswire": "nwire"}


class _Source:
    """The text without tags, with references such as `&amp;` expanded."""

    def __init__(self, sgml: str) -> None:
        pieces: list[str] = []
        self.breaks: list[int] = []
        self._elements: list[tuple[str, Span]] = []
        self._reference_ends: list[int] = []
        self._shifts = [0]
        opened: dict[str, int] = {}
        position = length = 0
        for piece in _PIECE.finditer(sgml):
            expanded = unescape(piece[0]) if piece[0][0] == "&" else ""
            pieces += (sgml[position : piece.start()], expanded)
            length += piece.start() - position + len(expanded)
            position = piece.end()
            if piece[0][0] == "&":
                self._shifts.append(self._shifts[-1] + len(piece[0]) - len(expanded))
                self._reference_ends.append(length + self._shifts[-1])
                continue
            name = piece[2].upper()
            if name != "TIME":
                self.breaks.append(length)
            if piece[1] and name in opened:
                self._elements.append((name, Span(opened.pop(name), length)))
            elif not piece[1]:
                opened[name] = length
        self.text = "".join(pieces) + sgml[position:]

    def from_raw(self, offset: int) -> int:
        """Translate an offset that counts a reference by its letters."""
        return offset - self._shifts[bisect_right(self._reference_ends, offset)]

    def content(self, *names: str) -> str:
        return next(
            (self.text[a:b].strip() for name, (a, b) in self._elements if name in names), ""
        )

    def document(self, document_id: str, genre: str, mentions: list[AnnotatedMention]) -> Document:
        """Blank the header's codes and dates, so that they are not parsed and no offset moves."""
        text = self.text
        for name, (start, end) in self._elements:
            if name in _NOT_PROSE and not any(m.start < end and start < m.end for m in mentions):
                text = text[:start] + re.sub(r"\S", " ", text[start:end]) + text[end:]
        breaks = sorted({offset for offset in self.breaks if 0 < offset < len(text)})
        return Document(document_id, text, None, self._turns(), tuple(breaks), None, genre)

    def _turns(self) -> tuple[Turn, ...]:
        turns, speaker = [], None
        for name, span in self._elements:
            if name in ("SPEAKER", "POSTER"):
                speaker = span
            elif name in ("TURN", "POST") and speaker and span.start <= speaker.start:
                turns.append(Turn(speaker.end, span.end, self.text[slice(*speaker)].strip()))
                speaker = None
        return tuple(turn for turn in turns if turn.speaker and turn.start < turn.end)


def read_ace(file: InputFile) -> Iterator[Outcome]:
    if b"<source_file" not in file.stream.peek():
        yield from _read_unannotated(file)
        return
    root = parse_xml(file)
    if ".sgm" not in file.companions:
        raise MalformedError("its .sgm file is missing; keep the two side by side")
    sgml = file.companions[".sgm"]
    try:
        source = sgml.text()
    except MalformedError as error:
        raise MalformedError(f"{sgml.at(error.line)}: {error}") from None
    entities = list(root.iter("entity"))
    text, chains = _best_alignment(source, entities)
    stated = root.find("document[@DOCID]")
    document_id = stated.attrib["DOCID"] if stated is not None else file.id
    genre = _genre(file) or _ACE2_SOURCES.get(root.get("SOURCE", "").lower(), "")
    for layer in ("relation", "event"):
        file.omissions.layers[f"{layer}s"] += sum(1 for _ in root.iter(layer))
    kept = [[mention for mention in chain if mention] for chain in chains]
    misplaced = sum(map(len, chains)) - sum(map(len, kept))
    if misplaced * 2 > sum(map(len, chains)):
        raise MalformedError(f"its offsets do not fit {sgml.place}; was that file edited?")
    file.omissions.skip("ACE mentions whose offsets miss their text", file.place, misplaced)
    document = text.document(document_id, genre, [mention for chain in kept for mention in chain])
    yield Record(document, Annotation(as_clusters(kept)), file.place)


def _read_unannotated(file: InputFile) -> Iterator[Outcome]:
    """Source files alone, such as TDT's, which may hold many documents."""
    pending: list[str] = []
    first_line = 1
    for number, line in file.lines():
        pending.append(line)
        if "</DOC>" in line.upper():
            check_decoded("".join(pending), first_line)
            source = _Source("".join(pending))
            stated = source.content("DOCID", "DOCNO") or f"{file.id}:{first_line}"
            yield Record(source.document(stated, _genre(file), []), place=file.at(first_line))
            pending, first_line = [], number + 1
    if _TAG.sub("", "".join(pending)).strip():
        raise MalformedError("the file ends before </DOC>; was it cut short?", first_line)


def _genre(file: InputFile) -> str:
    folders = _GENRE.findall(file.place)
    return folders[-1] if folders else ""


def _best_alignment(
    sgml: str, entities: list[Element]
) -> tuple[_Source, list[list[AnnotatedMention | None]]]:
    """Releases count references in two ways, and a copy may have gained carriage returns."""
    readings = []
    for source in map(_Source, dict.fromkeys([sgml.replace("\r\n", "\n"), sgml])):
        for counts_raw in (True, False):
            chains = [_chain(entity, source, counts_raw) for entity in entities]
            spans = [mention for chain in chains for mention in chain if mention]
            whole_words = sum(_is_whole_words(source.text, mention) for mention in spans)
            readings.append(((len(spans), whole_words), source, chains))
    return max(readings, key=lambda reading: reading[0])[1:]


def _is_whole_words(text: str, mention: AnnotatedMention) -> bool:
    edges = (text[max(edge - 1, 0) : edge + 1] for edge in (mention.start, mention.end))
    return not any(around.isalnum() for around in edges)


def _chain(entity: Element, source: _Source, counts_raw: bool) -> list[AnnotatedMention | None]:
    stated_type = (entity.get("TYPE") or entity.findtext("entity_type") or "").strip()
    entity_type = _SHORT_TYPES.get(stated_type, stated_type)
    chain: list[AnnotatedMention | None] = []
    for mention in entity.iter("entity_mention"):
        extent = _span(mention.find("extent/charseq"), source, counts_raw)
        head = _span(mention.find("head/charseq"), source, counts_raw)
        chain.append(extent and AnnotatedMention(*extent, head, entity_type))
    return chain


def _span(charseq: Element | None, source: _Source, counts_raw: bool) -> Span | None:
    """The trimmed span, or None where it does not show the text that the XML states."""
    if charseq is None:
        return None
    try:
        start = int(charseq.get("START") or charseq.findtext("start", ""))
        end = int(charseq.get("END") or charseq.findtext("end", "")) + 1
    except ValueError:
        raise MalformedError("a charseq lacks a whole number for its start or end") from None
    if counts_raw:
        start, end = source.from_raw(start), source.from_raw(end)
    found, stated = source.text[start:end], unescape(charseq.text or "").split()
    if (
        start < 0
        or end > len(source.text)
        or not found.strip()
        or stated not in ([], found.split())
    ):
        return None
    return Span(end - len(found.lstrip()), start + len(found.rstrip()))
