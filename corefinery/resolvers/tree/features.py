"""The feature sets. A feature's name is its function's, in capitals; stored trees use the names."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from corefinery.core.arrays import Bools, Ints
from corefinery.resolvers.tree import grammatical, lexical, semantic
from corefinery.resolvers.tree.pairs import Pairs

Values = NDArray[np.int8]
"""[features, pairs]."""

FEATURES: dict[str, Callable[[Pairs], Bools | Ints]] = {}


def _named(*functions: Callable[[Pairs], Bools | Ints]) -> tuple[str, ...]:
    named = {function.__name__.upper(): function for function in functions}
    FEATURES.update(named)
    return tuple(named)


BASELINE = _named(
    lexical.pronoun_match,
    lexical.name_match,
    lexical.nonpronoun_match,
    lexical.bare_nonpronoun_match,
    lexical.name_substring,
    lexical.nonpronoun_substring,
    lexical.head_match,
    lexical.nationality_match,
    lexical.word_inclusion,
    grammatical.antecedent_pronoun,
    grammatical.antecedent_definite,
    grammatical.antecedent_indefinite,
    grammatical.antecedent_nested,
    grammatical.antecedent_subject,
    grammatical.anaphor_pronoun,
    grammatical.anaphor_definite,
    grammatical.anaphor_indefinite,
    grammatical.anaphor_nested,
    grammatical.anaphor_subject,
    grammatical.anaphor_demonstrative,
    grammatical.both_pronouns,
    grammatical.both_definite,
    grammatical.both_nested,
    grammatical.both_names,
    grammatical.both_subjects,
    grammatical.gender_agreement,
    grammatical.number_agreement,
    grammatical.animacy_agreement,
    grammatical.role_agreement,
    grammatical.apposition,
    grammatical.predicate_nominal,
    semantic.first_sense_class,
    semantic.alias,
    grammatical.sentence_distance,
)
SOON = _named(
    grammatical.sentence_distance,
    grammatical.antecedent_pronoun,
    grammatical.anaphor_pronoun,
    lexical.bare_match,
    grammatical.anaphor_definite,
    grammatical.anaphor_demonstrative,
    grammatical.same_number,
    semantic.soon_class,
    grammatical.gender_agreement,
    grammatical.both_names,
    semantic.alias,
    grammatical.apposition,
)
NEW = _named(
    semantic.sem_class,
    semantic.ace_sem_class,
    semantic.sem_sim,
    semantic.pattern_based,
    semantic.anaphoricity,
    semantic.coreferentiality,
)
EXPANDED = tuple(name for name in BASELINE if name != "FIRST_SENSE_CLASS") + NEW

THREE_VALUED = _named(
    grammatical.gender_agreement,
    grammatical.number_agreement,
    grammatical.animacy_agreement,
    grammatical.role_agreement,
    semantic.soon_class,
)
NUMERIC = _named(
    grammatical.sentence_distance,
    semantic.pattern_based,
    semantic.anaphoricity,
    semantic.coreferentiality,
)


def compute_features(pairs: Pairs, names: Sequence[str]) -> Values:
    values = np.empty((len(names), len(pairs.j)), dtype=np.int8)
    for row, name in enumerate(names):
        values[row] = FEATURES[name](pairs)
    return values
