"""Pairs quotation marks. It reads characters, since tokenizers often glue a mark to a word."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

_MARK = re.compile(r"``|''(?!')|[\"“”„«»'‘’`]")
_SINGLE = frozenset("'‘’`")
_BEFORE_OPENING = frozenset("([{—–-/:*_\"“‘'")
_AFTER_CLOSING = frozenset(",.;:!?)]}")
_BROKEN_OFF = ("--", "—", "...", "…")
_ELISION = re.compile(
    r"(?:\d\ds?|em|til|tis|twas|twere|twill|twould|cause|bout|n|s|d|ll|m|re|ve)\b(?![-.])",
    re.IGNORECASE,
)
_LINE_BREAK = re.compile(r"[\n\r\u2028\u2029]\s*")
_PLAIN_BREAK = re.compile(r"(?:\r\n|[\n\r\u2028]) ?")
_LINE_ENDINGS = frozenset(".!?:\"”’'…)")
_WRAPPED_SHARE = 0.25
"""Text counts as wrapped if so many of its lines break off in the middle of a sentence."""
_FINAL_TAG = re.compile(
    r"(?<=[,?!]) (?:(?:said|says|asked) [^,?!]{1,40}|[^,?!]{1,40} (?:said|says|asked))\.$"
)
_LOOKAHEAD = 8
_OPENS, _EITHER, _CLOSES = 1, 0, -1


@dataclass(slots=True)
class Stretch:
    """The characters between a pair of marks in one paragraph, the marks included."""

    start: int
    end: int
    is_closed: bool = True
    """If not, it ends with its paragraph or at the next opening mark."""
    inner: list[tuple[int, int]] = field(default_factory=list)
    """What it quotes in its turn."""


def paragraph_starts(text: str) -> list[int]:
    """Each line is a paragraph, but in wrapped text only after a blank line or with an indent."""
    breaks = [
        each for each in _LINE_BREAK.finditer(text) if each.start() and each.end() < len(text)
    ]
    plain = [each for each in breaks if _PLAIN_BREAK.fullmatch(each[0])]
    broken_off = [
        each
        for each in plain
        if text[each.end()].islower()
        and text[max(each.start() - 4, 0) : each.start()].rstrip()[-1:] not in _LINE_ENDINGS
    ]
    is_wrapped = len(broken_off) > _WRAPPED_SHARE * len(plain)
    within = {each.end() for each in (plain if is_wrapped else broken_off)}
    return [0, *(each.end() for each in breaks if each.end() not in within)]


def find_stretches(text: str, paragraphs: list[int]) -> list[Stretch]:
    """The outermost quoted stretches, in order."""
    backwards: list[Stretch] = []
    for start, end in reversed(list(pairwise([*paragraphs, len(text)]))):
        marks = list(_MARK.finditer(text, start, end))
        doubles = _pair_doubles(text, [mark for mark in marks if mark[0] not in _SINGLE], end)
        singles = _pair_singles(text, [mark for mark in marks if mark[0] in _SINGLE], end)
        # A single mark that is never closed is an apostrophe, unless the next paragraph goes on.
        goes_on = bool(backwards) and backwards[-1].start == end and text[end] in _SINGLE
        found = [*doubles, *(single for single in singles if single.is_closed or goes_on)]
        backwards += reversed(_outermost(found))
    return backwards[::-1]


def _pair_doubles(text: str, marks: list[re.Match[str]], end: int) -> Iterator[Stretch]:
    directions = [_direction(text, mark) for mark in marks]
    opened: list[int] = []
    for number, (mark, direction) in enumerate(zip(marks, directions, strict=True)):
        ahead = directions[number + 1 : number + _LOOKAHEAD]
        is_backwards = ahead[:1] != [_CLOSES] and not _around(text, mark)[1].isupper()
        if opened and (direction != _OPENS or is_backwards):
            yield Stretch(opened.pop(), mark.end())
        elif direction != _CLOSES:
            # Marks nest only if later ones close them all. Otherwise the earlier one was lost.
            if opened and min(accumulate(ahead), default=0) >= -len(opened):
                yield _unclosed(text, opened.pop(), mark.start())
            opened.append(mark.start())
    if opened:
        yield _unclosed(text, opened[0], end)


def _direction(text: str, mark: re.Match[str]) -> int:
    """Spacing says more than shape: typists and word processors often curl a mark the wrong way."""
    before, after = _around(text, mark)
    if mark[0] in ("``", "„", "«") or (mark[0] == "“" and before.isspace()):
        return _OPENS
    can_open = not after.isspace() and (before.isspace() or after not in _AFTER_CLOSING)
    can_close = not before.isspace() and not (before in _BEFORE_OPENING and after.isalnum())
    if can_open != can_close:
        return _OPENS if can_open else _CLOSES
    return {"“": _OPENS, '"': _EITHER}.get(mark[0], _CLOSES)


def _pair_singles(text: str, marks: list[re.Match[str]], end: int) -> Iterator[Stretch]:
    opening: int | None = None
    doubtful_end: int | None = None
    for mark in marks:
        before, after = _around(text, mark)
        is_free = before.isspace() or before in _BEFORE_OPENING
        is_elision = _ELISION.match(text, mark.end()) and not after.isupper()
        resumes = before.isspace() and text.startswith(_BROKEN_OFF, mark.end())
        opens_words = after.isalnum() or after in '"“_[' or resumes
        if is_free and opens_words and mark[0] != "’" and not is_elision:
            if opening is not None and doubtful_end is None:
                continue
            if opening is not None and doubtful_end is not None:
                yield Stretch(opening, doubtful_end)
            opening, doubtful_end = mark.start(), None
        elif opening is not None and not before.isspace() and not after.isalnum():
            # In "the boys' room" and "goin' home" the quotation may go on.
            if text.endswith(("s", "in", " o", " an"), 0, mark.start()):
                doubtful_end = doubtful_end or mark.end()
            else:
                yield Stretch(opening, mark.end())
                opening = doubtful_end = None
    if opening is not None:
        yield Stretch(opening, doubtful_end) if doubtful_end else _unclosed(text, opening, end)


def _around(text: str, mark: re.Match[str]) -> tuple[str, str]:
    start, end = mark.span()
    return text[start - 1] if start else " ", text[end : end + 1] or " "


def _unclosed(text: str, start: int, end: int) -> Stretch:
    end = start + len(text[start:end].rstrip())
    if tag := _FINAL_TAG.search(text, start, end):
        return Stretch(start, tag.start())
    return Stretch(start, end, is_closed=False)


def _outermost(stretches: list[Stretch]) -> list[Stretch]:
    outer: list[Stretch] = []
    for stretch in sorted(stretches, key=lambda each: each.start):
        if not outer or stretch.start >= outer[-1].end:
            outer.append(stretch)
        elif stretch.end <= outer[-1].end:
            outer[-1].inner.append((stretch.start, stretch.end))
    return outer
