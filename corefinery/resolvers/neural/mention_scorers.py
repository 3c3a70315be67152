"""From the encoder's vectors to each candidate's state, and from that to its extent."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefinery.core.arrays import Bools, Ints
from corefinery.ml.backend import Array, Backend
from corefinery.ml.columns import pick
from corefinery.ml.encoders.encoding import REACH
from corefinery.resolvers.common.extents import branch
from corefinery.resolvers.neural.candidates import (
    EDGE_CLUES,
    MAX_EXTENT,
    TOKEN_FEATURES,
    Candidates,
)
from corefinery.resolvers.neural.layers import DISTANCE_BUCKETS, IMPOSSIBLE, Layers

_DROPOUT = 0.3


class Section(NamedTuple):
    """The encoder's output for the tokens from `first` on, and the candidates among them."""

    rows: Ints
    first: int
    vectors: Array  # [tokens, vector width]
    attention: NDArray[np.uint8]  # [anchors, REACH, attention width]


class TokenStates(NamedTuple):
    first: int
    projected: Array  # [tokens, width]
    """The encoder's share of the states, which a student learns to reproduce."""
    states: Array  # [tokens, width]


class MentionStates(NamedTuple):
    """All that linking reads of some candidates, which are in order."""

    rows: Ints
    states: Array  # [rows, width]
    key_vectors: Array  # [rows, vector width]
    attention: NDArray[np.uint8]  # [rows, REACH, attention width]
    """Between each one's head and the anchors before it."""

    def take(self, places: Ints, backend: Backend) -> "MentionStates":
        states, key_vectors = (backend.take(a, places) for a in (self.states, self.key_vectors))
        return MentionStates(self.rows[places], states, key_vectors, self.attention[places])

    def followed_by(self, later: "MentionStates", backend: Backend) -> "MentionStates":
        return MentionStates(
            np.concatenate((self.rows, later.rows)),
            backend.concat((self.states, later.states)),
            backend.concat((self.key_vectors, later.key_vectors)),
            np.concatenate((self.attention, later.attention)),
        )


def standardise(layers: Layers, vectors: Array) -> Array:
    return (layers.backend.array(vectors) - layers.weights["mean"]) / layers.weights["deviation"]


def token_states(layers: Layers, candidates: Candidates, section: Section) -> TokenStates:
    backend = layers.backend
    inputs = backend.dropout(standardise(layers, section.vectors), _DROPOUT)
    projected = layers.linear("project", inputs)
    columns = pick(candidates.token_columns, section.first + np.arange(len(projected)))
    states = backend.gelu(projected + layers.columns("token_columns", TOKEN_FEATURES, columns))
    return TokenStates(section.first, projected, backend.dropout(states, _DROPOUT))


def mention_states(
    layers: Layers, candidates: Candidates, section: Section, tokens: TokenStates
) -> MentionStates:
    """Compose each candidate from five of its words and its features."""
    backend, weights, width = layers.backend, layers.weights, layers.shape.width
    rows, mentions = section.rows, candidates.mentions
    head, key = mentions.head[rows], mentions.key[rows]
    edges = mentions.first[rows], mentions.after[rows] - 1
    places = np.column_stack((head, key, *edges, candidates.tokens.governor[head]))
    words = backend.take(tokens.states, places - section.first).reshape(len(rows), 5 * width)
    columns = pick(candidates.mention_features.all_columns, rows)
    features = layers.columns("mention_columns", layers.shape.mention_features, columns)
    states = backend.gelu(layers.linear("compose", words) + features) + words[:, :width]
    states = backend.layer_norm(states, weights["norm.weight"], weights["norm.bias"])

    attention = np.zeros((len(rows), REACH, layers.shape.attention_width), dtype=np.uint8)
    if attention.size:
        is_anchor, earlier = candidates.is_anchor[head], candidates.earlier_anchors
        attention[is_anchor] = section.attention[earlier[head[is_anchor]] - earlier[section.first]]
    key_vectors = backend.take(section.vectors, key - section.first)
    return MentionStates(rows, backend.dropout(states, _DROPOUT), key_vectors, attention)


def edge_scores(
    layers: Layers,
    candidates: Candidates,
    tokens: TokenStates,
    mentions: MentionStates,
    is_auxiliary: Bools,
    *,
    is_end: bool,
) -> Array:
    """Where each mention starts, or ends: [mentions, MAX_EXTENT], by distance from the head.

    `is_auxiliary` asks for a mention's extent in the auxiliary annotation's scheme.
    """
    backend, name, width = layers.backend, f"edges.{is_end:d}", layers.shape.width // 4
    owner, token, clues = candidates.edge_options(mentions.rows, is_end=is_end)
    head = candidates.mentions.head[mentions.rows][owner]
    steps = abs(token - head)
    place = token - tokens.first
    beyond = (place + (1 if is_end else -1)).clip(0, len(tokens.states) - 1)
    edges = backend.take(layers.linear(f"{name}.inside", tokens.states), place)
    edges = edges + backend.take(layers.linear(f"{name}.outside", tokens.states), beyond)
    own = backend.take(layers.linear(f"{name}.mention", mentions.states), owner)
    hidden = edges + own[:, :width] + edges * own[:, width:]
    hidden = hidden + layers.embed(f"{name}.clues", clues + EDGE_CLUES * is_auxiliary[owner])
    hidden = hidden + layers.embed(f"{name}.distances", _distance_buckets(steps))
    hidden = hidden + layers.embed(f"{name}.branches", branch(candidates.tokens, head, token))
    # How well a token does as the edge, and how surely it is inside the mention.
    scores = layers.linear(f"{name}.score", backend.relu(hidden))
    is_option = np.zeros((len(mentions.rows), MAX_EXTENT), dtype=np.bool_)
    is_option[owner, steps] = True
    scores = layers.spread(scores, is_option, (IMPOSSIBLE, 0))
    return scores[..., 0] + scores[..., 1].cumsum(1) / 2


def _distance_buckets(distances: Ints) -> Ints:
    """Exact for the shortest distances, then three buckets to a doubling."""
    return np.asarray(3 * np.log2(1.0 + distances), dtype=np.int64).clip(max=DISTANCE_BUCKETS - 1)
