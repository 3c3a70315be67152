"""Everyone who might speak or be spoken to. The rules name a phrase by its head token.

A phrase is described only when a rule asks, since most of a text's are never near a quotation.
"""

from collections.abc import Hashable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from corefinery.core.arrays import rows
from corefinery.core.resolution import Resolution
from corefinery.knowledge.classes import SEMANTIC_CLASSES, SemanticClass
from corefinery.knowledge.lexicon import Lexicon
from corefinery.mentions.attributes import GENDERED, Animacy, Determiner, Kind, Number, Pronoun
from corefinery.mentions.candidates import Edges
from corefinery.mentions.describe import Attributes, Describer
from corefinery.mentions.known import beliefs_of
from corefinery.mentions.words import PRONOUNS, TITLE_GENDERS
from corefinery.ml.columns import roots
from corefinery.quotes.story import Story

_NAME_PARTS = ("flat", "compound", "nmod:desc")


class Figure(NamedTuple):
    """A phrase, as tokens `[first, after)`."""

    first: int
    after: int
    head: int
    row: int | None
    """In the resolution; None if the resolver took it for no mention."""
    attributes: Attributes
    semantic_class: str


class Cast:
    def __init__(self, story: Story, resolution: Resolution, lexicon: Lexicon) -> None:
        self.story = story
        self.resolution = resolution
        self._lexicon = lexicon
        self._entity: list[int] = roots(resolution.antecedent).tolist()
        heads: list[int] = resolution.head.tolist()
        # Of the mentions that share a head, the longest.
        self._rows = dict(zip(reversed(heads), reversed(range(len(heads))), strict=True))
        pronouns = (PRONOUNS.get(story.lowered[head]) for head in heads)
        self._humans = {e for e, p in zip(self._entity, pronouns, strict=True) if p in GENDERED}
        self._figures: dict[int, Figure] = {}
        self.facts = [belief for belief in beliefs_of(story.parse) if belief.is_stated]
        self.stated = {
            token: number
            for number, belief in enumerate(self.facts)
            for first, after, _ in belief.spans
            for token in range(first, after)
        }
        """By token, the place in `facts` of the name that it is part of."""

    def figure(self, token: int) -> Figure:
        """The phrase that a token heads, or the name that it is part of."""
        if token not in self._figures:
            is_part = token not in self._rows and self.story.deprel[token] in _NAME_PARTS
            head = self.story.governor[token] if is_part else token
            row = self._rows.get(head)
            self._figures[token] = self._unresolved(head) if row is None else self.resolved(row)
        return self._figures[token]

    def resolved(self, row: int) -> Figure:
        found = self.resolution
        span = int(found.first[row]), int(found.after[row]), int(found.head[row])
        return Figure(*span, row, self._describer.describe(*span), str(found.semantic_class[row]))

    def _unresolved(self, head: int) -> Figure:
        """Without its appositives, and short of any quotation that it would run into."""
        story = self.story
        spans = list(self._edges.whole(head))
        is_list = any(story.deprel[child] == "conj" for child in story.children[head])
        first, after, _ = spans[-1 if is_list else 0]
        if story.is_quoted[first] != story.is_quoted[head]:
            first = head
        if story.is_quoted[after - 1] != story.is_quoted[head]:
            after = max([head, *(c for c in story.children[head] if story.deprel[c] == "flat")]) + 1
        if story.tag[head].startswith("PRP"):
            first, after = head, head + 1
        attributes = self._describer.describe(first, after, head)
        semantic_class = SEMANTIC_CLASSES[attributes.semantic_class].value
        return Figure(first, after, head, None, attributes, semantic_class)

    def is_person(self, token: int) -> bool:
        """Whether a phrase is known to stand for one person."""
        if not self.story.is_nominal(token):
            return False
        figure = self.figure(token)
        attributes = figure.attributes
        if attributes.kind == Kind.PRONOUN:
            return attributes.pronoun in (*GENDERED, Pronoun.FIRST_SINGULAR)
        is_one = attributes.kind == Kind.NAME or attributes.number != Number.PLURAL
        is_human = figure.semantic_class == SemanticClass.PERSON or (
            figure.row is not None and self._entity[figure.row] in self._humans
        )
        return is_human and is_one and not attributes.is_coordination

    def may_be_person(self, token: int) -> bool:
        """Also true of a bare surname, which recognisers often take for a firm or a place."""
        attributes = self.figure(token).attributes
        if self.is_person(token):
            return True
        if attributes.is_coordination or attributes.kind in (Kind.PRONOUN, Kind.EVENT):
            return False
        is_animate = attributes.animacy != Animacy.INANIMATE
        if attributes.kind != Kind.NAME:
            return is_animate and attributes.number != Number.PLURAL
        is_one_word = attributes.core_after - attributes.core_first == 1
        is_bare = attributes.determiner == Determiner.NONE and not self.story.words[token].isupper()
        return is_animate or (is_one_word and is_bare)

    def can_speak(self, token: int) -> bool:
        """Whether a phrase stands for people or an organisation."""
        if self.story.tag[token].startswith("W"):
            return False
        figure = self.figure(token)
        return (
            figure.semantic_class in (SemanticClass.PERSON, SemanticClass.ORGANIZATION)
            or figure.attributes.kind == Kind.NAME
            or figure.attributes.pronoun in (*GENDERED, Pronoun.THEY)
        )

    def person(self, token: int | None) -> Hashable:
        """Equal for phrases that seem to stand for one person, and None for no phrase."""
        if token is None:
            return None
        figure = self.figure(token)
        if figure.attributes.pronoun == Pronoun.FIRST_SINGULAR:
            return "i"
        if figure.row is not None:
            return self._bearers[figure.row]
        return (figure.head,) if figure.attributes.kind == Kind.PRONOUN else self.name(figure.head)

    def are_same(self, one: int, other: int | None) -> bool:
        return self.person(one) == self.person(other)

    def name(self, head: int) -> frozenset[str]:
        """The words of a name or noun, without titles; and of the aliases that the user gave it."""
        story = self.story
        if (stated := self.stated.get(head)) is not None:
            return self._stated_names[stated]
        parts = (child for child in story.children[head] if story.deprel[child] in _NAME_PARTS[:2])
        words = frozenset(story.lowered[token].rstrip(".") for token in (head, *parts))
        return words.difference(TITLE_GENDERS) or words

    @cached_property
    def _bearers(self) -> list[Hashable]:
        """For each row, the shortest name of its person, or else its entity.

        Resolvers often merge the two sides of a dialogue, and split one side. So unrelated names
        in one entity are two people here, and two entities that bear one name are one person.
        """
        found = self.resolution
        named = np.flatnonzero(found.kind == "name")
        names = {row: self.name(head) for row, head in rows(named, found.head[named])}
        fullest: dict[tuple[int, str], int] = {}
        shortest: dict[int, frozenset[str]] = {}
        bearer: dict[int, int] = {}
        for row in sorted(names, key=lambda row: -len(names[row])):
            keys = [(self._entity[row], word) for word in names[row]]
            bearer[row] = min((fullest[key] for key in keys if key in fullest), default=row)
            fullest.update(dict.fromkeys(keys, bearer[row]))
            shortest[bearer[row]] = names[row]
        first_names = {self._entity[row]: shortest[bearer[row]] for row in reversed(names)}
        people: list[Hashable] = []
        for row, antecedent in enumerate(found.antecedent.tolist()):
            if row in names:
                people.append(shortest[bearer[row]])
            else:
                people.append(people[antecedent] if antecedent >= 0 else first_names.get(row, row))
        return people

    @cached_property
    def _stated_names(self) -> list[frozenset[str]]:
        words: list[set[str]] = [set() for _ in self.facts]
        for token, number in self.stated.items():
            words[number].add(self.story.lowered[token].rstrip("."))
        return [frozenset(own - TITLE_GENDERS.keys() or own) for own in words]

    @cached_property
    def _describer(self) -> Describer:
        return Describer(self.story.parse, self._lexicon)

    @cached_property
    def _edges(self) -> Edges:
        return Edges(self.story.parse)
