"""Mention detection: choose each head's extent, rate it as a mention, and classify it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corefinery.core.arrays import Bools, Floats
from corefinery.knowledge.lexicon import Lexicon
from corefinery.mentions.candidates import Spans, candidate_spans, given_spans
from corefinery.mentions.describe import describe_mentions
from corefinery.ml.boosting import Forest
from corefinery.ml.columns import Columns, pick, rank_in_group
from corefinery.resolvers.common.extents import rivals
from corefinery.resolvers.common.mention_features import MentionFeatures
from corefinery.resolvers.common.tokens import Tokens
from corefinery.resolvers.ranker import format_1
from corefinery.resolvers.ranker.extents import extent_features, with_scheme
from corefinery.resolvers.ranker.lexical import WordClassifier, WordFeatures

MIN_DETECTED = 0.04
"""A candidate that the detector rates no higher is never linked."""
_MIN_EXTENT = 0.02


class Candidates(NamedTuple):
    """Candidate mentions: the best span of each head, or the spans that the user gave."""

    features: MentionFeatures
    extent: Floats
    """The probability that the span is right, given that its head has a mention."""
    referring: Floats
    """The probability that it is a mention where singletons count too."""
    are_given: bool


def choose_candidates(tokens: Tokens, lexicon: Lexicon, extents: Forest) -> Candidates:
    spans = candidate_spans(tokens.parse)
    columns = extent_features(tokens, spans)
    extent = extents.probability(with_scheme(columns, is_auxiliary=False))
    is_best = (rank_in_group(rivals(tokens, spans), extent) == 0) & (extent > _MIN_EXTENT)
    referring = extents.probability(with_scheme(pick(columns, is_best), is_auxiliary=True))
    features = _describe(tokens, spans.take(is_best), lexicon)
    return Candidates(features, extent[is_best], referring, are_given=False)


def _given_candidates(tokens: Tokens, lexicon: Lexicon, spans: Spans) -> Candidates:
    certain = np.ones(len(spans.first), dtype=np.float32)
    return Candidates(_describe(tokens, spans, lexicon), certain, certain, are_given=True)


def _describe(tokens: Tokens, spans: Spans, lexicon: Lexicon) -> MentionFeatures:
    return MentionFeatures(tokens, describe_mentions(tokens.parse, *spans, lexicon), lexicon)


@dataclass(frozen=True, eq=False)
class Detection:
    """One document's candidates, and the mentions among them that go on to be linked."""

    candidates: Candidates
    detected: Floats
    """The probability that each candidate is a mention in the main annotation."""
    is_linkable: Bools
    """The candidates that are kept. The fields below have one row for each of these."""
    features: MentionFeatures
    columns: Columns
    """The detector's own estimates, as features for the reranker."""
    entity_types: Floats  # [mentions, types]


@dataclass(frozen=True, eq=False)
class MentionDetector:
    extents: Forest
    """Rates a span against the others of its head."""
    forest: Forest
    """Rates a candidate as a mention."""
    status_by_words: WordClassifier
    """Its classes are: no mention, the first of its entity, and anaphoric."""
    type_by_words: WordClassifier
    """Its classes are those of `ENTITY_TYPES`."""

    def detect(
        self, tokens: Tokens, lexicon: Lexicon, given: Sequence[tuple[int, int]] | None = None
    ) -> Detection:
        """Find the mentions, or keep all of the `given` token spans."""
        if given is None:
            candidates = choose_candidates(tokens, lexicon, self.extents)
        else:
            candidates = _given_candidates(tokens, lexicon, given_spans(tokens.parse, list(given)))
        detected = self.forest.probability(candidates.features.all_columns)
        is_linkable = (detected > MIN_DETECTED) | candidates.are_given
        features = candidates.features.take(is_linkable)

        words = WordFeatures(features)
        status = self.status_by_words.probabilities(words)
        entity_types = self.type_by_words.probabilities(words)
        columns = {
            "extent": candidates.extent[is_linkable],
            "referring": candidates.referring[is_linkable],
            "detected": detected[is_linkable],
            "words say first": status[:, 1],
            "words say anaphoric": status[:, 2],
            "person": entity_types[:, 0],
            "organization": entity_types[:, 1],
            "entity type#": entity_types.argmax(axis=1),
        }
        return Detection(candidates, detected, is_linkable, features, columns, entity_types)

    def save(self, folder: Path) -> None:
        self.extents.save(folder / "extents.safetensors")
        self.forest.save(folder / "detector.safetensors")
        self.status_by_words.save(folder / "status_by_words.safetensors")
        self.type_by_words.save(folder / "type_by_words.safetensors")

    @classmethod
    def load(cls, folder: Path) -> "MentionDetector":
        return cls(
            Forest.load(folder / "extents.safetensors", format_1.EXTENTS),
            Forest.load(folder / "detector.safetensors", format_1.DETECTOR),
            WordClassifier.load(folder / "status_by_words.safetensors", format_1.WORDS),
            WordClassifier.load(folder / "type_by_words.safetensors", format_1.WORDS),
        )
