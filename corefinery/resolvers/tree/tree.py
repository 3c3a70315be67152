"""A decision tree that is stored as JSON and applied with NumPy alone."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corefinery.core.arrays import Floats
from corefinery.resolvers.tree.features import NUMERIC, THREE_VALUED, Values
from corefinery.resolvers.tree.grammatical import AGREEMENT


class Node(NamedTuple):
    """Tests `feature <= value` for a numeric feature, and `feature == value` for the others."""

    pairs: int
    coreferent: int
    """Of the training pairs that reached the node."""
    feature: str = ""
    """Empty in a leaf."""
    value: int = 0
    yes: int = 0
    no: int = 0

    def question(self) -> str:
        if self.feature in NUMERIC:
            return f"{self.feature} <= {self.value}"
        if self.feature in THREE_VALUED:
            return f"{self.feature} is {AGREEMENT[self.value]}"
        return self.feature


@dataclass(frozen=True)
class DecisionTree:
    nodes: tuple[Node, ...]
    """The root is first, and children come after their parent."""

    @cached_property
    def features(self) -> tuple[str, ...]:
        """Those that the tree tests."""
        return tuple(self.first_depths())

    def probability(self, values: Values, names: Sequence[str]) -> Floats:
        """Each pair's Laplace-corrected chance of coreference. `names` labels the rows."""
        columns = dict(zip(names, values, strict=True))
        chances = np.empty(values.shape[1], dtype=np.float32)
        waiting = [(self.nodes[0], np.arange(len(chances)))]
        while waiting:
            node, pairs = waiting.pop()
            if not node.feature:
                chances[pairs] = (node.coreferent + 1) / (node.pairs + 2)
            elif len(pairs):
                found = columns[node.feature][pairs]
                yes = found <= node.value if node.feature in NUMERIC else found == node.value
                waiting += [(self.nodes[node.yes], pairs[yes]), (self.nodes[node.no], pairs[~yes])]
        return chances

    def first_depths(self) -> dict[str, int]:
        """The level at which each feature is first tested, from 1 at the root, shallowest first."""
        depths: dict[str, int] = {}
        level, depth = [self.nodes[0]], 1
        while level := [node for node in level if node.feature]:
            for node in level:
                depths.setdefault(node.feature, depth)
            level = [self.nodes[child] for node in level for child in (node.yes, node.no)]
            depth += 1
        return depths

    def describe(self, levels: int) -> str:
        """The top of the tree as indented text."""
        return "\n".join(self._lines(self.nodes[0], "", 0, levels))

    def _lines(self, node: Node, answer: str, depth: int, levels: int) -> Iterator[str]:
        verdict = "link" if 2 * node.coreferent > node.pairs else "no link"
        text = f"{node.question()}?" if node.feature else verdict
        yield f"{'  ' * depth}{answer}{text}  ({node.coreferent:,} of {node.pairs:,} corefer)"
        if node.feature and depth + 1 < levels:
            yield from self._lines(self.nodes[node.yes], "yes: ", depth + 1, levels)
            yield from self._lines(self.nodes[node.no], "no: ", depth + 1, levels)

    def save(self, path: Path) -> None:
        nodes = ",\n".join(json.dumps(node._asdict()) for node in self.nodes)
        path.write_text(f"[\n{nodes}\n]\n")

    @classmethod
    def load(cls, path: Path) -> "DecisionTree":
        return cls(tuple(Node(**node) for node in json.loads(path.read_bytes())))
