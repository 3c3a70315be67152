"""Train the transcript network with PyTorch."""

import logging
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from corefinery.core.arrays import Floats, Ints
from corefinery.parsing.transcripts import network
from corefinery.parsing.transcripts.network import (
    Array,
    Inputs,
    Network,
    Scorer,
    UtteranceEncoder,
    pad,
)
from corefinery.training.transcripts.targets import (
    IGNORED,
    Example,
    collect_labels,
    encode_examples,
)
from corefinery.training.transcripts.utterance import Utterance

logger = logging.getLogger(__name__)

_PIECE_WIDTH = 40
_CONTEXT_WIDTH = 256
_STATE_WIDTH = 128
_HIDDEN_WIDTH = 96
_ARC_WIDTH = 64
_BATCH_WORDS = 500
_LEARNING_RATE = 8e-3
_DROPOUT = 0.2
_PIECE_DROPOUT = 0.25
_APPOSITION_WEIGHT = 4
"""The weight of appositions' labels in the loss.

Appositions are about one word's label in 250, and would otherwise be learned last.
"""


def train_network(
    utterances: Sequence[Utterance],
    epochs: int,
    start: Network | None = None,
    encoder: UtteranceEncoder | None = None,
) -> Network:
    """Learn every layer at once from utterances that have `syntax`.

    Going on from a fold's network takes half the epochs, which makes it cost as much as the fold.
    """
    torch.manual_seed(0)
    labels = start.labels if start else collect_labels(utterances)
    examples = encode_examples(utterances, labels, encoder)
    model = _build(labels, examples[0].inputs)
    if start:
        _load(model, start)
        epochs = (epochs + 1) // 2
    return Network(_fit(model, examples, epochs), labels, encoder)


def _fit(model: Any, examples: list[Example], epochs: int) -> dict[str, Floats]:
    random = np.random.default_rng(0)
    optimizer = torch.optim.AdamW(model.parameters(), betas=(0.9, 0.97), fused=True)
    for epoch in range(epochs):
        batches, total = _batches(examples, random), 0.0
        for step, number in enumerate(random.permutation(len(batches)), start=1):
            progress = (epoch + step / len(batches)) / epochs
            rate = _LEARNING_RATE * min(progress / 0.02, 1, (1.01 - progress) / 0.6)
            optimizer.param_groups[0]["lr"] = rate
            loss = _loss(model, batches[number])
            optimizer.zero_grad()
            (loss / _BATCH_WORDS).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 3)
            optimizer.step()
            total += loss.item()
        words = sum(len(example.governor) for example in examples)
        logger.info("Epoch %d of %d: loss %.3f a word", epoch + 1, epochs, total / words)
    return {name: weight.detach().numpy() for name, weight in model.named_parameters()}


def _batches(examples: list[Example], random: np.random.Generator) -> list[list[Example]]:
    lengths = [len(example.governor) + random.random() * 1.5 for example in examples]
    batches = network.batch_by_length(lengths, _BATCH_WORDS)
    return [[examples[row] for row in batch] for batch in batches]


def _load(model: Any, start: Network) -> None:
    model.load_state_dict({name: torch.tensor(weight) for name, weight in start.weights.items()})


def _build(labels: dict[str, list[str]], sample: Inputs) -> Any:
    width = 2 * _STATE_WIDTH
    shapes = {
        "dependent": (width, _ARC_WIDTH),
        "governor": (width, _ARC_WIDTH),
        "offset": (_HIDDEN_WIDTH, 2 * network.MAX_DISTANCE + 1),
        "relation_dependent": (width, _HIDDEN_WIDTH),
        "relation_governor": (width, _HIDDEN_WIDTH),
        "span": (_HIDDEN_WIDTH, network.CATEGORY.start + len(labels["category"])),
    }
    for name in ("word", "start", "end"):
        shapes[f"{name}_before"] = shapes[f"{name}_after"] = (width, _HIDDEN_WIDTH)
    for name in sorted(labels.keys() - {"category"}):
        shapes[f"column_{name}"] = (_HIDDEN_WIDTH, len(labels[name]))
    model = torch.nn.ModuleDict({name: torch.nn.Linear(*shape) for name, shape in shapes.items()})
    word_width = sample.vectors.shape[1] + _PIECE_WIDTH
    if sample.context is not None:
        model["context"] = torch.nn.Linear(sample.context.shape[1], _CONTEXT_WIDTH, bias=False)
        word_width += _CONTEXT_WIDTH
    for layer in range(network.LAYERS):
        for direction in ("forward", "backward"):
            entry = width if layer else word_width
            model[f"{direction}{layer}"] = torch.nn.LSTM(entry, _STATE_WIDTH, batch_first=True)
    model.pieces = torch.nn.Parameter(torch.randn(network.BUCKETS, _PIECE_WIDTH) / 50)
    model.length = torch.nn.Parameter(torch.zeros(network.MAX_DISTANCE + 1, _HIDDEN_WIDTH))
    return model


