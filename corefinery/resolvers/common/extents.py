"""How the candidate spans of one head relate to each other and to the tree."""

import numpy as np

from corefinery.core.arrays import Ints
from corefinery.mentions.candidates import Spans
from corefinery.resolvers.common.tokens import Tokens


def rivals(tokens: Tokens, spans: Spans) -> Ints:
    """Number the sets of spans of which at most one is a mention.

    That is one set a head, and a second for the coordination that the head begins.
    """
    conjuncts = np.flatnonzero(tokens.parse.deprel == "conj")[::-1]
    first_conjunct = np.full(len(tokens.tag), len(tokens.tag))
    first_conjunct[tokens.governor[conjuncts]] = conjuncts
    return 2 * spans.head + (first_conjunct[spans.head] < spans.after)


def branch(tokens: Tokens, head: Ints, token: Ints) -> Ints:
    """The relation of the head's dependent under which a token lies; 63 if under none."""
    depth = tokens.parse.depth
    for _ in range(int((depth[token] - depth[head]).max(initial=0))):
        token = np.where(depth[token] > depth[head] + 1, tokens.governor[token], token)
    return np.where(tokens.parse.head[token] == head, tokens.relation[token], 63)
