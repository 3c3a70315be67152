"""The first pass: choose mentions, score them, and shortlist antecedents with cheap features."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corefinery.core.arrays import Bools, Floats, Ints
from corefinery.knowledge.lexicon import Lexicon
from corefinery.mentions.candidates import Spans, candidate_spans
from corefinery.mentions.describe import describe_mentions
from corefinery.ml.boosting import Forest
from corefinery.ml.columns import Columns, as_matrix, pick, rank_in_group, roots
from corefinery.resolvers.common.extents import extent_features, rivals
from corefinery.resolvers.common.labelled import LabelKeys, LabelKnowledge
from corefinery.resolvers.common.mention_features import MentionFeatures
from corefinery.resolvers.common.pair_features import basic_sides, cheap_features, prior_scores
from corefinery.resolvers.common.pairs import Pairs, candidate_pairs
from corefinery.resolvers.common.tally import Support
from corefinery.resolvers.common.tokens import Tokens
from corefinery.resolvers.ranker.lexical import WordClassifier, words_of

_MIN_EXTENT = 0.02
_MIN_DETECTED = 0.04
_SHORTLIST = 8
_SHORTLIST_AN_ENTITY = 2
_MIN_CHANCE = 0.002


class Phrases(NamedTuple):
    """The best span of each head."""

    mention_features: MentionFeatures
    extent: Floats
    """The probability that the span is right, given that its head has a mention."""
    referring: Floats
    """The probability that it is a mention where singletons count too."""
    are_given: bool = False


@dataclass(frozen=True, eq=False)
class Draft:
    phrases: Phrases
    detected: Floats
    is_linkable: Bools
    """The phrases that the detector kept, to which all fields below refer."""
    mention_features: MentionFeatures
    mention_columns: Columns
    entity_types: Floats  # [mentions, types]
    entity: Ints
    """Each mention's draft cluster, named by its first mention."""
    shortlist: Pairs
    pair_columns: Columns
    screened: Pairs
    screened_probabilities: Floats


def best_phrases(tokens: Tokens, lexicon: Lexicon, extents: Forest) -> Phrases:
    spans = candidate_spans(tokens.parse)
    features = extent_features(tokens, spans)
    extent = extents.probability(with_scheme(features, is_auxiliary=False))
    is_best = (rank_in_group(rivals(tokens, spans), extent) == 0) & (extent > _MIN_EXTENT)
    referring = extents.probability(with_scheme(pick(features, is_best), is_auxiliary=True))
    return Phrases(profile(tokens, spans.take(is_best), lexicon), extent[is_best], referring)


def given_phrases(tokens: Tokens, lexicon: Lexicon, spans: Spans) -> Phrases:
    certain = np.ones(len(spans.first), dtype=np.float32)
    return Phrases(profile(tokens, spans, lexicon), certain, certain, are_given=True)


def profile(tokens: Tokens, spans: Spans, lexicon: Lexicon) -> MentionFeatures:
    return MentionFeatures(tokens, describe_mentions(tokens.parse, *spans, lexicon), lexicon)


def with_scheme(features: Columns, *, is_auxiliary: bool) -> Floats:
    """One model learns extents from both annotations, and is told which one a row is from."""
    return as_matrix(
        {**features, "is auxiliary": np.full(len(features["head tag#"]), is_auxiliary)}
    )


def is_detected(detected: Floats) -> Bools:
    return detected > _MIN_DETECTED


