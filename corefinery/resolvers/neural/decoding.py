"""From the network's scores to a resolution."""

import numpy as np

from corefinery.core.arrays import Floats, Ints
from corefinery.core.resolution import Resolution
from corefinery.mentions.candidates import Spans
from corefinery.mentions.describe import describe_mentions
from corefinery.ml.columns import roots
from corefinery.resolvers.common.decoding import Decoding, link
from corefinery.resolvers.common.traits import mention_traits
from corefinery.resolvers.neural.scoring import Scores


class Decoder:
    """Holds what does not depend on the thresholds, which tuning varies."""

    def __init__(self, scores: Scores) -> None:
        self._scores = scores
        self._order = np.lexsort((-scores.after, scores.first))
        heads = scores.candidates.mentions.head[scores.rows]
        spans = Spans(scores.first, scores.after, heads).take(self._order)
        mention_features = scores.candidates.mention_features
        traits = mention_traits(mention_features)
        self._traits = [traits[row] for row in scores.rows.tolist()]
        self._mentions = describe_mentions(
            scores.candidates.parse, *spans, mention_features.lexicon
        )

    def links(self, decoding: Decoding) -> tuple[Ints, Floats]:
        """The antecedent of each of the scores' rows, and its entity's probability."""
        scores = self._scores
        return link(scores.pairs, scores.probabilities, self._traits, decoding.link_threshold)

    def __call__(self, decoding: Decoding) -> Resolution:
        scores, order = self._scores, self._order
        links = self.links(decoding)
        if scores.candidates.are_given:
            is_mention = np.ones(len(order), dtype=np.float32)
        else:
            is_mention = scores.detected.max(1)[order]
        return decoding.resolution(self._mentions, *reorder_links(*links, order), is_mention)


def reorder_links(antecedent: Ints, support: Floats, order: Ints) -> tuple[Ints, Floats]:
    """Restate links for rows in a new order, keeping the entities.

    A predicted extent can put a mention before its antecedent. It then links to the latest earlier
    mention of its entity, if there is one.
    """
    entity, antecedent, support = roots(antecedent)[order], antecedent[order], support[order]
    antecedent = np.where(antecedent >= 0, np.argsort(order)[antecedent], -1)

    by_entity = np.argsort(entity, kind="stable")
    follows = np.flatnonzero(np.diff(entity[by_entity]) == 0)
    previous = np.full(len(order), -1)
    previous[by_entity[follows + 1]] = by_entity[follows]
    is_backward = (antecedent >= 0) & (antecedent < np.arange(len(order)))
    support = np.where(antecedent >= 0, support, support[previous])
    support[previous < 0] = np.nan
    return np.where(is_backward, antecedent, previous), support
