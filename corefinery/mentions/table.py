"""A document's mentions and their attributes, as parallel columns."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from corefinery.core.arrays import Bools, Floats, Ints, encode, rows
from corefinery.core.parse import Parse
from corefinery.core.resolution import Resolution
from corefinery.knowledge.classes import SEMANTIC_CLASSES
from corefinery.mentions.attributes import Kind

_KIND_NAMES = np.array([kind.name.lower() for kind in Kind])
_CLASS_NAMES = np.array([semantic_class.value for semantic_class in SEMANTIC_CLASSES])


@dataclass(frozen=True, eq=False)
class Mentions:
    """Rows are in text order, longer spans first. Integer attributes are those of `attributes`."""

    parse: Parse
    first: Ints
    after: Ints
    head: Ints
    core_first: Ints
    core_after: Ints
    """The core is the whole name for a name, and the head with its compounds otherwise."""
    key: Ints
    """The token that says most about the referent: the head, or the last word of a name."""
    kind: Ints
    pronoun: Ints
    gender: Ints
    number: Ints
    animacy: Ints
    role: Ints
    determiner: Ints
    semantic_class: Ints
    """A position in `SEMANTIC_CLASSES`."""
    is_coordination: Bools

    def __len__(self) -> int:
        return len(self.first)

    def take(self, rows: Ints | Bools) -> "Mentions":
        columns = (getattr(self, field.name)[rows] for field in fields(self)[1:])
        return Mentions(self.parse, *columns)

    @cached_property
    def sentence(self) -> Ints:
        return self.parse.sentence[self.head]

    @cached_property
    def is_nested(self) -> Bools:
        """Whether a mention lies inside a longer one."""
        reach = np.maximum.accumulate(np.concatenate(([0], self.after)))[:-1]
        return self.after <= reach

    @cached_property
    def strings(self) -> list[str]:
        """The lower-case tokens of each mention, joined by spaces."""
        lowered = self.parse.lowered
        return [" ".join(lowered[first:after]) for first, after in rows(self.first, self.after)]

    @cached_property
    def key_lemmas(self) -> list[str]:
        return [self.parse.lemma[key].lower() for key in self.key.tolist()]

    @cached_property
    def string_code(self) -> Ints:
        """Equal for mentions with equal strings."""
        return encode(self.strings)

    @cached_property
    def key_code(self) -> Ints:
        return encode(self.key_lemmas)

    def resolution(self, antecedent: Ints, confidence: Floats) -> Resolution:
        return Resolution(
            first=self.first,
            after=self.after,
            head=self.head,
            kind=_KIND_NAMES[self.kind],
            semantic_class=_CLASS_NAMES[self.semantic_class],
            antecedent=antecedent,
            confidence=confidence,
        )
