"""Candidate appositions in an utterance: two phrases that touch at a junction.

A transcript has no commas to show a junction, so the network proposes them. It was trained to
tell where an apposition's second phrase begins, and where the written text had a punctuation mark.
"""

from collections.abc import Iterator
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from corefinery.core.arrays import Floats
from corefinery.ml.boosting import sigmoid
from corefinery.parsing.transcripts.network import LEFT, MENTION, RIGHT
from corefinery.parsing.transcripts.prediction import Prediction, softmax
from corefinery.parsing.transcripts.trees import Range, Tree, is_noun_phrase, parents

_MIN_APPOSED = 0.002
"""The probability of an apposition above which a junction is proposed."""
_MIN_MARKED = 0.12
"""The probability of a mark between two mentions above which they are proposed all the same."""
_MIN_EDGES = 0.025
"""The probability that the two far edges must have together, given the junction."""
_MOST_IN_ANY_UTTERANCE, _MOST_A_WORD = 30, 0.5
"""Only the likeliest are kept. In a list of nouns, nearly any two spans would be proposed."""


class Edges(NamedTuple):
    """A candidate, as the positions that bound its phrases. Their roles are still open."""

    first: int
    junction: int
    """The first word of the right phrase."""
    after: int

    @property
    def left(self) -> Range:
        return self.first, self.junction

    @property
    def right(self) -> Range:
        return self.junction, self.after

    @property
    def union(self) -> Range:
        return self.first, self.after


class GoldParse(NamedTuple):
    """A treebank's constituents, and each word's universal and Penn tag."""

    tree: Tree
    tags: list[tuple[str, str]]


class Junctions:
    """The network's probabilities for the place before each word of an utterance."""

    def __init__(self, prediction: Prediction) -> None:
        self.roles = softmax(prediction.scorer.column("junction"))
        """[words, 3]: that no apposition's right phrase begins here, a HEAD does, or an ATTR."""
        self.marks = softmax(prediction.scorer.column("mark"))
        """[words, marks]: of each punctuation mark. The first column is for none."""
        self._prediction = prediction
        self._far_edges: dict[int, tuple[Floats, Floats]] = {}

    def far_edges(self, junction: int) -> tuple[Floats, Floats]:
        """Where the left phrase starts and the right one ends, given an apposition here.

        The first distribution is over the words before the junction, and the second over the rest.
        """
        if junction not in self._far_edges:
            left, right = _spans_beside(self._prediction, junction)
            self._far_edges[junction] = _likely_phrases(left, LEFT), _likely_phrases(right, RIGHT)
        return self._far_edges[junction]


def propose_candidates(prediction: Prediction, junctions: Junctions) -> list[Edges]:
    """The pairs that may be apposed, or may be two mentions with a mark between them."""
    most = max(_MOST_IN_ANY_UTTERANCE, int(_MOST_A_WORD * len(prediction.words)))
    return [edges for _, edges in nlargest(most, _likely_pairs(prediction, junctions))]


def _likely_pairs(prediction: Prediction, junctions: Junctions) -> Iterator[tuple[float, Edges]]:
    apposed, marked = 1 - junctions.roles[:, 0], 1 - junctions.marks[:, 0]
    is_possible = (apposed > _MIN_APPOSED) | (marked > _MIN_MARKED)
    for junction in (np.flatnonzero(is_possible[1:]) + 1).tolist():
        left, right = _spans_beside(prediction, junction)
        # All three are [starts, ends].
        mentions = np.outer(sigmoid(left[:, MENTION]), sigmoid(right[:, MENTION]))
        is_likely = (apposed[junction] > _MIN_APPOSED) | (marked[junction] * mentions > _MIN_MARKED)
        edges = np.outer(*junctions.far_edges(junction))
        for first, last in np.argwhere(is_likely & (edges > _MIN_EDGES)).tolist():
            yield (
                apposed[junction] * edges[first, last],
                Edges(first, junction, junction + last + 1),
            )


def sibling_noun_phrases(tree: Tree) -> Iterator[Edges]:
    """Yield the noun phrases that touch and have one parent."""
    parent = parents(tree)
    starts = {(parent[span], span[0]): span[1] for span in tree if is_noun_phrase(tree[span])}
    for (above, first), junction in starts.items():
        if after := starts.get((above, junction)):
            yield Edges(first, junction, after)


def _spans_beside(prediction: Prediction, junction: int) -> tuple[Floats, Floats]:
    """[spans, columns]: the scores of the spans that end at a junction, and that begin there."""
    return prediction.chart[:junction, junction], prediction.chart[junction, junction + 1 :]


def _likely_phrases(spans: Floats, side: int) -> Floats:
    """The probability of each span as one side's phrase.

    A side's own score is learned from few examples, so it is averaged with the log probability
    of a mention, which is learned from many.
    """
    return softmax((spans[:, side] - np.logaddexp(0, -spans[:, MENTION])) / 2)
