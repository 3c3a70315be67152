"""Training the first pass. None of its models takes another's output as a feature."""

from collections.abc import Iterator, Sequence

import numpy as np

from corefinery.core.arrays import Bools, Floats, Ints
from corefinery.knowledge.lexicon import Lexicon
from corefinery.mentions.attributes import ENTITY_TYPES
from corefinery.mentions.candidates import candidate_spans
from corefinery.ml.boosting import Forest, train_forest
from corefinery.ml.columns import Columns, as_matrix, categorical_positions, pick
from corefinery.resolvers.common.extents import extent_features, rivals
from corefinery.resolvers.common.labelled import (
    LabelKeys,
    LabelKnowledge,
    corefer,
    have_antecedents,
)
from corefinery.resolvers.common.mention_features import MentionFeatures
from corefinery.resolvers.common.pair_features import basic_sides, cheap_features
from corefinery.resolvers.common.pairs import Pairs, candidate_pairs
from corefinery.resolvers.common.tally import Tally
from corefinery.resolvers.ranker.drafting import (
    Drafter,
    Phrases,
    best_phrases,
    is_detected,
    with_scheme,
)
from corefinery.resolvers.ranker.lessons import Lesson
from corefinery.resolvers.ranker.lexical import WordClassifier, words_of
from corefinery.resolvers.ranker.loss import Choices, train_ranking

_SETTINGS = {
    "lambda_l2": 5.0,
    "feature_fraction": 0.5,
    "cat_smooth": 20,
    "max_cat_threshold": 8,
    "cat_l2": 30,
}
_MIN_SUPPORT = 3


def train_drafter(lessons: Sequence[Lesson], lexicon: Lexicon) -> Drafter:
    extents = _train_extents(lessons)
    by_tokens = {id(lesson.tokens): lesson.tokens for lesson in lessons}
    found = {key: best_phrases(tokens, lexicon, extents) for key, tokens in by_tokens.items()}
    everything = [(lesson, found[id(lesson.tokens)]) for lesson in lessons]
    main = [(lesson, phrases) for lesson, phrases in everything if not lesson.is_auxiliary]
    detector = _train_detector(main)
    linkable = []
    for lesson, phrases in main:
        detected = detector.probability(as_matrix(phrases.mention_features.all_columns))
        mention_features = phrases.mention_features.take(is_detected(detected))
        linkable.append((mention_features, lesson.entities(mention_features.mentions)))

    statuses = [
        (words_of(mention_features), (entities >= 0).astype(np.int64) + have_antecedents(entities))
        for mention_features, entities in linkable
    ]
    types = [
        (words_of(phrases.mention_features), lesson.entity_types(phrases.mention_features.mentions))
        for lesson, phrases in everything
    ]
    counted = (_count_labels(mention_features, entities) for mention_features, entities in linkable)
    return Drafter(
        extents=extents,
        detector=detector,
        screener=train_ranking(
            Choices.gather(_screener_blocks(linkable)),
            trees=80,
            settings={**_SETTINGS, "learning_rate": 0.25, "max_delta_step": 2.0},
        ),
        status_by_words=WordClassifier.train(statuses, classes=3, strength=0.1),
        type_by_words=WordClassifier.train(types, max(ENTITY_TYPES.values()) + 1, strength=0.5),
        labelled=LabelKnowledge.sum(counted).pruned(_MIN_SUPPORT),
    )


def _count_labels(mention_features: MentionFeatures, entities: Ints) -> LabelKnowledge:
    """Ng's three tables, over the pairs that the ranker considers rather than all pairs."""
    keys, pairs = LabelKeys(mention_features.mentions), candidate_pairs(mention_features)
    is_right = corefer(entities, *pairs)
    return LabelKnowledge(
        patterns=Tally.count(keys.segments.keys(*pairs), is_right),
        anaphoricity=Tally.count(keys.phrases, have_antecedents(entities)),
        coreferentiality=Tally.count(keys.phrase_pairs(*pairs), is_right),
    )


def _train_extents(lessons: Sequence[Lesson]) -> Forest:
    """The main annotation teaches only where it has a mention, since it may omit singletons."""
    matrices: list[Floats] = []
    labels: list[Bools] = []
    for lesson in lessons:
        spans = candidate_spans(lesson.tokens.parse)
        features = extent_features(lesson.tokens, spans)
        is_mention = lesson.example.gold_entities(spans.first, spans.after) >= 0
        groups = rivals(lesson.tokens, spans)
        teaches = np.isin(groups, groups[is_mention]) | lesson.is_auxiliary
        matrices.append(with_scheme(pick(features, teaches), is_auxiliary=lesson.is_auxiliary))
        labels.append(is_mention[teaches])
    return train_forest(
        np.concatenate(matrices),
        np.concatenate(labels),
        trees=180,
        categorical=categorical_positions(features),
        settings=_SETTINGS,
    )


def _train_detector(documents: Sequence[tuple[Lesson, Phrases]]) -> Forest:
    features = [phrases.mention_features.all_columns for _, phrases in documents]
    labels = [
        lesson.entities(phrases.mention_features.mentions) >= 0 for lesson, phrases in documents
    ]
    return train_forest(
        np.concatenate([as_matrix(columns) for columns in features]),
        np.concatenate(labels),
        trees=150,
        categorical=categorical_positions(features[0]),
        settings={**_SETTINGS, "learning_rate": 0.07},
    )


def _screener_blocks(
    documents: Sequence[tuple[MentionFeatures, Ints]],
) -> Iterator[tuple[Columns, Pairs, Ints]]:
    for mention_features, entities in documents:
        pairs = candidate_pairs(mention_features)
        yield (
            cheap_features(mention_features, pairs) | basic_sides(mention_features, pairs),
            pairs,
            entities,
        )
