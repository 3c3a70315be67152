"""The order in which a student meets its documents. Nothing here imports PyTorch."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from corefinery.core.parse import Parse
from corefinery.resolvers.neural.targets import TeacherLabels

GOLD = -1
MAX_TOKENS = 10_000
"""A step holds a whole document's gradients, so a longer one is left out."""
_GOLD_FROM = 0.3
"""Gold documents come after this share of the teacher's, or sooner where those are the fewer, and
ever more often toward the end."""


class LabelledShard(NamedTuple):
    """Documents that are read together, when their turn comes."""

    lengths: Sequence[int]
    """The tokens of each document."""
    read: Callable[[], Sequence[tuple[Parse, TeacherLabels]]]


class Step(NamedTuple):
    shard: int
    """`GOLD` for an annotated document."""
    document: int
    tokens: int


def plan_steps(
    shards: Sequence[LabelledShard], gold_lengths: Sequence[int], passes: int
) -> list[Step]:
    """Each pass takes the shards in a new order, and finishes one before it reads the next.

    The gold documents keep their order.
    """
    random = np.random.default_rng(0)
    steps = [
        Step(shard, document, shards[shard].lengths[document])
        for _ in range(passes)
        for shard in random.permutation(len(shards)).tolist()
        for document in random.permutation(len(shards[shard].lengths)).tolist()
    ]
    gold = [Step(GOLD, document, length) for document, length in enumerate(gold_lengths)]
    taught = sum(step.tokens for step in steps)
    gold_from = _GOLD_FROM * min(taught / max(sum(gold_lengths), 1), 1)
    gold_times = gold_from + (1 - gold_from) * np.linspace(0, 1, len(gold)) ** 0.7
    times = np.concatenate((np.linspace(0, 1, len(steps)), gold_times))
    steps += gold
    in_order = (steps[place] for place in np.argsort(times, kind="stable"))
    return [step for step in in_order if 0 < step.tokens <= MAX_TOKENS]
