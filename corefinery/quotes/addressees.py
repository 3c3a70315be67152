"""The person whom a quotation or its tag addresses by name."""

from corefinery.quotes.cast import Cast
from corefinery.quotes.story import Passage, Story
from corefinery.quotes.words import ADDRESSING_VERBS

CALLED, TOLD = 0.9, 0.85
"""Confidences: for `"Helen, come here"`, and for `he told Helen`."""
_LONGEST_VOCATIVE = 5
_DESCRIBES = ("DT", "WP", "WP$", "WDT", "NNP", "NNPS", "NN", "CC", "CD", "VBN", "VBG")
"""After a name and a comma, these tags go on about the person: `Helen, the cook, left`."""


def find_addressees(story: Story, cast: Cast) -> None:
    for passage in story.passages:
        if (called := _vocative(story, cast, passage)) is not None:
            passage.addressee, passage.addressee_confidence = called, CALLED
        elif (told := _listener(story, cast, passage)) is not None:
            passage.addressee, passage.addressee_confidence = told, TOLD


def _listener(story: Story, cast: Cast, passage: Passage) -> int | None:
    """As in `told Susan`, `said to Frank` and `said, turning to Frank`."""
    if (verb := passage.verb) is None:
        return None
    rest = story.narration_after(verb + 1, 10)
    phrases = [rest] if story.lemma(verb) in ADDRESSING_VERBS else []
    for place, token in enumerate(rest):
        is_towards = story.lowered[token] == "to" and story.tag[token] == "IN"
        follows_verb = token - 1 in (verb, passage.speaker) or story.upos[token - 1] in (
            "ADV",
            "PROPN",
        )
        if is_towards and (follows_verb or story.lemma(token - 1) == "turn"):
            phrases.append(rest[place + 1 :])
    heads = (story.phrase_head(phrase) for phrase in phrases)
    others = (head for head in heads if head is not None and head != passage.speaker)
    return next(filter(cast.is_person, others), None)


def _vocative(story: Story, cast: Cast, passage: Passage) -> int | None:
    """A person's name that punctuation sets off from the clause."""
    if not passage.is_speech:
        return None
    first = passage.first
    for token in range(passage.first, passage.after):
        if story.is_word(token) or story.tag[token] == "HYPH":
            continue
        phrase, first = range(first, token), token + 1
        if 0 < len(phrase) <= _LONGEST_VOCATIVE and _is_set_off(story, passage, phrase):
            head = story.phrase_head(phrase)
            if (
                head is not None
                and cast.is_name(head)
                and cast.may_be_person(head)
                and (cast.is_person(head) or story.parse.entity[head] == "O")
                and not story.is_inner(passage, head)
            ):
                return head
    return None


def _is_set_off(story: Story, passage: Passage, phrase: range) -> bool:
    before, after = phrase.start - 1, phrase.stop
    if story.upos[phrase[-1]] != "PROPN" or not all(
        story.upos[token] in ("PROPN", "ADJ") or story.lowered[token] in ("my", "dear")
        for token in phrase
    ):
        return False
    follows_comma = before > passage.first and story.words[before] == ","
    goes_on = story.words[after] == "," and after + 1 < passage.after and story.is_word(after + 1)
    if follows_comma:
        is_apposed = story.deprel[story.parse.span_head(phrase.start, after)] in ("appos", "conj")
        if story.upos[before - 1] == "PROPN" or (is_apposed and story.upos[before - 1] == "NOUN"):
            return False
    elif before > passage.first and not story.ends_sentence(before):
        return False
    if goes_on:
        is_clause = any(
            story.lowered[token] in ("you", "your")
            for token in range(after, min(after + 6, passage.after))
        )
        return story.tag[after + 1] not in _DESCRIBES or (
            is_clause and story.tag[after + 1] != "NNP"
        )
    return follows_comma or story.words[after] in (",", "!")
