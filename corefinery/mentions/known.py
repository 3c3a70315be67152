"""A parse that carries what the corpus and the user know of its names."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corefinery.core.arrays import Ints
from corefinery.core.parse import Parse
from corefinery.knowledge.classes import CLASS_CODES, SemanticClass
from corefinery.knowledge.names import Pronouns
from corefinery.mentions.attributes import Animacy, Gender, Kind, Number
from corefinery.mentions.table import Mentions

_GENDERS = {"he": Gender.MALE, "she": Gender.FEMALE, "it": Gender.NEUTER, "they": Gender.UNKNOWN}


class Belief(NamedTuple):
    """What is known of one bearer of a name, beyond this document's parse."""

    spans: tuple[tuple[int, int, int], ...]
    """Where the document names it: `(first, after, head)`."""
    type: SemanticClass | None
    pronouns: Pronouns | None
    descriptions: Mapping[str, float]
    """From 0 to 1, how surely each noun describes it."""
    is_stated: bool = False
    """Whether the user says so. Only then is it obeyed against the model."""
    has_aliases: bool = False
    """Whether the document uses several of the names that the user gave it."""


@dataclass(frozen=True, eq=False, kw_only=True)
class InformedParse(Parse):
    beliefs: tuple[Belief, ...]
    are_mentions_given: bool
    names_asked: tuple[str, ...]
    """The keys of the names that were looked up in the corpus."""


def beliefs_of(parse: Parse) -> tuple[Belief, ...]:
    return parse.beliefs if isinstance(parse, InformedParse) else ()


def find_bearers(mentions: Mentions) -> Ints:
    """The number of the belief whose name each mention is, or -1."""
    owner, first, after = np.full((3, len(mentions.parse)), -1)
    for number, belief in enumerate(beliefs_of(mentions.parse)):
        for start, end, _ in belief.spans:
            owner[start:end], first[start:end], after[start:end] = number, start, end
    # A title may head the phrase, and then only its key word lies in the name.
    is_titled = (owner[mentions.head] < 0) & (mentions.kind == Kind.NAME)
    token = np.where(is_titled, mentions.key, mentions.head)
    covers = (mentions.first <= first[token]) & (after[token] <= mentions.after)
    is_list = mentions.is_coordination & (mentions.after > after[token] + 1)
    return np.where(covers & ~is_list & (mentions.kind != Kind.PRONOUN), owner[token], -1)


def correct_attributes(mentions: Mentions) -> None:
    """Overwrite the guessed class, gender, number and animacy of known names."""
    if not (beliefs := beliefs_of(mentions.parse)):
        return
    bearers = find_bearers(mentions)
    for row in np.flatnonzero(bearers >= 0).tolist():
        belief = beliefs[bearers[row]]
        if belief.type:
            is_person = belief.type == SemanticClass.PERSON
            mentions.semantic_class[row] = CLASS_CODES[belief.type]
            mentions.animacy[row] = Animacy.ANIMATE if is_person else Animacy.INANIMATE
            if not is_person or mentions.gender[row] == Gender.NEUTER:
                mentions.gender[row] = Gender.UNKNOWN if is_person else Gender.NEUTER
        if belief.pronouns:
            mentions.gender[row] = _GENDERS[belief.pronouns]
            mentions.number[row] = Number.PLURAL if belief.pronouns == "they" else Number.SINGULAR
