"""What the apposition network is trained to get right in one text."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from corefinery.appositions.neural.network import APPOSITION, NOTHING, REACH, TITLE, Network, Run
from corefinery.core.parse import Parse
from corefinery.resolvers.neural.candidates import Candidates
from corefinery.training.apposition_labels import AppositionTargets

_ORDER_WEIGHT = 0.5


class AppositionDocument(NamedTuple):
    """A text whose appositions are labelled, and nothing else."""

    candidates: Candidates
    targets: AppositionTargets


def apposition_loss(
    network: Network, parse: Parse, vectors: Tensor, targets: AppositionTargets
) -> Tensor:
    def tensor(values: np.ndarray) -> Tensor:
        return torch.as_tensor(values, device=vectors.device)

    run, pairs = Run(parse, 0, len(parse)), targets.pairs
    states = network.states(run, network.project(vectors))
    is_right = np.zeros((len(parse), 3), dtype=np.bool_)
    is_right[:, NOTHING], is_right[:, TITLE] = True, not targets.knows_titles
    is_right[pairs.right_start] = False
    is_right[pairs.right_start, targets.kind] = True
    is_right[pairs.right_start, APPOSITION] |= not targets.knows_titles
    scores = network.kind_scores(run, states).log_softmax(1)
    loss: Tensor = -scores.masked_fill(~tensor(is_right), -torch.inf).logsumexp(1).sum()
    if not len(targets.kind):
        return loss
    edges = pairs.left_end, pairs.left_start, pairs.right_end
    for edge, right in zip(REACH, edges, strict=True):
        # The left phrase's end is not known yet when it is looked for.
        known = pairs._replace(left_end=pairs.right_start - 1) if edge == "left end" else pairs
        origin, step = known.origin(edge)
        scores = network.edge_scores(run, states, known, edge)
        loss = loss + functional.cross_entropy(
            scores, tensor((right - origin) * step), reduction="sum"
        )
    order = functional.binary_cross_entropy_with_logits(
        network.order_scores(states, pairs),
        tensor(targets.attribute_leads).float(),
        reduction="sum",
    )
    return loss + _ORDER_WEIGHT * order
