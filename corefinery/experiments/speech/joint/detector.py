"""Joint pairs: the transcript network proposes pairs of phrases, and two forests judge them.

One scores the pairs, which compete at each junction. The other tells which phrase is the HEAD.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corefinery.core.arrays import Floats, Ints, encode
from corefinery.experiments.speech.joint.candidates import (
    Edges,
    GoldParse,
    Junctions,
    propose_candidates,
    sibling_noun_phrases,
)
from corefinery.experiments.speech.joint.pair_features import describe_pairs
from corefinery.knowledge.lexicon import Lexicon
from corefinery.ml.boosting import Forest, compete, competing_loss, train_forest
from corefinery.ml.columns import Columns, pick
from corefinery.parsing.transcripts.prediction import Prediction
from corefinery.training.transcripts.utterance import Pair

MIN_CONFIDENCE = 0.2
_SETTINGS = {
    "extra_trees": True,
    "learning_rate": 0.08,
    "num_leaves": 12,
    "min_data_in_leaf": 20,
    "feature_fraction": 0.4,
    "lambda_l2": 10,
}
_PAIR_TREES = 250
_ORDER_TREES = 100


class Candidates(NamedTuple):
    """One utterance's candidates, with their features."""

    edges: list[Edges]
    names: tuple[str, ...]
    features: Floats  # [edges, names]


class Batch(NamedTuple):
    """The candidates of many utterances, one a row."""

    utterance: list[int]
    edges: list[Edges]
    features: Columns

    @classmethod
    def of(cls, utterances: Sequence[Candidates]) -> "Batch":
        filled = [own for own in utterances if own.edges]
        if not filled:
            return cls([], [], {})
        matrix = np.concatenate([own.features for own in filled])
        return cls(
            [number for number, own in enumerate(utterances) for _ in own.edges],
            [edges for own in filled for edges in own.edges],
            dict(zip(filled[0].names, matrix.T, strict=True)),
        )

    def rivals(self) -> Ints:
        """A number for each row, which the candidates at one junction share."""
        return encode(zip(self.utterance, (edges.junction for edges in self.edges), strict=True))


def find_candidates(
    prediction: Prediction, lexicon: Lexicon, gold: GoldParse | None = None
) -> Candidates:
    """Propose and describe an utterance's candidates.

    A treebank's parse adds candidates and features, so it needs a detector of its own.
    """
    junctions = Junctions(prediction)
    siblings = sibling_noun_phrases(gold.tree) if gold else ()
    edges = sorted({*propose_candidates(prediction, junctions), *siblings})
    rows = list(describe_pairs(edges, prediction, junctions, lexicon, gold))
    names = tuple(rows[0]) if rows else ()
    return Candidates(edges, names, np.array([[*row.values()] for row in rows], np.float32))


@dataclass(frozen=True, eq=False)
class SpokenDetector:
    pairs: Forest
    """Scores a candidate as an apposition."""
    order: Forest
    """Scores above 0 where the ATTR comes before the HEAD."""

    def find(
        self, utterances: Sequence[Candidates], min_confidence: float = MIN_CONFIDENCE
    ) -> list[dict[Pair, float]]:
        """Each utterance's appositions with their confidence. No two of them cross."""
        found: list[dict[Pair, float]] = [{} for _ in utterances]
        batch = Batch.of(utterances)
        if not batch.edges:
            return found
        confidence = compete(self.pairs.score(batch.features), batch.rivals())
        best_first = np.argsort(-confidence, kind="stable")[: np.sum(confidence >= min_confidence)]
        orders = self.order.score(pick(batch.features, best_first))
        for row, attribute_leads in zip(best_first.tolist(), orders > 0, strict=True):
            edges, kept = batch.edges[row], found[batch.utterance[row]]
            pair = (
                Pair(edges.right, edges.left) if attribute_leads else Pair(edges.left, edges.right)
            )
            if not any(_conflict(pair, other) for other in kept):
                kept[pair] = float(confidence[row])
        return found


def _conflict(one: Pair, other: Pair) -> bool:
    """Whether two appositions share a junction or part of a phrase. A whole one they may share."""
    crosses = any(a < c < b < d or c < a < d < b for a, b in one for c, d in other)
    return crosses or max(one)[0] == max(other)[0]


def train_spoken_detector(
    utterances: Sequence[Candidates], gold: Sequence[Sequence[Pair]]
) -> SpokenDetector:
    """Train on candidates from a network that did not learn from these utterances."""
    batch = Batch.of(utterances)
    rows = list(zip(batch.edges, (gold[number] for number in batch.utterance), strict=True))
    head_leads = np.array([Pair(edges.left, edges.right) in pairs for edges, pairs in rows])
    attribute_leads = np.array([Pair(edges.right, edges.left) in pairs for edges, pairs in rows])
    is_pair = head_leads | attribute_leads
    pair_forest = train_forest(
        batch.features,
        competing_loss(is_pair, batch.rivals()),
        trees=_PAIR_TREES,
        settings=_SETTINGS,
    )
    order_forest = train_forest(
        pick(batch.features, is_pair),
        attribute_leads[is_pair],
        trees=_ORDER_TREES,
        settings=_SETTINGS,
    )
    return SpokenDetector(pair_forest, order_forest)
