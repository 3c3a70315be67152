"""Find the appositions of a parsed document."""

import numpy as np

from corefinery.appositions.apposition import Apposition
from corefinery.knowledge.lexicon import Lexicon
from corefinery.parse import Parse


def find_appositions(parse: Parse, lexicon: Lexicon | None = None) -> list[Apposition]:
    """List appositions in text order."""
    first, after = (bounds.tolist() for bounds in parse.subtree_bounds)
    is_noun = np.isin(parse.upos, ("NOUN", "PROPN"))
    found = []
    for right in np.flatnonzero((parse.deprel == "appos") & is_noun).tolist():
        left = int(parse.head[right])
        if left > right or not is_noun[left] or first[right] <= left:
            continue
        phrases = [_trim(parse, first[left], first[right], left)]
        phrases.append(_trim(parse, first[right], after[right], right))
        head, attribute = sorted(phrases, key=lambda phrase: parse.upos[phrase[2]] != "PROPN")
        found.append(Apposition(*head, *attribute, "apposition", 0.5))
    return found


def _trim(parse: Parse, first: int, after: int, token: int) -> tuple[int, int, int]:
    while first < token and parse.deprel[first] in ("punct", "case", "cc", "mark"):
        first += 1
    while parse.upos[after - 1] == "PUNCT":
        after -= 1
    return first, after, token
