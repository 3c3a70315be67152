"""Where a text says a common noun of a name: the evidence for the noun's semantic class."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from corefinery.appositions.apposition import Apposition
from corefinery.knowledge.classes import SemanticClass, name_class
from corefinery.knowledge.settings import Evidence
from corefinery.parse import Parse


class Sighting(NamedTuple):
    noun: str
    name_type: SemanticClass
    evidence: Evidence


def find_sightings(parse: Parse, appositions: Iterable[Apposition]) -> Iterator[Sighting]:
    yield from filter(None, (apposition_sighting(parse, found) for found in appositions))
    for copula in np.flatnonzero(parse.deprel == "cop").tolist():
        noun = int(parse.head[copula])
        for child in parse.children[noun]:
            if parse.deprel[child] == "nsubj" and (seen := _sighting(parse, child, noun, "copula")):
                yield seen


def apposition_sighting(parse: Parse, apposition: Apposition) -> Sighting | None:
    return _sighting(parse, apposition.head_token, apposition.attribute_token, apposition.kind)


def _sighting(parse: Parse, name: int, noun: int, evidence: Evidence) -> Sighting | None:
    if parse.upos[name] != "PROPN" or parse.upos[noun] != "NOUN":
        return None
    return Sighting(parse.lemma[noun].lower(), name_class(parse.entity_type[name]), evidence)
