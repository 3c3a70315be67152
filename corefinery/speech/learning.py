"""Train the transcript network with PyTorch."""

import logging
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn import functional

from corefinery.arrays import Ints
from corefinery.speech import network
from corefinery.speech.encoder_states import EncoderStates
from corefinery.speech.network import Array, Inputs, Network, Scorer, encode_utterances, pad
from corefinery.speech.utterance import ROLES, Utterance, snap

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
_MIN_LABEL_COUNT = 10
_APPOSITION_WEIGHT = 4
"""Appositions are about one word's label in 250, and would otherwise be learned last."""
_IGNORED = -100


class _Example(NamedTuple):
    inputs: Inputs
    columns: dict[str, Ints]
    governor: Ints
    nodes: Ints  # [constituents, (first, after, category, role)]
    mentions: Ints  # [mentions, (first, after)]
    pairs: Ints  # [pairs, (left first, left after, right first, right after)]


def train_network(
    utterances: Sequence[Utterance],
    epochs: int,
    start: Network | None = None,
    encoder: EncoderStates | None = None,
) -> Network:
    """Learn every layer at once from utterances that have `syntax`.

    Going on from a fold's network takes half the epochs, which makes it cost as much as the fold.
    """
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    labels = start.labels if start else _collect_labels(utterances)
    codes = {name: {label: code for code, label in enumerate(own)} for name, own in labels.items()}
    inputs = encode_utterances([utterance.words for utterance in utterances], encoder)
    examples = [_encode(*both, codes) for both in zip(utterances, inputs, strict=True)]
    model = _build(labels, inputs[0])
    if start:
        model.load_state_dict({name: torch.tensor(w) for name, w in start.weights.items()})
        epochs = (epochs + 1) // 2
    optimizer = torch.optim.AdamW(model.parameters(), betas=(0.9, 0.97), fused=True)
    lengths = np.array([len(utterance.words) for utterance in utterances])
    for epoch in range(epochs):
        jittered = (lengths + random.random(len(lengths)) * 1.5).tolist()
        batches = list(network.batch_by_length(jittered, _BATCH_WORDS))
        total = 0.0
        for step, batch in enumerate(random.permutation(len(batches)), start=1):
            progress = (epoch + step / len(batches)) / epochs
            rate = _LEARNING_RATE * min(progress / 0.02, 1, (1.01 - progress) / 0.6)
            optimizer.param_groups[0]["lr"] = rate
            loss = _loss(model, [examples[row] for row in batches[batch]])
            optimizer.zero_grad()
            (loss / _BATCH_WORDS).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 3)
            optimizer.step()
            total += loss.item()
        logger.info("Epoch %d of %d: loss %.3f a word", epoch + 1, epochs, total / lengths.sum())
    weights = {name: w.detach().numpy() for name, w in model.named_parameters()}
    return Network(weights, labels, encoder)


def _columns(utterance: Utterance) -> dict[str, list[str]]:
    assert utterance.syntax
    junction = [""] * len(utterance.words)
    for pair in utterance.pairs:
        junction[max(pair)[0]] = "HEAD" if pair.head > pair.attribute else "ATTR"
    return {**utterance.syntax.columns, "junction": junction}


def _collect_labels(utterances: Sequence[Utterance]) -> dict[str, list[str]]:
    """Each column's labels, the commonest first, without those that are too rare to learn."""
    counts: dict[str, Counter[str]] = {"category": Counter()}
    for utterance in utterances:
        assert utterance.syntax
        counts["category"].update(utterance.syntax.tree.values())
        for name, column in _columns(utterance).items():
            counts.setdefault(name, Counter()).update(column)
    labels = {
        name: [label for label, count in own.most_common() if count >= _MIN_LABEL_COUNT]
        for name, own in counts.items()
    }
    return labels | {"category": ["", *labels["category"]], "junction": ["", *ROLES]}


