"""The steps by which an encoder and its network learn together, with checkpoints."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Protocol, TypeVar

import numpy as np
import torch

from corefinery.ml.checkpoints import restore_checkpoint, save_checkpoint
from corefinery.resolvers.neural.candidates import Candidates
from corefinery.resolvers.neural.fitting import add_gradient, take_step
from corefinery.training.curriculum import Step

_WARM_UP = 0.03
_TOKENS_A_STEP = 400
_CHECKPOINT_SECONDS = 300

Rates = Sequence[tuple[float, Mapping[str, torch.Tensor]]]
"""Named weights, in groups, each with its highest learning rate."""
StartProgress = Callable[[int], Callable[[int], None]]
"""Takes the number of tokens in all, and returns what to call with each number that is done."""

log = logging.getLogger(__name__)


class _HasCandidates(Protocol):
    @property
    def candidates(self) -> Candidates: ...


_Document_contra = TypeVar("_Document_contra", bound=_HasCandidates, contravariant=True)


class Learner(Protocol[_Document_contra]):
    def loss(self, document: _Document_contra) -> torch.Tensor: ...

    def rates(self) -> Rates: ...


def fit(
    learner: Learner[_Document_contra],
    steps: Sequence[Step],
    documents_from: Callable[[int], Iterator[_Document_contra]],
    checkpoint: Path,
    start_progress: StartProgress,
) -> None:
    """Go on from `checkpoint` if it exists. `documents_from` takes the first step to be read."""
    groups = [
        {"params": [each for each in sorted(named.items()) if each[1].requires_grad], "peak": rate}
        for rate, named in learner.rates()
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    first = restore_checkpoint(optimiser, checkpoint) if checkpoint.exists() else 0
    done = np.cumsum([step.tokens for step in steps]).tolist()
    advance = start_progress(done[-1])
    advance(done[first - 1] if first else 0)
    saved, waiting, losses = time.monotonic(), 0, []
    for number, document in enumerate(documents_from(first), first):
        if len(document.candidates):
            with torch.random.fork_rng():
                torch.manual_seed(number)
                add_gradient(loss := learner.loss(document))
            losses.append(loss.item() / len(document.candidates))
        advance(steps[number].tokens)
        waiting += steps[number].tokens
        if waiting >= _TOKENS_A_STEP:
            share, waiting = done[number] / done[-1], 0
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * min(share / _WARM_UP, 1, 1.25 * (1 - share))
            take_step(optimiser)
            if time.monotonic() > saved + _CHECKPOINT_SECONDS:
                save_checkpoint(optimiser, number + 1, checkpoint)
                log.info("The loss at %d tokens: %.3f", done[number], np.mean(losses))
                saved, losses = time.monotonic(), []
