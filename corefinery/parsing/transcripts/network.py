"""One small network for transcripts: tagger, name recogniser, chunker and both kinds of parser.

A two-layer BiLSTM feeds scorers of words, arcs and spans. NumPy applies it and PyTorch trains it.
The scorers use only operations that the two share, so both run the same code.
A network may also read a pretrained encoder's states, which the bundled one does not.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from corefinery.core.arrays import Floats, Ints, hash_strings
from corefinery.knowledge.vectors import shipped_vectors
from corefinery.ml.boosting import sigmoid

States = NDArray[np.float16]
"""[words, width]"""
Array = Any
"""A NumPy array or a PyTorch tensor."""

LAYERS = 2
BUCKETS = 12_000
MAX_DISTANCE = 24
"""The greatest length of a span or an arc that has an embedding of its own."""
MENTION, LEFT, RIGHT, ROLE, CATEGORY = 0, 1, 2, slice(3, 6), slice(6, None)
"""The columns of span scores. `ROLE` is none, HEAD, ATTR."""

_BATCH_WORDS = 2_000
_CONTEXT_SCALE = 0.25
"""The factor on an encoder's states.

An encoder's many dimensions would otherwise need a lower learning rate than the rest.
"""


class UtteranceEncoder(Protocol):
    """A pretrained encoder, whose states a network reads beside the word vectors."""

    def of(self, utterances: Sequence[Sequence[str]]) -> list[States]: ...


class Inputs(NamedTuple):
    """One utterance, with an edge symbol at each end."""

    vectors: Floats  # [words + 2, dimensions]
    pieces: Ints  # [words + 2, 4]
    context: States | None
    """An encoder's states, without the edge symbols."""


def encode_utterances(
    utterances: Sequence[Sequence[str]], encoder: UtteranceEncoder | None
) -> list[Inputs]:
    contexts = encoder.of(utterances) if encoder else [None] * len(utterances)
    return [
        Inputs(*_encode_words(words), context)
        for words, context in zip(utterances, contexts, strict=True)
    ]


def _encode_words(words: Sequence[str]) -> tuple[Floats, Ints]:
    """Each word's vector, and hashes of the word, its endings and its beginning."""
    # The network has only seen numbers spelled out.
    words = ["", *("twelve" if word[0].isdigit() else word for word in words), ""]
    pieces = (piece for w in words for piece in (w, f"-{w[-3:]}", f"-{w[-2:]}", f"{w[:3]}-"))
    buckets = (hash_strings(pieces) % BUCKETS).astype(np.int64).reshape(len(words), -1)
    vectors = shipped_vectors().of(words)
    return vectors * np.float32(np.sqrt(vectors.shape[1]) / 2), buckets


def pad(rows: Sequence[Array], value: int = 0) -> Array:
    padded = np.full((len(rows), max(map(len, rows)), *rows[0].shape[1:]), value, rows[0].dtype)
    for target, row in zip(padded, rows, strict=True):
        target[: len(row)] = row
    return padded


def pad_contexts(inputs: Sequence[Inputs]) -> Floats:
    """[utterances, words + 2, width]"""
    contexts = pad([own.context for own in inputs]).astype(np.float32) * _CONTEXT_SCALE
    return np.pad(contexts, ((0, 0), (1, 1), (0, 0)))


def reversal(lengths: Sequence[int]) -> tuple[Ints, Ints]:
    """An index that reverses each row of a batch and leaves its padding behind it."""
    positions = np.arange(max(lengths))
    mirrored = np.array(lengths)[:, None] - 1 - positions
    return np.arange(len(lengths))[:, None], np.where(mirrored >= 0, mirrored, positions)


def batch_by_length(lengths: Sequence[float], words: int) -> Iterator[list[int]]:
    batch: list[int] = []
    for row in np.argsort(lengths, kind="stable").tolist():
        if batch and lengths[row] * (len(batch) + 1) > words:
            yield batch
            batch = []
        batch.append(row)
    if batch:
        yield batch


