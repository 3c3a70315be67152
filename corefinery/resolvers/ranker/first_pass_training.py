"""Training the detector and the screener. No model here has another's output as a feature."""

from collections.abc import Iterator, Sequence

import numpy as np

from corefinery.core.arrays import Ints
from corefinery.knowledge.lexicon import Lexicon
from corefinery.mentions.attributes import ENTITY_TYPES
from corefinery.mentions.candidates import candidate_spans
from corefinery.ml.boosting import Forest, train_forest
from corefinery.ml.columns import Columns, as_floats, concatenate, pick
from corefinery.resolvers.common.extents import rivals
from corefinery.resolvers.common.labelled import (
    LabelKeys,
    LabelKnowledge,
    corefer,
    have_antecedents,
)
from corefinery.resolvers.common.mention_features import MentionFeatures
from corefinery.resolvers.common.pair_features import cheap_features
from corefinery.resolvers.common.pairs import Pairs, candidate_pairs
from corefinery.resolvers.common.tally import Tally
from corefinery.resolvers.ranker.detection import MIN_DETECTED, MentionDetector, choose_candidates
from corefinery.resolvers.ranker.extents import extent_features, with_scheme
from corefinery.resolvers.ranker.gold import GoldDocument
from corefinery.resolvers.ranker.lexical import WordClassifier, WordFeatures
from corefinery.resolvers.ranker.loss import TrainingPairs, train_ranking
from corefinery.resolvers.ranker.screening import Screener, side_features

_SETTINGS = {
    "lambda_l2": 5.0,
    "feature_fraction": 0.5,
    "cat_smooth": 20,
    "max_cat_threshold": 8,
    "cat_l2": 30,
}
_MIN_SUPPORT = 3
"""A phrase or pattern that the labels hold less often than this is forgotten."""

_Labelled = tuple[MentionFeatures, Ints]
"""One document's mentions, each with its label or -1."""


def train_first_pass(
    documents: Sequence[GoldDocument], lexicon: Lexicon
) -> tuple[MentionDetector, Screener]:
    """Extents and entity types are learned from both annotations, the rest from the main one."""
    extents = _train_extents(documents)
    candidates = {
        tokens: choose_candidates(tokens, lexicon, extents).features
        for tokens in dict.fromkeys(document.tokens for document in documents)
    }
    by_type, by_entity = [], []
    for document in documents:
        features = candidates[document.tokens]
        by_type.append((features, document.entity_types(features.mentions)))
        if not document.is_auxiliary:
            by_entity.append((features, document.entities(features.mentions)))

    forest = _train_detection(by_entity)
    linkable = []
    for features, entities in by_entity:
        is_linkable = forest.probability(features.all_columns) > MIN_DETECTED
        linkable.append((features.take(is_linkable), entities[is_linkable]))

    detector = MentionDetector(extents, forest, _train_status(linkable), _train_types(by_type))
    return detector, _train_screener(linkable)


def _train_extents(documents: Sequence[GoldDocument]) -> Forest:
    """The main annotation teaches only where it has a mention, since it may omit singletons."""
    blocks, labels = [], []
    for document in documents:
        spans = candidate_spans(document.tokens.parse)
        is_mention = document.example.gold_entities(spans.first, spans.after) >= 0
        groups = rivals(document.tokens, spans)
        teaches = np.isin(groups, groups[is_mention]) | document.is_auxiliary
        columns = pick(extent_features(document.tokens, spans), teaches)
        blocks.append(as_floats(with_scheme(columns, is_auxiliary=document.is_auxiliary)))
        labels.append(is_mention[teaches])
    return train_forest(concatenate(blocks), np.concatenate(labels), trees=180, settings=_SETTINGS)


def _train_detection(documents: Sequence[_Labelled]) -> Forest:
    return train_forest(
        concatenate([features.all_columns for features, _ in documents]),
        np.concatenate([entities >= 0 for _, entities in documents]),
        trees=150,
        settings={**_SETTINGS, "learning_rate": 0.07},
    )


def _train_status(documents: Sequence[_Labelled]) -> WordClassifier:
    labelled = [
        (WordFeatures(features), (entities >= 0).astype(np.int64) + have_antecedents(entities))
        for features, entities in documents
    ]
    return WordClassifier.train(labelled, classes=3, strength=0.1)


def _train_types(documents: Sequence[_Labelled]) -> WordClassifier:
    labelled = [(WordFeatures(features), types) for features, types in documents]
    return WordClassifier.train(labelled, classes=max(ENTITY_TYPES.values()) + 1, strength=0.5)


def _train_screener(documents: Sequence[_Labelled]) -> Screener:
    def blocks() -> Iterator[tuple[Columns, Pairs, Ints]]:
        for features, entities in documents:
            pairs = candidate_pairs(features)
            yield cheap_features(features, pairs) | side_features(features, pairs), pairs, entities

    settings = {**_SETTINGS, "learning_rate": 0.25, "max_delta_step": 2.0}
    forest = train_ranking(TrainingPairs.gather(blocks()), trees=80, settings=settings)
    counts = LabelKnowledge.sum(_count_labels(*document) for document in documents)
    return Screener(forest, counts.pruned(_MIN_SUPPORT))


def _count_labels(features: MentionFeatures, entities: Ints) -> LabelKnowledge:
    """Ng's three tables, over the pairs that the ranker considers rather than all pairs."""
    keys, pairs = LabelKeys(features.mentions), candidate_pairs(features)
    is_right = corefer(entities, *pairs)
    return LabelKnowledge(
        patterns=Tally.count(keys.segments.keys(*pairs), is_right),
        anaphoricity=Tally.count(keys.phrases, have_antecedents(entities)),
        coreferentiality=Tally.count(keys.phrase_pairs(*pairs), is_right),
    )
