"""What the network is trained to get right in one document."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from corefinery.resolvers.neural.candidates import MAX_EXTENT, Candidates
from corefinery.resolvers.neural.network import Network
from corefinery.resolvers.neural.reading import IMPOSSIBLE, Reading
from corefinery.resolvers.neural.scoring import is_linkable
from corefinery.resolvers.neural.targets import Targets

_ROUGH_WEIGHT = 0.3
_FINE_WEIGHT = 0.5
_FINAL_WEIGHT = 0.7
_DETECTION_WEIGHT = 0.5
_TYPE_WEIGHT = 0.3
_EXTENT_WEIGHT = 0.5


class Lesson(NamedTuple):
    candidates: Candidates
    annotations: list[Targets]
    """The main one, and then any auxiliary one of the same text."""


def document_loss(network: Network, reading: Reading, lesson: Lesson) -> Tensor:
    detected = network.detect(reading.mentions)
    types = network.classify(reading.mentions)
    loss = _link_loss(network, reading, lesson.annotations[0], detected[:, 0].detach())
    for scheme, targets in enumerate(lesson.annotations):
        is_mention = network.tensor(targets.entity >= 0).float()
        loss = loss + _DETECTION_WEIGHT * functional.binary_cross_entropy_with_logits(
            detected[:, scheme], is_mention, reduction="sum"
        )
        loss = loss + _TYPE_WEIGHT * _choice_loss(types, network.tensor(targets.entity_type))
    return loss + _EXTENT_WEIGHT * _extent_loss(network, reading, lesson.annotations)


def _link_loss(network: Network, reading: Reading, targets: Targets, detected: Tensor) -> Tensor:
    kept = np.flatnonzero(is_linkable(detected.sigmoid().cpu().numpy()) | (targets.entity >= 0))
    entity = targets.entity
    loss = detected.new_zeros(())
    for links in network.link(reading, kept):
        wanted = entity[links.anaphors, None]
        for weight, scores, antecedents in (
            (_ROUGH_WEIGHT, links.rough, links.considered),
            (_FINE_WEIGHT, links.fine, links.shortlist),
            (_FINAL_WEIGHT, links.final, links.shortlist),
        ):
            is_right = network.tensor((entity[antecedents] == wanted) & (wanted >= 0))
            loss = loss + weight * _marginal_loss(scores, is_right)
    return loss


def _marginal_loss(scores: Tensor, is_right: Tensor) -> Tensor:
    """The summed probability of the right antecedents, or else of having none."""
    is_right = is_right & (scores > IMPOSSIBLE / 2)
    is_right = torch.cat((is_right, ~is_right.any(1, keepdim=True)), dim=1)
    probabilities = functional.pad(scores, (0, 1)).softmax(1)
    return -((probabilities * is_right).sum(1) + 1e-12).log().sum()


def _extent_loss(network: Network, reading: Reading, annotations: list[Targets]) -> Tensor:
    """The auxiliary annotation teaches only where the main one has no mention."""
    main, other = annotations[0], annotations[-1]
    rows = np.flatnonzero((main.entity >= 0) | (other.entity >= 0))
    is_auxiliary = main.entity[rows] < 0
    head = reading.candidates.mentions.head[rows]
    loss = reading.mentions.new_zeros(())
    edges = ((main.first, other.first), (main.last, other.last))
    for scorer, (main_edge, other_edge) in zip(network.edges, edges, strict=True):
        scores = scorer(reading, rows, is_auxiliary)
        steps = network.tensor(
            abs(np.where(is_auxiliary, other_edge[rows], main_edge[rows]) - head)
        )
        score = scores.gather(1, steps.clamp(max=MAX_EXTENT - 1)[:, None])[:, 0]
        is_possible = (steps < MAX_EXTENT) & (score > IMPOSSIBLE / 2)
        loss = loss + _choice_loss(scores, torch.where(is_possible, steps, -1))
    return loss


def _choice_loss(scores: Tensor, right: Tensor) -> Tensor:
    return functional.cross_entropy(scores, right, ignore_index=-1, reduction="sum")
