"""Scores the places where an appositive may begin, and points from each to the other three edges.

Parsers are at their worst around appositions, so phrases need not be subtrees.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import safetensors.numpy

from corefinery.core.arrays import Floats, Ints, is_among, prefix_counts
from corefinery.core.parse import Parse
from corefinery.ml.backend import Array, Backend

NOTHING, APPOSITION, TITLE = range(3)
"""What may begin at a token: the right phrase of either kind of pair."""

Edge = Literal["left end", "left start", "right end"]
REACH: dict[Edge, int] = {"left end": 16, "left start": 40, "right end": 56}
"""How many tokens each edge is chosen from."""

_WIDTH, _EDGE_WIDTH = 192, 96
_CLUES, _CLUE_VALUES = 6, 5
_IMPOSSIBLE = -1e4


class Run:
    """Whole sentences of a parse, with its tokens numbered from the run's first."""

    def __init__(self, parse: Parse, first: int, after: int) -> None:
        self.sentence = parse.sentence[first:after]
        self.head = np.where(
            parse.head[first:after] < 0, -len(parse), parse.head[first:after] - first
        )
        words = np.array([word[0] for word in parse.words[first:after]])
        self.is_mark = parse.upos[first:after] == "PUNCT"
        opened, closed = (prefix_counts(is_among(words, [*marks])) for marks in ("([", ")]"))
        self.bracket_depth = opened - closed
        self.quotes = prefix_counts(is_among(words, [*'"“”']))
        self.commas = prefix_counts(words == ",")


class Junctions(NamedTuple):
    """Pairs of phrases, by their first and last tokens. The edges are filled in this order."""

    right_start: Ints
    left_end: Ints
    left_start: Ints
    right_end: Ints

    def origin(self, edge: Edge) -> tuple[Ints, int]:
        """The nearest token that an edge can be, and the direction of the others."""
        if edge == "right end":
            return self.right_start, 1
        return (self.right_start - 1 if edge == "left end" else self.left_end), -1


@dataclass(frozen=True, eq=False)
class Network:
    weights: dict[str, Array]
    backend: Backend

    @classmethod
    def load(cls, path: Path) -> "Network":
        weights = safetensors.numpy.load(path.read_bytes())
        return cls({name: each.astype(np.float32) for name, each in weights.items()}, Backend())

    def save(self, path: Path) -> None:
        weights = {name: each.astype(np.float16, "C") for name, each in self.weights.items()}
        path.write_bytes(safetensors.numpy.save(weights))

    def in_numpy(self) -> "Network":
        """A trained network, with its weights rounded as they are in its file."""
        rounded = {name: self.backend.numpy(w).astype("f2") for name, w in self.weights.items()}
        return Network({name: each.astype(np.float32) for name, each in rounded.items()}, Backend())

    def project(self, vectors: Array) -> Array:
        """An encoder's vectors, made narrow. Each depends on its own token alone."""
        projected = self._linear("project", self.backend.dropout(vectors, 0.2))
        return self.backend.layer_norm(
            projected, self.weights["norm.weight"], self.weights["norm.bias"]
        )

    def states(self, run: Run, projected: Array) -> Array:
        """Each token with its neighbours in the sentence, which is what makes it an edge."""
        backend, tokens, parts = self.backend, np.arange(len(run.sentence)), [projected]
        for step in (-1, 1):
            beside = (tokens + step).clip(0, len(tokens) - 1)
            is_inside = (beside != tokens) & (run.sentence[beside] == run.sentence)
            parts.append(backend.take(projected, beside) * backend.array(is_inside[:, None]))
        hidden = backend.relu(self._linear("context", backend.concat(parts, 1)))
        return projected + self._linear("context.out", backend.dropout(hidden, 0.3))

    def kind_scores(self, run: Run, states: Array) -> Array:
        """[tokens, 3]"""
        opens = np.diff(run.sentence, prepend=-1) != 0
        excluded = np.outer(opens, [0, _IMPOSSIBLE, _IMPOSSIBLE])
        hidden = self.backend.relu(self._linear("kind.hidden", states))
        return self._linear("kind", hidden) + self.backend.array(excluded)

    def edge_scores(self, run: Run, states: Array, pairs: Junctions, edge: Edge) -> Array:
        """[pairs, reach]: the tokens from the edge's origin outward."""
        backend, (origin, step), steps = self.backend, pairs.origin(edge), np.arange(REACH[edge])
        options = (wanted := origin[:, None] + step * steps).clip(0, len(run.sentence) - 1)
        is_inside = (options == wanted) & (run.sentence[options] == run.sentence[origin, None])
        known = [backend.take(states, each) for each in (pairs.right_start, origin, pairs.left_end)]
        query = self._linear(f"{edge}.query", backend.concat(known, 1))[:, None]
        keys = backend.take(self._linear(f"{edge}.key", states), options)
        clues = _clues(run, origin, options, step).reshape(-1, _CLUES)
        hidden = backend.sum_rows(self.weights[f"{edge}.clues"], clues).reshape(keys.shape)
        hidden = hidden + self.weights[f"{edge}.distances"] + keys + query[..., :_EDGE_WIDTH]
        agreement = (keys * query[..., _EDGE_WIDTH:]).sum(-1) / _EDGE_WIDTH**0.5
        scores = self._linear(f"{edge}.score", backend.relu(hidden))[..., 0] + agreement
        return scores + backend.array(_IMPOSSIBLE * ~is_inside)

    def order_scores(self, states: Array, pairs: Junctions) -> Array:
        """[pairs]: above 0 where the ATTR comes before the HEAD."""
        edges = self.backend.concat([self.backend.take(states, each) for each in pairs], 1)
        return self._linear("order", self.backend.relu(self._linear("order.hidden", edges)))[:, 0]

    def _linear(self, name: str, inputs: Array) -> Array:
        weights = self.weights
        return self.backend.linear(inputs, weights[f"{name}.weight"], weights[f"{name}.bias"])


