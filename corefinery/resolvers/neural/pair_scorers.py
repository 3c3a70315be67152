"""Scores of an anaphor with an antecedent: rough for many, then fine for the best."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from corefinery.core.arrays import Ints
from corefinery.resolvers.common.pairs import Pairs
from corefinery.resolvers.neural.layers import ColumnLayer, Dropout, Part, take
from corefinery.resolvers.neural.reading import IMPOSSIBLE, KEPT_LAYERS, Reading, Shape

BAND = 400
"""Every mention this many back is scored roughly. Further back, only suggested ones are."""


class FineScores(NamedTuple):
    scores: Tensor  # [anaphors, shortlist]
    states: Tensor  # [anaphors, shortlist, width]
    describes: Tensor  # [anaphors, shortlist]
    """How surely the lexicon says the anaphor's noun of the antecedent's type of name."""


class RoughScorer(Part):
    """A bilinear score that is cheap enough for every pair in a band."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self._width = shape.width // 2
        self.anaphor = nn.Linear(shape.width, self._width + KEPT_LAYERS + 3)
        self.antecedent = nn.Linear(shape.width, self._width)

    def forward(
        self,
        reading: Reading,
        anaphors: Ints,
        considered: Ints,
        suggested: Pairs,
        similarity: Tensor,
    ) -> Tensor:
        mentions = reading.candidates.mentions
        is_suggested = np.zeros((len(anaphors), len(considered)), dtype=np.bool_)
        row = np.searchsorted(anaphors, suggested.anaphor)
        is_suggested[row, np.searchsorted(considered, suggested.antecedent)] = True
        distance = anaphors[:, None] - considered
        clues = (
            is_suggested,
            mentions.key_code[anaphors, None] == mentions.key_code[considered],
            -np.log(distance.clip(1, BAND), dtype=np.float32) / 2,
        )
        clues = torch.cat((similarity, self.tensor(np.stack(clues, axis=2))), dim=2)
        later = self.anaphor(take(reading.mentions, self.tensor(anaphors)))
        earlier = self.antecedent(take(reading.mentions, self.tensor(considered)))
        scores = later[:, : self._width] @ earlier.T / self._width**0.5 - 3
        scores = scores + (clues @ (0.5 + later[:, self._width :, None] / 4))[..., 0]
        is_impossible = (distance <= 0) | (
            mentions.head[anaphors, None] == mentions.head[considered]
        )
        return scores.masked_fill(self.tensor(is_impossible), IMPOSSIBLE)


class FineScorer(Part):
    """Rescores the shortlist with the ranker's pair features and the encoder's attention."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        width = shape.width // 2
        self.anaphor = nn.Linear(shape.width, 2 * width)
        self.antecedent = nn.Linear(shape.width, 2 * width)
        self.product = nn.Linear(width, width)
        self.attention = nn.Linear(shape.attention_width, width)
        self.similarity = nn.Linear(KEPT_LAYERS, width)
        self.columns = ColumnLayer(shape.pair_features, width)
        self.dropout = Dropout(0.15)
        self.own = nn.Linear(width, width // 2)
        self.rivals = nn.Linear(width, width // 2)
        self.score = nn.Linear(width // 2, 1)

    def forward(
        self, reading: Reading, anaphors: Ints, considered: Ints, best: Tensor, similarity: Tensor
    ) -> FineScores:
        antecedents = considered[best.cpu().numpy()]
        is_pair = antecedents < anaphors[:, None]
        # A shortlist with too few earlier mentions is filled up with later ones, which come first.
        pairs = Pairs(antecedents[is_pair], anaphors[np.nonzero(is_pair)[0]])
        slots = self.tensor(np.flatnonzero(is_pair))
        later = self.anaphor(take(reading.mentions, self.tensor(anaphors)))
        earlier = self.antecedent(take(reading.mentions, self.tensor(considered)))
        later_own, later_factor = later[:, None].chunk(2, dim=2)
        earlier_own, earlier_factor = take(earlier, best).chunk(2, dim=2)
        hidden = later_own + earlier_own + self.product(later_factor * earlier_factor)
        columns = reading.candidates.pair_features(pairs)
        clues = self.columns(columns) + self.attention(self._attention(reading, pairs))
        hidden = hidden + self.similarity(similarity)
        hidden = hidden.flatten(0, 1).index_add(0, slots, clues).view_as(hidden)
        hidden = self.dropout(hidden.relu())
        rivals = (hidden * self.tensor(is_pair)[..., None]).max(1, keepdim=True).values
        states = (self.own(hidden) + self.rivals(rivals)).relu()
        describes = np.zeros(is_pair.shape, dtype=np.float32)
        describes[is_pair] = columns["describes the name"]
        return FineScores(self.score(states)[..., 0], states, self.tensor(describes))

    def _attention(self, reading: Reading, pairs: Pairs) -> Tensor:
        """Between the anaphor's head and the antecedent's head or key word, whichever is more."""
        stored, mentions = reading.encoding.attention, reading.candidates.mentions
        levels = np.zeros((len(pairs.anaphor), stored.shape[2]), dtype=np.uint8)
        for token in (mentions.head, mentions.key):
            anchor, step, is_held = reading.candidates.attention_places(
                token[pairs.antecedent], mentions.head[pairs.anaphor]
            )
            levels[is_held] = np.maximum(levels[is_held], stored[anchor, step])
        return self.tensor(levels).float().div_(128).square_()
