"""A document as one row: the shape that JSONL and Parquet share, read and written."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any, cast, get_args

from corefinery.core.document import (
    AnnotatedApposition,
    AnnotatedMention,
    Annotation,
    Document,
    Record,
    Span,
    Split,
    Turn,
    Word,
)
from corefinery.core.markup import Markup, guess_markup
from corefinery.formats.inputs import MalformedError
from corefinery.formats.metadata import OWN_FIELDS, Cell

Row = Mapping[str, Any]


def find_field(names: list[str], wanted: str) -> str | None:
    """The name itself, or else the one that differs only in case and surrounding space."""
    if wanted in names:
        return wanted
    return next((name for name in names if name.strip().lower() == wanted.lower()), None)


def missing_field(names: list[str], wanted: str, option: str) -> MalformedError:
    return MalformedError(f"{describe_missing(names, wanted)}; choose one with {option}")


def describe_missing(names: list[str], wanted: str) -> str:
    found = ", ".join(repr(name[:30]) for name in names[:12]) or "none"
    return f"no field {wanted!r} (found {found})"


def row_id(value: object, fallback: str) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return fallback if value is None or value == "" else str(value)


def has_clusters(row: Row) -> bool:
    """Raw data may have a field of this name too, but hardly one that is a list of lists."""
    clusters = row.get("clusters")
    return isinstance(clusters, list) and all(isinstance(cluster, list) for cluster in clusters)


def record_from_row(row: Row, document_id: str, text_field: str, place: str) -> Record:
    if has_clusters(row) and row.get("status") not in (None, "ok"):
        raise MalformedError(f"is marked {row['status']}: {row.get('reason') or 'no reason given'}")
    name = find_field(list(row), text_field)
    if name is None:
        raise missing_field(list(row), text_field, "--text-field")
    text = row[name]
    if not isinstance(text, str):
        found = "nothing" if text is None else type(text).__name__
        raise MalformedError(f"the field {name!r} should hold text, but holds {found}")
    try:
        document = _document(row, document_id, str(text))
        annotation = _annotation(row, text) if has_clusters(row) else None
    except (AttributeError, KeyError, TypeError, ValueError):
        reason = 'each span in clusters, speakers or layout must be like {"start": 0, "end": 4}'
        raise MalformedError(reason) from None
    split = row.get("split")
    return Record(document, annotation, place, split if split in get_args(Split) else None)


def with_markup(record: Record, row: Row, chosen_format: str | None) -> Record:
    """Say what the text is written in: as the user chose, as the row states, or as it looks."""
    document = record.document
    stated: tuple[Any, ...] = (chosen_format, row.get("markup"))
    markup = next((str(each) for each in stated if each in get_args(Markup)), None)
    if markup is None and record.annotation is None and document.sentences is None:
        markup = guess_markup(document.text)
    if markup in (None, "plain"):
        return record
    return replace(record, document=replace(document, markup=cast(Markup, markup)))


def fields_read(row: Row, record: Record) -> set[str]:
    """Besides the id and text, the fields that `record_from_row` does not leave to the user."""
    is_marked = row.get("status") == "ok" and not isinstance(row["status"], Cell)
    if is_marked and (record.annotation or list(row)[:3] == ["id", "status", "text"]):
        return {*OWN_FIELDS, *(name for name in ("genre", "split") if row.get(name) is None)}
    labels = {"clusters", "appositions", "trees"} if record.annotation else set()
    markup = {"markup"} if row.get("markup") in get_args(Markup) else set()
    return labels | markup | ({"speakers"} if record.document.turns else set())


def _document(row: Row, document_id: str, text: str) -> Document:
    genre = str(row["genre"]) if isinstance(row.get("genre"), str) else ""
    layout = row.get("layout")
    if row.get("status") != "ok" or not isinstance(layout, dict):
        return Document(document_id, text, turns=_turns(row.get("speakers"), text), genre=genre)
    sentences = syntax = None
    if layout.get("sentences") is not None:
        sentences = tuple(tuple(_span(a, b, text) for a, b in s) for s in layout["sentences"] if s)
    tokens = [token for sentence in sentences or () for token in sentence]
    if any(left.end > right.start for left, right in pairwise(tokens)):
        raise MalformedError("the tokens in layout.sentences overlap or are out of order")
    if layout.get("syntax"):
        syntax = tuple(Word(**word) for word in layout["syntax"])
        if len(syntax) != len(tokens) or not all(_fits(word, len(tokens)) for word in syntax):
            raise MalformedError("layout.syntax does not fit the tokens in layout.sentences")
    turns = _turns(row.get("speakers"), text)
    breaks = tuple(layout.get("breaks") or ())
    if not all(type(offset) is int and 0 <= offset <= len(text) for offset in breaks):
        raise MalformedError("layout.breaks should hold offsets into the text")
    return Document(document_id, text, sentences, turns, breaks, syntax, genre)


def _fits(word: Word, tokens: int) -> bool:
    labels = (word.lemma, word.upos, word.xpos, word.deprel)
    has_head = type(word.head) is int and -1 <= word.head < tokens
    return has_head and all(isinstance(label, str) for label in labels)


def _turns(speakers: object, text: str) -> tuple[Turn, ...]:
    """Raw data may use the field for something else, such as names or times in seconds."""
    if not isinstance(speakers, list) or not all(
        isinstance(turn, dict) and isinstance(turn.get("start"), int) for turn in speakers
    ):
        return ()
    turns = sorted(Turn(*_stated_span(turn, text), str(turn["speaker"])) for turn in speakers)
    if any(left.end > right.start for left, right in pairwise(turns)):
        raise MalformedError("the spans in speakers overlap")
    return tuple(turns)


def _annotation(row: Row, text: str) -> Annotation:
    clusters = tuple(tuple(_mention(m, text) for m in c) for c in row["clusters"] if c)
    appositions = tuple(
        AnnotatedApposition(_stated_span(pair["head"], text), _stated_span(pair["attribute"], text))
        for pair in row.get("appositions") or ()
    )
    return Annotation(clusters, appositions, tuple(map(str, row.get("trees") or ())))


def _mention(mention: Row, text: str) -> AnnotatedMention:
    head = mention.get("head")
    return AnnotatedMention(
        *_stated_span(mention, text),
        head=_stated_span(head, text) if isinstance(head, dict) else None,
        entity_type=str(mention.get("entity_type") or ""),
        parts=tuple(_stated_span(part, text) for part in mention.get("parts") or ()),
    )


def _stated_span(item: Row, text: str) -> Span:
    start, end = span = _span(item["start"], item["end"], text)
    if item.get("text") not in (None, text[start:end]):
        raise MalformedError(
            f"text[{start}:{end}] is {text[start:end][:40]!r}, not {item['text'][:40]!r}; "
            "offsets count code points, and the end is exclusive"
        )
    return span


def _span(start: int, end: int, text: str) -> Span:
    if type(start) is not int or type(end) is not int or not 0 <= start < end <= len(text):
        raise MalformedError(f"{start!r} to {end!r} is no span of {len(text)} characters of text")
    return Span(start, end)


def row_from_record(record: Record) -> dict[str, Any]:
    """Everything that a record holds, without the fields that are empty."""
    document, annotation = record.document, record.annotation

    def span(start: int, end: int) -> dict[str, Any]:
        return {"start": start, "end": end, "text": document.text[start:end]}

    def mention(m: AnnotatedMention) -> dict[str, Any]:
        parts = [span(*part) for part in m.parts]
        details = _filled(head=m.head and span(*m.head), entity_type=m.entity_type, parts=parts)
        return span(m.start, m.end) | details

    row: dict[str, Any] = {"id": document.id, "status": "ok", "text": document.text}
    if annotation:
        row["clusters"] = [[mention(m) for m in cluster] for cluster in annotation.clusters]
        pairs = [{"head": span(*h), "attribute": span(*a)} for h, a in annotation.appositions]
        row |= _filled(appositions=pairs, trees=annotation.trees)
    layout = _filled(
        breaks=document.breaks,
        syntax=[word._asdict() for word in document.syntax or ()],
    )
    if document.sentences is not None:
        layout["sentences"] = document.sentences
    speakers = [turn._asdict() for turn in document.turns]
    row |= _filled(speakers=speakers, genre=document.genre, split=record.split, layout=layout)
    return row | markup_field(document)


def markup_field(document: Document) -> dict[str, str]:
    return {} if document.markup == "plain" else {"markup": document.markup}


def _filled(**fields: object) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
