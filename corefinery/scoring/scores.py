"""From summed counts to recall, precision and F1, in percent."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefinery.core.document import Clusters
from corefinery.scoring.counts import COUNTED, Counts, count_document
from corefinery.scoring.settings import ScoreSettings

TITLES = {
    "muc": "MUC",
    "b_cubed": "B-cubed",
    "ceaf_m": "CEAF-m",
    "ceaf_e": "CEAF-e",
    "lea": "LEA",
    "mentions": "Mentions",
    "blanc": "BLANC",
    "conll": "CoNLL",
}
METRICS = tuple(TITLES)
_CONLL_PARTS = [METRICS.index(metric) for metric in ("muc", "b_cubed", "ceaf_e")]


class Score(NamedTuple):
    recall: float
    precision: float
    f1: float


@dataclass(frozen=True)
class Scores:
    metrics: dict[str, Score]
    """Every metric but the CoNLL mean, which has no recall or precision."""
    conll: float

    def f1(self, metric: str) -> float:
        return self.conll if metric == "conll" else self.metrics[metric].f1

    def as_json(self) -> dict[str, object]:
        return {name: score._asdict() for name, score in self.metrics.items()} | {
            "conll": self.conll
        }


def score_clusters(
    documents: Iterable[tuple[Clusters, Clusters]], settings: ScoreSettings
) -> Scores:
    """Score (key, response) pairs as one corpus."""
    return score_counts(count_document(key, response, settings) for key, response in documents)


def score_counts(documents: Iterable[Counts]) -> Scores:
    """Sum the documents' counts, then divide, as the standard scorers do."""
    table = percentages(sum(documents, np.zeros((len(COUNTED), 4))))
    metrics = {name: Score(*row) for name, row in zip(METRICS, table.tolist(), strict=True)}
    conll = metrics.pop("conll").f1
    return Scores(metrics, conll)


def percentages(totals: Counts) -> NDArray[np.float64]:
    """Turn totals of shape (..., COUNTED, 4) into scores of shape (..., METRICS, 3)."""
    recall = _divide(totals[..., 0], totals[..., 1])
    precision = _divide(totals[..., 2], totals[..., 3])
    f1 = _divide(2 * recall * precision, recall + precision)
    table = 100 * np.stack((recall, precision, f1), axis=-1)
    # BLANC averages its halves, but leaves out a half of which the key has no pairs.
    in_key = totals[..., -2:, 1:2] > 0
    blanc = _divide(
        (table[..., -2:, :] * in_key).sum(axis=-2, keepdims=True),
        in_key.sum(axis=-2, keepdims=True),
    )
    conll = table[..., _CONLL_PARTS, :].mean(axis=-2, keepdims=True)
    return np.concatenate((table[..., :-2, :], blanc, conll), axis=-2)


def _divide(top: NDArray[np.float64], bottom: NDArray[np.float64]) -> NDArray[np.float64]:
    return top / np.where(bottom == 0, np.inf, bottom)
