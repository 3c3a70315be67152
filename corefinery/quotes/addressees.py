"""The person whom a quotation or its tag addresses by name."""

from corefinery.quotes.cast import Cast
from corefinery.quotes.story import Passage, Story
from corefinery.quotes.words import ADDRESSING_VERBS, EXCLAMATIONS, GREETINGS

CALLED, TOLD = 0.9, 0.85
"""Confidences: for `"Helen, come here"`, and for `he told Helen`."""
_LONGEST_VOCATIVE = 5
_REACH = 10
"""The tokens after a verb that may name its listener, and after a name that may say `you`."""
_DESCRIBES = ("DT", "WP", "WP$", "WDT", "NNP", "NNPS", "NN", "CC", "CD", "VBN", "VBG")
"""After a name and a comma, these tags go on about the person: `Helen, the cook, left`."""


def find_addressees(story: Story, cast: Cast) -> None:
    for passage in story.passages:
        passage.vocative = _vocative(story, cast, passage)
        passage.address(passage.vocative, CALLED)
        if passage.verb is not None:
            passage.address(_listener(story, cast, passage.verb, passage.speaker), TOLD)


def _listener(story: Story, cast: Cast, verb: int, speaker: int | None) -> int | None:
    """As in `told Susan`, `said to Frank`, `said, turning to Frank` and `Susan was told`."""
    rest = story.narration_after(verb + 1, _REACH)
    heads = []
    if story.lemma(verb) in ADDRESSING_VERBS:
        heads += [story.dependent(verb, "nsubj:pass"), story.phrase_head(rest)]
    for place, token in enumerate(rest):
        follows_verb = token - 1 in (verb, speaker) or story.upos[token - 1] in ("ADV", "PROPN")
        if story.lowered[token] == "to" and (follows_verb or story.lemma(token - 1) == "turn"):
            heads.append(story.phrase_head(rest[place + 1 :]))
    others = (head for head in heads if head is not None and head != speaker)
    return next(filter(cast.is_person, others), None)


def _vocative(story: Story, cast: Cast, passage: Passage) -> int | None:
    """A person's name that punctuation sets off from the clause."""
    first = passage.first
    for token in range(passage.first, passage.after) if passage.is_speech else ():
        if story.upos[token] != "PUNCT" or story.tag[token] == "HYPH":
            continue
        phrase, first = range(first, token), token + 1
        is_greeted = len(phrase) > 1 and story.lowered[phrase[0]] in GREETINGS
        phrase = phrase[is_greeted:]
        if not 0 < len(phrase) <= _LONGEST_VOCATIVE or (head := _name(story, cast, phrase)) is None:
            continue
        is_called = is_greeted or _is_set_off(story, cast, passage, phrase)
        if is_called and not story.is_inner(passage, head):
            return head
    return None


def _name(story: Story, cast: Cast, phrase: range) -> int | None:
    """The head of a phrase that is a person's name, and at most `my dear` besides."""
    is_plain = all(story.upos[t] in ("PROPN", "ADJ") or story.lowered[t] == "my" for t in phrase)
    if not is_plain or story.upos[phrase[-1]] != "PROPN":
        return None
    head = story.parse.span_head(phrase.start, phrase.stop)
    if story.lowered[head] in EXCLAMATIONS:
        return None
    is_unrecognised = story.parse.entity[head] == "O" and cast.may_be_person(head)
    says_you = not {"you", "your"}.isdisjoint(story.lowered[phrase.stop : phrase.stop + 3])
    return head if cast.is_person(head) or (is_unrecognised and says_you) else None


def _is_set_off(story: Story, cast: Cast, passage: Passage, phrase: range) -> bool:
    before, after = phrase.start - 1, phrase.stop
    follows_comma = before > passage.first and story.words[before] == ","
    if follows_comma:
        is_pronoun = story.upos[before - 1] == "PRON"
        if story.upos[before - 1] == "PROPN" or (cast.is_person(before - 1) and not is_pronoun):
            return False  # a list, or `my brother, Tom`
    elif before > passage.first and not story.ends_sentence(before):
        return False
    if story.words[after] == "," and after + 1 < passage.after and story.is_word(after + 1):
        says_you = {"you", "your"} & {*story.lowered[after : min(after + _REACH, passage.after)]}
        following = story.tag[after + 1]
        return following not in _DESCRIBES or (bool(says_you) and following != "NNP")
    return follows_comma or story.words[after] in (",", "!")
