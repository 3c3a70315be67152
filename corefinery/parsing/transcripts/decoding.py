"""From scores to trees: CKY over spans, and dependency arcs without cycles."""

import numpy as np
from numpy.typing import NDArray

from corefinery.core.arrays import Floats
from corefinery.parsing.transcripts.utterance import Range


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


def softmax(scores: NDArray[np.floating]) -> Floats:
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return shares
