"""Labelled utterances as the arrays that the network learns from."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corefinery.core.arrays import Ints
from corefinery.parsing.transcripts.network import Inputs, UtteranceEncoder, encode_utterances
from corefinery.training.transcripts.utterance import ROLES, Utterance, snap

IGNORED = -100
"""The target that PyTorch's cross-entropy skips."""
_MIN_LABEL_COUNT = 10


class Example(NamedTuple):
    inputs: Inputs
    columns: dict[str, Ints]
    governor: Ints
    nodes: Ints  # [constituents, (first, after, category, role)]
    mentions: Ints  # [mentions, (first, after)]
    pairs: Ints  # [pairs, (left first, left after, right first, right after)]


def encode_examples(
    utterances: Sequence[Utterance], labels: dict[str, list[str]], encoder: UtteranceEncoder | None
) -> list[Example]:
    codes = {name: {label: code for code, label in enumerate(own)} for name, own in labels.items()}
    inputs = encode_utterances([utterance.words for utterance in utterances], encoder)
    return [_encode(*both, codes) for both in zip(utterances, inputs, strict=True)]


def _columns(utterance: Utterance) -> dict[str, list[str]]:
    assert utterance.syntax
    junction = [""] * len(utterance.words)
    for pair in utterance.pairs:
        junction[max(pair)[0]] = "HEAD" if pair.head > pair.attribute else "ATTR"
    return {**utterance.syntax.columns, "junction": junction}


def collect_labels(utterances: Sequence[Utterance]) -> dict[str, list[str]]:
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


def _encode(utterance: Utterance, inputs: Inputs, codes: dict[str, dict[str, int]]) -> Example:
    assert utterance.syntax
    tree = utterance.syntax.tree
    snapped = snap(utterance.roles, tree)
    role = {span: 1 + ROLES.index(label) for span, label in snapped.items()}
    nodes = [
        (*span, codes["category"].get(tree[span], IGNORED), role.get(span, 0)) for span in tree
    ]
    return Example(
        inputs,
        {
            name: np.array([codes[name].get(label, IGNORED) for label in column])
            for name, column in _columns(utterance).items()
        },
        np.array(utterance.syntax.governor) + 1,
        np.array(nodes, dtype=np.int64).reshape(-1, 4),
        np.array(utterance.syntax.mentions, dtype=np.int64).reshape(-1, 2),
        np.array([sorted(pair) for pair in utterance.pairs], dtype=np.int64).reshape(-1, 4),
    )
