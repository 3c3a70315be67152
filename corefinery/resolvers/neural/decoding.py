"""From the network's scores to a resolution."""

import numpy as np

from corefinery.core.arrays import Floats, Ints, is_among
from corefinery.core.resolution import Resolution
from corefinery.knowledge.classes import CLASS_CODES, SemanticClass
from corefinery.mentions.attributes import ENTITY_TYPES, GENDERED, Kind
from corefinery.mentions.table import Mentions
from corefinery.resolvers.common import priors
from corefinery.resolvers.common.decoding import Decoding, link
from corefinery.resolvers.common.known_links import reorder_links, weigh_pairs
from corefinery.resolvers.common.traits import mention_traits
from corefinery.resolvers.neural.scoring import Scores


def _agreeing(mentions: Mentions, scores: Scores) -> Floats:
    """In `Ford said he`, the pair's score follows the syntax, though the network sees a firm."""
    is_firm = scores.entity_type == ENTITY_TYPES["organization"]
    # The parse has a veto, since a network may have been trained on data without types.
    is_firm &= mentions.semantic_class != CLASS_CODES[SemanticClass.PERSON]
    is_firm &= mentions.kind != Kind.PRONOUN
    antecedent, anaphor = scores.pairs
    disagrees = is_firm[antecedent] & is_among(mentions.pronoun, GENDERED)[anaphor]
    odds = np.where(disagrees, np.float32(priors.MISMATCH_ODDS), np.float32(1))
    return scores.pairs.reweigh(scores.probabilities, odds)


class Decoder:
    """Holds what does not depend on the thresholds, which tuning varies."""

    def __init__(self, scores: Scores) -> None:
        self._scores = scores
        self._order = np.lexsort((-scores.after, scores.first))
        traits = mention_traits(scores.candidates.mention_features)
        self._traits = [traits[row] for row in scores.rows.tolist()]
        linked = scores.candidates.mentions.take(scores.rows)
        self.probabilities = weigh_pairs(linked, scores.pairs, _agreeing(linked, scores))
        self._mentions = scores.candidates.with_extents(
            scores.rows[self._order], scores.first[self._order], scores.after[self._order]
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
