"""Finds a document's appositions as its token vectors go by, so that a novel fits in memory."""

from collections.abc import Iterable, Iterator

import numpy as np

from corefinery.appositions.neural.network import (
    APPOSITION,
    NOTHING,
    TITLE,
    Edge,
    Junctions,
    Network,
    Run,
)
from corefinery.core.apposition import Apposition
from corefinery.core.arrays import Floats, Ints
from corefinery.core.parse import Parse

MIN_CONFIDENCE = 0.3
"""The least confidence kept, chosen by cross-validation."""
_RUN_TOKENS = 2048
_EDGES: tuple[Edge, ...] = ("left end", "left start", "right end")


class Reader:
    def __init__(
        self, network: Network, parse: Parse, min_confidence: float = MIN_CONFIDENCE
    ) -> None:
        self.found: list[Apposition] = []
        """In text order. It is complete once every token's vector has been added."""
        self._network, self._parse, self._min_confidence = network, parse, min_confidence
        self._waiting: list[Floats] = []
        self._first = 0

    def add(self, vectors: Floats) -> None:
        """Take the vectors of the next tokens."""
        parse = self._parse
        self._waiting.append(self._network.project(vectors))
        reached = self._first + sum(map(len, self._waiting))
        after = int(parse.sentence_bounds[parse.sentence_bounds.searchsorted(reached, "right") - 1])
        if after > self._first and (after == len(parse) or after - self._first >= _RUN_TOKENS):
            run, rest = np.split(np.concatenate(self._waiting), [after - self._first])
            self.found += sorted(_without_rivals(self._find(run)), key=_right_start)
            self._waiting, self._first = [rest], after

    def _find(self, projected: Floats) -> Iterator[Apposition]:
        """The best pair at each likely junction."""
        network, parse, first = self._network, self._parse, self._first
        run = Run(parse, first, first + len(projected))
        states = network.states(run, projected)
        kinds = _softmax(network.kind_scores(run, states))
        starts: Ints = np.flatnonzero(1 - kinds[:, NOTHING] >= self._min_confidence)
        if not len(starts):
            return
        is_title = kinds[starts, TITLE] > kinds[starts, APPOSITION]
        confidence = np.where(is_title, kinds[starts, TITLE], kinds[starts, APPOSITION])
        pairs = Junctions(starts, starts - 1, starts - 1, starts)
        for edge in _EDGES:
            options = _softmax(network.edge_scores(run, states, pairs, edge))
            if edge == "left end":
                options[is_title] = np.arange(options.shape[1]) == 0
            origin, step = pairs.origin(edge)
            pairs = pairs._replace(**{edge.replace(" ", "_"): origin + step * options.argmax(1)})
            confidence *= options.max(1)
        attribute_leads = is_title | (network.order_scores(states, pairs) > 0)
        for row in np.flatnonzero(confidence >= self._min_confidence).tolist():
            right_start, left_end, left_start, right_end = (
                first + int(each[row]) for each in pairs
            )
            left, right = (left_start, left_end + 1), (right_start, right_end + 1)
            head, attribute = (right, left) if attribute_leads[row] else (left, right)
            yield Apposition(
                *(*head, parse.span_head(*head)),
                *(*attribute, parse.span_head(*attribute)),
                "title" if is_title[row] else "apposition",
                round(float(confidence[row]), 4),
            )


def _softmax(scores: Floats) -> Floats:
    weights = np.exp(scores - scores.max(1, keepdims=True))
    return np.asarray(weights / weights.sum(1, keepdims=True))


def _right_start(apposition: Apposition) -> int:
    return max(apposition.head_first, apposition.attribute_first)


def _without_rivals(found: Iterable[Apposition]) -> Iterator[Apposition]:
    """Two pairs of a kind are rivals if they share the start or the end of the left phrase, and
    their right phrases overlap."""
    taken: set[tuple[str, int, int]] = set()
    for each in sorted(found, key=lambda each: -each.confidence):
        left, right = sorted(
            [(each.head_first, each.head_after), (each.attribute_first, each.attribute_after)]
        )
        claims = {(each.kind, edge, token) for edge in left for token in range(*right)}
        if taken.isdisjoint(claims):
            taken |= claims
            yield each
