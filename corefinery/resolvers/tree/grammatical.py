"""Grammatical and positional features."""

import numpy as np

from corefinery.core.arrays import Bools, Ints
from corefinery.mentions.attributes import Determiner, Kind, Role
from corefinery.resolvers.tree.pairs import Pairs

AGREEMENT = ("incompatible", "compatible", "unknown")
"""The names of the values 0, 1 and 2 of an agreement feature."""
UNKNOWN = AGREEMENT.index("unknown")

_DISTANCE_STEPS: Ints = np.array([0, 1, 2, 3, 4, 5, 6, 8, 12, 16, 32, 64, 127])


def _agreement(pairs: Pairs, values: Ints) -> Ints:
    """Every attribute writes its unknown value as 0."""
    return np.where(pairs.both(values != 0), pairs.same(values), UNKNOWN)


def antecedent_pronoun(pairs: Pairs) -> Bools:
    return pairs.earlier(pairs.mentions.kind == Kind.PRONOUN)


def antecedent_definite(pairs: Pairs) -> Bools:
    return pairs.earlier(pairs.mentions.determiner == Determiner.DEFINITE)


def antecedent_indefinite(pairs: Pairs) -> Bools:
    return pairs.earlier(pairs.mentions.determiner == Determiner.INDEFINITE)


def antecedent_nested(pairs: Pairs) -> Bools:
    return pairs.earlier(pairs.mentions.is_nested)


def antecedent_subject(pairs: Pairs) -> Bools:
    return pairs.earlier(pairs.mentions.role == Role.SUBJECT)


def anaphor_pronoun(pairs: Pairs) -> Bools:
    return pairs.later(pairs.mentions.kind == Kind.PRONOUN)


def anaphor_definite(pairs: Pairs) -> Bools:
    return pairs.later(pairs.mentions.determiner == Determiner.DEFINITE)


def anaphor_indefinite(pairs: Pairs) -> Bools:
    return pairs.later(pairs.mentions.determiner == Determiner.INDEFINITE)


def anaphor_nested(pairs: Pairs) -> Bools:
    return pairs.later(pairs.mentions.is_nested)


def anaphor_subject(pairs: Pairs) -> Bools:
    return pairs.later(pairs.mentions.role == Role.SUBJECT)


def anaphor_demonstrative(pairs: Pairs) -> Bools:
    return pairs.later(pairs.mentions.determiner == Determiner.DEMONSTRATIVE)


def both_pronouns(pairs: Pairs) -> Bools:
    return pairs.both(pairs.mentions.kind == Kind.PRONOUN)


def both_definite(pairs: Pairs) -> Bools:
    return pairs.both(pairs.mentions.determiner == Determiner.DEFINITE)


def both_nested(pairs: Pairs) -> Bools:
    return pairs.both(pairs.mentions.is_nested)


def both_names(pairs: Pairs) -> Bools:
    return pairs.both(pairs.mentions.kind == Kind.NAME)


def both_subjects(pairs: Pairs) -> Bools:
    return pairs.both(pairs.mentions.role == Role.SUBJECT)


def gender_agreement(pairs: Pairs) -> Ints:
    return _agreement(pairs, pairs.mentions.gender)


def number_agreement(pairs: Pairs) -> Ints:
    return _agreement(pairs, pairs.mentions.number)


def animacy_agreement(pairs: Pairs) -> Ints:
    return _agreement(pairs, pairs.mentions.animacy)


def role_agreement(pairs: Pairs) -> Ints:
    return _agreement(pairs, pairs.mentions.role)


def same_number(pairs: Pairs) -> Bools:
    """Soon's NUMBER, which has no unknown value."""
    return pairs.both(pairs.mentions.number != 0) & pairs.same(pairs.mentions.number)


def apposition(pairs: Pairs) -> Bools:
    """`Ann Lee, the chair`, but not the whole of that phrase and its second half."""
    mentions = pairs.mentions
    apposed: Bools = pairs.phrases.apposed_to[pairs.j] == mentions.head[pairs.i]
    return apposed & (mentions.after[pairs.i] <= mentions.first[pairs.j])


def predicate_nominal(pairs: Pairs) -> Bools:
    """`Ann Lee is the chair`."""
    heads = pairs.mentions.head
    governs: Bools = pairs.mentions.parse.head[heads][pairs.i] == heads[pairs.j]
    return governs & antecedent_subject(pairs) & pairs.later(pairs.phrases.is_predicate_nominal)


def sentence_distance(pairs: Pairs) -> Ints:
    """Rounded up to a step, which leaves under half as many distinct training pairs."""
    distance = pairs.mentions.sentence[pairs.j] - pairs.mentions.sentence[pairs.i]
    return _DISTANCE_STEPS[np.searchsorted(_DISTANCE_STEPS[:-1], distance)]
