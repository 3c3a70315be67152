"""Screening: score all candidate pairs by cheap features, and shortlist the likely antecedents.

The best links also group the mentions into provisional entities, which the reranker has features
of. The features whose names hold `draft` are these scores and entities.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from corefinery.core.arrays import Bools, Floats, Ints
from corefinery.ml.boosting import Forest
from corefinery.ml.columns import Columns, concatenate, pick, rank_in_group, roots
from corefinery.resolvers.common.labelled import LabelKeys, LabelKnowledge
from corefinery.resolvers.common.mention_features import MentionFeatures
from corefinery.resolvers.common.pair_features import cheap_features
from corefinery.resolvers.common.pairs import Pairs, candidate_pairs
from corefinery.resolvers.common.tally import Support
from corefinery.resolvers.ranker import format_1
from corefinery.resolvers.ranker.loss import prior_scores

_MIN_PROBABILITY = 0.002
"""A pair that is no likelier than this is forgotten at once."""
_MAX_UNLINKED = 0.55
"""A mention that is this likely to have no antecedent starts a provisional entity."""
_MAX_ANTECEDENTS = 8
_MAX_ANTECEDENTS_AN_ENTITY = 2


@dataclass(frozen=True, eq=False)
class Shortlist:
    """The pairs that go on to the reranker, and what screening found out."""

    pairs: Pairs
    pair_columns: Columns
    mention_columns: Columns
    entity: Ints
    """Each mention's provisional entity, named by the row of its first mention."""
    plausible: Pairs
    """All pairs above `_MIN_PROBABILITY`, of which `pairs` are the best."""
    plausible_probabilities: Floats


@dataclass(frozen=True, eq=False)
class Screener:
    forest: Forest
    labelled: LabelKnowledge
    """Counts from the training labels, which are looked up for the shortlist alone."""

    def shortlist(self, features: MentionFeatures) -> Shortlist:
        plausible, columns, unlinked = self._plausible_pairs(features)
        probabilities = columns["draft probability"]
        entity = _provisional_entities(plausible, probabilities, unlinked)
        is_best = _are_best(plausible, probabilities, entity)
        pairs = plausible.take(is_best)

        keys = LabelKeys(features.mentions)
        pair_columns = pick(columns, is_best) | self._counted_features(keys, pairs)
        mention_columns: Columns = {
            "anaphoricity": _smoothed(self.labelled.anaphoricity.look_up(keys.phrases), 0.3),
            "draft says unlinked": unlinked,
            "expected anaphors": np.bincount(plausible.antecedent, probabilities, len(features)),
        }
        return Shortlist(pairs, pair_columns, mention_columns, entity, plausible, probabilities)

    def _plausible_pairs(self, features: MentionFeatures) -> tuple[Pairs, Columns, Floats]:
        """The pairs, their features, and each mention's probability of having no antecedent."""
        candidates = candidate_pairs(features)
        unlinked = np.ones(len(features), dtype=np.float32)
        blocks, is_plausible = [], []
        for block in candidates.blocks():
            pairs = candidates.take(block)
            columns = cheap_features(features, pairs)
            scores = self.forest.score(columns | side_features(features, pairs))
            probabilities, no_link = pairs.softmax(scores + prior_scores(columns), len(features))
            unlinked *= no_link
            is_plausible.append(probabilities > _MIN_PROBABILITY)
            blocks.append(pick(columns | {"draft probability": probabilities}, is_plausible[-1]))
        return candidates.take(np.concatenate(is_plausible)), concatenate(blocks), unlinked

    def _counted_features(self, keys: LabelKeys, pairs: Pairs) -> Columns:
        """How often such pairs corefer in the training labels (Ng 2007, 2.4 and 2.6)."""
        patterns = self.labelled.patterns.look_up(keys.segments.keys(*pairs))
        # Each level of pattern is smoothed toward the more general one.
        accuracy: Floats | float = 0.1
        for positives, totals in zip(patterns.positives[::-1], patterns.totals[::-1], strict=True):
            accuracy = _smoothed(Support(positives, totals), accuracy)
        phrase_pairs = self.labelled.coreferentiality.look_up(keys.phrase_pairs(*pairs))
        return {
            "pattern accuracy": np.asarray(accuracy),
            "coreferentiality": np.where(phrase_pairs.totals > 0, _smoothed(phrase_pairs, 0.1), -1),
        }

    def save(self, folder: Path) -> None:
        self.forest.save(folder / "screener.safetensors")
        self.labelled.save(folder)

    @classmethod
    def load(cls, folder: Path) -> "Screener":
        forest = Forest.load(folder / "screener.safetensors", format_1.SCREENER)
        return cls(forest, LabelKnowledge.load(folder))


def side_features(features: MentionFeatures, pairs: Pairs) -> Columns:
    """The basic features of each pair's two mentions."""
    return {
        **pick(features.basic_columns, pairs.antecedent, "antecedent "),
        **pick(features.basic_columns, pairs.anaphor, "anaphor "),
    }


def _smoothed(support: Support, prior: Floats | float) -> Floats:
    """The share of positives, as if three more cases had been seen at the rate `prior`."""
    return np.asarray((support.positives + 3 * prior) / (support.totals + 3), dtype=np.float32)


def _provisional_entities(pairs: Pairs, probabilities: Floats, unlinked: Floats) -> Ints:
    """Link each mention to its likeliest antecedent, unless it probably has none."""
    is_best = rank_in_group(pairs.anaphor, probabilities) == 0
    links = pairs.take(is_best & (unlinked[pairs.anaphor] < _MAX_UNLINKED))
    antecedents = np.full(len(unlinked), -1)
    antecedents[links.anaphor] = links.antecedent
    return roots(antecedents)


def _are_best(pairs: Pairs, probabilities: Floats, entity: Ints) -> Bools:
    """Each anaphor's likeliest antecedents, but few of one entity, to leave room for others."""
    by_entity = pairs.anaphor * len(entity) + entity[pairs.antecedent]
    is_eligible = rank_in_group(by_entity, probabilities) < _MAX_ANTECEDENTS_AN_ENTITY
    rank = rank_in_group(pairs.anaphor, probabilities * is_eligible)
    return is_eligible & (rank < _MAX_ANTECEDENTS)
