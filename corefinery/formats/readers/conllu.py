"""CoNLL-U, with coreference in `Entity=` as CorefUD and GUM write it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from corefinery.core.document import Record, Word
from corefinery.formats.inputs import (
    InputFile,
    Line,
    MalformedError,
    Outcome,
    check_decoded,
    check_length,
)
from corefinery.formats.readers import penn
from corefinery.formats.readers.building import TextBuilder
from corefinery.formats.readers.conllu_entities import COREFUD_FIELDS, EntityReader

SPACE_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n"}

_NEWDOC = re.compile(r"#\s*newdoc\b(?:\s+id\s*=(.*))?")
_ENTITY_HEADER = re.compile(r"#\s*global\.Entity\s*=\s*(\S+)")
_SPACE_ESCAPE = re.compile(r"\\u[0-9A-Fa-f]{4}|\\.")
_SPACES = {escape: space for space, escape in SPACE_ESCAPES.items()}
_UNREAD_LINKS = {"Bridge": "bridging links", "SplitAnte": "split antecedents"}


def read_conllu(file: InputFile) -> Iterator[Outcome]:
    fields: list[str] | None = None
    for number, (stated_id, lines) in enumerate(_documents(file)):
        # The header holds for the rest of the file, though GUM repeats it in each document.
        fields = _entity_fields(lines) or fields
        document_id = stated_id or (f"{file.id}_{number}" if number else file.id)
        read = partial(_read, file, document_id, lines, fields)
        outcome = file.attempt(document_id, lines[0][0], read)
        if number == 0 and ".ptb" in file.companions and isinstance(outcome, Record):
            outcome = penn.with_trees(outcome, file.companions[".ptb"])
        yield outcome


def _documents(file: InputFile) -> Iterator[tuple[str, list[Line]]]:
    stated_id = ""
    lines: list[Line] = []
    has_begun = False
    for number, line in file.lines():
        if line.startswith("#"):
            if newdoc := _NEWDOC.match(line):
                if has_begun:
                    yield stated_id, lines
                    lines = []
                stated_id, has_begun = (newdoc[1] or "").strip(), True
        elif not has_begun:
            has_begun = not line.isspace()
        lines.append((number, line))
        check_length(lines)
    if has_begun:
        yield stated_id, lines


def _entity_fields(lines: list[Line]) -> list[str] | None:
    for _, line in lines:
        if line[:1].isdigit():
            break
        if header := _ENTITY_HEADER.match(line):
            return header[1].split("-")
    return None


def _read(file: InputFile, document_id: str, lines: list[Line], fields: list[str] | None) -> Record:
    check_decoded("".join([line for _, line in lines]), lines[0][0])
    reader = _DocumentReader(file, fields or COREFUD_FIELDS)
    rows: list[tuple[int, list[str]]] = []
    for number, line in lines:
        if line.startswith("#"):
            reader.read_comment(line)
        elif content := line.strip():
            rows.append((number, content.split("\t")))
        elif rows:
            reader.read_sentence(rows)
            rows = []
    if rows:
        reader.read_sentence(rows)
    return reader.record(document_id, lines[0][0], declares_entities=fields is not None)


class _DocumentReader:
    def __init__(self, file: InputFile, fields: list[str]) -> None:
        self._file = file
        self._text = TextBuilder()
        self._words: list[Word] = []
        self._entities = EntityReader(fields)
        self._has_trees = True
        self._genre = self._speaker = ""
        self._starts_paragraph = False

    def read_comment(self, line: str) -> None:
        key, _, value = (part.strip() for part in line[1:].partition("="))
        if key in ("newpar", "newpar id"):
            self._starts_paragraph = True
        elif key == "speaker":
            self._speaker = value
        elif key in ("meta::genre", "genre"):
            self._genre = value

    def read_sentence(self, rows: list[tuple[int, list[str]]]) -> None:
        self._text.start_sentence(self._speaker, paragraph=self._starts_paragraph)
        self._speaker, self._starts_paragraph = "", False
        base = len(self._words)
        joined_until, token_misc = 0, ""
        for position, (line, cells) in enumerate(rows):
            if len(cells) != 10:
                reason = f"CoNLL-U has 10 tab-separated columns, but this line has {len(cells)}"
                raise MalformedError(reason, line)
            word_id, misc = cells[0], cells[9]
            if "-" in word_id:
                joined_until, token_misc = _multiword_end(rows, position), misc
            elif "." in word_id:
                self._file.omissions.layers["empty nodes"] += 1
                self._read_links(misc, line, is_word=False)
            else:
                number = len(self._words) - base + 1
                if word_id != str(number):
                    reason = f"expected word {number}, found {word_id!r}; is a blank line missing?"
                    raise MalformedError(reason, line)
                self._read_word(cells, base, line)
                if number < abs(joined_until):
                    self._text.add(cells[1], "" if joined_until > 0 else " ")
                else:
                    self._add_token(cells[1], token_misc if number == abs(joined_until) else misc)
        if any(word.head >= len(self._words) for word in self._words[base:]):
            raise MalformedError("a HEAD points outside its sentence", rows[0][0])

    def _read_word(self, cells: list[str], base: int, line: int) -> None:
        _, form, lemma, upos, xpos, features, head, deprel, _, misc = cells
        if not form.strip():
            raise MalformedError("the FORM column is empty", line)
        if head.isdecimal() and deprel != "_":
            governor = base + int(head) - 1 if int(head) else -1
        else:
            governor, self._has_trees = -1, False
        self._words.append(Word(lemma, upos, xpos, governor, deprel))
        if features != "_":
            self._file.omissions.layers["words' morphological features"] += 1
        if misc != "_":
            self._read_links(misc, line, is_word=True)

    def _read_links(self, misc: str, line: int, *, is_word: bool) -> None:
        for item in misc.split("|"):
            key, _, value = item.partition("=")
            if key == "Entity":
                after = len(self._words)
                self._entities.read(value, after - is_word, after, line)
            elif key in _UNREAD_LINKS:
                self._file.omissions.layers[_UNREAD_LINKS[key]] += value.count("<")
        if not is_word:
            self._entities.note_empty_node(len(self._words))

    def _add_token(self, form: str, misc: str) -> None:
        if "Space" not in misc:
            self._text.add(form)
            return
        items = dict(item.partition("=")[::2] for item in misc.split("|"))
        if "SpacesBefore" in items and not self._text.tokens:
            self._text.set_exact_gap(_unescape_spaces(items["SpacesBefore"]))
        self._text.add(form, "" if items.get("SpaceAfter") == "No" else " ")
        if "SpacesAfter" in items:
            self._text.set_exact_gap(_unescape_spaces(items["SpacesAfter"]))

    def record(self, document_id: str, line: int, *, declares_entities: bool) -> Record:
        syntax = tuple(self._words) if self._has_trees and self._words else None
        document = self._text.document(document_id, self._genre, syntax)
        record = Record(document, place=self._file.at(line))
        if not declares_entities and not self._entities.has_mentions:
            return record
        annotation, zeros = self._entities.annotation(self._text.tokens, syntax)
        self._file.omissions.skip("mentions that consist of empty nodes", record.place, zeros)
        return replace(record, annotation=annotation)


def _multiword_end(rows: list[tuple[int, list[str]]], position: int) -> int:
    """The number of a multiword token's last word; negative where its words do not spell it."""
    line, (word_range, surface, *_) = rows[position]
    first, _, last = word_range.partition("-")
    if not (first.isdecimal() and last.isdecimal()):
        raise MalformedError(f"{word_range!r} is not a word id", line)
    words = rows[position + 1 : position + 2 + int(last) - int(first)]
    spelled = "".join("".join(cells[1:2]) for _, cells in words)
    return int(last) if spelled == surface else -int(last)


def _unescape_spaces(value: str) -> str:
    def unescape(escape: re.Match[str]) -> str:
        return chr(int(escape[0][2:], 16)) if len(escape[0]) > 2 else _SPACES.get(escape[0], " ")

    spaces = _SPACE_ESCAPE.sub(unescape, value)
    return spaces if spaces.isspace() else " "