@dataclass(frozen=True, eq=False)
class Scorer:
    """Scores over the BiLSTM's states, for one utterance or for a batch."""

    weights: Mapping[str, Array]
    states: Array  # [..., words + 2, width]

    def column(self, name: str) -> Array:
        """[..., words, labels]"""
        return self._linear(f"column_{name}", self._word_features)

    def arcs(self) -> Array:
        """[..., words, 1 + words]: each word's governor, the first being the root."""
        dependents = self._linear("dependent", self.states[..., 1:-1, :])
        governors = self._linear("governor", self.states[..., :-1, :])
        places = np.arange(governors.shape[-2])
        offsets = np.clip(places - places[1:, None], -MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE
        nearness = self._linear("offset", self._word_features)[..., places[:-1, None], offsets]
        return dependents @ governors.swapaxes(-1, -2) / 8 + nearness

    def relations(self, governor_states: Array) -> Array:
        """[..., words, labels]"""
        own = self._linear("relation_dependent", self.states[..., 1:-1, :])
        hidden = (own + self._linear("relation_governor", governor_states)).clip(0)
        return self._linear("column_relation", hidden)

    def spans(self, first: Ints, after: Ints) -> Array:
        """[..., spans, columns]"""
        starts, ends = self._span_edges
        length = self.weights["length"][np.minimum(after - first, MAX_DISTANCE)]
        return self._linear("span", (starts[..., first, :] + ends[..., after, :] + length).clip(0))

    @cached_property
    def _word_features(self) -> Array:
        return self._at_gaps("word")[..., :-1, :].clip(0)

    @cached_property
    def _span_edges(self) -> tuple[Array, Array]:
        return self._at_gaps("start"), self._at_gaps("end")

    def _at_gaps(self, name: str) -> Array:
        """[..., words + 1, width]: from the words on both sides of each gap."""
        before = self._linear(f"{name}_before", self.states[..., :-1, :])
        return before + self._linear(f"{name}_after", self.states[..., 1:, :])

    def _linear(self, name: str, inputs: Array) -> Array:
        return inputs @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]


@dataclass(frozen=True, eq=False)
class Network:
    """The trained weights, and the labels that their outputs stand for."""

    weights: dict[str, Floats]
    labels: dict[str, list[str]]
    """The labels of each column, and under `category` those of constituents."""
    encoder: UtteranceEncoder | None = None
    """The encoder that it was trained on, if any."""

    @classmethod
    def load(cls, folder: Path, encoder: UtteranceEncoder | None = None) -> "Network":
        halved = safetensors.numpy.load_file(folder / "network.safetensors")
        labels = json.loads((folder / "labels.json").read_bytes())
        weights = {name: array.astype(np.float32) for name, array in halved.items()}
        return cls(weights, labels, encoder)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        halved = {name: array.astype(np.float16) for name, array in self.weights.items()}
        (folder / "network.safetensors").write_bytes(safetensors.numpy.save(halved))
        (folder / "labels.json").write_bytes(json.dumps(self.labels).encode() + b"\n")

    def read(self, utterances: Sequence[Sequence[str]]) -> list[Scorer]:
        """Run the BiLSTM over non-empty utterances of lower-case words."""
        scorers = {}
        for rows in batch_by_length([len(words) for words in utterances], _BATCH_WORDS):
            inputs = encode_utterances([utterances[row] for row in rows], self.encoder)
            for row, own, states in zip(rows, inputs, self._states(inputs), strict=True):
                scorers[row] = Scorer(self.weights, states[: len(own.pieces)])
        return [scorers[row] for row in range(len(utterances))]

    def best(self, column: str, scores: Floats) -> list[str]:
        return [self.labels[column][code] for code in scores.argmax(axis=-1).tolist()]

    def _states(self, inputs: Sequence[Inputs]) -> Floats:
        pieces = self.weights["pieces"][pad([own.pieces for own in inputs])].sum(axis=2)
        states: Floats = np.concatenate([pad([own.vectors for own in inputs]), pieces], axis=-1)
        if self.encoder:
            context = pad_contexts(inputs) @ self.weights["context.weight"].T
            states = np.concatenate([states, context], axis=-1)
        reverse = reversal([len(own.pieces) for own in inputs])
        for layer in range(LAYERS):
            backward = self._lstm(f"backward{layer}", states[reverse])[reverse]
            states = np.concatenate([self._lstm(f"forward{layer}", states), backward], axis=-1)
        return states

    def _lstm(self, name: str, inputs: Floats) -> Floats:
        entry, recurrent, *biases = (
            self.weights[f"{name}.{part}_l0"]
            for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        rows, steps, width = *inputs.shape[:2], recurrent.shape[1]
        drive = (inputs.reshape(rows * steps, -1) @ entry.T + sum(biases)).reshape(rows, steps, -1)
        state = cell = np.zeros((rows, width), dtype=np.float32)
        states = np.empty((rows, steps, width), dtype=np.float32)
        for step in range(steps):
            gates = (drive[:, step] + state @ recurrent.T).reshape(rows, 4, width).swapaxes(0, 1)
            admit, keep, _, emit = sigmoid(gates)
            cell = keep * cell + admit * np.tanh(gates[2])
            states[:, step] = state = emit * np.tanh(cell)
        return states
