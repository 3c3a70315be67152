"""From probabilities of pairs to links."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from pydantic import BaseModel

from corefinery.core.arrays import Floats, Ints
from corefinery.core.resolution import Resolution
from corefinery.mentions.table import Mentions
from corefinery.resolvers.common.known_links import Links, complete_links
from corefinery.resolvers.common.pairs import Pairs
from corefinery.resolvers.common.traits import Traits

_MIN_REMAINING = 0.2


class Decoding(BaseModel, frozen=True):
    """What is tuned on dev."""

    link_threshold: float = 0.3
    singleton_threshold: float = 0.5
    detector_knows_singletons: bool
    calibration: tuple[tuple[float, float], ...] = ((0.0, 0.0), (1.0, 1.0))
    """Points of the curve from a link's raw probability to its share of right links."""

    def resolution(
        self, mentions: Mentions, antecedent: Ints, support: Floats, is_mention: Floats
    ) -> Resolution:
        """Keep the linked mentions, and those whose probability makes them singletons."""
        links = complete_links(Links(mentions, antecedent, support, is_mention))
        mentions, antecedent, support, is_mention = links
        is_linked = antecedent >= 0
        kept = (is_mention > self.singleton_threshold) | is_linked
        kept[antecedent[is_linked]] = True
        renumbered = np.where(is_linked, np.cumsum(kept)[antecedent] - 1, -1)
        raw, calibrated = zip(*self.calibration, strict=True)
        confidence = np.interp(support, raw, calibrated).astype(np.float32)
        return mentions.take(kept).resolution(renumbered[kept], confidence[kept])


def link(
    pairs: Pairs, probabilities: Floats, traits: Sequence[Traits], threshold: float
) -> tuple[Ints, Floats]:
    """Join each mention, in order, to the entity with the most probability, if above `threshold`.

    Entities that the mention contradicts are out, and the others share their probability.
    Returns each mention's likeliest antecedent in its entity, or -1, and the entity's probability.
    """
    entity = list(range(len(traits)))
    entity_traits = list(traits)
    antecedents = np.full(len(traits), -1)
    support = np.full(len(traits), np.nan, dtype=np.float32)
    for anaphor, candidates in _likeliest_first(pairs, probabilities):
        totals: defaultdict[int, float] = defaultdict(float)
        ruled_out = 0.0
        for antecedent, probability in candidates:
            if traits[anaphor].allows(entity_traits[entity[antecedent]]):
                totals[entity[antecedent]] += probability
            else:
                ruled_out += probability
        best = max(totals, key=totals.__getitem__, default=-1)
        share = totals[best] / max(1 - ruled_out, _MIN_REMAINING)
        if share > threshold:
            entity[anaphor] = best
            entity_traits[best] = entity_traits[best].joined(traits[anaphor])
            antecedents[anaphor] = next(a for a, _ in candidates if entity[a] == best)
            support[anaphor] = share
    return antecedents, support


def _likeliest_first(
    pairs: Pairs, probabilities: Floats
) -> Iterator[tuple[int, list[tuple[int, float]]]]:
    """Each anaphor in turn, with its antecedents and their probabilities."""
    for block in pairs.blocks():
        own, chances = pairs.take(block), probabilities[block]
        order = np.lexsort((-chances, own.anaphor))
        options = zip(own.antecedent[order].tolist(), chances[order].tolist(), strict=True)
        anaphors, counts = np.unique(own.anaphor, return_counts=True)
        for anaphor, count in zip(anaphors.tolist(), counts.tolist(), strict=True):
            yield anaphor, list(islice(options, count))