def _states(model: Any, inputs: Sequence[Inputs]) -> Array:
    def drop(values: Array, share: float, *shape: int) -> Array:
        return values * ((torch.rand(shape) > share) / (1 - share)) if model.training else values

    buckets = torch.from_numpy(pad([own.pieces for own in inputs]))
    pieces = functional.embedding(buckets, model.pieces)
    pieces = drop(pieces, _PIECE_DROPOUT, *buckets.shape, 1).sum(2)
    states = torch.cat([torch.from_numpy(pad([own.vectors for own in inputs])), pieces], -1)
    if "context" in model:
        context = torch.from_numpy(network.pad_contexts(inputs))
        states = torch.cat([states, model["context"](drop(context, _DROPOUT, *context.shape))], -1)
    reverse = network.reversal([len(own.pieces) for own in inputs])
    for layer in range(network.LAYERS):
        # The same units are dropped at every word of an utterance.
        states = drop(states, _DROPOUT if layer else _DROPOUT / 2, len(states), 1, states.shape[2])
        backward = model[f"backward{layer}"](states[reverse])[0][reverse]
        states = torch.cat([model[f"forward{layer}"](states)[0], backward], -1)
    return drop(states, _DROPOUT, len(states), 1, states.shape[2])


def _loss(model: Any, batch: Sequence[Example]) -> Array:
    states = _states(model, [example.inputs for example in batch])
    scorer = Scorer(dict(model.named_parameters()), states)
    governor = pad([example.governor for example in batch], IGNORED)
    loss = _cross_entropy(scorer.arcs(), governor)
    for row, example in enumerate(batch):
        if len(example.pairs):
            loss += _edge_loss(Scorer(scorer.weights, states[row]), example)
    for name in batch[0].columns:
        if name == "relation":
            scores = scorer.relations(states[np.arange(len(batch))[:, None], governor.clip(0)])
        else:
            scores = scorer.column(name)
        weight = _APPOSITION_WEIGHT if name == "junction" else 1
        loss += weight * _cross_entropy(scores, pad([e.columns[name] for e in batch], IGNORED))
    return loss + _span_loss(scorer, batch)


def _span_loss(scorer: Scorer, batch: Sequence[Example]) -> Array:
    lengths = np.array([len(example.governor) for example in batch])
    first, after = np.triu_indices(lengths.max() + 1, 1)
    place = np.zeros((lengths.max() + 1,) * 2, dtype=np.int64)
    place[first, after] = np.arange(len(first))
    is_real = after <= lengths[:, None]
    category, role = np.where(is_real, 0, IGNORED), np.full(is_real.shape, IGNORED)
    is_mention = np.zeros(is_real.shape, dtype=np.float32)
    for row, example in enumerate(batch):
        nodes = place[example.nodes[:, 0], example.nodes[:, 1]]
        category[row, nodes], role[row, nodes] = example.nodes[:, 2:].T
        is_mention[row, place[example.mentions[:, 0], example.mentions[:, 1]]] = 1
    mention, _, _, roles, categories = _split_columns(scorer.spans(first, after))
    target, weight = map(torch.from_numpy, (is_mention, is_real.astype(np.float32)))
    loss = functional.binary_cross_entropy_with_logits(mention, target, weight, reduction="sum")
    loss += _cross_entropy(categories, category) + _APPOSITION_WEIGHT * _cross_entropy(roles, role)
    return loss


def _edge_loss(scorer: Scorer, example: Example) -> Array:
    """Given where a phrase meets the other, its possible far edges compete."""
    loss = 0
    for left_first, left_after, right_first, right_after in example.pairs.tolist():
        starts, ends = np.arange(left_after), np.arange(right_first, len(example.governor)) + 1
        left = scorer.spans(starts, np.full_like(starts, left_after))[:, network.LEFT]
        right = scorer.spans(np.full_like(ends, right_first), ends)[:, network.RIGHT]
        loss -= left.log_softmax(0)[left_first] + right.log_softmax(0)[right_after - ends[0]]
    return loss


def _split_columns(scores: Array) -> list[Array]:
    """Span scores by kind, in one split: each slice would pass back a full-sized gradient."""
    roles = network.ROLE.stop - network.ROLE.start
    single = [1] * network.ROLE.start
    parts = scores.split([*single, roles, scores.shape[-1] - network.CATEGORY.start], -1)
    return [part.squeeze(-1) for part in parts]


def _cross_entropy(scores: Array, targets: Ints) -> Array:
    flat = torch.from_numpy(targets).flatten()
    return functional.cross_entropy(scores.flatten(0, -2), flat, reduction="sum")
