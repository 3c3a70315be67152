"""From the network's scores to a resolution."""

import numpy as np

from corefinery.core.arrays import Floats, Ints, is_among
from corefinery.core.resolution import Resolution
from corefinery.knowledge.classes import SEMANTIC_CLASSES, SemanticClass
from corefinery.mentions.attributes import ENTITY_TYPES, GENDERED, Kind
from corefinery.mentions.candidates import Spans
from corefinery.mentions.describe import describe_mentions
from corefinery.mentions.table import Mentions
from corefinery.resolvers.common import priors
from corefinery.resolvers.common.decoding import Decoding, link
from corefinery.resolvers.common.known_links import reorder_links, weigh_pairs
from corefinery.resolvers.common.traits import mention_traits
from corefinery.resolvers.neural.scoring import Scores

_PERSON = SEMANTIC_CLASSES.index(SemanticClass.PERSON)


def _agreeing(mentions: Mentions, scores: Scores) -> Floats:
    """In `Ford said he`, the pair's score follows the syntax, though the network sees a firm."""
    is_firm = scores.entity_type == ENTITY_TYPES["organization"]
    # The parse has a veto, since a network may have been trained on data without types.
    is_firm &= (mentions.semantic_class != _PERSON) & (mentions.kind != Kind.PRONOUN)
    antecedent, anaphor = scores.pairs
    disagrees = is_firm[antecedent] & is_among(mentions.pronoun, GENDERED)[anaphor]
    odds = np.where(disagrees, np.float32(priors.MISMATCH_ODDS), np.float32(1))
    return scores.pairs.reweigh(scores.probabilities, odds)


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
        self.probabilities = weigh_pairs(linked, scores.pairs, _agreeing(linked, scores))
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
