"""spaCy's greedy name recogniser, decoded on arrays: the same weights and the same names.

spaCy tests each of some 70 moves at each token, which costs more than its network does. But outside
a name the best move depends on the token alone, and inside one the only choice is whether to stop.
So every token is scored at once, and then all the names that could begin grow in step.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import pairwise

import numpy as np
from spacy.pipeline import EntityRecognizer
from spacy.tokens import Doc

from corefinery.core.arrays import Bools, Floats, Ints


class NameDecoder:
    """Stands in for the `ner` component, on documents with no white space and no preset names."""

    def __init__(self, recognizer: EntityRecognizer) -> None:
        self._encoder, self._lower, self._upper = recognizer.model.layers
        moves = recognizer.moves
        names = [moves.get_class_name(move) for move in range(moves.n_moves)]
        self._labels = [name[2:] for name in names]
        self._begins = np.array([name.startswith("B-") for name in names])
        self._is_outside = np.array([name == "O" for name in names])
        is_unit = np.array([name.startswith("U-") and name != "U-" for name in names])
        self._allowed_outside = self._begins | self._is_outside | is_unit
        self._inside, self._last = (
            np.array([names.index(kind + name[1:]) if name[0] == "B" else -1 for name in names])
            for kind in "IL"
        )

    def tag(self, docs: Sequence[Doc]) -> list[list[str]]:
        """Each parsed document's IOB2 tags."""
        # [1 + tokens, 3 slots, hidden, pieces]. Row 0 stands for an empty slot.
        features = self._lower.predict(self._encoder.predict(docs))
        opens_sentence = np.concatenate([doc.to_array("SENT_START") == 1 for doc in docs])
        closes_sentence = np.append(opens_sentence[1:], True)
        moves = self._choose_moves_outside(features, closes_sentence)
        last = self._find_last_tokens(features, moves, closes_sentence)
        tags, free = ["O"] * len(moves), 0
        for first in np.flatnonzero(~self._is_outside[moves]).tolist():
            if first >= free:
                free, label = last[first] + 1, self._labels[moves[first]]
                tags[first:free] = ["B-" + label] + ["I-" + label] * (free - first - 1)
        bounds = np.cumsum([0, *map(len, docs)]).tolist()
        return [tags[first:after] for first, after in pairwise(bounds)]

    def _score(self, current: Floats, first: Floats, previous: Floats) -> Floats:
        summed = current + first + previous + self._lower.get_param("b")
        hidden = reduce(np.maximum, np.moveaxis(summed, -1, 0))
        scores: Floats = self._upper.predict(hidden)
        return scores

    def _choose_moves_outside(self, features: Floats, closes_sentence: Bools) -> Ints:
        scores = self._score(features[1:, 0], features[0, 1], features[0, 2])
        scores[:, ~self._allowed_outside] = -np.inf
        scores[np.ix_(closes_sentence, self._begins)] = -np.inf
        moves: Ints = scores.argmax(axis=1)
        return moves

    def _find_last_tokens(self, features: Floats, moves: Ints, closes_sentence: Bools) -> Ints:
        """Where the name that begins at each token would end."""
        last = np.arange(len(moves))
        growing = np.flatnonzero(self._begins[moves])
        while len(growing):
            last[growing] += 1
            current = last[growing]
            scores = self._score(
                features[1 + current, 0], features[1 + growing, 1], features[current, 2]
            )
            rows, begin = np.arange(len(growing)), moves[growing]
            goes_on = scores[rows, self._inside[begin]] >= scores[rows, self._last[begin]]
            growing = growing[goes_on & ~closes_sentence[current]]
        return last
