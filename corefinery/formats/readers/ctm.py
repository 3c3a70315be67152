"""NIST CTM: a recogniser's words with their times, one a line."""

import math
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby, pairwise
from typing import NamedTuple

from corefinery.core.document import Document, Record, Turn, WordTime
from corefinery.formats.inputs import InputFile, Line, MalformedError, Outcome, check_decoded
from corefinery.formats.readers.pauses import utterance_starts

_FILLER = re.compile(r"%\w+|<.*>|\[.*\]|\{.*\}|@|!SIL")
_COLUMNS = "recording channel start duration word [confidence]"


class _Word(NamedTuple):
    begins: float
    ends: float
    channel: str
    text: str


def read_ctm(file: InputFile) -> Iterator[Outcome]:
    """One document a recording, with an utterance on each line of its text."""
    lines = (line for line in file.lines() if line[1].strip()[:2] not in ("", ";;"))
    seen = set()
    for recording, group in groupby(lines, key=lambda line: line[1].split(maxsplit=1)[0]):
        own = list(group)
        if recording in seen:
            reason = f"recording {recording!r} began earlier; order the file with `sort -s -k1,1`"
            raise MalformedError(reason, own[0][0])
        seen.add(recording)
        yield file.attempt(recording, own[0][0], partial(_read, file, recording, own))


def _read(file: InputFile, recording: str, lines: list[Line]) -> Record:
    place = file.at(lines[0][0])
    words = sorted(_words(lines), key=lambda word: (word.channel, word.begins))
    utterances = []
    for utterance in sorted(_utterances(words)):
        spoken = [word for word in utterance if not _FILLER.fullmatch(word.text)]
        file.omissions.skip("fillers and noise marks", place, len(utterance) - len(spoken))
        if spoken:
            utterances.append(spoken)
    document = _lay_out(recording, utterances)
    file.omissions.layers["word times"] += len(document.times)
    return Record(document, place=place)


def _words(lines: Iterable[Line]) -> Iterator[_Word]:
    """Of a reference's alternative wordings, the first is read."""
    is_alternative = False
    for number, line in lines:
        check_decoded(line, number)
        cells = line.split()
        if len(cells) < 5:
            raise MalformedError(f"has {len(cells)} columns, and CTM has: {_COLUMNS}", number)
        if cells[4].upper() in ("<ALT_BEGIN>", "<ALT>", "<ALT_END>"):
            is_alternative = cells[4].upper() == "<ALT>"
        elif not is_alternative and cells[2:5] != ["*", "*", "@"]:
            begins, duration = (_seconds(cell, number) for cell in cells[2:4])
            yield _Word(begins, round(begins + duration, 6), cells[1], cells[4])


def _seconds(cell: str, line: int) -> float:
    try:
        seconds = float(cell)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise MalformedError(f"{cell[:40]!r} is not a time in seconds; CTM has: {_COLUMNS}", line)
    return seconds


def _utterances(words: list[_Word]) -> list[list[_Word]]:
    """Split each channel apart, so that a listener's "yeah" does not cut into a phrase."""
    utterances: list[list[_Word]] = []
    for _, group in groupby(words, key=lambda word: word.channel):
        own = list(group)
        starts = utterance_starts([b.begins - a.ends for a, b in pairwise(own)])
        utterances += [own[first:after] for first, after in pairwise([0, *starts, len(own)])]
    return utterances


def _lay_out(recording: str, utterances: list[list[_Word]]) -> Document:
    times, turns, offset = [], [], 0
    for utterance in utterances:
        start = offset
        for word in utterance:
            times.append(WordTime(offset, offset + len(word.text), word.begins, word.ends))
            offset += len(word.text) + 1
        turns.append(Turn(start, offset - 1, utterance[0].channel))
    is_conversation = len({turn.speaker for turn in turns}) > 1
    return Document(
        recording,
        "\n".join(" ".join(word.text for word in utterance) for utterance in utterances),
        turns=tuple(turns) if is_conversation else (),
        breaks=tuple(turn.start for turn in turns[1:]),
        times=tuple(times),
    )
