"""Choosing thresholds and calibrating confidences on dev."""

from collections.abc import Callable, Sequence

import numpy as np
from sklearn.isotonic import IsotonicRegression

from corefinery.core.resolution import Example, Resolution
from corefinery.resolvers.common.decoding import Decoding
from corefinery.resolvers.common.labelled import corefer
from corefinery.scoring.scores import score_clusters
from corefinery.scoring.settings import ScoreSettings

Scored = tuple[Example, Callable[[Decoding], Resolution]]
"""A document whose pairs have been scored, so that only decoding remains."""

_THRESHOLDS = (0.2, 0.24, 0.28, 0.32, 0.36, 0.4, 0.45, 0.5)
_MIN_LINKS_TO_CALIBRATE = 500


def tune(decoding: Decoding, dev: Sequence[Scored]) -> Decoding:
    """Take the thresholds with the best CoNLL score, and the defaults where dev cannot tell."""
    settings = ScoreSettings(singletons="keep" if decoding.detector_knows_singletons else "drop")

    def conll(candidate: Decoding) -> float:
        answers = (
            (example.annotation.clusters, decode(candidate).clusters(example.parse))
            for example, decode in dev
        )
        return score_clusters(answers, settings).conll

    for name in ("link_threshold", "singleton_threshold")[: 1 + decoding.detector_knows_singletons]:
        options = [decoding, *(decoding.model_copy(update={name: t}) for t in _THRESHOLDS)]
        decoding = max(options, key=conll)
    return _calibrated(decoding, dev)


def _calibrated(decoding: Decoding, dev: Sequence[Scored]) -> Decoding:
    raw: list[float] = []
    is_right: list[bool] = []
    for example, decode in dev:
        resolution = decode(decoding)
        entities = example.gold_entities(resolution.first, resolution.after)
        linked = np.flatnonzero(resolution.antecedent >= 0)
        raw += resolution.confidence[linked].tolist()
        is_right += corefer(entities, resolution.antecedent[linked], linked).tolist()
    if len(raw) < _MIN_LINKS_TO_CALIBRATE:
        return decoding
    curve = IsotonicRegression(y_min=0.01, y_max=0.99).fit(raw, is_right)
    points = tuple(zip(curve.X_thresholds_.tolist(), curve.y_thresholds_.tolist(), strict=True))
    return decoding.model_copy(update={"calibration": points})
