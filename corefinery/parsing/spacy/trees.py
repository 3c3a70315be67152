"""spaCy's greedy dependency parser, scored on arrays: the same weights, moves and trees.

spaCy adds up a state's features with eight calls into BLIS, whose locks cost more than the sums.
Here all the states of a batch are scored at once, and spaCy makes the moves.
"""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from spacy.pipeline import DependencyParser
from spacy.tokens import Doc

from corefinery.core.arrays import Floats


class TreeDecoder:
    """Stands in for the `parser` component, on documents that have tokens and no arcs."""

    def __init__(self, parser: DependencyParser) -> None:
        self._parser = parser
        self._encoder, lower, upper = parser.model.layers
        weights = lower.get_param("W")
        self._slots, _, self._pieces, width = weights.shape
        # Pieces come before hidden units, so that each piece of the maximum is contiguous.
        self._weights = weights.transpose(3, 0, 2, 1).reshape(width, -1)
        self._empty_slots = lower.get_param("pad")[0].transpose(0, 2, 1).ravel()
        self._bias = lower.get_param("b").T.ravel()
        self._upper = np.ascontiguousarray(upper.get_param("W").T)
        self._upper_bias = upper.get_param("b").copy()
        self._upper_bias[list(parser.model.attrs["unseen_classes"])] = -np.inf
        # Which tokens fill a state's slots does not depend on the batch that this is made for.
        self._tokens_in_slots = parser.model.predict([Doc(parser.vocab, ["a"])]).get_token_ids

    def parse(self, docs: Sequence[Doc]) -> None:
        features = self._features(docs)
        first_rows = np.arange(self._slots, 2 * self._slots)[:, None]
        states = unfinished = self._parser.moves.init_batch(docs)
        while unfinished:
            rows = self._tokens_in_slots(unfinished).T * self._slots + first_rows
            summed = features.take(rows, axis=0).sum(axis=0)
            summed += self._bias
            pieces = summed.reshape(len(summed), self._pieces, -1).swapaxes(0, 1)
            scores = reduce(np.maximum, pieces) @ self._upper
            scores += self._upper_bias
            unfinished = self._parser.transition_states(unfinished, scores)
        self._parser.set_annotations(docs, states)

    def _features(self, docs: Sequence[Doc]) -> Floats:
        """A row for each token in each slot. The first rows are token -1's, an empty slot."""
        vectors = self._encoder.predict(docs)
        features = np.empty((1 + len(vectors), len(self._empty_slots)), np.float32)
        features[0] = self._empty_slots
        np.matmul(vectors, self._weights, out=features[1:])
        return features.reshape(-1, len(self._bias))
