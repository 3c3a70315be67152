"""Where a text says a common noun of a name: the evidence for the noun's semantic class."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from corefinery.core.apposition import Apposition
from corefinery.core.parse import Parse
from corefinery.knowledge import wordnet
from corefinery.knowledge.classes import SemanticClass, name_class
from corefinery.knowledge.companies import LEGAL_FORMS
from corefinery.knowledge.first_names import is_first_name
from corefinery.knowledge.settings import Evidence

_WORD = re.compile(r"[a-z]{3,}(-[a-z]+)*|[a-z]{2}(-[a-z]+)+")
_NUMBER_TYPES = ("CARDINAL", "ORDINAL", "QUANTITY")
_AMOUNT_TYPES = ("DATE", "TIME", "MONEY", "PERCENT")
_PARTITIVES = frozenset({"one", "part", "kind", "sort", "type"})
"""Nouns that take their class from their complement: "one of the banks"."""


class Sighting(NamedTuple):
    noun: str
    name_type: SemanticClass
    evidence: Evidence
    name_token: int
    noun_token: int


def find_sightings(parse: Parse, appositions: Iterable[Apposition]) -> Iterator[Sighting]:
    """Yield the nouns said of names by the appositions given, by titles and by copulas."""
    counted = set()
    for apposition in appositions:
        if sighting := apposition_sighting(parse, apposition):
            counted.add(apposition.attribute_token)
            yield sighting
    for name, noun, evidence in (*_titles(parse), *find_predicates(parse)):
        if noun not in counted and (sighting := _sighting(parse, name, noun, evidence)):
            yield sighting


def apposition_sighting(parse: Parse, apposition: Apposition) -> Sighting | None:
    """What an apposition says, if it joins a name and a common noun."""
    head, attribute = apposition.head_token, apposition.attribute_token
    return _sighting(parse, head, attribute, apposition.evidence) or _sighting(
        parse, attribute, head, apposition.evidence
    )


def _titles(parse: Parse) -> Iterator[tuple[int, int, Evidence]]:
    """Words for people directly before a person's name: "analyst Ann Lee", "Senator Lee"."""
    firsts, afters = parse.entity_bounds
    for first, after in zip(firsts.tolist(), afters.tolist(), strict=True):
        noun = first - 1
        if parse.entity_type[first] != "PERSON" or noun < 0:
            continue
        is_joined = first <= parse.head[noun] < after or noun in parse.head[first:after]
        if is_joined and _can_be_title(parse, noun):
            yield first, noun, "title"


def find_predicates(parse: Parse) -> Iterator[tuple[int, int, Evidence]]:
    """Subjects with a noun as their predicate: "Acme is a bank", not "Acme is in talks"."""
    for noun in parse.head[np.flatnonzero(parse.deprel == "cop")].tolist():
        children = parse.children[noun]
        if any(parse.deprel[c] == "case" or parse.lemma[c] in ("not", "no") for c in children):
            continue
        yield from ((c, noun, "copula") for c in children if parse.deprel[c] == "nsubj")


def _sighting(parse: Parse, name: int, noun: int, evidence: Evidence) -> Sighting | None:
    if not _is_common_noun(parse, noun):
        return None
    lemma, entity_type = parse.lemma[noun].lower(), parse.entity_type[name]
    name_type: SemanticClass | None = name_class(entity_type)
    if entity_type in _AMOUNT_TYPES:
        # An amount beside a bare noun is a row of a table: "Sales 5 mln".
        if evidence != "apposition" or not _has_child(parse, noun, "det"):
            return None
    elif not (evidence == "title" and entity_type == "PERSON" and _is_person_word(lemma)):
        name_type = _trusted_type(parse, name)
    return Sighting(lemma, name_type, evidence, name, noun) if name_type else None


def _trusted_type(parse: Parse, name: int) -> SemanticClass | None:
    """A name's type, or None where it is no name or its type is too doubtful to count.

    Recognisers take many firms and ships for people, or give them no type at all.
    """
    entity_type = parse.entity_type[name]
    if parse.upos[name] != "PROPN" or entity_type in _NUMBER_TYPES:
        return None
    words = [parse.lowered[token] for token in _name_tokens(parse, name)]
    if any(word.rstrip(".>") in LEGAL_FORMS for word in words):
        return SemanticClass.ORGANIZATION
    if entity_type == "PERSON" and not any(map(is_first_name, words)):
        is_full_name = len(words) > 1 and not wordnet.look_up(words[-1]).senses
        return SemanticClass.PERSON if is_full_name else None
    return name_class(entity_type) if entity_type else None


def name_span(parse: Parse, name: int) -> tuple[int, int]:
    """The tokens `[first, after)` of the whole name that a token is in."""
    if parse.entity[name] == "O":
        tokens = _name_tokens(parse, name)
        return tokens[0], tokens[-1] + 1
    firsts, afters = parse.entity_bounds
    entity = afters.searchsorted(name, "right")
    return int(firsts[entity]), int(afters[entity])


def _name_tokens(parse: Parse, name: int) -> list[int]:
    parts = [child for child in parse.children[name] if parse.deprel[child] in ("flat", "compound")]
    return sorted([name, *parts])


def _is_common_noun(parse: Parse, token: int) -> bool:
    lemma = parse.lemma[token].lower()
    if not _WORD.fullmatch(lemma) or lemma in _PARTITIVES or parse.entity[token] != "O":
        return False
    if parse.upos[token] == "PROPN":
        # Taggers take capitalised titles for names.
        return _is_person_word(lemma)
    is_unit = _has_child(parse, token, "nummod") and not _has_child(parse, token, "det")
    is_word_part = parse.plain.text.endswith("-", 0, parse.plain.start[token])
    return bool(parse.upos[token] == "NOUN") and not is_unit and not is_word_part


def _is_person_word(lemma: str) -> bool:
    return wordnet.look_up(lemma).first_sense_class == SemanticClass.PERSON


def _can_be_title(parse: Parse, token: int) -> bool:
    """A bare word for a person. "The tanker Maria" has a determiner, and is no title."""
    if _has_child(parse, token, "det") or _has_child(parse, token + 1, "det"):
        return False
    entry = wordnet.look_up(parse.lemma[token].lower())
    return not entry.senses or SemanticClass.PERSON in entry.sense_classes


def _has_child(parse: Parse, token: int, relation: str) -> bool:
    return any(parse.deprel[child] == relation for child in parse.children[token])
