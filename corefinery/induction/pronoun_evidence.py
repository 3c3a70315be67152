"""Pronouns whose place in the sentence ties them to a name."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

import numpy as np

from corefinery.core.parse import Parse
from corefinery.knowledge.names import Pronouns

_REFLEXIVES: dict[str, Pronouns] = {
    "himself": "he", "herself": "she", "itself": "it", "themselves": "they",
}  # fmt: skip
_POSSESSIVES: dict[str, Pronouns] = {"his": "he", "her": "she", "its": "it", "their": "they"}
_SUBJECTS: dict[str, Pronouns] = {"he": "he", "she": "she", "it": "it"}
_PERSONAL: dict[str, Pronouns] = {"he": "he", "his": "he", "she": "she", "her": "she"}
_REPORTING = frozenset({"say", "announce", "add", "admit", "confirm", "deny", "insist", "report"})
_TAKE_DUMMY_IT = frozenset(
    {"be", "seem", "appear", "take", "make", "happen", "look", "mean", "matter", "feel", "cost"}
)
_QUOTES = frozenset('"“”')


def bound_pronouns(parse: Parse) -> Iterator[tuple[int, Pronouns]]:
    """Yield (subject, pronouns) for `X hurt herself`, `X cut its prices` and `X said he left`."""
    words = parse.lowered
    for token in np.flatnonzero(parse.upos == "PRON").tolist():
        word, governor = words[token], int(parse.head[token])
        relation, verb = parse.deprel[token], int(parse.head[governor])
        if word in _REFLEXIVES and relation in ("obj", "iobj", "obl"):
            verb, pronouns = governor, _REFLEXIVES[word]
        elif word in _POSSESSIVES and relation == "nmod:poss" and parse.deprel[governor] == "obj":
            pronouns = _POSSESSIVES[word]
        elif word in _SUBJECTS and relation == "nsubj" and _is_reported(parse, token):
            pronouns = _SUBJECTS[word]
        else:
            continue
        subject = _subject(parse, verb)
        if 0 <= subject < token and _QUOTES.isdisjoint(words[subject:token]):
            yield subject, pronouns


def following_pronouns(parse: Parse, people: Sequence[int]) -> Iterator[tuple[int, Pronouns]]:
    """Yield (name, pronouns) for a `he` or `she` after the only person named lately.

    `people` are the heads of people's names, in text order. This is weaker than `bound_pronouns`.
    """
    words, starts = parse.lowered, parse.sentence_bounds
    for token in np.flatnonzero(parse.upos == "PRON").tolist():
        if pronouns := _PERSONAL.get(words[token]):
            since = starts[max(parse.sentence[token] - 1, 0)]
            named = people[bisect_left(people, since) : bisect_left(people, token)]
            if len(named) == 1 and _QUOTES.isdisjoint(words[named[0] : token]):
                yield named[0], pronouns


def _is_reported(parse: Parse, pronoun: int) -> bool:
    """Whether it opens what someone said, and is not the `it` of `said it was too early`."""
    predicate = int(parse.head[pronoun])
    verb = int(parse.head[predicate])
    if parse.deprel[predicate] != "ccomp" or parse.lemma[verb] not in _REPORTING:
        return False
    if not 0 < pronoun - verb <= 3:
        return False
    is_action = parse.upos[predicate] == "VERB" and parse.lemma[predicate] not in _TAKE_DUMMY_IT
    return parse.lowered[pronoun] != "it" or bool(is_action)


def _subject(parse: Parse, verb: int) -> int:
    children = parse.children[verb] if verb >= 0 else []
    return next((child for child in children if parse.deprel[child] == "nsubj"), -1)
