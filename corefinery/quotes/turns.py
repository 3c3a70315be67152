"""Speakers of quotations that have no tag, from the sentences and the turns around them."""

from itertools import pairwise
from statistics import median

from corefinery.quotes.cast import Cast
from corefinery.quotes.story import Passage, Story
from corefinery.quotes.words import SPEECH_VERBS

SAME_TURN, NARRATED, ANSWERING, GUESSED = 0.9, 0.75, 0.7, 0.5
"""Confidences: the speaker goes on; acts next to the quotation; is the other party; spoke last."""
_SENTENCE_REACH = 120
_SENTENCES_BACK = 3
_LONGEST_PAUSE = 100
"""More tokens of narration than this end a conversation."""
_NEIGHBOURS = 6
"""So many turns on either side show whether people talk to each other, or to a reporter."""
_SHORT_TURN = 10
_ENGAGING_SHARE = 0.3
_MEMORY = 8

Turn = list[Passage]


def follow_turns(story: Story, cast: Cast) -> None:
    """Give the remaining utterances a speaker and, in a dialogue, an addressee."""
    turns = _group_turns(story, cast)
    for turn in turns:
        _share(turn)
    for number, turn in enumerate(turns):
        earlier = _conversation(turns, number)
        in_dialogue = _is_dialogue(turns[max(number - _NEIGHBOURS, 0) : number + _NEIGHBOURS + 1])
        following = turns[number + 1] if number + 1 < len(turns) else None
        if following and _pause(turn, following) > _LONGEST_PAUSE:
            following = None
        if turn[0].speaker is None:
            _find_speaker(story, cast, turn, earlier, following, in_dialogue=in_dialogue)
        if in_dialogue and turn[0].addressee is None and turn[0].speaker is not None:
            turn[0].addressee = _other_party(cast, turn[0].speaker, earlier[-2:])
            if turn[0].addressee is None and following:
                turn[0].addressee = _other_party(cast, turn[0].speaker, [following])
            turn[0].addressee_confidence = min(turn[0].confidence, ANSWERING)
        _share(turn)


def _group_turns(story: Story, cast: Cast) -> list[Turn]:
    turns: list[Turn] = []
    for passage in story.passages:
        if not passage.is_speech:
            continue
        if turns and _goes_on(story, cast, turns[-1], passage):
            passage.continues = True
            turns[-1].append(passage)
        else:
            turns.append([passage])
    return turns


def _goes_on(story: Story, cast: Cast, turn: Turn, passage: Passage) -> bool:
    previous = turn[-1]
    if passage.continues:
        return True
    between = range(previous.after, passage.first)
    if not previous.stretch.is_closed and not between:
        speaker = next(
            (each.speaker for each in reversed(turn[-_MEMORY:]) if each.speaker is not None), None
        )
        return speaker is None or passage.speaker is None or cast.are_same(speaker, passage.speaker)
    if (
        passage.speaker is not None
        or story.paragraph[previous.first] != story.paragraph[passage.first]
    ):
        return False
    is_only_tag = between == story.narration_after(previous.after, _SENTENCE_REACH)
    if not is_only_tag or previous.verb not in between:
        return False
    # Where paragraphs were lost, what follows a question is its answer.
    return story.has_paragraphs or previous.words[-1] != "?" or passage.words[-1] == "?"


def _share(turn: Turn) -> None:
    """What is known of one part of a turn holds for the others."""
    for order in (turn, turn[::-1]):
        for known, other in pairwise(order):
            if other.speaker is None:
                other.attribute(known.speaker, min(known.confidence, SAME_TURN))
            if other.addressee is None:
                other.addressee, other.addressee_confidence = (
                    known.addressee,
                    known.addressee_confidence,
                )


def _pause(earlier: Turn, later: Turn) -> int:
    return later[0].first - earlier[-1].after


def _conversation(turns: list[Turn], number: int) -> list[Turn]:
    """The turns that lead up to one without a long pause."""
    first = number
    while (
        first > max(number - _MEMORY, 0) and _pause(*turns[first - 1 : first + 1]) <= _LONGEST_PAUSE
    ):
        first -= 1
    return turns[first:number]


