"""Whisper's JSON, as OpenAI's package and API, WhisperX and Transformers write it."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from corefinery.core.document import Document, Record, Span, Turn, WordTime
from corefinery.core.speech_style import is_speech_style
from corefinery.formats.inputs import InputFile, MalformedError
from corefinery.formats.readers.pauses import utterance_starts
from corefinery.formats.rows import Row

_SIGNATURES = {
    "segments": {"text", "start", "end"},
    "words": {"word", "start", "end"},
    "chunks": {"text", "timestamp"},
}
_SHAPE = '{"segments": [{"text": "...", "words": [{"word": "...", "start": 0.5, "end": 0.8}]}]}'
_SENTENCE_END = re.compile(r"[.?!][\"'”’)]*$")
_MAX_SKIPPED_CHARACTERS = 200


def is_whisper(row: Row) -> bool:
    return any(
        isinstance(items := row.get(field), list)
        and any(isinstance(item, dict) and keys <= item.keys() for item in items[:1])
        for field, keys in _SIGNATURES.items()
    )


def whisper_record(row: Row, document_id: str, place: str, file: InputFile) -> Record:
    """Offsets point into the object's own `text`, or else into its segments joined by spaces."""
    try:
        document = _document(row, document_id)
    except (AttributeError, IndexError, KeyError, OverflowError, TypeError, ValueError):
        raise MalformedError(f"Whisper JSON should look like {_SHAPE}") from None
    file.omissions.layers["word times"] += len(document.times)
    return Record(document, place=place)


def _document(row: Row, document_id: str) -> Document:
    segments, words = _segments_and_words(row)
    text = row.get("text") or " ".join(_content(item) for item in segments or words)
    times = tuple(
        WordTime(*span, float(word["start"]), float(word["end"]))
        for word, span in zip(words, _locate(words, text), strict=True)
        if span and word.get("start") is not None and word.get("end") is not None
    )
    if not all(math.isfinite(time.begins + time.ends) for time in times):
        raise MalformedError("a word's `start` or `end` is not a number of seconds")
    spans = []
    turns: list[Turn] = []
    for segment, span in zip(segments, _locate(segments, text), strict=True):
        if not span:
            raise MalformedError(f"the segment {_content(segment)[:40]!r} is not in its `text`")
        spans.append(span)
        if speaker := segment.get("speaker"):
            continues = turns and turns[-1].speaker == str(speaker)
            turns.append(
                Turn(turns.pop().start if continues else span.start, span.end, str(speaker))
            )
    if spans or not is_speech_style(text):
        breaks = segment_breaks(text, spans)
    else:
        pauses = [after.begins - before.ends for before, after in pairwise(times)]
        breaks = [times[word].start for word in utterance_starts(pauses)]
    return Document(document_id, text, turns=tuple(turns), breaks=tuple(breaks), times=times)


def segment_breaks(text: str, segments: Sequence[Span]) -> list[int]:
    """With punctuation to go by, a segment that stops in mid-sentence ends nothing."""
    if is_speech_style(text):
        return [segment.start for segment in segments[1:]]
    return [end for start, end in segments[:-1] if _SENTENCE_END.search(text, start, end)]


def _segments_and_words(row: Row) -> tuple[list[Row], list[Row]]:
    segments = row.get("segments") or []
    words = row.get("words") or [word for s in segments for word in s.get("words") or ()]
    if chunks := row.get("chunks"):
        if any(len(chunk["text"].split()) > 1 for chunk in chunks):
            segments = chunks
        else:
            words = [{**c, "start": c["timestamp"][0], "end": c["timestamp"][1]} for c in chunks]
    return list(filter(_content, segments)), list(filter(_content, words))


def _content(item: Row) -> str:
    content: str = item["word" if "word" in item else "text"].strip()
    return content


def _locate(items: Sequence[Row], text: str) -> Iterator[Span | None]:
    offset = 0
    for content in map(_content, items):
        start = text.find(content, offset, offset + len(content) + _MAX_SKIPPED_CHARACTERS)
        if start >= 0:
            offset = start + len(content)
        yield Span(start, offset) if start >= 0 else None
