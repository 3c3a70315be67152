"""Training the network on a frozen encoder's stored output, from gold labels."""

import logging
from collections.abc import Iterator, Sequence

import numpy as np
import torch

from corefinery.core.arrays import Floats
from corefinery.core.errors import CorefineryError
from corefinery.core.resolution import Example, has_singletons
from corefinery.knowledge.lexicon import Lexicon
from corefinery.knowledge.vectors import SHIPPED_VECTORS, WordVectors
from corefinery.ml.encoders.encoding import KEPT_LAYERS
from corefinery.resolvers.common.decoding import Decoding
from corefinery.resolvers.neural.candidates import Candidates
from corefinery.resolvers.neural.encoders import StoredEncodings
from corefinery.resolvers.neural.fitting import (
    add_gradient,
    gold_texts,
    take_step,
    trainable_layers,
    trained_layers,
    tuned,
)
from corefinery.resolvers.neural.layers import Layers, Shape, initial_weights
from corefinery.resolvers.neural.losses import TrainingDocument, document_loss
from corefinery.resolvers.neural.resolver import NeuralResolver
from corefinery.resolvers.neural.scoring import score_document

_WIDTH = 256
_EPOCHS = 8
_MIN_STEPS = 150
"""A step is a document, so a few documents need more epochs."""
_LEARNING_RATE = 1.5e-3
_PROJECTION_LEARNING_RATE = 5e-4
_WEIGHT_DECAY = 0.1
_WARM_UP = 0.05
_DOCUMENTS_TO_STANDARDISE = 20

log = logging.getLogger(__name__)


def train_neural(
    train: Sequence[Example],
    dev: Sequence[Example],
    lexicon: Lexicon,
    auxiliary: Sequence[Example],
    encodings: StoredEncodings,
    start: NeuralResolver | None = None,
) -> NeuralResolver:
    vectors = WordVectors.load(SHIPPED_VECTORS)
    documents = [
        text.document(candidates)
        for text in gold_texts(train, auxiliary)
        if len(candidates := Candidates(text.parse, lexicon, vectors))
    ]
    if not documents:
        raise CorefineryError("The training documents have no nouns, pronouns or verbs to link.")
    if start:
        shape, weights = start.layers.shape, {n: w.copy() for n, w in start.layers.weights.items()}
    else:
        shape, weights = _new_network(documents, encodings)
    # Without an auxiliary annotation, its detector is never trained and must say no.
    weights["detect.weight"][1], weights["detect.bias"][1] = 0, -1
    layers = trainable_layers(shape, weights)
    with torch.random.fork_rng():
        torch.manual_seed(0)
        epochs = max(_EPOCHS, _MIN_STEPS // len(documents))
        for _, loss in zip(
            encodings.track(epochs), _fit(layers, documents, encodings, epochs), strict=True
        ):
            log.info("The network's loss in this epoch: %.3f", loss)

    layers, decoding = (
        trained_layers(layers),
        Decoding(detector_knows_singletons=has_singletons(train)),
    )
    found = (Candidates(example.parse, lexicon, vectors) for example in dev)
    scores = (score_document(layers, each, [encodings.of(each.parse)]) for each in found)
    return tuned(NeuralResolver(encodings.encoder, vectors, layers, decoding), dev, scores)


def _new_network(
    documents: Sequence[TrainingDocument], encodings: StoredEncodings
) -> tuple[Shape, dict[str, Floats]]:
    step = max(len(documents) // _DOCUMENTS_TO_STANDARDISE, 1)
    sample = [encodings.of(document.candidates.parse) for document in documents[::step]]
    vectors = np.concatenate([encoding.vectors[:500] for encoding in sample], dtype=np.float32)
    candidates = documents[0].candidates
    shape = Shape(
        vector_width=vectors.shape[1],
        attention_width=sample[0].attention.shape[2],
        mention_features=tuple(candidates.mention_features.all_columns),
        pair_features=tuple(candidates.pair_features(candidates.suggested_pairs)),
        width=min(_WIDTH, vectors.shape[1] // KEPT_LAYERS),
    )
    weights = initial_weights(shape, np.random.default_rng(0))
    return shape, weights | {"mean": vectors.mean(0), "deviation": vectors.std(0) + 1e-3}


def _fit(
    layers: Layers, documents: Sequence[TrainingDocument], encodings: StoredEncodings, epochs: int
) -> Iterator[float]:
    """Take one step a document, and yield each epoch's loss a candidate."""
    widest = layers.weights["project.weight"]
    others = [each for each in layers.weights.values() if each.requires_grad and each is not widest]
    groups = [{"params": [widest], "lr": _PROJECTION_LEARNING_RATE}, {"params": others}]
    optimiser = torch.optim.AdamW(
        groups, _LEARNING_RATE, (0.9, 0.98), weight_decay=_WEIGHT_DECAY, fused=True
    )
    steps = epochs * len(documents)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * steps), 1 - step / steps)
    )
    for _ in range(epochs):
        total = 0.0
        for position in torch.randperm(len(documents)).tolist():
            document = documents[position]
            encoding = encodings.of(document.candidates.parse)
            loss = document_loss(layers, document, encoding.vectors, encoding.attention)
            add_gradient(loss)
            take_step(optimiser)
            schedule.step()
            total += loss.item()
        yield total / sum(len(document.candidates) for document in documents)
