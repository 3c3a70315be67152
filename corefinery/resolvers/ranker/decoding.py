"""From probabilities of pairs to links."""

from collections import defaultdict

import numpy as np
from pydantic import BaseModel

from corefinery.arrays import Floats, Ints
from corefinery.mentions.table import Mentions
from corefinery.resolvers.ranker.pairs import Pairs
from corefinery.resolvers.resolution import Resolution

_NEGLIGIBLE = 0.01


class Decoding(BaseModel, frozen=True):
    """What is tuned on dev."""

    link_threshold: float = 0.35
    singleton_threshold: float = 0.5
    detector_knows_singletons: bool
    calibration: tuple[tuple[float, float], ...] = ((0.0, 0.0), (1.0, 1.0))
    """Points of the curve from a link's raw probability to its share of right links."""

    def resolution(
        self, mentions: Mentions, antecedent: Ints, support: Floats, is_mention: Floats
    ) -> Resolution:
        """Keep the linked mentions, and those whose probability makes them singletons."""
        is_linked = antecedent >= 0
        kept = (is_mention > self.singleton_threshold) | is_linked
        kept[antecedent[is_linked]] = True
        renumbered = np.where(is_linked, np.cumsum(kept)[antecedent] - 1, -1)
        raw, calibrated = zip(*self.calibration, strict=True)
        confidence = np.interp(support, raw, calibrated).astype(np.float32)
        return mentions.take(kept).resolution(renumbered[kept], confidence[kept])


def link(pairs: Pairs, probabilities: Floats, count: int, threshold: float) -> tuple[Ints, Floats]:
    """Join each mention, in order, to the entity with the most probability, if above `threshold`.

    Returns each mention's likeliest antecedent in that entity, or -1, and the entity's probability.
    """
    order = np.lexsort((-probabilities, pairs.anaphor))
    order = order[probabilities[order] > _NEGLIGIBLE]
    options: defaultdict[int, list[tuple[int, float]]] = defaultdict(list)
    columns = (pairs.anaphor, pairs.antecedent, probabilities)
    for anaphor, antecedent, probability in zip(*(c[order].tolist() for c in columns), strict=True):
        options[anaphor].append((antecedent, probability))

    entity = list(range(count))
    antecedents = np.full(count, -1)
    support = np.full(count, np.nan, dtype=np.float32)
    for anaphor, candidates in options.items():
        totals: defaultdict[int, float] = defaultdict(float)
        for antecedent, probability in candidates:
            totals[entity[antecedent]] += probability
        best = max(totals, key=totals.__getitem__)
        if totals[best] > threshold:
            entity[anaphor] = best
            antecedents[anaphor] = next(a for a, _ in candidates if entity[a] == best)
            support[anaphor] = totals[best]
    return antecedents, support
