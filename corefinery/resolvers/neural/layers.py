"""The network's dimensions and weights, and the layers that its parts are built from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import BaseModel

from corefinery.core.arrays import Floats, Ints
from corefinery.mentions.attributes import ENTITY_TYPES
from corefinery.ml.backend import Array, Backend
from corefinery.ml.boosting import MAX_CATEGORIES
from corefinery.ml.columns import Columns, categorical_positions
from corefinery.ml.encoders.encoding import KEPT_LAYERS
from corefinery.resolvers.neural.candidates import EDGE_CLUES, TOKEN_FEATURES

IMPOSSIBLE = -1e4
"""The score of an option that does not exist."""
DISTANCE_BUCKETS = 32
ENTITY_FEATURES = (
    "size", "recent size", "to latest", "is latest", "names", "pronouns", "same pronoun",
    "same key", "same string", "same number", "same gender", "same voice",
)  # fmt: skip


class Shape(BaseModel, frozen=True):
    """What a network reads, and how wide it is."""

    vector_width: int
    attention_width: int
    """0 for an encoder that gives no attention weights."""
    mention_features: tuple[str, ...]
    pair_features: tuple[str, ...]
    width: int


@dataclass(frozen=True, eq=False)
class Layers:
    """Named weights, as arrays of the backend."""

    shape: Shape
    weights: dict[str, Array]
    backend: Backend

    def linear(self, name: str, inputs: Array) -> Array:
        weight, bias = self.weights[f"{name}.weight"], self.weights.get(f"{name}.bias")
        return self.backend.linear(inputs, weight, bias)

    def embed(self, name: str, positions: Ints) -> Array:
        return self.backend.take(self.weights[name], positions)

    def columns(self, name: str, features: Sequence[str], columns: Columns) -> Array:
        """A linear layer over named feature columns, in which categories count as one-hot."""
        numeric, categorical = _by_kind(features)
        values = np.array([columns[feature] for feature in numeric], dtype=np.float32)
        # Counts and distances have long tails, and zero is often a case of its own.
        inputs = np.concatenate((np.arcsinh(values) / 2, values == 0)).T
        outputs = self.linear(f"{name}.numbers", self.backend.array(inputs))
        if categorical:
            codes = np.column_stack([columns[feature] % MAX_CATEGORIES for feature in categorical])
            codes = codes + MAX_CATEGORIES * np.arange(len(categorical))
            outputs = outputs + self.backend.sum_rows(self.weights[f"{name}.categories"], codes)
        return outputs

    def spread(self, rows: Array, is_filled: np.ndarray, filler: Sequence[float] | float) -> Array:
        """Put the rows, in order, in the filled places of a grid, and the filler in the others."""
        last = self.backend.array(np.full((1, rows.shape[1]), filler))
        places = np.full(is_filled.shape, len(rows))
        places[is_filled] = np.arange(len(rows))
        return self.backend.take(self.backend.concat((rows, last)), places)


def initial_weights(shape: Shape, random: np.random.Generator) -> dict[str, Floats]:
    """Every weight of an untrained network."""
    width, half, quarter = shape.width, shape.width // 2, shape.width // 4
    weights = {"mean": np.zeros(shape.vector_width), "deviation": np.ones(shape.vector_width)}
    weights |= {"norm.weight": np.ones(width), "norm.bias": np.zeros(width)}

    def linear(name: str, inputs: int, outputs: int) -> None:
        bound = max(inputs, 1) ** -0.5
        weights[f"{name}.weight"] = random.uniform(-bound, bound, (outputs, inputs))
        weights[f"{name}.bias"] = random.uniform(-bound, bound, outputs)

    def columns(name: str, features: Sequence[str], outputs: int) -> None:
        numeric, categorical = _by_kind(features)
        linear(f"{name}.numbers", 2 * len(numeric), outputs)
        size = len(categorical) * MAX_CATEGORIES, outputs
        weights[f"{name}.categories"] = random.normal(0, 0.05, size)

    linear("project", shape.vector_width, width)
    columns("token_columns", TOKEN_FEATURES, width)
    columns("mention_columns", shape.mention_features, width)
    linear("compose", 5 * width, width)
    linear("detect", width, 2)
    linear("classify", width, max(ENTITY_TYPES.values()) + 1)
    for edge in ("edges.0", "edges.1"):
        linear(f"{edge}.mention", width, 2 * quarter)
        linear(f"{edge}.inside", width, quarter)
        linear(f"{edge}.outside", width, quarter)
        linear(f"{edge}.score", quarter, 2)
        del weights[f"{edge}.outside.bias"]
        sizes = {"clues": 2 * EDGE_CLUES, "distances": DISTANCE_BUCKETS, "branches": MAX_CATEGORIES}
        for table, size in sizes.items():
            weights[f"{edge}.{table}"] = random.normal(0, 0.1, (size, quarter))
    linear("rough.anaphor", width, half + KEPT_LAYERS + 3)
    linear("rough.antecedent", width, half)
    linear("fine.anaphor", width, 2 * half)
    linear("fine.antecedent", width, 2 * half)
    linear("fine.product", half, half)
    linear("fine.attention", shape.attention_width, half)
    linear("fine.similarity", KEPT_LAYERS, half)
    columns("fine.columns", shape.pair_features, half)
    linear("fine.own", half, quarter)
    linear("fine.rivals", half, quarter)
    linear("fine.score", quarter, 1)
    linear("entities.member", width, quarter)
    linear("entities.anaphor", width, 2 * quarter)
    columns("entities.columns", ENTITY_FEATURES, quarter)
    linear("entities.combine", 3 * quarter + 3, quarter)
    linear("entities.score", quarter, 1)
    weights["entities.score.weight"][:] = 0
    return {name: values.astype(np.float32) for name, values in weights.items()}


def _by_kind(features: Sequence[str]) -> tuple[list[str], list[str]]:
    """The numeric features, and the categorical ones."""
    categorical = [features[position] for position in categorical_positions(features)]
    return [feature for feature in features if feature not in categorical], categorical
