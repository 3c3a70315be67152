"""Mentions being gathered into people, with what tells one person from another."""

from collections.abc import Set
from dataclasses import dataclass, field

from corefinery.core.resolution import Resolution
from corefinery.mentions.attributes import Determiner, Gender, Kind
from corefinery.mentions.words import PRONOUN_ATTRIBUTES, PRONOUNS, TITLE_GENDERS
from corefinery.quotes.cast import Cast


@dataclass(slots=True, eq=False)
class _Person:
    rows: list[int]
    names: set[str] = field(default_factory=set)
    words: set[str] = field(default_factory=set)
    """Of names and descriptions."""
    genders: set[int] = field(default_factory=set)
    stated: set[int] = field(default_factory=set)
    """Who it is among the user's facts."""
    apart: set[int] = field(default_factory=set)
    """The rows of those whom it speaks to, or who speak to it."""
    described: int = 0
    """How many of the rows the sets cover. They are filled late, as few people are compared."""


class People:
    """Disjoint sets of some of a resolution's rows."""

    def __init__(self, cast: Cast, resolution: Resolution, rows: list[int]) -> None:
        self._cast = cast
        self._heads: list[int] = resolution.head.tolist()
        self._of = {row: _Person([row]) for row in rows}

    def keep_apart(self, one: int, other: int) -> None:
        if one in self._of and other in self._of:
            self._of[one].apart.add(other)
            self._of[other].apart.add(one)

    def are_interlocutors(self, one: int, other: int) -> bool:
        """Whether one person addresses the other, and their names differ."""
        small, large = self._by_size(one, other)
        if small is large or not self._talks_to(small, large):
            return False
        return _conflict(self._described(small).names, self._described(large).names)

    def is_indefinite(self, row: int) -> bool:
        return self._cast.figure(self._heads[row]).attributes.determiner == Determiner.INDEFINITE

    def can_join(self, one: int, other: int, *, strictly: bool) -> bool:
        """Whether nothing sets two people apart; `strictly`, not even their descriptions."""
        small, large = self._by_size(one, other)
        if small is large or self._talks_to(small, large):
            return small is large
        small, large = self._described(small), self._described(large)
        return not (
            _conflict(small.names, large.names)
            or _conflict(small.stated, large.stated)
            or _conflict(small.genders, large.genders)
            or (strictly and _conflict(small.words, large.words))
        )

    def join(self, one: int, other: int) -> None:
        small, large = self._by_size(one, other)
        if small is not large:
            self._of.update(dict.fromkeys(small.rows, large))
            large.rows += small.rows
            large.apart |= small.apart

    def groups(self) -> list[list[int]]:
        return [person.rows for person in dict.fromkeys(self._of.values())]

    def _by_size(self, one: int, other: int) -> tuple[_Person, _Person]:
        a, b = self._of[one], self._of[other]
        return (a, b) if len(a.rows) <= len(b.rows) else (b, a)

    def _talks_to(self, person: _Person, other: _Person) -> bool:
        return any(self._of[row] is other for row in person.apart)

    def _described(self, person: _Person) -> _Person:
        for row in person.rows[person.described :]:
            self._add_traits(person, self._heads[row])
        person.genders &= {Gender.MALE, Gender.FEMALE}
        person.described = len(person.rows)
        return person

    def _add_traits(self, person: _Person, head: int) -> None:
        cast, story = self._cast, self._cast.story
        if story.lowered[head] in PRONOUNS:
            person.genders.add(_gender(story.lowered[head]))
            return
        attributes, words = cast.figure(head).attributes, cast.name(head)
        person.words |= words
        if (stated := cast.stated.get(head)) is not None:
            person.stated.add(stated)
            person.names |= words
            if pronouns := cast.facts[stated].pronouns:
                person.genders.add(_gender(pronouns))
                return
        if attributes.kind == Kind.NAME:
            person.names |= words
            # Neither a lone name nor an office shows a gender: `Mayor` is also a man's name.
            opening = story.lowered[attributes.core_first].rstrip(".")
            if opening in TITLE_GENDERS or (opening in words and len(words) > 1):
                person.genders.add(attributes.gender)
        else:
            person.genders.add(attributes.gender)
            appositive = story.dependent(head, "appos")
            if appositive is not None and story.upos[appositive] == "PROPN":
                person.names |= cast.name(appositive)


def _gender(pronoun: str) -> Gender:
    return PRONOUN_ATTRIBUTES[PRONOUNS[pronoun]][0]


def _conflict(own: Set[object], others: Set[object]) -> bool:
    return bool(own and others) and own.isdisjoint(others)
