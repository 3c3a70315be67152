"""Names that only modify something: `Russian` in `Russian oil`, `Kyoto` in `Kyoto University`."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from os.path import commonprefix

from corefinery.entities.linking import words as lists
from corefinery.entities.linking.keys import entity_key
from corefinery.entities.linking.spotting import Spot
from corefinery.entities.tokens import Tokens
from corefinery.knowledge import wordnet
from corefinery.knowledge.classes import SemanticClass

_PLACE = SemanticClass.LOCATION
_LONGEST_INNER = 3
# Kinds of place in WordNet, each as an example and how far above that the kind lies.
_TOWNS = (("paris", 0), ("houston", 0), ("boston", 0), ("chicago", 0), ("oxford", 0))
_REGIONS = (("ohio", 1), ("france", 1), ("asia", 0))


def spot_modifiers(tokens: Tokens, names: Sequence[Spot]) -> Iterator[Spot]:
    """Adjectives outside the names, and other names inside them."""
    taken = {token for name in names for token in range(name.first, name.after)}
    for token, tag in enumerate(tokens.entity):
        is_adjective = tag == "B-NORP" and token not in taken and _is_lone_adjective(tokens, token)
        if is_adjective and (place := _place_of(tokens.lowered[token])):
            yield Spot(token, token, token + 1, place, _PLACE, False)
    known = {name.name: name.semantic_class for name in names if _can_modify(name)}
    for name in names:
        is_paper = tokens.lowered[name.after - 1] in lists.PAPERS
        is_whole = is_paper or name.semantic_class == SemanticClass.PERSON or name.fact is not None
        if name.after - name.first > 1 and not is_whole and not is_region(name.name):
            yield from _inner_names(tokens, name, known)


def _can_modify(name: Spot) -> bool:
    """`Senate` in `Senate Finance Committee` names a kind of thing more than a thing."""
    if name.semantic_class == _PLACE:
        return name.name.lower() not in lists.THING_WORDS | lists.DIRECTIONS
    is_firm = name.semantic_class == SemanticClass.ORGANIZATION
    return is_firm and (name.is_sure or not wordnet.look_up(name.name.lower()).senses)


def _is_lone_adjective(tokens: Tokens, token: int) -> bool:
    """Not the start of `Latin American`, nor a part of `African-American`."""
    if tokens.tag[token] != "JJ" or not tokens.beside(token, 1):
        return False
    is_inside = tokens.is_joined(token + 1) or tokens.beside(token, -1) == "-"
    return not is_inside and not tokens.entity[token + 1].startswith("I-")


@lru_cache(maxsize=2**10)
def _place_of(adjective: str) -> str | None:
    """Of WordNet's names for the place, a short one that begins as the adjective does."""
    likeness = {
        place: len(commonprefix([adjective, place.removeprefix("great ")]))  # noqa: RUF071
        for place in wordnet.nationality_places(adjective)
    }
    alike = [place for place in likeness if likeness[place] > 1]
    if adjective in lists.NO_PLACES or not alike:
        return None
    best = max(alike, key=lambda place: (-place.count(" "), likeness[place]))
    return lists.STANDARD_NAMES.get(best, best).title()


def _inner_names(tokens: Tokens, name: Spot, known: Mapping[str, str]) -> Iterator[Spot]:
    """The places and firms within a name. `America` is none in `Latin America`."""
    free = name.first
    for first in range(name.first, name.after):
        if first < free or (first > name.first and tokens.lowered[first - 1] in lists.DIRECTIONS):
            continue
        last = min(first + _LONGEST_INNER, name.after - (first == name.first))
        for after in range(last, first, -1):
            inner = tokens.line(first, after)
            is_place = (
                inner[0].isupper()
                and inner[-1] != ","
                and inner.istitle()
                and _is_known_place(inner.lower())
            )
            is_owner = first == name.first and _is_body(inner) and not name.name.isupper()
            if inner in known or is_place or is_owner:
                kind = known.get(inner, _PLACE if is_place else SemanticClass.ORGANIZATION)
                yield Spot(first, first, after, inner, kind, False)
                free = after
                break


def _is_body(word: str) -> bool:
    return len(word) > 2 and word.isalpha() and word.isupper()


@lru_cache(maxsize=2**14)
def _is_known_place(name: str) -> bool:
    return name not in lists.THING_WORDS and (is_region(name) or _lies_under(name, _TOWNS))


@lru_cache(maxsize=2**14)
def is_region(name: str) -> bool:
    """Whether it is a country's or a state's."""
    key = entity_key(name)
    return key in lists.REGIONS or _lies_under(key, _REGIONS)


def _lies_under(name: str, kinds: tuple[tuple[str, int], ...]) -> bool:
    above = wordnet.look_up(name).ancestors
    return any(wordnet.look_up(place).ancestors[level] in above for place, level in kinds)
