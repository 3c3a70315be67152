"""A parsed document: the only view of a document that features get. It holds no gold labels."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from corefinery.core.arrays import Ints, Labels
from corefinery.core.prose import Prose, with_line_feeds


@dataclass(frozen=True, eq=False)
class Parse:
    """Tokens as parallel columns, in Universal Dependencies whichever parser made them.

    No token is white space, and each sentence is one tree over consecutive tokens.
    """

    text: str
    start: Ints
    end: Ints
    sentence: Ints
    """The number of each token's sentence, from 0."""
    lemma: list[str]
    upos: Labels
    xpos: Labels
    """Penn Treebank tags."""
    head: Ints
    """Position of the governor in the whole document; -1 for a root."""
    deprel: Labels
    entity: Labels
    """OntoNotes name types in IOB2: `B-PERSON`, `I-ORG`, `O`."""
    speakers: list[str]
    """One a sentence; empty where unknown."""
    prose: Prose | None = None
    """What was parsed, if `text` is Markdown or HTML, or needed repairs."""

    @classmethod
    def empty(cls) -> "Parse":
        ints, labels = np.empty(0, dtype=np.int64), np.empty(0, dtype=np.str_)
        return cls("", ints, ints, ints, [], labels, labels, ints, labels, labels, [])

    def __len__(self) -> int:
        return len(self.start)

    @property
    def plain(self) -> "Parse":
        """The same tokens in a text that has no markup, and no lone CR for a line end.

        Whatever looks at the characters between tokens should look here.
        """
        return self if self._other_plain is None else self._other_plain

    @cached_property
    def _other_plain(self) -> "Parse | None":
        # Caching `self` would make a cycle, and keep every parse until the next collection.
        if self.prose is None:
            text = with_line_feeds(self.text)
            return None if text == self.text else replace(self, text=text)
        start, end = self.prose.from_source(self.start, self.end)
        return replace(self, text=self.prose.text, start=start, end=end, prose=None)

    @cached_property
    def words(self) -> list[str]:
        if self.prose:
            return self.plain.words
        bounds = zip(self.start.tolist(), self.end.tolist(), strict=True)
        return [self.text[start:end] for start, end in bounds]

    @cached_property
    def lowered(self) -> list[str]:
        return [word.lower() for word in self.words]

    @cached_property
    def sentence_bounds(self) -> Ints:
        """Sentence `s` is the tokens from `sentence_bounds[s]` up to `sentence_bounds[s + 1]`."""
        return np.searchsorted(self.sentence, np.arange(len(self.speakers) + 1))

    @cached_property
    def children(self) -> list[list[int]]:
        """Each token's dependents, left to right."""
        children: list[list[int]] = [[] for _ in range(len(self))]
        for token, head in enumerate(self.head.tolist()):
            if head >= 0:
                children[head].append(token)
        return children

    @cached_property
    def depth(self) -> Ints:
        """The number of arcs between each token and its root."""
        depth = np.zeros(len(self), dtype=np.int64)
        ancestor = self.head
        while (has_ancestor := ancestor >= 0).any():
            depth += has_ancestor
            ancestor = np.where(has_ancestor, self.head[ancestor], -1)
        return depth

    @cached_property
    def subtree_bounds(self) -> tuple[Ints, Ints]:
        """The first token of each token's subtree, and the one after its last."""
        first = np.arange(len(self))
        after = first + 1
        for level in range(self.depth.max(initial=0), 0, -1):
            tokens = np.flatnonzero(self.depth == level)
            np.minimum.at(first, self.head[tokens], first[tokens])
            np.maximum.at(after, self.head[tokens], after[tokens])
        return first, after

    @cached_property
    def entity_type(self) -> Labels:
        """Each token's name type without its IOB prefix; empty outside names."""
        return np.array([tag[2:] for tag in self.entity.tolist()], dtype=np.str_)

    @cached_property
    def entity_bounds(self) -> tuple[Ints, Ints]:
        """The first token of each named entity, and the one after its last."""
        continues = np.append(np.char.startswith(self.entity, "I-"), False)
        inside = self.entity != "O"
        return np.flatnonzero(inside & ~continues[:-1]), np.flatnonzero(inside & ~continues[1:]) + 1

    def token_span(self, start: int, end: int) -> tuple[int, int]:
        """The tokens `[first, after)` that the characters `[start, end)` touch.

        `first >= after` if they touch none.
        """
        return int(self.end.searchsorted(start, "right")), int(self.start.searchsorted(end))

    def span_head(self, first: int, after: int) -> int:
        """The highest token of a span, the leftmost among equals, and a word if there is one."""
        return min(range(first, after), key=self._head_ranks.__getitem__)

    @cached_property
    def _head_ranks(self) -> list[int]:
        ranks: list[int] = (self.depth + len(self) * (self.upos == "PUNCT")).tolist()
        return ranks

    def span_text(self, first: int, after: int) -> str:
        """The span as it reads, without any markup."""
        parse = self.plain if self.prose else self
        return parse.text[parse.start[first] : parse.end[after - 1]]
