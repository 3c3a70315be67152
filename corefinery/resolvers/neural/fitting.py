"""The optimisation loop."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch

from corefinery.ml.encoders.transformer import best_device
from corefinery.resolvers.neural.losses import Lesson, document_loss
from corefinery.resolvers.neural.network import Network
from corefinery.resolvers.neural.plan import EncodingOf
from corefinery.resolvers.neural.reading import KEPT_LAYERS, Shape

_WIDTH = 256
_LEARNING_RATE = 1.5e-3
_PROJECTION_LEARNING_RATE = 5e-4
_WEIGHT_DECAY = 0.1
_WARM_UP = 0.05
_TYPICAL_CANDIDATES = 400
_DOCUMENTS_TO_STANDARDISE = 20


def new_network(lessons: Sequence[Lesson], encoding_of: EncodingOf) -> Network:
    step = max(len(lessons) // _DOCUMENTS_TO_STANDARDISE, 1)
    sample = [encoding_of(lesson.candidates.parse) for lesson in lessons[::step]]
    vectors = np.concatenate([encoding.vectors[:500] for encoding in sample], dtype=np.float32)
    candidates = lessons[0].candidates
    shape = Shape(
        vector_width=vectors.shape[1],
        attention_width=sample[0].attention.shape[2],
        mention_features=tuple(candidates.mention_features.all_columns),
        pair_features=tuple(candidates.pair_features(candidates.suggested_pairs)),
        width=min(_WIDTH, vectors.shape[1] // KEPT_LAYERS),
    )
    network = Network(shape)
    network.mean.copy_(torch.from_numpy(vectors.mean(0)))
    network.deviation.copy_(torch.from_numpy(vectors.std(0) + 1e-3))
    network.to(best_device())
    return network


def fit(
    network: Network, lessons: Sequence[Lesson], encoding_of: EncodingOf, epochs: int
) -> Iterator[float]:
    """Take one step a document, and yield each epoch's loss a candidate."""
    widest = network.project.weight
    groups = [
        {"params": [widest], "lr": _PROJECTION_LEARNING_RATE},
        {"params": [parameter for parameter in network.parameters() if parameter is not widest]},
    ]
    optimiser = torch.optim.AdamW(
        groups, _LEARNING_RATE, (0.9, 0.98), weight_decay=_WEIGHT_DECAY, fused=True
    )
    steps = epochs * len(lessons)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * steps), 1 - step / steps)
    )
    for _ in range(epochs):
        network.train()
        total = 0.0
        for position in torch.randperm(len(lessons)).tolist():
            lesson = lessons[position]
            reading = network.read(lesson.candidates, encoding_of(lesson.candidates.parse))
            loss = document_loss(network, reading, lesson)
            optimiser.zero_grad()
            (loss / _TYPICAL_CANDIDATES).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
            optimiser.step()
            schedule.step()
            total += loss.item()
        network.eval()
        yield total / sum(len(lesson.candidates) for lesson in lessons)
