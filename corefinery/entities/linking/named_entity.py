"""What one document says of something that it names."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from corefinery.entities.linking.keys import ShortForm, entity_key, short_forms
from corefinery.entities.linking.spotting import Spot
from corefinery.knowledge.classes import SemanticClass
from corefinery.knowledge.facts import Fact

PERSON, PLACE = SemanticClass.PERSON.value, SemanticClass.LOCATION.value
ORGANIZATION = SemanticClass.ORGANIZATION.value


class NamedMention(NamedTuple):
    start: int
    end: int
    kind: str
    confidence: float
    """That of the weakest link between the mention and a name."""


def is_bare_word(fact: Fact) -> bool:
    """A fact about `Lee` alone gives a type or pronouns, and does not say which Lee is meant."""
    return " " not in fact.name and not fact.aliases


@dataclass(eq=False)
class NamedEntity:
    name: str
    """Its fullest name here."""
    spots: list[Spot] = field(default_factory=list)
    mentions: list[NamedMention] = field(default_factory=list)
    quotes: list[int] = field(default_factory=list)
    """The positions of what it says in the result's `quotes`."""
    descriptions: list[str] = field(default_factory=list)
    clusters: set[int] = field(default_factory=set)
    classes: Counter[str] = field(default_factory=Counter)
    sure_class: str | None = None
    """From a title, a legal suffix or an address. It outweighs the recogniser's `classes`."""
    pronouns: Counter[str] = field(default_factory=Counter)
    defined: set[str] = field(default_factory=set)
    """The keys of the other names that the document expressly gives it."""
    fact: Fact | None = None
    """What the user has stated of it."""
    distinction: str = ""
    """Tells its key from that of another stated name, as for `Bill Lee` and `William Lee`."""

    @property
    def key(self) -> str:
        key = entity_key(self.name)
        return f"{key} ({self.distinction})" if self.distinction else key

    @property
    def semantic_class(self) -> str:
        if self.sure_class:
            return self.sure_class
        votes = dict(self.classes)
        if personal := self.pronouns["he"] + self.pronouns["she"]:
            votes[PERSON] = votes.get(PERSON, 0) + personal
        return max(votes, key=votes.__getitem__, default=SemanticClass.UNKNOWN.value)

    @property
    def short_forms(self) -> tuple[ShortForm, ...]:
        defined = (ShortForm(key, "defined") for key in sorted(self.defined - {self.key}))
        names = [self.name, *(spot.name for spot in self.spots if spot.fact)]
        is_person = self.semantic_class == PERSON
        forms = (form for name in dict.fromkeys(names) for form in short_forms(name, is_person))
        return tuple(dict.fromkeys([*forms, *defined]))

    @property
    def pronoun(self) -> str | None:
        """`he`, `she` or `it`, if two thirds of the evidence agree."""
        total = self.pronouns.total()
        return next((word for word, n in self.pronouns.items() if 3 * n >= 2 * total > 0), None)

    def absorb(self, other: "NamedEntity") -> None:
        if other.fact and not (self.semantic_class == PERSON and is_bare_word(other.fact)):
            self.fact = self.fact or other.fact
        self.spots += other.spots
        self.mentions += other.mentions
        self.quotes += other.quotes
        self.descriptions += other.descriptions
        self.defined |= other.defined
        self.clusters |= other.clusters
        self.sure_class = self.sure_class or other.sure_class
        self.classes.update(other.classes)
        self.pronouns.update(other.pronouns)
