"""From each constituent's two scores to labels, by thresholds that are tuned on dev."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from corefinery.parsing.transcripts.trees import Range
from corefinery.training.transcripts.utterance import Roles, pair_up

Scored = dict[Range, tuple[float, float]]
"""Each constituent's scores for HEAD and for ATTR."""

_LABELS_A_GOLD_LABEL = (0.3, 0.5, 0.7, 1, 1.3, 1.7, 2.2, 3, 4)


@dataclass(frozen=True)
class Thresholds:
    """The least scores at which a constituent is labelled HEAD, and ATTR."""

    head: float
    attribute: float
    max_gap: int
    """The most words that may stand between a HEAD and its ATTR."""

    @classmethod
    def tune(cls, scored: Sequence[Scored], gold: Sequence[Roles], max_gap: int) -> "Thresholds":
        """Maximise F over labelled spans, after unpaired ones are removed."""
        scores = np.array([pair for own in scored for pair in own.values()]).reshape(-1, 2)
        wanted = sum(map(len, gold))
        ranks = np.array(_LABELS_A_GOLD_LABEL) * wanted / 2
        steps = np.quantile(scores, np.maximum(1 - ranks / len(scores), 0), axis=0)
        lowest = cls(float(steps[:, 0].min()), float(steps[:, 1].min()), max_gap)
        likely = [{span: own[span] for span in lowest.raw_labels(own)} for own in scored]

        def f_score(thresholds: Thresholds) -> float:
            found = [(thresholds.labels(s), g) for s, g in zip(likely, gold, strict=True) if s]
            correct = sum(len(labels.items() & roles.items()) for labels, roles in found)
            return correct / (sum(len(labels) for labels, _ in found) + wanted)

        return max(
            (cls(head, other, max_gap) for head, other in product(*steps.T.tolist())), key=f_score
        )

    def raw_labels(self, scored: Scored) -> Roles:
        margins = {
            s: (head - self.head, other - self.attribute) for s, (head, other) in scored.items()
        }
        return {
            span: "HEAD" if head >= attribute else "ATTR"
            for span, (head, attribute) in margins.items()
            if max(head, attribute) >= 0
        }

    def labels(self, scored: Scored) -> Roles:
        """The raw labels, less each HEAD and ATTR that has no partner."""
        roles = self.raw_labels(scored)
        return {span: roles[span] for pair in pair_up(roles, self.max_gap) for span in pair}
