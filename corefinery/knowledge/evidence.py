"""Where a text says a common noun of a name: the evidence for the noun's semantic class."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from corefinery.appositions.apposition import Apposition
from corefinery.knowledge import wordnet
from corefinery.knowledge.classes import SemanticClass, name_class
from corefinery.knowledge.settings import Evidence
from corefinery.parse import Parse

_WORD = re.compile(r"[a-z]{3,}(-[a-z]+)*|[a-z]{2}(-[a-z]+)+")
_NUMBER_TYPES = ("CARDINAL", "ORDINAL", "QUANTITY")
_AMOUNT_TYPES = ("DATE", "TIME", "MONEY", "PERCENT")
_LEGAL_FORMS = frozenset({
    "inc", "corp", "co", "cos", "ltd", "plc", "llc", "llp", "lp", "l.p", "ag", "gmbh", "sa", "s.a",
    "nv", "n.v", "bv", "b.v", "s.p.a", "pty",
})  # fmt: skip
_PARTITIVES = frozenset({"one", "part", "kind", "sort", "type"})
"""Nouns that take their class from their complement: "one of the banks"."""


class Sighting(NamedTuple):
    noun: str
    name_type: SemanticClass
    evidence: Evidence


def find_sightings(parse: Parse, appositions: Iterable[Apposition]) -> Iterator[Sighting]:
    """Yield the nouns said of names by the appositions given, by titles and by copulas."""
    counted = set()
    for apposition in appositions:
        if sighting := apposition_sighting(parse, apposition):
            counted.add(apposition.attribute_token)
            yield sighting
    for name, noun, evidence in (*_titles(parse), *_predicates(parse)):
        if noun not in counted and (sighting := _sighting(parse, name, noun, evidence)):
            yield sighting


def apposition_sighting(parse: Parse, apposition: Apposition) -> Sighting | None:
    """What an apposition says, if it joins a name and a common noun."""
    head, attribute = apposition.head_token, apposition.attribute_token
    return _sighting(parse, head, attribute, apposition.kind) or _sighting(
        parse, attribute, head, apposition.kind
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


def _predicates(parse: Parse) -> Iterator[tuple[int, int, Evidence]]:
    """Subjects with a noun as their predicate: "Acme is a bank", not "Acme is in talks"."""
    for noun in parse.head[np.flatnonzero(parse.deprel == "cop")].tolist():
        children = parse.children[noun]
        if any(parse.deprel[c] == "case" or parse.lemma[c] in ("not", "no") for c in children):
            continue
        yield from ((c, noun, "copula") for c in children if parse.deprel[c] == "nsubj")


def _sighting(parse: Parse, name: int, noun: int, evidence: Evidence) -> Sighting | None:
    entity_type = parse.entity_type[name]
    is_name = parse.upos[name] == "PROPN" and entity_type not in _NUMBER_TYPES
    # An amount beside a bare noun is a row of a table: "Sales 5 mln".
    if entity_type in _AMOUNT_TYPES:
        is_name = evidence == "apposition" and _has_child(parse, noun, "det")
    if not is_name or not _is_common_noun(parse, noun):
        return None
    return Sighting(parse.lemma[noun].lower(), _name_type(parse, name), evidence)


def _name_type(parse: Parse, name: int) -> SemanticClass:
    """The recogniser's type, unless the name has a legal form: it takes many firms for people."""
    parts = (c for c in parse.children[name] if parse.deprel[c] in ("flat", "compound"))
    if any(parse.lowered[token].rstrip(".>") in _LEGAL_FORMS for token in (name, *parts)):
        return SemanticClass.ORGANIZATION
    return name_class(parse.entity_type[name])


def _is_common_noun(parse: Parse, token: int) -> bool:
    lemma = parse.lemma[token].lower()
    if not _WORD.fullmatch(lemma) or lemma in _PARTITIVES or parse.entity[token] != "O":
        return False
    if parse.upos[token] == "PROPN":
        # Taggers take capitalised titles for names.
        return wordnet.look_up(lemma).first_sense_class == SemanticClass.PERSON
    is_unit = _has_child(parse, token, "nummod") and not _has_child(parse, token, "det")
    is_word_part = (
        token > 0 and parse.lowered[token - 1] == "-" and parse.end[token - 1] == parse.start[token]
    )
    return bool(parse.upos[token] == "NOUN") and not is_unit and not is_word_part


def _can_be_title(parse: Parse, token: int) -> bool:
    """Recognisers take ships and brands for people, and those have nouns before them too."""
    entry = wordnet.look_up(parse.lemma[token].lower())
    return not entry.senses or SemanticClass.PERSON in entry.sense_classes


def _has_child(parse: Parse, token: int, relation: str) -> bool:
    return any(parse.deprel[child] == relation for child in parse.children[token])
