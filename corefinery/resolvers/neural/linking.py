"""Scores antecedents for a stream of mentions, holding only those that may still be linked to."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from corefinery.core.arrays import Floats, Ints
from corefinery.ml.backend import Array, Backend
from corefinery.ml.encoders.encoding import KEPT_LAYERS
from corefinery.resolvers.common.pairs import Pairs
from corefinery.resolvers.neural.candidates import Candidates
from corefinery.resolvers.neural.entity_scorer import entity_scores, link_provisionally
from corefinery.resolvers.neural.layers import Layers
from corefinery.resolvers.neural.mention_scorers import MentionStates
from corefinery.resolvers.neural.pair_scorers import (
    BAND,
    Block,
    fine_scores,
    key_similarities,
    rough_scores,
)

_ANAPHORS_A_BLOCK = 512
_SHORTLIST = 16
_DESCRIPTION_BONUS = 3.0


class Links(NamedTuple):
    """Scores for a block of anaphors, against 0 for having no antecedent."""

    anaphors: Ints
    considered: Ints
    rough: Array  # [anaphors, considered]
    shortlist: Ints  # [anaphors, shortlist]
    fine: Array  # [anaphors, shortlist]
    final: Array  # [anaphors, shortlist]
    bonus: Floats  # [anaphors, shortlist]
    """Added to `final`, it lets a corpus's induced classes link `the company` to a firm.

    Training on annotated corpora leaves it out: outside news they have too few such links, and
    the network would learn to cancel it.
    """


def score_links(
    layers: Layers, candidates: Candidates, mentions: Iterable[MentionStates]
) -> Iterator[Links]:
    backend, suggested = layers.backend, candidates.suggested_pairs
    last_asked = np.full(len(candidates), -1)
    np.maximum.at(last_asked, suggested.antecedent, suggested.anaphor)
    entity = np.arange(len(candidates))
    held: MentionStates | None = None
    for anaphors in _in_blocks(mentions, backend):
        as_antecedents = anaphors._replace(attention=anaphors.attention[:, :0])
        held = held.followed_by(as_antecedents, backend) if held else as_antecedents
        bounds = np.searchsorted(suggested.anaphor, anaphors.rows[[0, -1]] + (0, 1))
        pairs = suggested.take(slice(*bounds))
        is_kept = np.isin(pairs.anaphor, anaphors.rows) & np.isin(pairs.antecedent, held.rows)
        pairs = pairs.take(is_kept)
        from_end = np.arange(len(held.rows))[::-1]
        is_near = from_end < BAND + len(anaphors.rows)
        places = np.flatnonzero(is_near | np.isin(held.rows, pairs.antecedent))
        block = Block(candidates, anaphors, held.take(places, backend))
        yield _score_block(layers, block, pairs, entity)
        is_needed = (from_end < BAND) | (last_asked[held.rows] > anaphors.rows[-1])
        held = held.take(np.flatnonzero(is_needed), backend)


def link_probabilities(scores: Floats) -> Floats:
    """What is missing from a row's sum is the probability of having no antecedent."""
    top = scores.max(1, keepdims=True, initial=0)
    weights = np.exp(scores - top)
    return np.asarray(weights / (weights.sum(1, keepdims=True) + np.exp(-top)))


def _score_block(layers: Layers, block: Block, suggested: Pairs, entity: Ints) -> Links:
    """Also enters the anaphors' provisional entities in `entity`, for this block and later ones."""
    backend, anaphors, considered = layers.backend, block.anaphors.rows, block.considered.rows
    similarities = key_similarities(layers, block)
    rough = rough_scores(layers, block, suggested, similarities)

    size = min(_SHORTLIST, len(considered))
    best = -np.sort(-np.argpartition(backend.numpy(rough), -size)[:, -size:])
    shortlist, cells = considered[best], best + len(considered) * np.arange(len(best))[:, None]
    similarities = backend.take(similarities.reshape(-1, KEPT_LAYERS), cells)
    fine, pair_states, describes = fine_scores(layers, block, best, similarities)
    fine = fine + backend.take(rough.reshape(-1), cells)

    probabilities = link_probabilities(backend.numpy(fine))
    link_provisionally(entity, anaphors, shortlist, probabilities)
    final = fine + entity_scores(layers, block, entity, shortlist, probabilities, pair_states)
    bonus = np.float32(_DESCRIPTION_BONUS) * describes
    return Links(anaphors, considered, rough, shortlist, fine, final, bonus)


def _in_blocks(parts: Iterable[MentionStates], backend: Backend) -> Iterator[MentionStates]:
    """Blocks of one size, so that a result does not depend on how the stream was cut."""
    waiting: MentionStates | None = None
    for part in parts:
        waiting = waiting.followed_by(part, backend) if waiting else part
        while len(waiting.rows) > _ANAPHORS_A_BLOCK:
            yield waiting.take(np.arange(_ANAPHORS_A_BLOCK), backend)
            waiting = waiting.take(np.arange(_ANAPHORS_A_BLOCK, len(waiting.rows)), backend)
    if waiting and len(waiting.rows):
        yield waiting
