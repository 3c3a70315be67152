"""The values that a mention's attributes take. Stored models depend on the numbers."""

from enum import IntEnum


class Kind(IntEnum):
    NAME = 0
    NOMINAL = 1
    PRONOUN = 2
    EVENT = 3


class Gender(IntEnum):
    UNKNOWN = 0
    MALE = 1
    FEMALE = 2
    NEUTER = 3


class Number(IntEnum):
    UNKNOWN = 0
    SINGULAR = 1
    PLURAL = 2


class Animacy(IntEnum):
    UNKNOWN = 0
    ANIMATE = 1
    INANIMATE = 2


class Role(IntEnum):
    OTHER = 0
    SUBJECT = 1
    OBJECT = 2
    OBLIQUE = 3
    POSSESSOR = 4
    MODIFIER = 5
    PREDICATE = 6
    APPOSITIVE = 7
    COMPOUND = 8
    VOCATIVE = 9


class Determiner(IntEnum):
    NONE = 0
    DEFINITE = 1
    INDEFINITE = 2
    DEMONSTRATIVE = 3
    POSSESSIVE = 4
    QUANTIFIER = 5


class Pronoun(IntEnum):
    """A pronoun's paradigm: `him`, `his` and `himself` are all `HE`."""

    NONE = 0
    FIRST_SINGULAR = 1
    FIRST_PLURAL = 2
    SECOND = 3
    HE = 4
    SHE = 5
    IT = 6
    THEY = 7
    THIS = 8
    THESE = 9
    THERE = 10


DEFINITES = Determiner.DEFINITE, Determiner.DEMONSTRATIVE
GENDERED = Pronoun.HE, Pronoun.SHE

ENTITY_TYPES = {
    "person": 0, "per": 0,
    "organization": 1, "org": 1,
    "place": 2, "location": 2, "loc": 2, "gpe": 2, "gsp": 2, "facility": 2, "fac": 2,
    "object": 3, "veh": 3, "wea": 3, "plant": 3, "substance": 4,
    "abstract": 5, "event": 6, "time": 7, "animal": 8,
}  # fmt: skip
"""The entity types of GUM and ACE, by their lower-case names."""
