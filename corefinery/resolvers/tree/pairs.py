"""The pairs of noun phrases that the tree judges, a block at a time, and the links made of them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from corefinery.core.arrays import Bools, Floats, Ints, rows
from corefinery.core.resolution import Resolution
from corefinery.mentions.table import Mentions
from corefinery.resolvers.common.labelled import LabelKnowledge, pair_blocks
from corefinery.resolvers.tree.phrases import Phrases, Terms

_Rows = NDArray[np.integer]


@dataclass(frozen=True, eq=False)
class Pairs:
    """Mention `i[n]` is a candidate antecedent of the later mention `j[n]`."""

    phrases: Phrases
    knowledge: LabelKnowledge
    i: Ints
    j: Ints

    @property
    def mentions(self) -> Mentions:
        return self.phrases.mentions

    def earlier(self, flags: Bools) -> Bools:
        return flags[self.i]

    def later(self, flags: Bools) -> Bools:
        return flags[self.j]

    def both(self, flags: Bools) -> Bools:
        return flags[self.i] & flags[self.j]

    def same(self, codes: Ints) -> Bools:
        # Gathering narrow integers is several times faster.
        narrow = codes.astype(np.min_scalar_type(codes.max()))
        same: Bools = narrow[self.i] == narrow[self.j]
        return same

    def meet(self, terms: Terms, other_terms: Terms) -> Bools:
        """Whether the `terms` of either mention include one of the `other_terms` of the other."""
        shared = self._count_shared(terms, other_terms) > 0
        return (shared | shared.T).ravel()[self._cells]

    @cached_property
    def words_included(self) -> Bools:
        """Whether every word of one mention, determiner aside, is in the other."""
        words, sizes = self.phrases.word_sets, self.phrases.word_counts[self.extent]
        included = self._count_shared(words, words) == np.minimum.outer(sizes, sizes)
        flat: Bools = included.ravel()[self._cells]
        return flat

    @cached_property
    def substring(self) -> Bools:
        """Whether the words of one mention, determiner aside, stand together in the other."""
        found = self.same(self.phrases.bare_code)
        doubtful = np.flatnonzero(self.words_included & ~found)
        strings = self.phrases.bare_strings
        found[doubtful] = [
            strings[i] in strings[j] or strings[j] in strings[i]
            for i, j in rows(self.i[doubtful], self.j[doubtful])
        ]
        return found

    @cached_property
    def extent(self) -> slice:
        """The mentions that the block involves."""
        return slice(int(self.i.min()), int(self.j.max()) + 1)

    @cached_property
    def _cells(self) -> Ints:
        """Each pair's place in a flattened square table over `extent`."""
        start, stop = self.extent.start, self.extent.stop
        cells: Ints = (self.i - start) * (stop - start) + self.j - start
        return cells

    def _count_shared(self, left: Terms, right: Terms) -> NDArray[np.float32]:
        left, right = left[self.extent], right[self.extent]
        common = frozenset().union(*left) & frozenset().union(*right)
        columns = {term: column for column, term in enumerate(common)}
        return _incidence(left, columns) @ _incidence(right, columns).T


def _incidence(terms: Terms, columns: dict[str, int]) -> NDArray[np.float32]:
    table = np.zeros((len(terms), len(columns)), dtype=np.float32)
    cells = [
        row * len(columns) + columns[term]
        for row, row_terms in enumerate(terms)
        for term in row_terms
        if term in columns
    ]
    table.flat[cells] = 1
    return table


def candidate_pairs(phrases: Phrases, knowledge: LabelKnowledge) -> Iterator[Pairs]:
    """Pair each mention with those before it, except other extents of its own head word."""
    heads = phrases.spans.head
    for i, j in pair_blocks(len(heads)):
        if (distinct := heads[i] != heads[j]).any():
            yield Pairs(phrases, knowledge, i[distinct], j[distinct])


def link_closest(mentions: Mentions, blocks: Iterable[tuple[_Rows, _Rows, Floats]]) -> Resolution:
    """Link each mention to the nearest one before it that more likely corefers than not.

    This is closest-first linking (Soon et al., 2001). A block is (antecedents, anaphors,
    probabilities), ordered by anaphor and then antecedent.
    """
    antecedent = np.full(len(mentions), -1)
    confidence = np.full(len(mentions), np.nan, dtype=np.float32)
    for i, j, probability in blocks:
        accepted = np.flatnonzero(probability > 0.5)
        closest = accepted[np.diff(j[accepted], append=-1) != 0]
        antecedent[j[closest]] = i[closest]
        confidence[j[closest]] = probability[closest]
    return mentions.resolution(antecedent, confidence)
