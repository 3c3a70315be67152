"""First names by gender, from the shipped copy of the Names Corpus."""

from functools import cache

from corefinery.knowledge.classes import Gender
from corefinery.knowledge.wordnet import WORD_TABLES


@cache
def first_names(gender: Gender) -> list[str]:
    """In lower case. A few have a hyphen or a space."""
    return (WORD_TABLES / f"{gender}-names.txt").read_text("utf-8").splitlines()


@cache
def _names(gender: Gender) -> frozenset[str]:
    return frozenset(first_names(gender))


def is_first_name(word: str) -> bool:
    return word.lower() in _names("male") or word.lower() in _names("female")


def first_name_gender(word: str) -> Gender | None:
    """The gender of a first name in any letter case; None if it is listed for both or neither."""
    is_male = word.lower() in _names("male")
    if is_male == (word.lower() in _names("female")):
        return None
    return "male" if is_male else "female"
