"""SubRip and WebVTT: the spoken words as running text, with speakers and each cue's times."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from corefinery.core.document import Document, Record, Span, Turn
from corefinery.core.input import TURN_GAP
from corefinery.formats.inputs import InputFile, MalformedError, Outcome
from corefinery.formats.readers.whisper import segment_breaks

_TIME = r"(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:[.,](\d{1,3}))?"
_TIMING = re.compile(rf"{_TIME}\s*-->\s*{_TIME}(?!\S)")
_LIKE_TIMING = re.compile(r"\d+:\d[\d:.,\s]*+-+>|\S*+\s*+-->\s*+\d+:")
_NO_CUE = re.compile(r"(WEBVTT|NOTE)(\s.*)?|STYLE|REGION")
_WORD_TIME = re.compile(rf"<{_TIME}>")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?\s++([^<>]++)>")
_STYLING = re.compile(r"</?[\w.]++(?:[:\s][^<>]*+)?>|\{\\[^{}]*+\}")
_SOUND = re.compile(r"\[[^\[\]]*+\](?!:)|\([^a-z\d()]{5,}+\)(?!:)|^\([^()]*+\)$|[♪♫]++")
_CHANGE = re.compile(r"(>>+|[-–—](?![\d-]))\s*")
_LABEL = re.compile(r"(?:\[([^\[\]]{1,40})\]|([^\W\d_][\w.'’() -]{0,39})):(?:\s+|$)")
_EXAMPLE = "00:01:02,500 --> 00:01:04,000"


@dataclass
class _Cue:
    begins: float
    ends: float
    lines: list[str] = field(default_factory=list)


class _Line(NamedTuple):
    text: str
    cue: _Cue
    voice: str | None
    """None where the speaker goes on, and empty where an unnamed one takes over."""


def read_subtitles(file: InputFile) -> Iterator[Outcome]:
    cues = list(_cues(file))
    if not cues:
        raise MalformedError(f"has no cue; each begins with times such as {_EXAMPLE}")
    if any(_WORD_TIME.search(line) for cue in cues for line in cue.lines):
        _drop_rolled_lines(cues, file)
    lines = list(_with_labels_as_voices([line for cue in cues for line in _lines(cue, file)]))
    yield _lay_out(lines, file)


def _cues(file: InputFile) -> Iterator[_Cue]:
    cue, is_vtt = None, False
    for block in _blocks(file):
        opening = block[0][1]
        is_vtt |= opening.startswith("WEBVTT")
        is_comment = is_vtt and bool(_NO_CUE.fullmatch(opening))
        timings = [bool(_LIKE_TIMING.match(line)) for _, line in block] + [False]
        for position, (number, line) in enumerate(block):
            if timings[position]:
                yield from [cue] if cue else []
                cue, is_comment = _timed(line, number), False
            elif timings[position + 1] and (line.isdigit() or (is_vtt and not position)):
                continue  # The next cue's name.
            elif cue and not is_comment:
                cue.lines.append(line)
            elif not is_comment:
                file.omissions.skip("lines before the first subtitle", file.at(number))
    yield from [cue] if cue else []


def _blocks(file: InputFile) -> Iterator[list[tuple[int, str]]]:
    block: list[tuple[int, str]] = []
    for number, line in enumerate(re.split(r"\r*\n|\r", file.text()), start=1):
        if line := line.removeprefix("\ufeff").strip():
            block.append((number, line))
        elif block:
            yield block
            block = []
    yield from [block] if block else []


def _timed(line: str, number: int) -> _Cue:
    if not (timing := _TIMING.match(line)):
        raise MalformedError(f"{line[:40]!r} should be times such as {_EXAMPLE}", number)
    parts = timing.groups("0")
    return _Cue(_seconds(*parts[:4]), _seconds(*parts[4:]))


def _seconds(hours: str, minutes: str, seconds: str, fraction: str) -> float:
    return float(f"{int(hours) * 3600 + int(minutes) * 60 + int(seconds)}.{fraction}")


def _drop_rolled_lines(cues: list[_Cue], file: InputFile) -> None:
    """Captions that appear word by word, as YouTube's do, show each line again above the next."""
    shown = ""
    for cue in cues:
        if cue.lines and cue.lines[0] == shown and not _WORD_TIME.search(shown):
            file.omissions.skip("repeated lines of rolling captions", file.place)
            del cue.lines[0]
        if cue.lines:
            shown = _STYLING.sub("", cue.lines[-1])


def _lines(cue: _Cue, file: InputFile) -> Iterator[_Line]:
    """A cue's lines without styling and sounds, cut where a voice tag stands."""
    for line in cue.lines:
        before, *voiced = _VOICE.split(line)
        for tag, styled in [(None, before), *zip(voiced[::2], voiced[1::2], strict=True)]:
            voice = tag and html.unescape(tag).strip()
            text = html.unescape(_STYLING.sub("", styled)).strip()
            if change := _CHANGE.match(text):
                voice, text = voice or "", text[change.end() :]
            text, sounds = _SOUND.subn(" ", text)
            file.omissions.skip("fillers and noise marks", file.place, sounds)
            yield _Line(" ".join(text.split()), cue, voice)


def _with_labels_as_voices(lines: list[_Line]) -> Iterator[_Line]:
    """`ANN:` and `[Ann]:` name a speaker. So does `Ann:` if it recurs, or most cues have one."""
    labels = [_label(line.text) for line in lines]
    uses = Counter(label[0].strip() for label in labels if label)
    is_usual = uses.total() * 2 > max(len({id(line.cue) for line in lines}), 2)
    for line, label in zip(lines, labels, strict=True):
        stands_out = label and (label[1] or (label[2].isupper() and not line.text.isupper()))
        is_likely = label and (is_usual or line.voice == "" or uses[label[0].strip()] > 1)
        if label and not line.voice and (stands_out or is_likely):
            line = _Line(line.text[label.end() :], line.cue, (label[1] or label[2]).strip())
        yield line


def _label(text: str) -> re.Match[str] | None:
    found = _LABEL.match(text)
    words = found[2].split() if found and found[2] else []
    is_name = not words or (len(words) <= 4 and not (words[0].islower() or words[-1].islower()))
    return found if is_name else None


def _lay_out(lines: list[_Line], file: InputFile) -> Record:
    """Spaces join a speaker's lines, so that a sentence can run over several cues."""
    pieces: list[str] = []
    turns: list[Turn] = []
    cues: dict[int, tuple[Span, _Cue]] = {}
    length, speaker, is_new_turn = 0, "", True
    for text, cue, voice in lines:
        if voice is not None:
            is_new_turn, speaker = is_new_turn or not voice or voice != speaker, voice
        if not text:
            continue
        gap = "" if not pieces else TURN_GAP if is_new_turn else " "
        pieces += [gap, text]
        start, length = length + len(gap), length + len(gap) + len(text)
        turns.append(Turn(start if is_new_turn else turns.pop().start, length, speaker))
        cues[id(cue)] = Span(cues[id(cue)][0].start if id(cue) in cues else start, length), cue
        is_new_turn = False
    text = "".join(pieces)
    breaks = {*segment_breaks(text, [span for span, _ in cues.values()])}
    breaks.update(turn.start for turn in turns[1:])
    named = tuple(turn for turn in turns if turn.speaker)
    times = [{**span._asdict(), "begins": c.begins, "ends": c.ends} for span, c in cues.values()]
    document = Document(file.id, text, turns=named, breaks=tuple(sorted(breaks)))
    return Record(document, place=file.place, metadata={"cues": times})
