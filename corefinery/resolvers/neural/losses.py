"""What the network is trained to get right in one document."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from corefinery.core.arrays import Ints
from corefinery.ml.backend import Array
from corefinery.ml.boosting import sigmoid
from corefinery.resolvers.neural.candidates import MAX_EXTENT, Candidates
from corefinery.resolvers.neural.layers import IMPOSSIBLE, Layers
from corefinery.resolvers.neural.linking import score_links
from corefinery.resolvers.neural.mention_scorers import (
    MentionStates,
    Section,
    TokenStates,
    edge_scores,
    mention_states,
    token_states,
)
from corefinery.resolvers.neural.scoring import is_linkable
from corefinery.resolvers.neural.targets import Targets

_ROUGH_WEIGHT = 0.3
_FINE_WEIGHT = 0.5
_FINAL_WEIGHT = 0.7
_DETECTION_WEIGHT = 0.5
_TYPE_WEIGHT = 0.3
_EXTENT_WEIGHT = 0.5
_STATE_WEIGHT = 0.6
_MIN_MENTION_FOR_EXTENT = 0.1


class TrainingDocument(NamedTuple):
    candidates: Candidates
    annotations: list[Targets]
    """The main one, and then any auxiliary one of the same text."""
    teacher_states: NDArray[np.float16] | None = None
    """[tokens, width] where the labels are a teacher's. A token without a state has NaN."""
    with_bonus: bool = False
    """Whether the labels link descriptions as freely as the bonus in `Links` is meant to."""
    weight: float = 1


def document_loss(
    layers: Layers, document: TrainingDocument, vectors: Array, attention: NDArray[np.uint8]
) -> Tensor:
    backend, candidates = layers.backend, document.candidates
    section = Section(np.arange(len(candidates)), 0, backend.array(vectors), attention)
    tokens = token_states(layers, candidates, section)
    mentions = mention_states(layers, candidates, section, tokens)
    detected, types = (layers.linear(name, mentions.states) for name in ("detect", "classify"))

    is_kept = is_linkable(sigmoid(backend.numpy(detected[:, 0])))
    is_kept |= is_linkable(document.annotations[0].is_mention)
    loss = _link_loss(layers, document, mentions.take(np.flatnonzero(is_kept), backend))
    for scheme, targets in enumerate(document.annotations):
        is_mention = backend.array(targets.is_mention)
        loss = loss + _DETECTION_WEIGHT * functional.binary_cross_entropy_with_logits(
            detected[:, scheme], is_mention, reduction="sum"
        )
        loss = loss + _TYPE_WEIGHT * _choice_loss(types, targets.entity_type, is_mention)
    loss = loss + _EXTENT_WEIGHT * _extent_loss(layers, document, tokens, mentions)
    if document.teacher_states is not None:
        wanted = backend.array(document.teacher_states)
        known = ~wanted[:, 0].isnan()
        errors = (tokens.projected[known] - wanted[known]).square()
        loss = loss + _STATE_WEIGHT * errors.mean(1).sum()
    return document.weight * loss


def _link_loss(layers: Layers, document: TrainingDocument, mentions: MentionStates) -> Tensor:
    backend, targets = layers.backend, document.annotations[0]
    loss = mentions.states.new_zeros(())
    for links in score_links(layers, document.candidates, [mentions]):
        wanted = targets.link_entities[links.anaphors, :, None]
        weights = backend.array(targets.link_weights[links.anaphors])
        bonus = backend.array(links.bonus * document.with_bonus)
        for weight, scores, antecedents in (
            (_ROUGH_WEIGHT, links.rough, links.considered[None]),
            (_FINE_WEIGHT, links.fine + bonus, links.shortlist),
            (_FINAL_WEIGHT, links.final + bonus, links.shortlist),
        ):
            is_right = (targets.entity[antecedents][:, None] == wanted) & (wanted >= 0)
            loss = loss + weight * _entity_loss(scores, backend.array(is_right), weights)
    return loss


def _entity_loss(scores: Tensor, is_right: Tensor, weights: Tensor) -> Tensor:
    """Cross-entropy over entities, each with the summed probability of its mentions.

    `is_right` is [anaphors, entities, antecedents]. The weight of an entity that has no mention
    among the antecedents goes to having no antecedent.
    """
    is_right = is_right * (scores > IMPOSSIBLE / 2)[:, None]
    weights = weights * is_right.any(2)
    probabilities = functional.pad(scores, (0, 1)).softmax(1)
    of_entities = (probabilities[:, None, :-1] * is_right).sum(2)
    chosen = torch.cat((of_entities, probabilities[:, -1:]), 1)
    weights = torch.cat((weights, (1 - weights.sum(1, keepdim=True)).clamp(min=0)), 1)
    return -(weights * (chosen + 1e-12).log()).sum()


def _extent_loss(
    layers: Layers, document: TrainingDocument, tokens: TokenStates, mentions: MentionStates
) -> Tensor:
    """The auxiliary annotation teaches only where the main one has no mention."""
    backend, candidates = layers.backend, document.candidates
    main, other = document.annotations[0], document.annotations[-1]
    is_mention = np.maximum(main.is_mention, other.is_mention)
    rows = np.flatnonzero(is_mention > _MIN_MENTION_FOR_EXTENT)
    mentions, is_auxiliary = mentions.take(rows, backend), main.entity[rows] < 0
    loss = mentions.states.new_zeros(())
    for is_end, edges in ((False, (other.first, main.first)), (True, (other.last, main.last))):
        scores = edge_scores(layers, candidates, tokens, mentions, is_auxiliary, is_end=is_end)
        edge = np.where(is_auxiliary, *(each[rows] for each in edges))
        steps = abs(edge - candidates.mentions.head[rows])
        score = backend.numpy(scores)[np.arange(len(rows)), steps.clip(max=MAX_EXTENT - 1)]
        right = np.where((steps < MAX_EXTENT) & (score > IMPOSSIBLE / 2), steps, -1)
        loss = loss + _choice_loss(scores, right, backend.array(is_mention[rows]))
    return loss


def _choice_loss(scores: Tensor, right: Ints, weights: Tensor) -> Tensor:
    """A row whose right choice is -1 teaches nothing."""
    chosen = torch.as_tensor(right, device=scores.device)
    return weights @ functional.cross_entropy(scores, chosen, ignore_index=-1, reduction="none")
