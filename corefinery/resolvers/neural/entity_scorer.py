"""The last pass: rescore each pair by the provisional entity of its antecedent."""

import numpy as np

from corefinery.core.arrays import Floats, Ints
from corefinery.mentions.attributes import Kind
from corefinery.ml.backend import Array
from corefinery.ml.columns import Columns, Timeline
from corefinery.resolvers.neural.candidates import Candidates
from corefinery.resolvers.neural.layers import ENTITY_FEATURES, Layers
from corefinery.resolvers.neural.pair_scorers import Block

_MIN_PROVISIONAL_LINK = 0.4
_RECENT_CANDIDATES = 60


def link_provisionally(
    entity: Ints, anaphors: Ints, shortlist: Ints, probabilities: Floats
) -> None:
    """Give each anaphor that is likely to have an antecedent the entity of its likeliest one."""
    is_linked = probabilities.sum(1) > _MIN_PROVISIONAL_LINK
    entity[anaphors[is_linked]] = shortlist[is_linked, probabilities[is_linked].argmax(1)]
    while not np.array_equal(entity[anaphors], earlier := entity[entity[anaphors]]):
        entity[anaphors] = earlier


def entity_scores(
    layers: Layers,
    block: Block,
    entity: Ints,
    shortlist: Ints,
    probabilities: Floats,
    pair_states: Array,
) -> Array:
    """An entity is seen through those of its mentions that are considered and come earlier."""
    backend, width, considered = layers.backend, layers.shape.width // 4, block.considered
    history = _History(block.candidates, entity, considered.rows, block.anaphors.rows, shortlist)
    members = layers.linear("entities.member", considered.states)
    members = backend.take(members, np.searchsorted(considered.rows, history.members))
    sums = backend.concat((0 * members[:1], members.cumsum(0)))
    sizes = backend.array((history.high - history.low).clip(min=1)[..., None])
    means = (backend.take(sums, history.high) - backend.take(sums, history.low)) / sizes
    own = layers.linear("entities.anaphor", block.anaphors.states)[:, None]

    named = entity[shortlist]
    is_same = (named[:, :, None] == named[:, None]).astype(np.float32)
    pooled = backend.array(is_same / is_same.sum(2, keepdims=True)) @ pair_states
    chances = probabilities[..., None]
    linked = np.broadcast_to(chances.sum(1, keepdims=True), chances.shape)
    chances = backend.array(np.concatenate((chances, is_same @ chances, linked), 2))
    inputs = backend.concat((pair_states, pooled, means * own[..., width:], chances), 2)
    hidden = layers.linear("entities.combine", inputs) + own[..., :width]
    features = layers.columns("entities.columns", ENTITY_FEATURES, history.features())
    hidden = backend.relu(hidden + features.reshape(hidden.shape))
    return layers.linear("entities.score", hidden)[..., 0]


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
            self._alike(mention_features.wording.bare_code[rows]),
            self._alike(mentions.number[rows]),
            self._alike(mentions.gender[rows]),
            self._alike(speaker * (mentions.pronoun[rows].max() + 1) + mentions.pronoun[rows]),
        )
        return {name: column.ravel() for name, column in zip(ENTITY_FEATURES, columns, strict=True)}

    def _alike(self, values: Ints) -> Ints:
        codes = np.unique(values, return_inverse=True)[1]
        return self._having(codes, codes[np.searchsorted(self._rows, self._anaphors)])

    def _having(self, codes: Ints, wanted: Ints | int) -> Ints:
        width = int(max(codes.max(), np.max(wanted))) + 1
        timeline = Timeline(self._entity * width + codes, self._rows)
        return timeline.count(self._wanted * width + wanted, 0, self._anaphors)
