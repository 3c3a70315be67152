"""Whom the narration around a quotation puts in the foreground."""

from itertools import islice

from corefinery.quotes.cast import Cast
from corefinery.quotes.story import Passage, Story
from corefinery.quotes.words import SPEECH_VERBS

_LONGEST_SENTENCE = 120
_SENTENCES_BACK = 3
_TOKENS_BACK = 200
_BYSTANDERS = 3
_ARGUMENTS = ("nsubj", "nsubj:pass", "obj", "iobj", "obl")


def sentence_after(story: Story, passage: Passage) -> range:
    return story.narration_after(passage.after, _LONGEST_SENTENCE)


def actor_after(story: Story, cast: Cast, passage: Passage) -> int | None:
    """As in `"No." Tom shook his head.`"""
    return _actor(story, cast, sentence_after(story, passage))


def actor_before(
    story: Story, cast: Cast, passage: Passage, previous: Passage | None
) -> int | None:
    """Who last spoke or acted since the `previous` quotation and its tag."""
    after = passage.first
    for _ in range(_SENTENCES_BACK):
        sentence = story.narration_before(after, _LONGEST_SENTENCE)
        if not sentence or (previous and previous.verb is not None and previous.verb in sentence):
            return None
        if (actor := _actor(story, cast, sentence)) is not None:
            return actor
        after = sentence.start
    return None


def bystanders(story: Story, cast: Cast, passage: Passage) -> list[int]:
    """The last few people whom the narration mentions, the latest first."""
    tokens = reversed(range(max(passage.first - _TOKENS_BACK, 0), passage.first))
    nouns = (t for t in tokens if not story.is_quoted[t] and story.deprel[t] in _ARGUMENTS)
    return list(islice(filter(cast.is_person, nouns), _BYSTANDERS))


def _actor(story: Story, cast: Cast, sentence: range) -> int | None:
    """The subject of a sentence's highest verb of speech, or its highest that is a person."""
    subjects = [token for token in sentence if story.deprel[token] in ("nsubj", "nsubj:pass")]
    subjects.sort(key=lambda token: story.parse.depth[token])
    speaking = [
        token
        for token in subjects
        if story.deprel[token] == "nsubj"
        and story.lemma(story.governor[token]) in SPEECH_VERBS
        and story.is_nominal(token)
    ]
    return next(iter([*speaking, *filter(cast.is_person, subjects)]), None)
