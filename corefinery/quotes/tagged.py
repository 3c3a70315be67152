"""Tells speech from other quoted words, and finds the speakers that its own sentence names."""

import re

from corefinery.quotes.cast import Cast
from corefinery.quotes.story import Passage, Story
from corefinery.quotes.tags import (
    Tag,
    introducer,
    lead_in,
    source_after,
    tag_after,
    tag_around,
    tag_before,
)
from corefinery.quotes.words import (
    ASIDES,
    DISTANCING_WORDS,
    LABELLING_VERBS,
    PAUSES,
    SPEECH_VERBS,
    VERBS_OF_WORKS,
    is_title,
)

TAGGED, INTRODUCED, EMBEDDED, ANNOUNCED = 0.95, 0.9, 0.85, 0.7
"""Confidences: a tag follows; a tag leads; the words are in reported speech; a colon leads."""
_SHORTEST_CLAIM = 3
"""Fewer words inside reported speech are scare quotes, unless they are what is said of a thing."""
_SPEAKER_LABEL = re.compile(r"""(?:\([^()]{1,30}\)[\s"“]*)?[A-Z][A-Z .'-]{1,30}:\s""")
"""A quoted transcript names its own speakers, so none is guessed from the text around it."""
_GOVERN_A_PHRASE = ("ADP", "DET", "VERB", "AUX", "SCONJ", "PART", "CCONJ")


def attribute_by_tags(story: Story, cast: Cast) -> None:
    previous: Passage | None = None
    for passage in story.passages:
        before = lead_in(story, passage)
        resumes = previous is not None and previous.is_speech and previous.verb in before
        if previous and _resumes_after_aside(story, previous, passage):
            passage.continues = True
        elif not before:
            passage.is_speech = _opens_as_speech(story, passage, previous)
        else:
            is_paused = story.words[before[-1]] in PAUSES
            passage.is_speech = (resumes and is_paused) or _follows_as_speech(story, passage)
        if passage.is_speech:
            _attribute_utterance(story, cast, passage, previous if resumes else None)
        elif not _is_mentioned(story, passage):
            _attribute_fragment(story, cast, passage, previous)
        if passage.speaker is None and _SPEAKER_LABEL.match(passage.words):
            passage.is_anonymous = True
        previous = passage


def _resumes_after_aside(story: Story, previous: Passage, passage: Passage) -> bool:
    """As in `"Sit down" -- he pointed to a chair -- "and talk."`"""
    aside = story.words[previous.after], story.words[passage.first - 1]
    is_aside = previous.after + 1 < passage.first and aside in ASIDES
    return previous.is_speech and is_aside and story.shares_sentence(previous, passage)


def _opens_as_speech(story: Story, passage: Passage, previous: Passage | None) -> bool:
    """For a passage that no narration leads up to."""
    words = passage.words
    if previous and not previous.is_speech and story.shares_sentence(previous, passage):
        return False
    if tag_after(story, passage):
        return True
    rest = story.narration_after(passage.after, 1)
    if words[-1] == ",":
        return not is_title(words) and len(words.split()) > _SHORTEST_CLAIM
    if words[-1].isalnum():
        return not rest and not is_title(words)
    # `"Help!" is a song`
    return not (is_title(words) and rest and story.words[rest[0]].islower())


def _follows_as_speech(story: Story, passage: Passage) -> bool:
    """For a passage that narration leads up to in the same sentence."""
    words, last = passage.words, passage.first - 1
    if story.words[last] in PAUSES:
        if story.lemma(last - 1) in SPEECH_VERBS and story.is_verb(last - 1):
            return True
        if is_title(words) and words[-1] not in "!?":
            verbs = (token for token in lead_in(story, passage) if story.is_verb(token))
            is_said = any(story.lemma(verb) in SPEECH_VERBS - VERBS_OF_WORKS for verb in verbs)
            return is_said and story.upos[last - 1] != "NOUN"
        return words[0].isupper() or story.words[last] == ":"
    if story.lemma(last) in SPEECH_VERBS and story.is_verb(last):
        return not (is_title(words) and story.lemma(last) in VERBS_OF_WORKS)
    is_sentence = words[0].isupper() and words[-1] in ".!?" and not is_title(words)
    is_long = len(words.split()) > _SHORTEST_CLAIM
    return is_sentence and is_long and story.upos[last] not in _GOVERN_A_PHRASE


def _is_mentioned(story: Story, passage: Passage) -> bool:
    """Whether quoted words are a title or a term, which nobody says."""
    near = story.lowered[max(passage.first - 2, 0) : passage.first]
    if is_title(passage.words) or near == ["known", "as"]:
        return True
    if near[-1:] == ["called"] and story.dependent(passage.first - 1, "nsubj") is not None:
        return False  # `what he called "a mistake"`
    return bool(near) and near[-1].replace("-", "") in DISTANCING_WORDS


def _attribute_utterance(
    story: Story, cast: Cast, passage: Passage, interrupted: Passage | None
) -> None:
    """`interrupted` is the passage before, if its tag leads up to this one."""
    before = lead_in(story, passage)
    leading, trailing = tag_before(story, cast, before), tag_after(story, passage)
    if interrupted and (
        not leading or leading.verb == interrupted.verb or leading.speaker == interrupted.speaker
    ):
        passage.continues, leading = trailing is None, None
    is_announced = bool(before) and story.words[before[-1]] == ":"
    if leading and not (trailing and is_announced and passage.words[-1] == ","):
        _apply(passage, leading, INTRODUCED)
    elif trailing:
        _apply(passage, trailing, TAGGED)
    elif before and not passage.continues:
        passage.attribute(introducer(story, cast, before), ANNOUNCED)


def _attribute_fragment(
    story: Story, cast: Cast, passage: Passage, previous: Passage | None
) -> None:
    """Attribute quoted words inside a sentence that reports speech."""
    tag = tag_around(story, cast, passage)
    if len(passage.words.split()) < _SHORTEST_CLAIM:
        head = story.parse.span_head(passage.first, passage.after)
        is_label = tag and tag.verb is not None and story.lemma(tag.verb) in LABELLING_VERBS
        if not is_label and story.deprel[head] not in ("ccomp", "xcomp"):
            return
    elif (
        not tag
        and previous
        and previous.speaker is not None
        and story.shares_sentence(previous, passage)
    ):
        tag = Tag(previous.speaker, previous.verb)
    elif not tag:
        leading = tag_before(story, cast, lead_in(story, passage))
        tag = leading or tag_after(story, passage) or source_after(story, passage)
    if tag:
        _apply(passage, tag, EMBEDDED)


def _apply(passage: Passage, tag: Tag, confidence: float) -> None:
    passage.attribute(tag.speaker, confidence)
    passage.verb, passage.is_anonymous = tag.verb, tag.speaker is None
