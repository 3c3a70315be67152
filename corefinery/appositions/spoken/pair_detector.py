"""The detector for transcripts: boosted trees score the network's candidates as whole pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from corefinery.appositions.spoken.pair_features import Candidates
from corefinery.appositions.written.detector import compete
from corefinery.appositions.written.training import softmax_loss
from corefinery.core.arrays import encode
from corefinery.ml.boosting import Forest, train_forest
from corefinery.parsing.transcripts.utterance import Pair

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


@dataclass(frozen=True, eq=False)
class PairDetector:
    pairs: Forest
    head_last: Forest

    @classmethod
    def load(cls, folder: Path) -> "PairDetector":
        return cls(*(Forest.load(folder / f"{name}.safetensors") for name in ("pairs", "order")))

    def save(self, folder: Path) -> None:
        self.pairs.save(folder / "pairs.safetensors")
        self.head_last.save(folder / "order.safetensors")

    def find(
        self, utterances: Sequence[Candidates], min_confidence: float = MIN_CONFIDENCE
    ) -> list[dict[Pair, float]]:
        """Each utterance's appositions with their confidence. No two of them cross."""
        found: list[dict[Pair, float]] = [{} for _ in utterances]
        rows = _rows(utterances)
        if not rows:
            return found
        features = np.concatenate([own.features for own in utterances if len(own.edges)])
        confidence = compete(self.pairs.score(features), encode((r[0], r[2]) for r in rows))
        sure = np.argsort(-confidence, kind="stable")[: np.sum(confidence >= min_confidence)]
        for row, is_head_last in zip(sure, self.head_last.score(features[sure]) > 0, strict=True):
            utterance, first, junction, after = rows[row]
            phrases = [(first, junction), (junction, after)]
            pair = Pair(*(phrases[::-1] if is_head_last else phrases))
            if not any(_conflict(pair, other) for other in found[utterance]):
                found[utterance][pair] = float(confidence[row])
        return found


def train_pair_detector(
    utterances: Sequence[Candidates], gold: Sequence[Sequence[Pair]]
) -> PairDetector:
    """The candidates must come from a network that was not trained on these utterances."""
    rows = _rows(utterances)
    features = np.concatenate([own.features for own in utterances if len(own.edges)])
    head_first, head_last = np.array(
        [((left, right) in pairs, (right, left) in pairs) for pairs, left, right in (
            (gold[utterance], (first, junction), (junction, after))
            for utterance, first, junction, after in rows
        )]
    ).T  # fmt: skip
    is_pair = head_first | head_last
    loss = softmax_loss(is_pair, encode((row[0], row[2]) for row in rows))
    return PairDetector(
        train_forest(features, loss, trees=_PAIR_TREES, settings=_SETTINGS),
        train_forest(features[is_pair], head_last[is_pair], trees=_ORDER_TREES, settings=_SETTINGS),
    )


def _rows(utterances: Sequence[Candidates]) -> list[tuple[int, int, int, int]]:
    return [
        (number, first, junction, after)
        for number, own in enumerate(utterances)
        for first, junction, after in own.edges.tolist()
    ]


def _conflict(one: Pair, other: Pair) -> bool:
    """Two appositions may share a phrase or nest, but not a junction or part of a phrase."""
    crosses = any(a < c < b < d or c < a < d < b for a, b in one for c, d in other)
    return crosses or max(one)[0] == max(other)[0]
