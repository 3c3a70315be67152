"""A parse as Python lists, for rules that look at one word at a time."""

from collections.abc import Sequence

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
        return token > 0 and self.end[token - 1] == self.start[token]

    def line(self, first: int, after: int) -> str:
        """The text of a span with single spaces, whatever line breaks it had."""
        return self.join(first, self.words[first:after])

    def join(self, first: int, words: Sequence[str]) -> str:
        """Space words as the tokens from `first` on are spaced."""
        spaced = (" " * (not self.is_joined(t)) + word for t, word in enumerate(words, first))
        return "".join(spaced).strip()
