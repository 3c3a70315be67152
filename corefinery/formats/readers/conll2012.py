"""CoNLL-2012 columns, with LitBank's dialect and the bare files that scorers take."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby

from corefinery.core.document import AnnotatedMention, Annotation, Record
from corefinery.formats.inputs import (
    InputFile,
    Line,
    MalformedError,
    Outcome,
    check_decoded,
    check_length,
)
from corefinery.formats.readers.building import PENN_ESCAPES, OpenBrackets, TextBuilder, as_clusters
from corefinery.formats.readers.penn import escape_leaf

ONTONOTES_NAME = r"(?P<genre>[a-z]{2})/[^/\s]+/\d\d/[^/\s]+_\d{4}"

_BEGIN = re.compile(r"#\s*begin document\b\s*(.*?)\s*;?\s*(?:(?<![^\s;])part\s+(\d+))?\s*$", re.I)
_END = re.compile(r"#\s*end document", re.I)
_CELL = re.compile(r"[^ \t\r\n]+")
_ITEM = re.compile(r"(\(?)([\w.-]*\d)(\)?)")
_ITEMS = re.compile(r"(?:(?:\([\w.-]*\d\)?|[\w.-]*\d\))\|?)++")
_EMPTY = ("-", "_")
_WORD, _TAG, _PARSE, _SPEAKER = 3, 4, 5, 9


def part_id(name: str, part: int) -> str:
    """OntoNotes parts are named as in jsonlines files. Elsewhere, part 0 keeps the plain name."""
    return f"{name}_{part}" if part or re.fullmatch(ONTONOTES_NAME, name) else name


def ontonotes_genre(document_id: str) -> str:
    name = re.match(ONTONOTES_NAME, document_id)
    return name["genre"] if name else ""


def read_conll2012(file: InputFile) -> Iterator[Outcome]:
    """Much of OntoNotes has trees but no coreference, which only its empty last column shows."""
    for name, group in groupby(_documents(file), _ontonotes_name):
        if name is None:
            yield from group
            continue
        parts = list(group)
        is_annotated = any(map(_may_have_chains, parts))
        for part in parts:
            if isinstance(part, Record) and part.annotation and not is_annotated:
                file.omissions.layers["trees of texts without coreference"] += len(
                    part.annotation.trees
                )
                part = replace(part, annotation=None)
            yield part


def _ontonotes_name(outcome: Outcome) -> str | None:
    document_id = outcome.document.id if isinstance(outcome, Record) else outcome.document_id
    name = re.match(ONTONOTES_NAME, document_id)
    return name[0] if name else None


def _may_have_chains(outcome: Outcome) -> bool:
    return not isinstance(outcome, Record) or bool(
        outcome.annotation and outcome.annotation.clusters
    )


def _documents(file: InputFile) -> Iterator[Outcome]:
    header: Line | None = None
    lines: list[Line] = []
    for number, line in file.lines():
        is_comment = line.startswith("#")
        if is_comment and _BEGIN.match(line):
            yield from _document(file, header, lines, is_ended=True)
            header, lines = (number, line), []
        elif is_comment and _END.match(line):
            yield from _document(file, header, lines, is_ended=True)
            header, lines = None, []
        elif not is_comment:
            lines.append((number, line))
            check_length(lines)
    yield from _document(file, header, lines, is_ended=header is None)


def _document(
    file: InputFile, header: Line | None, lines: list[Line], *, is_ended: bool
) -> Iterator[Outcome]:
    if header is None and not any(line.strip() for _, line in lines):
        return
    first_line = (header or lines[0])[0]
    document_id = file.id
    if header and (begin := _BEGIN.match(header[1])):
        name = begin[1][1:-1] if begin[1].startswith("(") else begin[1]
        document_id = part_id(name or file.id, int(begin[2])) if begin[2] else name or file.id
    read = partial(_read, document_id, lines, file, first_line, is_ended)
    yield file.attempt(document_id, first_line, read)


def _read(
    document_id: str, lines: list[Line], file: InputFile, first_line: int, is_ended: bool
) -> Record:
    if not is_ended:
        raise MalformedError("the file ends before `#end document`; was it cut short?")
    check_decoded(document_id, first_line)
    text = TextBuilder()
    brackets: OpenBrackets[int] = OpenBrackets()
    chains: dict[str, list[AnnotatedMention]] = {}
    trees = []
    for rows in _sentences(lines):
        text.start_sentence(_speaker(rows[0][1]))
        for line, cells in rows:
            word, coreference = _word_and_coreference(cells, line)
            text.add(PENN_ESCAPES.get(word, word))
            if coreference not in _EMPTY:
                _read_mentions(coreference, line, text, brackets, chains)
        trees.append(_tree([cells for _, cells in rows]))
        if any(cell.startswith("(") for _, cells in rows for cell in cells[_SPEAKER + 1 : -1]):
            file.omissions.layers["sentences' named entities and semantic roles"] += 1
    brackets.check_all_closed()
    annotation = Annotation(as_clusters(chains.values()), trees=tuple(trees) if all(trees) else ())
    document = text.document(document_id, ontonotes_genre(document_id))
    return Record(document, annotation, file.at(first_line))


def _sentences(lines: list[Line]) -> Iterator[list[tuple[int, list[str]]]]:
    rows = []
    for number, line in lines:
        check_decoded(line, number)
        if cells := _CELL.findall(line):
            rows.append((number, cells))
        elif rows:
            yield rows
            rows = []
    if rows:
        yield rows


def _word_and_coreference(cells: list[str], line: int) -> tuple[str, str]:
    if len(cells) > _WORD and cells[1].isdecimal() and cells[2].isdecimal():
        return cells[_WORD], cells[-1] if len(cells) > _WORD + 1 else "-"
    if len(cells) < 2:
        raise MalformedError("expected at least a word and a coreference column", line)
    is_numbered = len(cells) > 2 and cells[0].isdecimal()
    return cells[1] if is_numbered else cells[-2], cells[-1]


def _read_mentions(
    cell: str,
    line: int,
    text: TextBuilder,
    brackets: OpenBrackets[int],
    chains: dict[str, list[AnnotatedMention]],
) -> None:
    if not _ITEMS.fullmatch(cell):
        reason = f"the last column should hold coreference such as (1), (2 or -, not {cell[:40]!r}"
        raise MalformedError(reason, line)
    token = len(text.tokens) - 1
    # The reference scorer's order, whatever the cell's: one-word mentions, openings, closings.
    items = sorted(_ITEM.findall(cell), key=lambda item: (not item[0], not item[2]))
    for opens, label, closes in items:
        chain = chains.setdefault(label, [])
        if opens:
            brackets.open(label, token, line)
        if closes:
            chain.append(text.mention(brackets.close(label, line), token))


def _speaker(cells: list[str]) -> str:
    return cells[_SPEAKER] if len(cells) > _SPEAKER + 2 and cells[_SPEAKER] not in _EMPTY else ""


def _tree(rows: list[list[str]]) -> str:
    if not all(len(cells) > _PARSE + 1 and cells[_PARSE].count("*") == 1 for cells in rows):
        return ""
    bits = "".join(c[_PARSE].replace("*", f"({c[_TAG]} {escape_leaf(c[_WORD])})") for c in rows)
    is_tree = rows[0][_PARSE].startswith("(") and bits.count("(") == bits.count(")")
    return bits.replace("(", " (").lstrip() if is_tree else ""
