"""The last pass: rescore each pair by the draft entity of its antecedent."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from corefinery.core.arrays import Floats, Ints
from corefinery.mentions.attributes import Kind
from corefinery.ml.columns import Columns, Timeline
from corefinery.resolvers.neural.candidates import Candidates
from corefinery.resolvers.neural.layers import ColumnLayer, Part, take
from corefinery.resolvers.neural.reading import Reading, Shape

_MIN_DRAFT_LINK = 0.4
_RECENT_CANDIDATES = 60
_FEATURES = (
    "size", "recent size", "to latest", "is latest", "names", "pronouns", "same pronoun",
    "same key", "same string", "same number", "same gender", "same voice",
)  # fmt: skip


def draft_entities(entity: Ints, anaphors: Ints, shortlist: Ints, probabilities: Floats) -> None:
    """Give each anaphor that is likely to have an antecedent the entity of its likeliest one."""
    is_linked = probabilities.sum(1) > _MIN_DRAFT_LINK
    entity[anaphors[is_linked]] = shortlist[is_linked, probabilities[is_linked].argmax(1)]
    while not np.array_equal(entity[anaphors], earlier := entity[entity[anaphors]]):
        entity[anaphors] = earlier


class EntityScorer(Part):
    """An entity is seen through those of its mentions that are considered and come earlier."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        width = shape.width // 4
        self.member = nn.Linear(shape.width, width)
        self.anaphor = nn.Linear(shape.width, 2 * width)
        self.columns = ColumnLayer(_FEATURES, width)
        self.combine = nn.Linear(3 * width + 3, width)
        self.score = nn.Linear(width, 1)
        nn.init.zeros_(self.score.weight)

    def forward(
        self,
        reading: Reading,
        entity: Ints,
        anaphors: Ints,
        considered: Ints,
        shortlist: Ints,
        probabilities: Tensor,
        states: Tensor,
    ) -> Tensor:
        history = _History(reading.candidates, entity, considered, anaphors, shortlist)
        members = self.member(take(reading.mentions, self.tensor(history.members)))
        sums = functional.pad(members.cumsum(0), (0, 0, 1, 0))
        low, high = self.tensor(history.low), self.tensor(history.high)
        means = (take(sums, high) - take(sums, low)) / (high - low).clamp(min=1)[..., None]
        own, gate = self.anaphor(take(reading.mentions, self.tensor(anaphors)))[:, None].chunk(2, 2)

        named = self.tensor(entity[shortlist])
        is_same = (named[:, :, None] == named[:, None]).float()
        pooled = is_same @ states / is_same.sum(2, keepdim=True)
        chances = probabilities[..., None]
        linked = chances.sum(1, keepdim=True).expand_as(chances)
        inputs = (states, pooled, means * gate, chances, is_same @ chances, linked)
        hidden = self.combine(torch.cat(inputs, 2)) + own
        hidden = hidden + self.columns(history.features()).view_as(hidden)
        return self.score(hidden.relu())[..., 0]


class _History:
    """For each pair, the mentions of the antecedent's entity that precede the anaphor."""

    def __init__(
        self, candidates: Candidates, entity: Ints, rows: Ints, anaphors: Ints, shortlist: Ints
    ) -> None:
        self._candidates, self._rows, self._shortlist = candidates, rows, shortlist
        self._anaphors = np.broadcast_to(anaphors[:, None], shortlist.shape)
        self._entity = np.unique(entity[rows], return_inverse=True)[1]
        self._wanted = self._entity[np.searchsorted(rows, shortlist)]
        self._timeline = Timeline(self._entity, rows)
        self.members = rows[self._timeline.order]
        self.low, self.high = self._timeline.bounds(self._wanted, 0, self._anaphors)

    def features(self) -> Columns:
        mentions, mention_features = self._candidates.mentions, self._candidates.mention_features
        anaphors, rows = self._anaphors, self._rows
        latest = self.members[self.high - 1]
        speaker = mention_features.tokens.speaker[mentions.head[rows]]
        columns = (
            self.high - self.low,
            self._timeline.count(self._wanted, anaphors - _RECENT_CANDIDATES, anaphors),
            anaphors - latest,
            latest == self._shortlist,
            self._having(mentions.kind[rows], Kind.NAME),
            self._having(mentions.kind[rows], Kind.PRONOUN),
            self._alike(mentions.pronoun[rows]),
            self._alike(mentions.key_code[rows]),
            self._alike(mention_features.bare_code[rows]),
            self._alike(mentions.number[rows]),
            self._alike(mentions.gender[rows]),
            self._alike(speaker * (mentions.pronoun[rows].max() + 1) + mentions.pronoun[rows]),
        )
        return {name: column.ravel() for name, column in zip(_FEATURES, columns, strict=True)}

    def _alike(self, values: Ints) -> Ints:
        codes = np.unique(values, return_inverse=True)[1]
        return self._having(codes, codes[np.searchsorted(self._rows, self._anaphors)])

    def _having(self, codes: Ints, wanted: Ints | int) -> Ints:
        width = int(max(codes.max(), np.max(wanted))) + 1
        timeline = Timeline(self._entity * width + codes, self._rows)
        return timeline.count(self._wanted * width + wanted, 0, self._anaphors)
