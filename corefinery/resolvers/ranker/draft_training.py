"""Training the first pass. None of its models takes another's output as a feature."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from corefinery.arrays import Bools, Floats, Ints
from corefinery.boosting import Forest, train_forest
from corefinery.knowledge.labelled import LabelKnowledge, have_antecedents
from corefinery.knowledge.lexicon import Lexicon
from corefinery.mentions.candidates import candidate_spans
from corefinery.mentions.table import Mentions, rows
from corefinery.resolvers.ranker.columns import as_matrix, categorical, pick
from corefinery.resolvers.ranker.drafting import (
    Drafter,
    Phrases,
    best_phrases,
    detector_features,
    is_detected,
    screener_features,
    with_scheme,
)
from corefinery.resolvers.ranker.extents import extent_features, rivals
from corefinery.resolvers.ranker.lexical import WordClassifier, words_of
from corefinery.resolvers.ranker.loss import RankingBlock, train_ranking
from corefinery.resolvers.ranker.pairs import candidate_pairs
from corefinery.resolvers.ranker.profiles import Profiles
from corefinery.resolvers.ranker.tokens import Tokens
from corefinery.resolvers.resolution import Example

ENTITY_TYPES = {
    "person": 0, "per": 0,
    "organization": 1, "org": 1,
    "place": 2, "location": 2, "loc": 2, "gpe": 2, "gsp": 2, "facility": 2, "fac": 2,
    "object": 3, "veh": 3, "wea": 3, "plant": 3, "substance": 4,
    "abstract": 5, "event": 6, "time": 7, "animal": 8,
}  # fmt: skip
"""The entity types of GUM and ACE, by their lower-case names."""

_SETTINGS = {"lambda_l2": 5.0, "feature_fraction": 0.5, "cat_smooth": 20, "max_cat_threshold": 16}
_MIN_SUPPORT = 3


@dataclass(frozen=True, eq=False)
class Lesson:
    """A labelled document, ready to learn from."""

    example: Example
    tokens: Tokens
    is_auxiliary: bool = False

    def entities(self, mentions: Mentions) -> Ints:
        return self.example.gold_entities(mentions.first, mentions.after)

    def entity_types(self, mentions: Mentions) -> Ints:
        types = {
            (mention.start, mention.end): ENTITY_TYPES.get(mention.entity_type.lower(), -1)
            for cluster in self.example.annotation.clusters
            for mention in cluster
        }
        parse = self.example.parse
        spans = rows(parse.start[mentions.first], parse.end[mentions.after - 1])
        return np.array([types.get(span, -1) for span in spans], dtype=np.int64)


def train_drafter(lessons: Sequence[Lesson], lexicon: Lexicon) -> Drafter:
    extents = _train_extents(lessons)
    by_tokens = {id(lesson.tokens): lesson.tokens for lesson in lessons}
    found = {key: best_phrases(tokens, lexicon, extents) for key, tokens in by_tokens.items()}
    everything = [(lesson, found[id(lesson.tokens)]) for lesson in lessons]
    main = [(lesson, phrases) for lesson, phrases in everything if not lesson.is_auxiliary]
    detector = _train_detector(main)
    linkable = []
    for lesson, phrases in main:
        detected = detector.probability(as_matrix(detector_features(phrases)))
        profiles = phrases.profiles.take(is_detected(detected))
        linkable.append((profiles, lesson.entities(profiles.mentions)))

    statuses = [
        (words_of(profiles), (entities >= 0).astype(np.int64) + have_antecedents(entities))
        for profiles, entities in linkable
    ]
    types = [
        (words_of(phrases.profiles), lesson.entity_types(phrases.profiles.mentions))
        for lesson, phrases in everything
    ]
    counted = (LabelKnowledge.count(profiles.mentions, entities) for profiles, entities in linkable)
    return Drafter(
        extents=extents,
        detector=detector,
        screener=train_ranking(
            _screener_blocks(linkable),
            trees=100,
            settings={**_SETTINGS, "learning_rate": 0.2, "max_delta_step": 2.0},
        ),
        status_by_words=WordClassifier.train(statuses, classes=3, strength=0.1),
        type_by_words=WordClassifier.train(types, max(ENTITY_TYPES.values()) + 1, strength=0.5),
        labelled=LabelKnowledge.sum(counted).pruned(_MIN_SUPPORT),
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
        trees=200,
        categorical=categorical(features),
        settings=_SETTINGS,
    )


def _train_detector(documents: Sequence[tuple[Lesson, Phrases]]) -> Forest:
    features = [detector_features(phrases) for _, phrases in documents]
    labels = [lesson.entities(phrases.profiles.mentions) >= 0 for lesson, phrases in documents]
    return train_forest(
        np.concatenate([as_matrix(columns) for columns in features]),
        np.concatenate(labels),
        trees=150,
        categorical=categorical(features[0]),
        settings={**_SETTINGS, "learning_rate": 0.07},
    )


def _screener_blocks(documents: Sequence[tuple[Profiles, Ints]]) -> Iterator[RankingBlock]:
    for profiles, entities in documents:
        pairs = candidate_pairs(profiles)
        yield RankingBlock(screener_features(profiles, pairs), pairs, entities)
