"""Decides what each third-person pronoun becomes in a rewritten text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

import numpy as np

from corefinery.core.edits import PRONOUN, Replacement
from corefinery.entities.agreement import change_verbs, has_contraction
from corefinery.entities.binding import is_misbound
from corefinery.entities.empty_it import is_empty_it
from corefinery.entities.naming import MAX_NAME_TOKENS, Name
from corefinery.entities.namings import with_namings
from corefinery.entities.referents import Reference, prefer_sure_phrases
from corefinery.entities.tokens import Tokens
from corefinery.entities.wording import in_case_of, is_quantified, possessive, referring_words
from corefinery.mentions.attributes import Gender, Pronoun
from corefinery.mentions.words import PRONOUNS, TITLE_GENDERS

MAX_NESTING = 2
"""How many pronouns inside names are replaced in turn, as in `Ann's brother's firm`."""

# The third-person pronouns, each with those that cannot refer to the same entity.
_CONFLICTS = {
    Pronoun.HE: (Pronoun.SHE, Pronoun.IT),
    Pronoun.SHE: (Pronoun.HE, Pronoun.IT),
    Pronoun.IT: (Pronoun.HE, Pronoun.SHE),
    Pronoun.THEY: (Pronoun.HE, Pronoun.SHE),
}
_PRONOUN_OF_GENDER = {Gender.MALE: Pronoun.HE, Gender.FEMALE: Pronoun.SHE}
_POSSESSIVES = frozenset({"his", "hers", "its", "their", "theirs"})
_SINGULARS_TAGGED_PLURAL = frozenset({"species", "series", "media", "data", "headquarters"})
_SPEAKERS_POSSESSIVES = frozenset({"my", "our", "your", "thy"})
_FORMS_OF_ADDRESS = frozenset(
    {"majesty", "highness", "excellency", "lordship", "ladyship", "holiness", "eminence"}
)
_PARTS_OF_NAMES = frozenset({"NOUN", "PROPN", "DET", "ADJ"})
_QUOTATION_MARKS = frozenset({'"', "“", "”", "``", "''"})


def replace_pronouns(tokens: Tokens, references: Sequence[Reference]) -> tuple[Replacement, ...]:
    """`references` has every mention of each entity that has a name."""
    rewriter = _Rewriter(tokens, references)
    changes = (change for token in rewriter.referents for change in rewriter.changes(token))
    by_start = {change.start: change for change in changes}
    return tuple(by_start[start] for start in sorted(by_start))


class _Rewriter:
    def __init__(self, tokens: Tokens, references: Sequence[Reference]) -> None:
        self.tokens = tokens
        worded = with_namings(tokens, prefer_sure_phrases(references))
        self.referents = {each.head: each for each in worded if each.kind == "pronoun"}
        # Of two mentions with one head, the longer comes first: `Ann and Tom`, then `Ann`.
        self.names = {each.head: each.name for each in reversed(references)}
        self.uses = Counter(
            (self.names[t], PRONOUNS.get(tokens.lowered[t])) for t in self.referents
        )
        self.marks_before = np.cumsum([word in _QUOTATION_MARKS for word in tokens.words])

    def changes(self, pronoun: int) -> Iterator[Replacement]:
        tokens = self.tokens
        if not (worded := self._phrase(pronoun, enclosing=())):
            return
        phrase, confidence = worded
        is_plural = PRONOUNS[tokens.lowered[pronoun]] == Pronoun.THEY
        to_singular = is_plural and not self.referents[pronoun].name.is_plural
        texts = change_verbs(tokens, pronoun, to_singular=to_singular)
        texts[pronoun] = in_case_of(tokens.words[pronoun], phrase)
        # An abbreviation's full stop also ends the sentence.
        if phrase.endswith(".") and tokens.beside(pronoun, 1) == ".":
            texts[pronoun] = texts[pronoun][:-1]
        for token, text in texts.items():
            start, end = tokens.start[token], tokens.end[token]
            yield self.referents[pronoun].replacement(start, end, text, PRONOUN, confidence)

    def _phrase(self, pronoun: int, enclosing: tuple[Name, ...]) -> tuple[str, float] | None:
        """The pronoun's stand-in with its confidence, or None if the pronoun should stay."""
        tokens = self.tokens
        name, confidence = self.referents[pronoun].name, self.referents[pronoun].pronoun_confidence
        if (
            name in enclosing
            or not _is_replaceable(tokens, pronoun)
            or not self._suits(name, pronoun)
        ):
            return None
        words = referring_words(tokens, name, needs_article=_needs_article(tokens, pronoun, name))
        for inner in range(name.first, name.after):
            can_nest = inner in self.referents and len(enclosing) < MAX_NESTING
            if can_nest and (nested := self._phrase(inner, (*enclosing, name))):
                words[inner - name.first], confidence = nested[0], confidence * nested[1]
        if not _is_possessive(tokens, pronoun):
            return tokens.join(name.first, words), confidence
        owner = tokens.join(name.first, words[: name.own_after - name.first])
        return possessive(owner, name, tokens.apostrophe), confidence

    def _suits(self, name: Name, pronoun: int) -> bool:
        tokens = self.tokens
        if name.first <= pronoun < name.after or is_quantified(tokens, name):
            return False
        is_singular = PRONOUNS[tokens.lowered[pronoun]] != Pronoun.THEY
        is_invariant = tokens.lowered[name.head] in _SINGULARS_TAGGED_PLURAL
        if is_singular and name.is_plural and not (name.is_proper or is_invariant):
            return False
        if self._is_contradicted(self.names[pronoun], PRONOUNS[tokens.lowered[pronoun]]):
            return False
        if is_misbound(tokens, pronoun, self.names) or _is_glossed(tokens, pronoun):
            return False
        # `25,000 of the 54,000 people` only repeats a count that the text has just given.
        if _is_partitive(tokens, pronoun) and "NUM" in tokens.upos[name.first : name.head]:
            return False
        if _SPEAKERS_POSSESSIVES.intersection(tokens.lowered[name.first : name.after]):
            return self._is_same_voice(name.first, pronoun)
        return not _is_identified_as(tokens, pronoun, name)

    def _is_contradicted(self, name: Name, paradigm: Pronoun) -> bool:
        """A `she` linked to `Mr. Hale`, or to someone mostly called `he`, is a wrong link."""
        conflicts = _CONFLICTS[paradigm]
        title = TITLE_GENDERS.get(self.tokens.lowered[name.first].rstrip("."))
        is_person = self.tokens.entity[name.head].endswith("PERSON")
        if title and is_person and _PRONOUN_OF_GENDER[title] in conflicts:
            return True
        return any(self.uses[name, other] > self.uses[name, paradigm] for other in conflicts)

    def _is_same_voice(self, one: int, other: int) -> bool:
        """Whether `my` means the same person at both tokens."""
        speakers, sentence = self.tokens.parse.speakers, self.tokens.sentence
        marks = int(self.marks_before[one]), int(self.marks_before[other])
        is_narration = marks[0] % 2 == marks[1] % 2 == 0
        is_same_speaker = speakers[sentence[one]] == speakers[sentence[other]]
        return is_same_speaker and (is_narration or marks[0] == marks[1])


