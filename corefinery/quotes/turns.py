"""Speakers of quotations that have no tag, from the sentences and the turns around them."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from corefinery.quotes.cast import Cast
from corefinery.quotes.narration import actor_after, actor_before, bystander, sentence_after
from corefinery.quotes.story import Passage, Story

SAME_TURN, NARRATED, ANSWERING, GUESSED = 0.9, 0.75, 0.7, 0.5
"""Confidences: the speaker goes on; acts next to the quotation; is the other party; is near."""
_LONGEST_PAUSE = 100
"""More tokens of narration than this end a conversation."""
_NEIGHBOURS = 6
"""The turns on either side that are consulted."""
_SHORT_TURN = 10
_LIVELY_SHARE = 0.3

Turn = list[Passage]
"""What one person says without another in between."""


class _Setting(NamedTuple):
    earlier: list[Turn]
    """The conversation so far."""
    reply: Turn | None
    is_dialogue: bool


def follow_turns(story: Story, cast: Cast) -> None:
    """Give the remaining utterances a speaker and, in a dialogue, an addressee."""
    turns = _group_turns(story, cast)
    for turn in turns:
        _share(turn)
    for number, turn in enumerate(turns):
        setting, opening = _setting(turns, number), turn[0]
        if opening.speaker is None:
            for speaker, confidence in _likely_speakers(story, cast, turn, setting):
                if speaker is not None and not cast.are_same(speaker, opening.addressee):
                    opening.attribute(speaker, confidence)
                    break
        if setting.is_dialogue and opening.addressee is None and opening.speaker is not None:
            others = [*filter(None, [setting.reply]), *setting.earlier[-2:]]
            listener = _other_party(cast, opening.speaker, others)
            opening.address(listener, min(opening.confidence, ANSWERING))
        _share(turn)


def _group_turns(story: Story, cast: Cast) -> list[Turn]:
    turns: list[Turn] = []
    for passage in story.passages:
        if passage.is_speech and not passage.is_anonymous:
            passage.continues = bool(turns) and _goes_on(story, cast, turns[-1], passage)
            if not passage.continues:
                turns.append([])
            turns[-1].append(passage)
    return turns


def _goes_on(story: Story, cast: Cast, turn: Turn, passage: Passage) -> bool:
    previous = turn[-1]
    between = range(previous.after, passage.first)
    if passage.continues:
        return True
    if not previous.stretch.is_closed and not between:
        known = (each.speaker for each in reversed(turn) if each.speaker is not None)
        speaker = None if passage.speaker is None else next(known, None)
        return speaker is None or cast.are_same(speaker, passage.speaker)
    if passage.speaker is not None or not story.shares_paragraph(previous.first, passage.first):
        return False
    if (
        between != sentence_after(story, previous)
        or previous.verb is None
        or previous.verb not in between
    ):
        return False
    # Where paragraphs were lost, what follows a question is its answer.
    return story.has_paragraphs or previous.words[-1] != "?" or passage.words[-1] == "?"


def _share(turn: Turn) -> None:
    """What is known of one part of a turn holds for the others."""
    for known, other in (*pairwise(turn), *pairwise(reversed(turn))):
        if other.speaker is None:
            other.attribute(known.speaker, min(known.confidence, SAME_TURN))
        if other.addressee is None:
            other.address(known.addressee, known.addressee_confidence)


def _setting(turns: list[Turn], number: int) -> _Setting:
    def is_near(earlier: int) -> bool:
        return turns[earlier + 1][0].first - turns[earlier][-1].after <= _LONGEST_PAUSE

    first, furthest = number, max(number - _NEIGHBOURS, 0)
    while first > furthest and is_near(first - 1):
        first -= 1
    reply = turns[number + 1] if number + 1 < len(turns) and is_near(number) else None
    around = turns[furthest : number + _NEIGHBOURS + 1]
    return _Setting(turns[first:number], reply, _is_dialogue(around))


def _is_dialogue(turns: list[Turn]) -> bool:
    """People who talk to each other, and not to a reporter, are brief, or ask and exclaim."""
    lively = sum("?" in turn[0].words or "!" in turn[0].words for turn in turns)
    lengths = [sum(each.after - each.first for each in turn[:2]) for turn in turns]
    return lively > _LIVELY_SHARE * len(turns) or median(lengths) <= _SHORT_TURN


def _likely_speakers(
    story: Story, cast: Cast, turn: Turn, setting: _Setting
) -> Iterator[tuple[int | None, float]]:
    """Candidates, the likeliest first."""
    opening, previous = turn[0], setting.earlier[-1][-1] if setting.earlier else None
    narrated = actor_before(story, cast, opening, previous)
    opens_paragraph = not story.shares_paragraph(opening.first - 1, opening.first)
    if not opens_paragraph:
        yield narrated, NARRATED
        is_resumed = previous and story.shares_paragraph(previous.first, opening.first)
        if previous and is_resumed and story.has_paragraphs and previous.after < opening.first:
            yield previous.speaker, NARRATED
    if setting.is_dialogue:
        if opens_paragraph:
            yield actor_after(story, cast, turn[-1]), NARRATED
        yield from _other_parties(cast, turn, setting)
    yield narrated, GUESSED
    if previous and not setting.is_dialogue:
        yield previous.speaker, GUESSED
    yield actor_after(story, cast, turn[-1]), GUESSED
    if previous and previous.speaker is not None:
        yield bystander(story, cast, opening, previous.speaker), GUESSED


def _other_parties(cast: Cast, turn: Turn, setting: _Setting) -> Iterator[tuple[int | None, float]]:
    """Who speaks if turns alternate: whoever the turn before or after addresses."""
    previous = setting.earlier[-1][-1] if setting.earlier else None
    if previous and previous.addressee_confidence > ANSWERING:
        yield previous.addressee, ANSWERING
    if setting.reply and setting.reply[0].first == turn[-1].after:
        yield setting.reply[0].addressee, ANSWERING
    if previous:
        yield previous.addressee, ANSWERING if previous.confidence >= ANSWERING else GUESSED
        yield _other_party(cast, previous.speaker, setting.earlier[:-1]), GUESSED


def _other_party(cast: Cast, speaker: int | None, turns: list[Turn]) -> int | None:
    """The last person to have spoken in these turns, other than the speaker."""
    speakers = (turn[0].speaker for turn in reversed(turns))
    return next((s for s in speakers if s is not None and not cast.are_same(s, speaker)), None)
