"""OntoNotes `.coref`: inline chains over the leaves of the `.parse` file beside it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from corefinery.core import limits
from corefinery.core.document import AnnotatedApposition, AnnotatedMention, Annotation, Record, Span
from corefinery.formats.inputs import (
    InputFile,
    Line,
    MalformedError,
    Outcome,
    check_decoded,
    printable,
)
from corefinery.formats.readers.building import PENN_ESCAPES, TextBuilder, as_clusters
from corefinery.formats.readers.conll2012 import ontonotes_genre, part_id
from corefinery.formats.readers.penn import Tree, read_trees

_ITEM = re.compile(r"<COREF\b([^<>]*)>|(</COREF>)|((?:(?!</?COREF\b)\S)+)")
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')
_STRUCTURE = re.compile(r"\s*<(/?)(DOC|TEXT)\b([^<>]*)>")
_NULL_ELEMENT = re.compile(r"\*(?:[A-Z?]+\*)?(?:-\d+)?")
_ESCAPES = PENN_ESCAPES | {"-LAB-": "<", "-RAB-": ">"}


@dataclass(frozen=True)
class _Sentence:
    line: Line
    tree: Tree | None
    speaker: str


def read_ontonotes(file: InputFile) -> Iterator[Outcome]:
    name, parts = _parts(file)
    count = sum(len(lines) for _, lines in parts)
    trees = read_trees(file.companions[".parse"]) if ".parse" in file.companions else None
    if trees is None:
        file.omissions.skip(
            "trees, and so the check for a null `0`, for lack of .parse", file.place
        )
    elif len(trees) != count:
        raise MalformedError(f"has {count} sentences, but its .parse file has {len(trees)} trees")
    speakers = _speakers(file, count)
    position = 0
    for part, lines in parts:
        sentences = [
            _Sentence(line, trees[n] if trees else None, speakers[n])
            for n, line in enumerate(lines, start=position)
        ]
        position += len(lines)
        document_id, line = part_id(name, part), lines[0][0] if lines else None
        yield file.attempt(document_id, line, partial(_read, document_id, sentences, file.at(line)))


def _parts(file: InputFile) -> tuple[str, list[tuple[int, list[Line]]]]:
    name, is_ended = file.id, False
    parts: list[tuple[int, list[Line]]] = []
    for number, line in file.lines():
        check_decoded(line, number)
        if tag := _STRUCTURE.match(line):
            attributes = dict(_ATTRIBUTE.findall(tag[3]))
            name = attributes.get("DOCNO", "").partition("@")[0] or name
            is_ended = bool(tag[1])
            if tag[2] == "TEXT" and not tag[1]:
                stated = attributes.get("PARTNO", "")
                parts.append((int(stated) if stated.isdecimal() else len(parts), []))
        elif line.strip():
            if not parts:
                raise MalformedError("text stands before the first <TEXT>", number)
            parts[-1][1].append((number, line))
    if not is_ended:
        raise MalformedError("the file ends before </TEXT>; was it cut short?")
    return name, parts


def _speakers(file: InputFile, count: int) -> list[str]:
    """A `.speaker` file has a line a sentence: start, end, name, gender and competence.

    A `-` stands for an unknown name, or for the whole line.
    """
    if ".speaker" not in file.companions:
        return [""] * count
    rows = [line.split() for _, line in file.companions[".speaker"].lines() if line.strip()]
    if len(rows) == count and all(len(row) > 2 or set(row) == {"-"} for row in rows):
        names = (row[2] if len(row) > 2 else "-" for row in rows)
        return ["" if name == "-" else printable(name) for name in names]
    file.omissions.skip(".speaker files that do not fit their sentences", file.place)
    return [""] * count


def _read(document_id: str, sentences: list[_Sentence], place: str) -> Record:
    text = TextBuilder()
    identities: dict[str, list[AnnotatedMention]] = {}
    appositions: dict[str, dict[bool, list[Span]]] = {}
    for sentence in sentences:
        for attributes, span in _read_sentence(sentence, text):
            chain = attributes.get("ID", "")
            if attributes.get("TYPE") == "APPOS":
                members = appositions.setdefault(chain, {True: [], False: []})
                members[attributes.get("SUBTYPE") == "HEAD"].append(span)
            else:
                identities.setdefault(chain, []).append(AnnotatedMention(*span))
    pairs = [
        AnnotatedApposition(head, attribute)
        for members in appositions.values()
        for head in members[True]
        for attribute in members[False]
    ]
    trees = tuple(s.tree.brackets for s in sentences if s.tree and s.tree.words)
    annotation = Annotation(as_clusters(identities.values()), tuple(sorted(pairs, key=min)), trees)
    return Record(text.document(document_id, ontonotes_genre(document_id)), annotation, place)


def _read_sentence(sentence: _Sentence, text: TextBuilder) -> Iterator[tuple[dict[str, str], Span]]:
    """Add the words to the text, and yield each tag that covers one."""
    number, line = sentence.line
    items = _ITEM.findall(line)
    is_word = iter(_word_flags([token for *_, token in items if token], sentence))
    opened: list[tuple[dict[str, str], int]] = []
    text.start_sentence(sentence.speaker)
    for attributes, closing, token in items:
        if token:
            if next(is_word):
                text.add(_ESCAPES.get(token, token).replace("-AMP-", "&"))
        elif not closing:
            opened.append((dict(_ATTRIBUTE.findall(attributes)), len(text.tokens)))
            if len(opened) > limits.MAX_BRACKET_DEPTH:
                reason = f"tags nest deeper than the limit of {limits.MAX_BRACKET_DEPTH}"
                raise MalformedError(reason, number)
        elif not opened:
            raise MalformedError("a </COREF> closes nothing", number)
        else:
            stated, first = opened.pop()
            if first < len(text.tokens):
                yield stated, _trimmed(text.tokens[first].start, text.tokens[-1].end, stated)
    if opened:
        raise MalformedError("a <COREF> is never closed", number)


def _word_flags(tokens: list[str], sentence: _Sentence) -> list[bool]:
    if sentence.tree is None:
        return [not _NULL_ELEMENT.fullmatch(token) for token in tokens]
    if len(tokens) != len(sentence.tree.is_word):
        leaves = len(sentence.tree.is_word)
        reason = f"has {len(tokens)} tokens, but its tree in the .parse file has {leaves} leaves"
        raise MalformedError(reason, sentence.line[0])
    return sentence.tree.is_word


def _trimmed(start: int, end: int, attributes: dict[str, str]) -> Span:
    """`S_OFF` and `E_OFF` cut a mention out of a hyphenated token."""
    offsets = (attributes.get(name, "") for name in ("S_OFF", "E_OFF"))
    left, right = (int(offset) if offset.isdecimal() else 0 for offset in offsets)
    return Span(start + left, end - right) if start + left < end - right else Span(start, end)
