"""Appositions as the parser alone gives them."""

import numpy as np

from corefinery.core.apposition import Apposition
from corefinery.core.parse import Parse


def parser_arcs(parse: Parse) -> list[Apposition]:
    """The baseline: each `appos` arc, with the subtrees at its ends."""
    first, after = parse.subtree_bounds

    def phrase(token: int, start: int, end: int) -> tuple[int, int, int]:
        while start < token and parse.deprel[start] in ("punct", "case", "cc", "mark"):
            start += 1
        while end > token + 1 and parse.upos[end - 1] == "PUNCT":
            end -= 1
        return start, end, token

    arcs = [(int(parse.head[t]), t) for t in np.flatnonzero(parse.deprel == "appos").tolist()]
    return [
        Apposition(
            *phrase(left, first[left], first[right]),
            *phrase(right, first[right], after[right]),
            "apposition",
            1,
        )
        for left, right in arcs
        if left < first[right]
    ]
