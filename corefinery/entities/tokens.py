"""A parse as Python lists, for rules that look at one word at a time."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from corefinery.core.parse import Parse


class Tokens:
    def __init__(self, parse: Parse) -> None:
        self.parse = parse
        self.words = parse.words
        self.lowered = parse.lowered
        self.start: list[int] = parse.start.tolist()
        self.end: list[int] = parse.end.tolist()
        self.sentence: list[int] = parse.sentence.tolist()
        self.head: list[int] = parse.head.tolist()
        self.upos: list[str] = parse.upos.tolist()
        self.tag: list[str] = parse.xpos.tolist()
        self.deprel: list[str] = parse.deprel.tolist()
        self.entity: list[str] = parse.entity.tolist()

    @cached_property
    def places(self) -> frozenset[str]:
        """The lower-cased words that the recogniser somewhere takes for a whole place name."""
        bounds = zip(*(each.tolist() for each in self.parse.entity_bounds), strict=True)
        alone = (first for first, after in bounds if after - first == 1)
        return frozenset(self.lowered[token] for token in alone if self.entity[token] == "B-GPE")

    @cached_property
    def uses(self) -> dict[str, list[int]]:
        """The tokens of each lower-cased word."""
        uses = defaultdict(list)
        for token, word in enumerate(self.lowered):
            uses[word].append(token)
        return uses

    @cached_property
    def apostrophe(self) -> str:
        """The one that the text mostly uses."""
        return "’" if self.parse.text.count("’") > self.parse.text.count("'") else "'"

    def relation(self, token: int) -> str:
        """The dependency relation without its subtype."""
        return self.deprel[token].partition(":")[0]

    def dependents(self, token: int, *relations: str) -> list[int]:
        return [child for child in self.parse.children[token] if self.relation(child) in relations]

    def beside(self, token: int, distance: int) -> str:
        """The lower-cased word so many places on, or nothing beyond the sentence."""
        other = token + distance
        is_inside = 0 <= other < len(self.words) and self.sentence[other] == self.sentence[token]
        return self.lowered[other] if is_inside else ""

    def is_joined(self, token: int) -> bool:
        """Whether no space separates a token from the one before it."""
        plain = self.parse.plain
        return token > 0 and bool(plain.end[token - 1] == plain.start[token])

    def line(self, first: int, after: int) -> str:
        """The text of a span with single spaces, whatever line breaks it had."""
        return self.join(first, self.words[first:after])

    def join(self, first: int, words: Sequence[str]) -> str:
        """Space words as the tokens from `first` on are spaced. An empty word is left out."""
        spaced = (" " * (not self.is_joined(t)) + w for t, w in enumerate(words, first) if w)
        return "".join(spaced).strip()
