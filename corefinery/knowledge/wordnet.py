"""Look-ups in the shipped extract of WordNet 3.0, which `training.bundled.word_tables` makes.

Every function takes a lower-case, one-word noun lemma unless it says otherwise.
"""

import json
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefinery import data
from corefinery.knowledge.classes import SEMANTIC_CLASSES, AceClass, Gender, SemanticClass

WORD_TABLES = data.FOLDER / "words"
GENDERS: tuple[Gender | None, ...] = (None, "male", "female")
LEXICOGRAPHER_FILES = (
    "", "Tops", "act", "animal", "artifact", "attribute", "body", "cognition", "communication",
    "event", "feeling", "food", "group", "location", "motive", "object", "person", "phenomenon",
    "plant", "possession", "process", "quantity", "relation", "shape", "state", "substance", "time",
)  # fmt: skip
"""WordNet's coarse noun categories, after an empty name for nouns that it lacks."""


class Noun(NamedTuple):
    """What WordNet says of a noun. The defaults stand for a noun that it lacks."""

    first_sense_class: SemanticClass = SemanticClass.UNKNOWN
    sense_classes: frozenset[SemanticClass] = frozenset()
    """The classes of all its senses."""
    ace_classes: AceClass = AceClass.NONE
    """The classes whose keywords (the paper's Table 3) lie at or above any of its senses."""
    lexicographer_file: int = 0
    """The first sense's position in `LEXICOGRAPHER_FILES`."""
    gender: Gender | None = None
    senses: tuple[int, ...] = ()
    """Ids of its three commonest synsets, commonest first. Synonyms share one."""
    ancestors: tuple[int, ...] = ()
    """Ids of the synsets above its first sense, nearest first."""


@cache
def _columns() -> dict[str, NDArray[Any]]:
    with np.load(WORD_TABLES / "wordnet.npz") as columns:
        return dict(columns)


@lru_cache(maxsize=2**16)
def look_up(noun: str) -> Noun:
    """Describe a noun. A hyphenated one that WordNet lacks is described by its last part."""
    columns = _columns()
    lemmas = columns["lemma"]
    key = noun.encode(errors="replace")
    # A key wider than the column would make NumPy copy the column.
    row = int(lemmas.searchsorted(key[: lemmas.itemsize]))
    if row == len(lemmas) or lemmas[row] != key:
        return look_up(noun.rpartition("-")[2]) if "-" in noun else Noun()
    senses = tuple(sense for sense in columns["senses"][:, row].tolist() if sense >= 0)
    class_bits = int(columns["sense_classes"][row])
    return Noun(
        first_sense_class=SEMANTIC_CLASSES[columns["first_sense_class"][row]],
        sense_classes=frozenset(c for i, c in enumerate(SEMANTIC_CLASSES) if class_bits >> i & 1),
        ace_classes=AceClass(int(columns["ace_classes"][row])),
        lexicographer_file=int(columns["lexicographer_file"][row]),
        gender=GENDERS[columns["gender"][row]],
        senses=senses,
        ancestors=_ancestors(senses[0]),
    )


def _ancestors(synset: int) -> tuple[int, ...]:
    parent = int(_columns()["synset_parent"][synset])
    return (parent, *_ancestors(parent)) if parent >= 0 else ()


def ace_classes(noun: str, semantic_class: SemanticClass) -> AceClass:
    """Refine a noun's semantic class by the paper's keywords, or else keep the coarse class."""
    found = look_up(noun).ace_classes
    match semantic_class:
        case SemanticClass.PERSON:
            return AceClass.PERSON
        case SemanticClass.ORGANIZATION:
            return found & (AceClass.ORGANIZATION | AceClass.FACILITY) or AceClass.ORGANIZATION
        case SemanticClass.LOCATION:
            return found & (AceClass.GSP | AceClass.LOCATION) or AceClass.LOCATION
    return AceClass.NONE


@cache
def _places_by_nationality() -> dict[str, list[str]]:
    places: dict[str, list[str]] = json.loads((WORD_TABLES / "nationalities.json").read_bytes())
    return places


def nationality_places(adjective: str) -> list[str]:
    """The lower-case names of the place that an adjective such as `dutch` pertains to."""
    return _places_by_nationality().get(adjective, [])