def _is_dialogue(turns: list[Turn]) -> bool:
    """People who talk to each other are brief, or else they ask, exclaim and call by name."""
    openings = [turn[0] for turn in turns]
    engaging = sum("?" in each.words or "!" in each.words for each in openings)
    lengths = [sum(each.after - each.first for each in turn[:2]) for turn in turns]
    return engaging > _ENGAGING_SHARE * len(turns) or median(lengths) <= _SHORT_TURN


def _find_speaker(
    story: Story,
    cast: Cast,
    turn: Turn,
    earlier: list[Turn],
    following: Turn | None,
    *,
    in_dialogue: bool,
) -> None:
    passage = turn[0]
    previous = earlier[-1][-1] if earlier else None

    def offer(speaker: int | None, confidence: float) -> None:
        is_addressed = (
            speaker is not None
            and passage.addressee is not None
            and cast.are_same(speaker, passage.addressee)
        )
        if passage.speaker is None and not is_addressed:
            passage.attribute(speaker, confidence)

    opens_paragraph = (
        passage.first == 0 or story.paragraph[passage.first - 1] != story.paragraph[passage.first]
    )
    narrated = _actor_before(story, cast, passage, previous)
    if not opens_paragraph:
        offer(narrated, NARRATED)
        if (
            previous
            and story.has_paragraphs
            and story.paragraph[previous.first] == story.paragraph[passage.first]
            and previous.after < passage.first
        ):
            offer(previous.speaker, NARRATED)
    elif in_dialogue:
        offer(_actor(story, cast, story.narration_after(turn[-1].after, _SENTENCE_REACH)), NARRATED)
    if in_dialogue:
        if previous:
            offer(
                previous.addressee if previous.addressee_confidence > ANSWERING else None, ANSWERING
            )
        if following and _pause(turn, following) == 0:
            offer(following[0].addressee, ANSWERING)
        if previous:
            offer(previous.addressee, ANSWERING if previous.confidence >= ANSWERING else GUESSED)
            offer(_other_party(cast, previous.speaker, earlier[:-1]), GUESSED)
    offer(narrated, GUESSED)
    if previous and not in_dialogue:
        offer(previous.speaker, GUESSED)
    if in_dialogue and previous and previous.speaker is not None:
        offer(_bystander(story, cast, passage.first, previous.speaker), GUESSED)


def _other_party(cast: Cast, speaker: int | None, turns: list[Turn]) -> int | None:
    """The last person to have spoken in these turns, other than the speaker."""
    for turn in reversed(turns):
        other = turn[0].speaker
        if other is not None and (speaker is None or not cast.are_same(speaker, other)):
            return other
    return None


def _bystander(story: Story, cast: Cast, before: int, speaker: int) -> int | None:
    """The last person whom the narration mentions, other than the speaker."""
    for token in reversed(range(max(before - 2 * _LONGEST_PAUSE, 0), before)):
        if (
            not story.is_quoted[token]
            and story.tag[token] != "PRP$"
            and cast.is_person(token)
            and not cast.are_same(token, speaker)
        ):
            return token
    return None


def _actor_before(
    story: Story, cast: Cast, passage: Passage, previous: Passage | None
) -> int | None:
    """Who last spoke or acted in the narration since the quotation before."""
    after = passage.first
    for _ in range(_SENTENCES_BACK):
        sentence = story.narration_before(after, _SENTENCE_REACH)
        if not sentence or (previous and previous.verb in sentence):
            return None
        if (actor := _actor(story, cast, sentence)) is not None:
            return actor
        after = sentence.start
    return None


def _actor(story: Story, cast: Cast, sentence: range) -> int | None:
    """The subject of a sentence's highest verb of speech, or its highest that is a person."""
    subjects = [token for token in sentence if story.deprel[token] in ("nsubj", "nsubj:pass")]
    subjects.sort(key=lambda token: story.parse.depth[token])
    speaking = [
        token
        for token in subjects
        if story.lemma(story.governor[token]) in SPEECH_VERBS
        and story.is_nominal(token)
        and story.deprel[token] == "nsubj"
    ]
    return next(iter(speaking), None) or next(filter(cast.is_person, subjects), None)
