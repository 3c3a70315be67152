"""From a head word to the extent of its mention."""

import numpy as np
import torch
from torch import Tensor, nn

from corefinery.core.arrays import Bools, Ints
from corefinery.ml.boosting import MAX_CATEGORIES
from corefinery.resolvers.common.extents import branch
from corefinery.resolvers.neural.candidates import EDGE_CLUES, MAX_EXTENT
from corefinery.resolvers.neural.layers import Part, distance_buckets, take
from corefinery.resolvers.neural.reading import IMPOSSIBLE, Reading, Shape


class EdgeScorer(Part):
    """Scores the tokens at which a mention may start, or end."""

    def __init__(self, shape: Shape, *, is_end: bool) -> None:
        super().__init__()
        width = shape.width // 4
        self._is_end = is_end
        self.mention = nn.Linear(shape.width, 2 * width)
        self.inside = nn.Linear(shape.width, width)
        self.outside = nn.Linear(shape.width, width, bias=False)
        self.clues = nn.Parameter(0.1 * torch.randn(2 * EDGE_CLUES, width))
        self.distances = nn.Parameter(0.1 * torch.randn(32, width))
        self.branches = nn.Parameter(0.1 * torch.randn(MAX_CATEGORIES, width))
        self.score = nn.Linear(width, 2)
        """How well a token does as the edge, and how surely it is inside the mention."""

    def forward(self, reading: Reading, rows: Ints, is_auxiliary: Bools) -> Tensor:
        """[rows, MAX_EXTENT], by the number of tokens from the head."""
        owner, token, clues = reading.candidates.edge_options(rows, is_end=self._is_end)
        head = reading.candidates.mentions.head[rows][owner]
        steps = self.tensor(abs(token - head))
        distinct, option = np.unique(token, return_inverse=True)
        beyond = (distinct + (1 if self._is_end else -1)).clip(0, len(reading.tokens) - 1)
        edges = self.inside(take(reading.tokens, self.tensor(distinct)))
        edges = edges + self.outside(take(reading.tokens, self.tensor(beyond)))
        edges = take(edges, self.tensor(option))
        mentions = self.mention(take(reading.mentions, self.tensor(rows)))
        shift, gate = take(mentions, self.tensor(owner)).chunk(2, dim=1)
        hidden = torch.addcmul(edges + shift, edges, gate)
        hidden = hidden + take(self.clues, self.tensor(clues + EDGE_CLUES * is_auxiliary[owner]))
        hidden = hidden + take(self.distances, distance_buckets(steps))
        branches = branch(reading.candidates.tokens, head, token)
        hidden = hidden + take(self.branches, self.tensor(branches))
        scores = hidden.new_tensor((IMPOSSIBLE, 0)).repeat(len(rows), MAX_EXTENT, 1)
        scores = scores.index_put((self.tensor(owner), steps), self.score(hidden.relu()))
        as_edge, as_member = scores.unbind(2)
        return as_edge + as_member.cumsum(1) / 2