@dataclass(frozen=True, eq=False)
class Drafter:
    extents: Forest
    detector: Forest
    screener: Forest
    status_by_words: WordClassifier
    """No mention, the first of its entity, or anaphoric."""
    type_by_words: WordClassifier
    labelled: LabelKnowledge

    def draft(self, phrases: Phrases) -> Draft:
        detected = self.detector.probability(as_matrix(phrases.mention_features.all_columns))
        kept = is_detected(detected) | phrases.are_given
        mention_features = phrases.mention_features.take(kept)
        pairs, screened, unlinked = self._screen(mention_features)
        probabilities = screened["draft probability"]
        entity = _draft_entities(pairs, probabilities, unlinked)
        is_shortlisted = _shortlist(pairs, probabilities, entity)
        shortlist = pairs.take(is_shortlisted)

        words, keys = words_of(mention_features), LabelKeys(mention_features.mentions)
        status = self.status_by_words.probabilities(words)
        entity_types = self.type_by_words.probabilities(words)
        mention_columns = {
            "extent": phrases.extent[kept],
            "referring": phrases.referring[kept],
            "detected": detected[kept],
            "words say first": status[:, 1],
            "words say anaphoric": status[:, 2],
            "person": entity_types[:, 0],
            "organization": entity_types[:, 1],
            "entity type#": entity_types.argmax(axis=1),
            "anaphoricity": _smoothed(self.labelled.anaphoricity.look_up(keys.phrases), 0.3),
            "draft says unlinked": unlinked,
        }
        pair_columns = pick(screened, is_shortlisted) | self._labelled_features(keys, shortlist)
        return Draft(
            phrases, detected, kept, mention_features, mention_columns, entity_types, entity,
            shortlist, pair_columns, pairs, probabilities,
        )  # fmt: skip

    def _screen(self, mention_features: MentionFeatures) -> tuple[Pairs, Columns, Floats]:
        """The pairs that have a chance, their features, and each mention's chance of no link."""
        candidates = candidate_pairs(mention_features)
        unlinked = np.ones(len(mention_features), dtype=np.float32)
        blocks, have_a_chance = [], []
        for block in candidates.blocks():
            pairs = candidates.take(block)
            columns = cheap_features(mention_features, pairs)
            scores = self.screener.score(as_matrix(columns | basic_sides(mention_features, pairs)))
            columns["draft probability"], none = pairs.softmax(
                scores + prior_scores(columns), len(mention_features)
            )
            unlinked *= none
            have_a_chance.append(columns["draft probability"] > _MIN_CHANCE)
            blocks.append(pick(columns, have_a_chance[-1]))
        joined = {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}
        return candidates.take(np.concatenate(have_a_chance)), joined, unlinked

    def _labelled_features(self, keys: LabelKeys, pairs: Pairs) -> Columns:
        patterns = self.labelled.patterns.look_up(keys.segments.keys(*pairs))
        # Each level of pattern is smoothed toward the more general one.
        accuracy: Floats | float = 0.1
        for level in reversed(range(len(patterns.totals))):
            accuracy = _smoothed(
                Support(patterns.positives[level], patterns.totals[level]), accuracy
            )
        phrase_pairs = self.labelled.coreferentiality.look_up(keys.phrase_pairs(*pairs))
        return {
            "pattern accuracy": np.asarray(accuracy),
            "coreferentiality": np.where(phrase_pairs.totals > 0, _smoothed(phrase_pairs, 0.1), -1),
        }

    def save(self, folder: Path) -> None:
        for field in fields(self)[:-1]:
            getattr(self, field.name).save(folder / f"{field.name}.safetensors")
        self.labelled.save(folder)

    @classmethod
    def load(cls, folder: Path) -> "Drafter":
        return cls(
            extents=Forest.load(folder / "extents.safetensors"),
            detector=Forest.load(folder / "detector.safetensors"),
            screener=Forest.load(folder / "screener.safetensors"),
            status_by_words=WordClassifier.load(folder / "status_by_words.safetensors"),
            type_by_words=WordClassifier.load(folder / "type_by_words.safetensors"),
            labelled=LabelKnowledge.load(folder),
        )


def _smoothed(support: Support, prior: Floats | float) -> Floats:
    return np.asarray((support.positives + 3 * prior) / (support.totals + 3), dtype=np.float32)


def _draft_entities(pairs: Pairs, probabilities: Floats, unlinked: Floats) -> Ints:
    is_best = rank_in_group(pairs.anaphor, probabilities) == 0
    links = pairs.take(is_best & (unlinked[pairs.anaphor] < 0.55))
    antecedents = np.full(len(unlinked), -1)
    antecedents[links.anaphor] = links.antecedent
    return roots(antecedents)


def _shortlist(pairs: Pairs, probabilities: Floats, entity: Ints) -> Bools:
    """The likeliest antecedents, but few of one entity, so that its rivals are heard too."""
    by_entity = pairs.anaphor * len(entity) + entity[pairs.antecedent]
    is_eligible = rank_in_group(by_entity, probabilities) < _SHORTLIST_AN_ENTITY
    return is_eligible & (rank_in_group(pairs.anaphor, probabilities * is_eligible) < _SHORTLIST)