def _clues(run: Run, origin: Ints, options: Ints, step: int) -> Ints:
    """[pairs, reach, clues]: how whole the span from the origin to each option looks."""
    first, last = np.minimum(origin[:, None], options), np.maximum(origin[:, None], options)
    steps, is_word = np.arange(options.shape[1]), ~run.is_mark[options]
    governor = (run.head[options] - origin[:, None]) * step
    # [pairs, span, token]
    is_governed = (governor[:, None] >= 0) & (governor[:, None] <= steps[:, None])
    is_member = steps <= steps[:, None]
    clues = (
        (is_member & ~is_governed & is_word[:, None]).sum(2),
        (~is_member & is_governed & is_word[:, None]).sum(2),
        np.abs(run.bracket_depth[last + 1] - run.bracket_depth[first]),
        (run.quotes[last + 1] - run.quotes[first]) % 2,
        run.commas[last + 1] - run.commas[first],
        (run.head[origin, None] >= first) & (run.head[origin, None] <= last),
    )
    values: Ints = np.stack(clues, -1).clip(max=_CLUE_VALUES - 1)
    return values + _CLUE_VALUES * np.arange(_CLUES)


def initial_weights(vector_width: int, random: np.random.Generator) -> dict[str, Floats]:
    weights = {"norm.weight": np.ones(_WIDTH), "norm.bias": np.zeros(_WIDTH)}
    layers = {
        "project": (vector_width, _WIDTH),
        "context": (3 * _WIDTH, _WIDTH),
        "context.out": (_WIDTH, _WIDTH),
        "kind.hidden": (_WIDTH, _EDGE_WIDTH),
        "kind": (_EDGE_WIDTH, 3),
        "order.hidden": (4 * _WIDTH, _EDGE_WIDTH),
        "order": (_EDGE_WIDTH, 1),
    }
    for edge, reach in REACH.items():
        layers[f"{edge}.query"] = 3 * _WIDTH, 2 * _EDGE_WIDTH
        layers[f"{edge}.key"] = _WIDTH, _EDGE_WIDTH
        layers[f"{edge}.score"] = _EDGE_WIDTH, 1
        weights[f"{edge}.clues"] = random.normal(0, 0.1, (_CLUES * _CLUE_VALUES, _EDGE_WIDTH))
        weights[f"{edge}.distances"] = random.normal(0, 0.1, (reach, _EDGE_WIDTH))
    for name, (inputs, outputs) in layers.items():
        weights[f"{name}.weight"] = random.uniform(-1, 1, (outputs, inputs)) / inputs**0.5
        weights[f"{name}.bias"] = np.zeros(outputs)
    weights["kind.bias"][NOTHING] = 4
    return {name: values.astype(np.float32) for name, values in weights.items()}