def _is_replaceable(tokens: Tokens, token: int) -> bool:
    """Whether a word is a third-person pronoun in a place where a name could stand."""
    word, following = tokens.lowered[token], tokens.beside(token, 1)
    if PRONOUNS.get(word) not in _CONFLICTS or word.endswith(("self", "selves")):
        return False
    if tokens.relation(token) == "expl" or is_empty_it(tokens, token):
        return False
    if tokens.dependents(token, "acl", "amod"):
        return False
    if following in _FORMS_OF_ADDRESS:
        return False
    if following == "own" and tokens.relation(token + 1) != "amod":  # "on her own"
        return False
    if following in ("all", "both") and tokens.relation(token) in ("obj", "iobj", "obl", "nmod"):
        return False
    return not (
        _is_part_of_word(tokens, token)
        or _is_one_of_alternatives(tokens, token)
        or _is_in_question_tag(tokens, token)
    )


def _is_part_of_word(tokens: Tokens, token: int) -> bool:
    """As in `he-man`, `s/he` and `'tis`, but not `he's`."""
    before = tokens.beside(token, -1) if tokens.is_joined(token) else ""
    after = (
        tokens.beside(token, 1) if tokens.beside(token, 1) and tokens.is_joined(token + 1) else ""
    )
    if has_contraction(tokens, token):
        after = ""
    return any(word in ("-", "/") or word.isalnum() for word in (before, after))


