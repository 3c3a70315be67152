"""The network's prediction for an utterance: tags, names, lemmas and both kinds of tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from corefinery.core.arrays import Floats
from corefinery.parsing.transcripts.network import CATEGORY, ROLE, Network, Scorer
from corefinery.parsing.transcripts.trees import Range, Tree, best_bracketing, best_governors

_EMPTY_LABEL_PENALTY = 0.5
"""A bonus for every constituent label.

Spans are scored one by one, which by itself leaves too many without a label.
"""


@dataclass(frozen=True, eq=False)
class Prediction:
    """One utterance's layers of analysis. Each is decoded when it is first asked for."""

    words: Sequence[str]
    network: Network
    scorer: Scorer

    def column(self, name: str) -> list[str]:
        """Each word's likeliest label in a column, such as `tag` or `chunk`."""
        return self.network.best(name, self.scorer.column(name))

    def probability(self, column: str, probabilities: Floats, label: str) -> Floats:
        """One label's share of a distribution; 0 if training never saw the label."""
        is_label = np.array([own == label for own in self.network.labels[column]], dtype=np.float32)
        return probabilities @ is_label

    @cached_property
    def tags(self) -> list[tuple[str, str]]:
        return split_tags(self.column("tag"))

    @cached_property
    def entities(self) -> list[str]:
        return self.column("entity")

    @cached_property
    def lemmas(self) -> list[str]:
        rules = (rule.partition(">") for rule in self.column("lemma"))
        return [
            (word.removesuffix(old) + new if word.endswith(old) else "") or word
            for word, (old, _, new) in zip(self.words, rules, strict=True)
        ]

    @cached_property
    def arcs(self) -> Floats:
        """[words, 1 + words]: the probability of each governor, the root first."""
        return softmax(self.scorer.arcs())

    @cached_property
    def governors(self) -> list[int]:
        return best_governors(self.arcs)

    @cached_property
    def relations(self) -> list[str]:
        scores = self.scorer.relations(self.scorer.states[np.array(self.governors) + 1])
        return [
            "root" if governor < 0 else "dep" if label == "root" else label
            for governor, label in zip(
                self.governors, self.network.best("relation", scores), strict=True
            )
        ]

    @cached_property
    def chart(self) -> Floats:
        """[first, after, columns]: the scores of every span."""
        first, after = np.triu_indices(len(self.words) + 1, 1)
        scores = self.scorer.spans(first, after)
        chart = np.zeros((len(self.words) + 1,) * 2 + scores.shape[1:], dtype=np.float32)
        chart[first, after] = scores
        return chart

    @cached_property
    def tree(self) -> Tree:
        scores = self.chart[..., CATEGORY] - self.chart[..., CATEGORY][..., :1]
        scores[..., 1:] += _EMPTY_LABEL_PENALTY
        labels, best = self.network.labels["category"], scores.argmax(axis=-1)
        spans = best_bracketing(scores.max(axis=-1))
        return {span: labels[best[span]] for span in spans if best[span]}

    def role_probabilities(self, span: Range) -> tuple[float, float]:
        """The probabilities that a constituent is an apposition's HEAD, and its ATTR."""
        _, head, attribute = softmax(self.chart[span][ROLE]).tolist()
        return head, attribute


def split_tags(column: list[str]) -> list[tuple[str, str]]:
    """Each word's universal tag and its Penn tag."""
    return [tag.partition(" ")[::2] for tag in column]


def predict_utterances(network: Network, utterances: Sequence[Sequence[str]]) -> list[Prediction]:
    scorers = network.read(utterances)
    return [Prediction(w, network, scorer) for w, scorer in zip(utterances, scorers, strict=True)]


def softmax(scores: NDArray[np.floating]) -> Floats:
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return shares
