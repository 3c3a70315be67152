"""An utterance's constituency and dependency trees: decoded from scores, and walked."""

import numpy as np

from corefinery.core.arrays import Floats

Range = tuple[int, int]
"""`(first, after)` among an utterance's words."""
Tree = dict[Range, str]
"""Each constituent's label. A unary chain is one constituent, such as `S+VP`."""


def best_bracketing(chart: Floats) -> list[Range]:
    """The spans of the binary tree with the highest sum of `chart[first, after]`."""
    words = len(chart) - 1
    total, split = chart.copy(), np.zeros(chart.shape, dtype=np.int64)
    for length in range(2, words + 1):
        first = np.arange(words - length + 1)
        middle = first[:, None] + np.arange(1, length)
        halves = total[first[:, None], middle] + total[middle, first[:, None] + length]
        split[first, first + length] = first + 1 + halves.argmax(axis=1)
        total[first, first + length] += halves.max(axis=1)
    spans = [(0, words)]
    for start, end in spans:
        if end - start > 1:
            cut = int(split[start, end])
            spans += [(start, cut), (cut, end)]
    return spans


def best_governors(arcs: Floats) -> list[int]:
    """A tree from `arcs[word, 1 + governor]`, the surest words choosing first; -1 is the root."""
    root = int(arcs[:, 0].argmax())
    governors = [-1] * len(arcs)
    top = np.arange(len(arcs))
    for word in np.argsort(-arcs[:, 1:].max(axis=1), kind="stable").tolist():
        if word != root:
            is_below = top == word
            governors[word] = int(np.where(is_below, -np.inf, arcs[word, 1:]).argmax())
            top[is_below] = top[governors[word]]
    return governors


def parents(tree: Tree) -> dict[Range, Range | None]:
    """The constituent directly above each, from the top down and left to right."""
    parent: dict[Range, Range | None] = {}
    above: list[Range] = []
    for span in sorted(tree, key=lambda span: (span[0], -span[1])):
        while above and above[-1][1] < span[1]:
            above.pop()
        parent[span] = above[-1] if above else None
        above.append(span)
    return parent


def is_noun_phrase(label: str) -> bool:
    return "NP" in label.partition("_")[0].split("+")
