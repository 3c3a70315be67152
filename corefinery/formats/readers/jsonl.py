"""One JSON object a document: raw text, corefinery's own output, or e2e-coref's jsonlines."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from corefinery.core import limits
from corefinery.core.document import Annotation, Record
from corefinery.core.errors import Failure
from corefinery.formats.inputs import InputFile, Line, MalformedError, Outcome, check_decoded
from corefinery.formats.readers.building import PENN_ESCAPES, TextBuilder, as_clusters
from corefinery.formats.readers.conll2012 import ontonotes_genre
from corefinery.formats.readers.whisper import is_whisper, whisper_record
from corefinery.formats.rows import (
    Row,
    fields_read,
    find_field,
    has_clusters,
    missing_field,
    record_from_row,
    row_id,
    with_markup,
)

_SPANS_LINES = re.compile(r"\s*(\[\s*(\{|$)|\{\s*$)")
_UNKNOWN_SPEAKERS = ("-", "_", "", None)
_TOKEN_FIELDS = {
    "sentences", "speakers", "clusters", "predicted_clusters", "constituents", "ner",
}  # fmt: skip
_WHISPER_FIELDS = {"segments", "words", "word_segments", "chunks"}


def read_json(file: InputFile) -> Iterator[Outcome]:
    for count, (line, row) in enumerate(json_rows(file), start=1):
        place = file.at(line) if line else f"{file.place}, item {count}"
        if isinstance(row, MalformedError):
            yield Failure(f"{file.id}:{count}", place, str(row))
        else:
            yield outcome_of_row(row, file, count, place)


def json_rows(file: InputFile) -> Iterator[tuple[int | None, object]]:
    """Each value, or its MalformedError, with its line. The items of an array have no line."""
    lines = (line for line in file.lines() if line[1].strip())
    first = next(lines, None)
    if first is None:
        return
    if _SPANS_LINES.match(first[1]):
        yield from ((None, row) for row in _whole_file(chain([first], lines)))
        return
    for number, line in chain([first], lines):
        try:
            yield number, _decode(line, number)
        except MalformedError as error:
            yield number, error


def _whole_file(lines: Iterator[Line]) -> list[object]:
    """A JSON array, or one indented object. Neither can be streamed."""
    pieces, size = [], 0
    for _, line in lines:
        pieces.append(line)
        size += len(line)
        if size > limits.MAX_RECORD_BYTES:
            limit = f"{limits.MAX_RECORD_BYTES:,} bytes"
            raise MalformedError(f"one JSON value is over the limit of {limit}; save it as JSONL")
    value = _decode("".join(pieces), 1)
    return value if isinstance(value, list) else [value]


def _decode(source: str, line: int) -> object:
    check_decoded(source, line)
    try:
        return json.loads(source, strict=False)
    except json.JSONDecodeError as error:
        reason = f"is not JSON ({error.msg}, column {error.colno}); write one object a line"
        raise MalformedError(reason, line + error.lineno - 1) from None
    except (RecursionError, ValueError):
        raise MalformedError("holds JSON nested too deeply, or too long a number", line) from None


def outcome_of_row(
    row: object, file: InputFile, number: int, place: str, typed: Row | None = None
) -> Outcome:
    """Read the `number`th object of a file. `typed` has all its fields, if `row` has only some."""
    document_id = f"{file.id}:{number}"
    try:
        if not isinstance(row, dict):
            raise MalformedError('expected an object such as {"id": "a", "text": "..."}')
        id_field = find_field(list(row), file.options.id_field)
        document_id = row_id(row[id_field] if id_field else row.get("doc_key"), document_id)
        if id_field is None and file.options.id_field != "id":
            raise missing_field(list(row), file.options.id_field, "--id-field")
        if _is_tokenized(row, file):
            record, read = _tokenized_record(row, document_id, place), _TOKEN_FIELDS
        elif file.options.text_field == "text" and not has_clusters(row) and is_whisper(row):
            # A file of Whisper's is one recording.
            document_id = file.id if document_id == f"{file.id}:1" else document_id
            record, read = whisper_record(row, document_id, place, file), _WHISPER_FIELDS
        else:
            record = record_from_row(row, document_id, file.options.text_field, place)
            record = with_markup(record, row, file.options.format)
            read = fields_read(row, record)
    except MalformedError as error:
        return Failure(document_id, place, str(error))
    taken = {*read, id_field or "doc_key", find_field(list(row), file.options.text_field)}
    metadata = {name: value for name, value in (typed or row).items() if name not in taken}
    return replace(record, metadata=metadata)


def _is_tokenized(row: Row, file: InputFile) -> bool:
    if file.options.format == "jsonlines":
        return True
    return "sentences" in row and ("doc_key" in row or file.options.text_field not in row)


def _tokenized_record(row: Row, document_id: str, place: str) -> Record:
    if "subtoken_map" in row or "sentence_map" in row:
        raise MalformedError("holds word pieces, not words; use the file that it was made from")
    try:
        text = _lay_out(row["sentences"], row.get("speakers"))
        # A system's output has both, and there `clusters` is the gold that it was given.
        clusters = row.get("predicted_clusters", row.get("clusters"))
        annotation = None if clusters is None else _token_annotation(clusters, text)
    except (AttributeError, IndexError, KeyError, TypeError, ValueError):
        reason = 'jsonlines needs "sentences": [["word"]] and "clusters": [[[first, last]]]'
        raise MalformedError(reason) from None
    genre = row["genre"] if isinstance(row.get("genre"), str) else ontonotes_genre(document_id)
    return Record(text.document(document_id, genre), annotation, place)


def _lay_out(sentences: list[list[str]], speakers: list[list[str]] | None) -> TextBuilder:
    text = TextBuilder()
    for number, words in enumerate(sentences):
        if not isinstance(words, list) or not all(word.strip() for word in words):
            raise MalformedError(f"sentence {number + 1} is not a list of non-empty words")
        speaker = speakers[number][0] if speakers and words else None
        text.start_sentence("" if speaker in _UNKNOWN_SPEAKERS else str(speaker))
        for word in words:
            text.add(PENN_ESCAPES.get(word, word))
    return text


def _token_annotation(clusters: list[list[list[int]]], text: TextBuilder) -> Annotation:
    for first, last in chain.from_iterable(clusters):
        if not 0 <= first <= last < len(text.tokens):
            reason = f"[{first}, {last}] is no span of {len(text.tokens)} words; ends are inclusive"
            raise MalformedError(reason)
    return Annotation(as_clusters([text.mention(*span) for span in spans] for spans in clusters))