def _is_one_of_alternatives(tokens: Tokens, token: int) -> bool:
    """As in `he or she`."""
    pair = {Pronoun.HE, Pronoun.SHE}
    own = PRONOUNS[tokens.lowered[token]]
    return any(
        tokens.beside(token, side) == "or"
        and {own, PRONOUNS.get(tokens.beside(token, 2 * side))} == pair
        for side in (-1, 1)
    )


def _is_in_question_tag(tokens: Tokens, token: int) -> bool:
    """As in `, isn't she?`"""
    verb = -2 if tokens.beside(token, -1) in ("n't", "n’t") else -1
    if tokens.beside(token, verb - 1) != "," or tokens.beside(token, 1) not in ("?", "not"):
        return False
    return tokens.upos[token + verb] in ("AUX", "VERB")


def _is_glossed(tokens: Tokens, pronoun: int) -> bool:
    """An editor has already said who is meant: `I assured him (Hale)`."""
    opening = pronoun + 1 + has_contraction(tokens, pronoun)
    if tokens.beside(pronoun, opening - pronoun) not in ("(", "["):
        return False
    gloss = takewhile(
        lambda token: tokens.words[token] not in (")", "]"),
        range(opening + 1, min(opening + MAX_NAME_TOKENS, len(tokens.words))),
    )
    parts = {tokens.upos[token] for token in gloss}
    return bool(parts & {"NOUN", "PROPN"}) and parts <= _PARTS_OF_NAMES


def _is_identified_as(tokens: Tokens, pronoun: int, name: Name) -> bool:
    """`She is Mira` would become `Mira is Mira`."""
    if tokens.relation(pronoun) != "nsubj":
        return False
    predicate = tokens.head[pronoun]
    return tokens.lowered[predicate] in name.words and bool(tokens.dependents(predicate, "cop"))


def _is_possessive(tokens: Tokens, token: int) -> bool:
    if tokens.lowered[token] != "her":
        return tokens.lowered[token] in _POSSESSIVES
    if not tokens.beside(token, 1) or tokens.upos[token + 1] in ("DET", "ADP", "CCONJ", "SCONJ"):
        return False
    if tokens.tag[token + 1] in (".", ",", ":"):
        return False
    return tokens.deprel[token] == "nmod:poss" or tokens.tag[token] == "PRP$"


def _needs_article(tokens: Tokens, pronoun: int, name: Name) -> bool:
    """A bare noun cannot stand for one person, nor follow `both of`."""
    if PRONOUNS[tokens.lowered[pronoun]] in (Pronoun.HE, Pronoun.SHE):
        return tokens.words[name.head].islower()
    return _is_partitive(tokens, pronoun)


def _is_partitive(tokens: Tokens, pronoun: int) -> bool:
    """As in `two of them`."""
    if tokens.lowered[pronoun] != "them" or tokens.beside(pronoun, -1) != "of":
        return False
    return tokens.upos[pronoun - 2] not in ("VERB", "AUX")
