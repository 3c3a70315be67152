"""The extent of a mention that no resolver gave."""

from corefinery.entities.linking.modifiers import is_region
from corefinery.entities.linking.spotting import Spot
from corefinery.entities.tokens import Tokens
from corefinery.knowledge.classes import SemanticClass

LONGEST_PHRASE = 20

_PREMODIFIERS = ("det", "amod", "compound", "nmod")
_PREPOSITIONS = ("of", "in", "at", "from")


def phrase_of(tokens: Tokens, spot: Spot) -> tuple[int, int]:
    """A name with its title and modifiers: `the old Globe in Dayton, Ohio`."""
    head = tokens.parse.span_head(spot.first, spot.after)
    first, after = spot.title_first, spot.after
    if tokens.beside(after - 1, 1) == "government":
        head, after = after, after + 1
    if tokens.relation(head) != "compound":
        first, after = _start(tokens, head, first), _end(tokens, head, after)
    after = _with_region(tokens, spot, after)
    return (first, after) if after - first <= LONGEST_PHRASE else (spot.title_first, spot.after)


def _start(tokens: Tokens, head: int, own_first: int) -> int:
    starts, ends = tokens.parse.subtree_bounds
    first = own_first
    for child in reversed([child for child in tokens.parse.children[head] if child < own_first]):
        if tokens.relation(child) not in _PREMODIFIERS or ends[child] < first:
            break
        first = int(starts[child])
    return next((t for t in range(first, own_first) if tokens.upos[t] != "PUNCT"), own_first)


def _end(tokens: Tokens, head: int, after: int) -> int:
    """Go on over one complement that is a name."""
    if tokens.beside(after - 1, 1) not in _PREPOSITIONS:
        return after
    names = [t for t in tokens.dependents(head, "nmod") if t > after and tokens.upos[t] == "PROPN"]
    return _end_of_name(tokens, names[0]) if names else after


def _with_region(tokens: Tokens, spot: Spot, after: int) -> int:
    """Go on over `, Ohio`. After another state or country, it would continue a list."""
    if tokens.beside(after - 1, 1) != "," or not tokens.beside(after, 1):
        return after
    end = _end_of_name(tokens, after + 1)
    is_town = spot.semantic_class != SemanticClass.PERSON and not is_region(spot.name)
    is_listed = tokens.beside(end - 1, 1) in ("and", "or")
    return end if is_town and not is_listed and is_region(tokens.line(after + 1, end)) else after


def _end_of_name(tokens: Tokens, token: int) -> int:
    while tokens.beside(token, 1) and tokens.entity[token + 1].startswith("I-"):
        token += 1
    return token + 1
