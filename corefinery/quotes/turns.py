"""Groups quoted passages into turns, and tells who is addressed in a dialogue."""

from itertools import pairwise
from statistics import median

from corefinery.quotes.cast import Cast
from corefinery.quotes.narration import sentence_after
from corefinery.quotes.story import Passage, Story

SAME_TURN, OTHER_PARTY = 0.9, 0.7
"""Confidences: that the speaker goes on, and that a turn addresses whoever spoke next to it."""
NEIGHBOURS = 6
"""The turns on either side that are consulted."""
_LONGEST_PAUSE = 150
"""More tokens of narration than this end a conversation."""
_LONGEST_PARAGRAPH = 300
"""A text of more tokens and no paragraph break is taken to have lost its breaks."""
_SHORT_TURN = 10
_LIVELY_SHARE = 0.3

Turn = list[Passage]
"""What one person says without another in between."""


def find_conversations(story: Story, cast: Cast) -> list[list[Turn]]:
    conversations: list[list[Turn]] = []
    previous: Passage | None = None
    for passage in story.passages:
        if not passage.is_speech or passage.is_anonymous:
            continue
        passage.continues = bool(previous) and _goes_on(story, cast, conversations[-1][-1], passage)
        if not passage.continues:
            if not previous or passage.first - previous.after > _LONGEST_PAUSE:
                conversations.append([])
            conversations[-1].append([])
        conversations[-1][-1].append(passage)
        previous = passage
    turns = [turn for conversation in conversations for turn in conversation]
    for number, turn in enumerate(turns):
        share(turn)
        turn[0].in_dialogue = _is_dialogue(
            turns[max(number - NEIGHBOURS, 0) : number + NEIGHBOURS + 1]
        )
    return conversations


def follows_tag(story: Story, previous: Passage, passage: Passage) -> bool:
    """Whether only the tag of the `previous` passage lies between the two."""
    between = range(previous.after, passage.first)
    has_tag = previous.verb is not None and previous.verb in between
    return has_tag and between == sentence_after(story, previous)


def may_answer(previous: Passage, passage: Passage) -> bool:
    return previous.words[-1] == "?" and passage.words[-1] != "?"


def share(turn: Turn) -> None:
    """What is known of one part of a turn holds for the others."""
    for known, other in (*pairwise(turn), *pairwise(reversed(turn))):
        if other.speaker is None:
            other.attribute(known.speaker, min(known.confidence, SAME_TURN))
        if other.addressee is None:
            other.address(known.addressee, known.addressee_confidence)


def address_other_parties(cast: Cast, conversation: list[Turn]) -> None:
    """A turn of a dialogue that names nobody addresses whoever spoke before it, or else after."""
    for number, turn in enumerate(conversation):
        opening = turn[0]
        if opening.in_dialogue and opening.addressee is None and opening.speaker is not None:
            earlier = reversed(conversation[max(number - 2, 0) : number])
            for other, *_ in (*earlier, *conversation[number + 1 : number + 2]):
                if other.speaker is not None and not cast.are_same(other.speaker, opening.speaker):
                    confidence = min(opening.confidence, other.confidence, OTHER_PARTY)
                    opening.address(other.speaker, confidence)
                    break
        share(turn)


def _goes_on(story: Story, cast: Cast, turn: Turn, passage: Passage) -> bool:
    previous = turn[-1]
    if passage.continues:
        return True
    if not previous.stretch.is_closed and previous.after == passage.first:
        known = (each.speaker for each in reversed(turn) if each.speaker is not None)
        speaker = None if passage.speaker is None else next(known, None)
        return speaker is None or cast.are_same(speaker, passage.speaker)
    if passage.speaker is not None or not story.shares_paragraph(previous.first, passage.first):
        return False
    # Where paragraphs were lost, what follows a tag may be someone else's reply.
    may_reply = len(story.words) > _LONGEST_PARAGRAPH or may_answer(previous, passage)
    return (story.has_paragraphs or not may_reply) and follows_tag(story, previous, passage)


def _is_dialogue(turns: list[Turn]) -> bool:
    """People who talk to each other, and not to a reporter, are brief, or ask and exclaim."""
    openings = [turn[0] for turn in turns]
    lively = sum("?" in o.words or "!" in o.words or o.addressee is not None for o in openings)
    lengths = [sum(each.after - each.first for each in turn[:2]) for turn in turns]
    return lively > _LIVELY_SHARE * len(turns) or median(lengths) <= _SHORT_TURN
