"""Semantic features: the baseline's, Soon's, and the six that the paper introduces.

The three learned from labels are whole percentages, so that more pairs have identical features.
"""

import numpy as np

from corefinery.core.arrays import Bools, Floats, Ints
from corefinery.knowledge.classes import NAME_TYPES, SEMANTIC_CLASSES, SemanticClass
from corefinery.mentions.attributes import Gender, Kind
from corefinery.mentions.table import Mentions
from corefinery.resolvers.tree.grammatical import UNKNOWN
from corefinery.resolvers.tree.pairs import Pairs

UNSEEN = -1


def _is_of(mentions: Mentions, *classes: SemanticClass) -> Bools:
    return np.array([one in classes for one in SEMANTIC_CLASSES])[mentions.semantic_class]


def _same_class(pairs: Pairs, mentions: Mentions) -> Bools:
    is_vague = _is_of(mentions, SemanticClass.OTHERS, SemanticClass.UNKNOWN)
    return pairs.same(mentions.semantic_class) & pairs.later(~is_vague)


def _percent(shares: Floats) -> Ints:
    return np.where(shares < 0, UNSEEN, np.rint(100 * shares)).astype(np.int64)


def first_sense_class(pairs: Pairs) -> Bools:
    """The same class, by the type of a name and the first WordNet sense of a common noun."""
    return _same_class(pairs, pairs.mentions)


def alias(pairs: Pairs) -> Bools:
    """`Ann Lee` and `Ms Lee`; `Acme Corp.` and `Acme`; `Oak Mill Trust` and `OMT`."""
    mentions, names = pairs.mentions, pairs.phrases.names
    is_person = (mentions.kind == Kind.NAME) & _is_of(mentions, SemanticClass.PERSON)
    same_surname = pairs.both(is_person) & pairs.same(mentions.key_code)
    return same_surname | pairs.meet(names, names) | pairs.meet(pairs.phrases.acronyms, names)


def soon_class(pairs: Pairs) -> Ints:
    """Soon's SEMCLASS, where person is above male and female, and object above the name types."""
    mentions = pairs.mentions
    is_person = _is_of(mentions, SemanticClass.PERSON)
    is_object = _is_of(mentions, SemanticClass.OBJECT, *NAME_TYPES[1:-1])
    is_parent = _is_of(mentions, SemanticClass.OBJECT) | is_person & (
        mentions.gender == Gender.UNKNOWN
    )
    either_parent = ~pairs.both(~is_parent)
    agree = pairs.both(is_person) & (either_parent | pairs.same(mentions.gender))
    agree |= pairs.both(is_object) & (either_parent | pairs.same(mentions.semantic_class))
    by_heads = np.where(pairs.same(mentions.key_code), True, UNKNOWN)
    return np.where(pairs.both(is_person | is_object), agree, by_heads)


def sem_class(pairs: Pairs) -> Bools:
    """The same class, with a common noun's induced from appositions where they decide it."""
    return _same_class(pairs, pairs.phrases.informed)


def ace_sem_class(pairs: Pairs) -> Bools:
    classes = pairs.phrases.ace_classes
    return (classes[pairs.i] & classes[pairs.j]).astype(np.bool_)


def sem_sim(pairs: Pairs) -> Bools:
    """Either common noun is among the other's five nearest in the thesaurus."""
    return pairs.meet(pairs.phrases.neighbours, pairs.phrases.common_nouns)


def pattern_based(pairs: Pairs) -> Ints:
    """The accuracy of the best pattern that extracts the pair, or 0."""
    keys = pairs.phrases.label_keys.segments.keys(pairs.i, pairs.j)
    matched = np.flatnonzero(keys[0])
    accuracy = np.zeros(len(pairs.j), dtype=np.int64)
    support = pairs.knowledge.patterns.look_up(keys[:, matched])
    accuracy[matched] = _percent(support.share(unseen=0).max(axis=0))
    return accuracy


def _anaphoric_share(pairs: Pairs, rows: Ints) -> Floats:
    support = pairs.knowledge.anaphoricity.look_up(pairs.phrases.label_keys.phrases[pairs.extent])
    return np.asarray(support.share(UNSEEN)[rows - pairs.extent.start])


def anaphoricity(pairs: Pairs) -> Ints:
    """How often the later phrase has an antecedent, or -1."""
    return _percent(_anaphoric_share(pairs, pairs.j))


def coreferentiality(pairs: Pairs) -> Ints:
    """How often the two phrases corefer, or -1 if they were never seen in one document."""
    # Most pairs have an unseen phrase, which a much smaller table can tell.
    lower = np.minimum(_anaphoric_share(pairs, pairs.i), _anaphoric_share(pairs, pairs.j))
    known = np.flatnonzero(lower != UNSEEN)
    keys = pairs.phrases.label_keys.phrase_pairs(pairs.i[known], pairs.j[known])
    values = np.full(len(pairs.j), UNSEEN)
    values[known] = _percent(pairs.knowledge.coreferentiality.look_up(keys).share(UNSEEN))
    return values
