"""From the network's scores to a resolution."""

import numpy as np

from corefinery.core.arrays import Floats, Ints
from corefinery.core.resolution import Resolution
from corefinery.mentions.candidates import Spans
from corefinery.mentions.describe import describe_mentions
from corefinery.resolvers.common.decoding import Decoding, link
from corefinery.resolvers.common.known_links import reorder_links, weigh_pairs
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
        linked = scores.candidates.mentions.take(scores.rows)
        self.probabilities = weigh_pairs(linked, scores.pairs, scores.probabilities)
        self._mentions = describe_mentions(
            scores.candidates.parse, *spans, mention_features.lexicon
        )

    def links(self, decoding: Decoding) -> tuple[Ints, Floats]:
        """The antecedent of each of the scores' rows, and its entity's probability."""
        return link(self._scores.pairs, self.probabilities, self._traits, decoding.link_threshold)

    def __call__(self, decoding: Decoding) -> Resolution:
        scores, order = self._scores, self._order
        links = self.links(decoding)
        if scores.candidates.are_given:
            is_mention = np.ones(len(order), dtype=np.float32)
        else:
            is_mention = scores.detected.max(1)[order]
        return decoding.resolution(self._mentions, *reorder_links(*links, order), is_mention)
