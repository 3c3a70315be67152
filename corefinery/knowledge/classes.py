"""The semantic classes of Ng (2007), and how a recogniser's name types map onto them."""

from enum import Flag, StrEnum, auto
from typing import Literal

Gender = Literal["male", "female"]


class SemanticClass(StrEnum):
    """The eight name types, then the classes that only WordNet's first sense gives.

    The paper's Table 1, with LOCATION added and DAY merged into DATE. Stored tables and models
    depend on the order.
    """

    PERSON = "PERSON"
    ORGANIZATION = "ORGANIZATION"
    LOCATION = "LOCATION"
    DATE = "DATE"
    TIME = "TIME"
    MONEY = "MONEY"
    PERCENT = "PERCENT"
    OTHERS = "OTHERS"
    MEASURE = "MEASURE"
    ABSTRACTION = "ABSTRACTION"
    PSYCHOLOGICAL_FEATURE = "PSYCHOLOGICAL_FEATURE"
    PHENOMENON = "PHENOMENON"
    STATE = "STATE"
    GROUP = "GROUP"
    OBJECT = "OBJECT"
    UNKNOWN = "UNKNOWN"


SEMANTIC_CLASSES = tuple(SemanticClass)
CLASS_CODES = {semantic_class: code for code, semantic_class in enumerate(SEMANTIC_CLASSES)}
NAME_TYPES = SEMANTIC_CLASSES[:8]
"""The seven MUC name types and OTHERS: what a noun can be seen in apposition to."""


class AceClass(Flag):
    """A set of ACE classes. Two phrases are compatible when their sets intersect."""

    NONE = 0
    PERSON = auto()
    ORGANIZATION = auto()
    FACILITY = auto()
    GSP = auto()
    LOCATION = auto()


_CLASS_OF_ENTITY_TYPE = {
    "PERSON": SemanticClass.PERSON,
    "ORG": SemanticClass.ORGANIZATION,
    "GPE": SemanticClass.LOCATION,
    "LOC": SemanticClass.LOCATION,
    "FAC": SemanticClass.LOCATION,
    "DATE": SemanticClass.DATE,
    "TIME": SemanticClass.TIME,
    "MONEY": SemanticClass.MONEY,
    "PERCENT": SemanticClass.PERCENT,
}


def name_class(entity_type: str) -> SemanticClass:
    """Map an OntoNotes name type, such as `GPE`, to one of `NAME_TYPES`."""
    return _CLASS_OF_ENTITY_TYPE.get(entity_type, SemanticClass.OTHERS)
