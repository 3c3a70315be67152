"""Speakers of turns that have no tag: the best sequence of speakers for a whole conversation.

A Viterbi search, so a tag or a name that is called settles the turns before it too. The scores add
up along a sequence, and were chosen on LitBank's training split.
"""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from corefinery.quotes.cast import Cast
from corefinery.quotes.narration import actor_after, actor_before, bystanders
from corefinery.quotes.story import Passage, Story
from corefinery.quotes.turns import NEIGHBOURS, Turn, follows_tag, may_answer

NARRATED, INFERRED, GUESSED = 0.75, 0.7, 0.5
"""Confidences: the narration is about the speaker; turns alternate; or the speaker is only near."""

# For a person, by how they come to be near the turn.
_NOBODY, _BYSTANDER, _JOINS_LATER = -2.5, -1.0, -0.5
_ACTS_IN_PARAGRAPH, _ACTS_IN_EARLIER_PARAGRAPH, _ACTS_AFTERWARDS = 3.0, 1.5, 0.7
_IS_CALLED, _IS_NAMED = -6.0, -2.0
# For a change of speaker in a dialogue.
_ALTERNATES, _WAS_ADDRESSED, _ADDRESSES_LAST = 1.5, 2.0, 2.0
# For keeping the speaker, by what lies between the turns.
_STAYS_IN_REPORT, _STAYS_IN_PARAGRAPH, _STAYS_AFTER_TAG = 1.0, 2.0, 1.5
_STAYS_AFTER_NOTHING, _STAYS_IN_NEW_PARAGRAPH = -4.0, -2.0
_STAYS_WITH_NEW_TAG, _ANSWERS_OWN_QUESTION = -2.5, -1.0
_BEAM = 8

Person = Hashable


class _Option(NamedTuple):
    head: int | None
    score: float
    confidence: float


class _Path(NamedTuple):
    score: float
    option: _Option
    earlier: "_Path | None"


def infer_speakers(story: Story, cast: Cast, conversation: list[Turn]) -> None:
    if all(turn[0].speaker is not None for turn in conversation):
        return
    # By the last speaker, and the one who spoke before that person.
    paths: dict[tuple[Person, Person], _Path] = {(None, None): _Path(0, _Option(None, 0, 0), None)}
    for number, turn in enumerate(conversation):
        previous = conversation[number - 1][-1] if number else None
        staying = _staying_score(story, previous, turn[0]) if previous else 0.0
        was_addressed = cast.person(previous.addressee) if previous else None
        is_addressed = cast.person(turn[0].addressee)
        options = _options(story, cast, conversation, number)
        extended: dict[tuple[Person, Person], _Path] = {}
        for (last, other), path in paths.items():
            for person, option in options.items():
                score, state = path.score + option.score, (person, last)
                if person is not None and person == last:
                    score, state = score + staying, (person, other)
                elif turn[0].in_dialogue:
                    score += _ALTERNATES * (person is not None and person == other)
                    score += _WAS_ADDRESSED * (person is not None and person == was_addressed)
                    score += _ADDRESSES_LAST * (last is not None and last == is_addressed)
                if state not in extended or score > extended[state].score:
                    extended[state] = _Path(score, option, path)
        paths = dict(sorted(extended.items(), key=lambda item: -item[1].score)[:_BEAM])
    best = next(iter(paths.values()))
    for turn in reversed(conversation):
        turn[0].attribute(best.option.head, best.option.confidence)
        best = best.earlier or best


def _staying_score(story: Story, previous: Passage, opening: Passage) -> float:
    """For one person speaking both turns."""
    if previous.after == opening.first:
        return _STAYS_AFTER_NOTHING if opening.in_dialogue else _STAYS_IN_REPORT
    if not story.shares_paragraph(previous.first, opening.first):
        return _STAYS_IN_NEW_PARAGRAPH if opening.in_dialogue else _STAYS_IN_REPORT
    if not follows_tag(story, previous, opening):
        return _STAYS_IN_PARAGRAPH if story.has_paragraphs else 0.0
    if opening.verb is not None:
        return _STAYS_WITH_NEW_TAG
    return _ANSWERS_OWN_QUESTION if may_answer(previous, opening) else _STAYS_AFTER_TAG


def _options(
    story: Story, cast: Cast, conversation: list[Turn], number: int
) -> dict[Person, _Option]:
    turn = conversation[number]
    opening, previous = turn[0], conversation[number - 1][-1] if number else None
    if opening.speaker is not None:
        return {cast.person(opening.speaker): _Option(opening.speaker, 0, opening.confidence)}
    options: dict[Person, _Option] = {None: _Option(None, _NOBODY, 0)}
    for head, score in _people_around(story, cast, conversation, number):
        confidence = INFERRED if opening.in_dialogue and score == 0 else GUESSED
        options.setdefault(cast.person(head), _Option(head, score, confidence))
    for actor in _actors(story, cast, turn, previous):
        person = cast.person(actor.head)
        known = options.get(person, _Option(actor.head, _BYSTANDER, GUESSED))
        confidence = max(known.confidence, actor.confidence)
        options[person] = _Option(actor.head, known.score + actor.score, confidence)
    names = (token for token in range(opening.first, opening.after) if story.upos[token] == "PROPN")
    named = set(map(cast.person, names))
    for person, option in options.items():
        if person is not None:
            is_called = person == cast.person(opening.addressee)
            penalty = _IS_CALLED if is_called else _IS_NAMED * (person in named)
            options[person] = option._replace(score=option.score + penalty)
    return options


def _actors(story: Story, cast: Cast, turn: Turn, previous: Passage | None) -> Iterator[_Option]:
    """Who acts in the narration after a turn and before it. Its own paragraph counts most."""
    opening = turn[0]
    opens_paragraph = not story.shares_paragraph(opening.first - 1, opening.first)
    if (after := actor_after(story, cast, turn[-1])) is not None:
        if opens_paragraph and opening.in_dialogue:
            yield _Option(after, _ACTS_IN_PARAGRAPH, NARRATED)
        else:
            yield _Option(after, _ACTS_AFTERWARDS, GUESSED)
    if (before := actor_before(story, cast, opening, previous)) is not None:
        if opens_paragraph:
            yield _Option(before, _ACTS_IN_EARLIER_PARAGRAPH, GUESSED)
        else:
            yield _Option(before, _ACTS_IN_PARAGRAPH, NARRATED)


def _people_around(
    story: Story, cast: Cast, conversation: list[Turn], number: int
) -> list[tuple[int, float]]:
    """Phrases for those who take part, the nearest first, with a score for being there."""
    opening = conversation[number][0]
    earlier = [turn[0] for turn in reversed(conversation[max(number - 4 * NEIGHBOURS, 0) : number])]
    later = [turn[0] for turn in conversation[number + 1 : number + 1 + NEIGHBOURS]]
    if not opening.in_dialogue:
        return [(each.speaker, 0.0) for each in earlier if each.speaker is not None][:1]
    found = [
        *((each.speaker, 0.0) for each in earlier),
        *((each.addressee, 0.0) for each in earlier),
        *((each.speaker, _JOINS_LATER) for each in later),
        *((each.addressee, _JOINS_LATER) for each in later),
        *((head, _BYSTANDER) for head in bystanders(story, cast, opening)),
    ]
    return [(head, score) for head, score in found if head is not None]
