"""String-matching features: the paper's nine, and Soon's one."""

from corefinery.core.arrays import Bools
from corefinery.mentions.attributes import Kind
from corefinery.resolvers.tree.pairs import Pairs


def pronoun_match(pairs: Pairs) -> Bools:
    return pairs.both(pairs.mentions.kind == Kind.PRONOUN) & pairs.same(pairs.phrases.string_code)


def name_match(pairs: Pairs) -> Bools:
    return pairs.both(pairs.mentions.kind == Kind.NAME) & pairs.same(pairs.phrases.string_code)


def nonpronoun_match(pairs: Pairs) -> Bools:
    return pairs.both(pairs.mentions.kind != Kind.PRONOUN) & pairs.same(pairs.phrases.string_code)


def bare_nonpronoun_match(pairs: Pairs) -> Bools:
    """`a bank` and `the bank`."""
    return pairs.both(pairs.mentions.kind != Kind.PRONOUN) & bare_match(pairs)


def name_substring(pairs: Pairs) -> Bools:
    return pairs.both(pairs.mentions.kind == Kind.NAME) & pairs.substring


def nonpronoun_substring(pairs: Pairs) -> Bools:
    return pairs.both(pairs.mentions.kind != Kind.PRONOUN) & pairs.substring


def head_match(pairs: Pairs) -> Bools:
    return pairs.same(pairs.mentions.key_code)


def nationality_match(pairs: Pairs) -> Bools:
    """`British` and `Britain`."""
    return pairs.meet(pairs.phrases.nationality_places, pairs.phrases.names)


def word_inclusion(pairs: Pairs) -> Bools:
    return pairs.words_included


def bare_match(pairs: Pairs) -> Bools:
    """Soon's STR_MATCH: equal strings of any kind, once determiners are removed."""
    return pairs.same(pairs.phrases.bare_code)
