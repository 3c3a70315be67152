"""Scores of an anaphor with an antecedent: rough for many, then fine for the best."""

from typing import NamedTuple

import numpy as np

from corefinery.core.arrays import Floats, Ints
from corefinery.ml.backend import Array
from corefinery.ml.encoders.encoding import KEPT_LAYERS
from corefinery.resolvers.common.pairs import Pairs
from corefinery.resolvers.neural.candidates import Candidates
from corefinery.resolvers.neural.layers import IMPOSSIBLE, Layers
from corefinery.resolvers.neural.mention_scorers import MentionStates, standardise

BAND = 400
"""Every mention this many back is scored roughly. Further back, only suggested ones are."""


class Block(NamedTuple):
    """Anaphors that are scored together, and the mentions considered: earlier ones, then those."""

    candidates: Candidates
    anaphors: MentionStates
    considered: MentionStates


class FineScores(NamedTuple):
    scores: Array  # [anaphors, shortlist]
    states: Array  # [anaphors, shortlist, width]
    describes: Floats  # [anaphors, shortlist]
    """How surely the lexicon says the anaphor's noun of the antecedent's type of name."""


def key_similarities(layers: Layers, block: Block) -> Array:
    """The cosines of key words in each kept layer: [anaphors, considered, KEPT_LAYERS]."""
    vectors = standardise(layers, block.considered.key_vectors)
    vectors = vectors.reshape(len(vectors), KEPT_LAYERS, -1)
    vectors = (vectors / ((vectors * vectors).sum(2)[..., None] + 1e-12) ** 0.5).swapaxes(0, 1)
    cosines = vectors[:, -len(block.anaphors.rows) :] @ vectors.swapaxes(1, 2)
    return 3 * cosines.swapaxes(0, 1).swapaxes(1, 2)


def rough_scores(layers: Layers, block: Block, suggested: Pairs, similarities: Array) -> Array:
    """A bilinear score that is cheap enough for every pair: [anaphors, considered]."""
    backend, width, mentions = layers.backend, layers.shape.width // 2, block.candidates.mentions
    anaphors, considered = block.anaphors.rows, block.considered.rows
    is_suggested = np.zeros((len(anaphors), len(considered)), dtype=np.bool_)
    row = np.searchsorted(anaphors, suggested.anaphor)
    is_suggested[row, np.searchsorted(considered, suggested.antecedent)] = True
    distance = anaphors[:, None] - considered
    clues = (
        *(similarities[..., layer] for layer in range(KEPT_LAYERS)),
        backend.array(is_suggested),
        backend.array(mentions.key_code[anaphors, None] == mentions.key_code[considered]),
        backend.array(-np.log(distance.clip(1, BAND), dtype=np.float32) / 2),
    )
    later = layers.linear("rough.anaphor", block.anaphors.states)
    earlier = layers.linear("rough.antecedent", block.considered.states)
    scores = later[:, :width] @ earlier.T / width**0.5 - 3
    for place, clue in enumerate(clues, width):
        scores = scores + clue * (0.5 + later[:, place, None] / 4)
    is_impossible = (distance <= 0) | (mentions.head[anaphors, None] == mentions.head[considered])
    # The impossible differ only so that a shortlist is always filled up with the same ones.
    impossible = is_impossible * (IMPOSSIBLE + np.arange(len(considered)) / len(considered) * 100)
    return scores * backend.array(~is_impossible) + backend.array(impossible)


def fine_scores(layers: Layers, block: Block, best: Ints, similarities: Array) -> FineScores:
    """Rescore the shortlist, `best` of the considered, by pair features and attention too."""
    backend, width = layers.backend, layers.shape.width // 2
    anaphors, antecedents = block.anaphors.rows, block.considered.rows[best]
    # A shortlist with too few earlier mentions is filled up with later ones, which come first.
    is_pair = antecedents < anaphors[:, None]
    owners = np.nonzero(is_pair)[0]
    pairs = Pairs(antecedents[is_pair], anaphors[owners])
    columns = block.candidates.pair_features(pairs)
    clues = layers.columns("fine.columns", layers.shape.pair_features, columns)
    clues = clues + layers.linear("fine.attention", backend.array(_attention(block, pairs, owners)))

    later = layers.linear("fine.anaphor", block.anaphors.states)[:, None]
    earlier = backend.take(layers.linear("fine.antecedent", block.considered.states), best)
    hidden = layers.linear("fine.product", later[..., width:] * earlier[..., width:])
    hidden = hidden + later[..., :width] + earlier[..., :width]
    hidden = hidden + layers.linear("fine.similarity", similarities)
    hidden = backend.dropout(backend.relu(hidden + layers.spread(clues, is_pair, 0)), 0.15)
    rivals = backend.greatest(hidden * backend.array(is_pair[..., None]), 1)[:, None]
    states = backend.relu(layers.linear("fine.own", hidden) + layers.linear("fine.rivals", rivals))
    describes = np.zeros(is_pair.shape, dtype=np.float32)
    describes[is_pair] = columns["describes the name"]
    return FineScores(layers.linear("fine.score", states)[..., 0], states, describes)


def _attention(block: Block, pairs: Pairs, owners: Ints) -> Floats:
    """Between the anaphor's head and the antecedent's head or key word, whichever is more."""
    stored, mentions = block.anaphors.attention, block.candidates.mentions
    levels = np.zeros((len(owners), stored.shape[2]), dtype=np.uint8)
    for token in (mentions.head, mentions.key) if levels.size else ():
        step, is_held = block.candidates.attention_steps(
            token[pairs.antecedent], mentions.head[pairs.anaphor]
        )
        levels[is_held] = np.maximum(levels[is_held], stored[owners[is_held], step[is_held]])
    return np.square(levels / np.float32(128), dtype=np.float32)