def _encode(utterance: Utterance, inputs: Inputs, codes: dict[str, dict[str, int]]) -> _Example:
    assert utterance.syntax
    tree = utterance.syntax.tree
    snapped = snap(utterance.roles, tree)
    role = {span: 1 + ROLES.index(label) for span, label in snapped.items()}
    nodes = [
        (*span, codes["category"].get(tree[span], _IGNORED), role.get(span, 0)) for span in tree
    ]
    return _Example(
        inputs,
        {
            name: np.array([codes[name].get(label, _IGNORED) for label in column])
            for name, column in _columns(utterance).items()
        },
        np.array(utterance.syntax.governor) + 1,
        np.array(nodes, dtype=np.int64).reshape(-1, 4),
        np.array(utterance.syntax.mentions, dtype=np.int64).reshape(-1, 2),
        np.array([sorted(pair) for pair in utterance.pairs], dtype=np.int64).reshape(-1, 4),
    )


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


def _loss(model: Any, batch: Sequence[_Example]) -> Array:
    states = _states(model, [example.inputs for example in batch])
    scorer = Scorer(dict(model.named_parameters()), states)
    governor = pad([example.governor for example in batch], _IGNORED)
    loss = _cross_entropy(scorer.arcs(), governor) + _span_loss(scorer, batch)
    for name in batch[0].columns:
        if name == "relation":
            scores = scorer.relations(states[np.arange(len(batch))[:, None], governor.clip(0)])
        else:
            scores = scorer.column(name)
        weight = _APPOSITION_WEIGHT if name == "junction" else 1
        loss += weight * _cross_entropy(scores, pad([e.columns[name] for e in batch], _IGNORED))
    return loss


def _span_loss(scorer: Scorer, batch: Sequence[_Example]) -> Array:
    lengths = np.array([len(example.governor) for example in batch])
    first, after = np.triu_indices(lengths.max() + 1, 1)
    place = np.zeros((lengths.max() + 1,) * 2, dtype=np.int64)
    place[first, after] = np.arange(len(first))
    is_real = after <= lengths[:, None]
    category, role = np.where(is_real, 0, _IGNORED), np.full(is_real.shape, _IGNORED)
    is_mention = np.zeros(is_real.shape, dtype=np.float32)
    for row, example in enumerate(batch):
        nodes = place[example.nodes[:, 0], example.nodes[:, 1]]
        category[row, nodes], role[row, nodes] = example.nodes[:, 2:].T
        is_mention[row, place[example.mentions[:, 0], example.mentions[:, 1]]] = 1
    mention, left, right, roles, categories = _split_columns(scorer.spans(first, after))
    target, weight = map(torch.from_numpy, (is_mention, is_real.astype(np.float32)))
    loss = functional.binary_cross_entropy_with_logits(mention, target, weight, reduction="sum")
    loss += _cross_entropy(categories, category) + _APPOSITION_WEIGHT * _cross_entropy(roles, role)
    # Given where a phrase meets the other, its possible far edges compete.
    for row, example in enumerate(batch):
        for left_first, left_after, right_first, right_after in example.pairs.tolist():
            starts = left[row, place[:left_after, left_after]].log_softmax(0)
            ends = right[row, place[right_first, right_first + 1 : lengths[row] + 1]].log_softmax(0)
            loss -= starts[left_first] + ends[right_after - right_first - 1]
    return loss


def _split_columns(scores: Array) -> list[Array]:
    """One split, since each slice would pass back a gradient of the full size."""
    roles = network.ROLE.stop - network.ROLE.start
    single = [1] * network.ROLE.start
    parts = scores.split([*single, roles, scores.shape[-1] - network.CATEGORY.start], -1)
    return [part.squeeze(-1) for part in parts]


def _cross_entropy(scores: Array, targets: Ints) -> Array:
    flat = torch.from_numpy(targets).flatten()
    return functional.cross_entropy(scores.flatten(0, -2), flat, reduction="sum")
