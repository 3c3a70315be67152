"""Train the forests for written appositions, from labelled mentions and appositive links."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from corefinery.appositions.written.candidates import Phrases, propose_phrases
from corefinery.appositions.written.detector import WrittenDetector
from corefinery.appositions.written.pair_features import ScoredPhrases, describe_pairs, pair_phrases
from corefinery.appositions.written.phrase_features import describe_phrases, phrase_heads
from corefinery.appositions.written.tokens import Tokens
from corefinery.core.arrays import Floats, Ints, encode
from corefinery.core.document import Annotation, Span
from corefinery.core.parse import Parse
from corefinery.knowledge.lexicon import Lexicon
from corefinery.ml.boosting import Forest, competing_loss, train_forest
from corefinery.ml.columns import Columns, concatenate

_FOLDS = 3
_TAUGHT_WEIGHT = 0.3
_PHRASE_TREES = 150
_PHRASE_SETTINGS = {"learning_rate": 0.12, "min_data_in_leaf": 40, "feature_fraction": 0.5}
_PAIR_TREES = 400
_PAIR_SETTINGS = {
    "learning_rate": 0.05,
    "num_leaves": 12,
    "min_data_in_leaf": 20,
    "feature_fraction": 0.15,
    "lambda_l2": 10,
    "min_data_per_group": 30,
    "cat_smooth": 20,
    "cat_l2": 30,
    "max_cat_threshold": 4,
}


class LabelledPhrases(NamedTuple):
    """One training document's proposed phrases, with its labels."""

    tokens: Tokens
    phrases: Phrases
    head: Ints
    features: Columns
    spans: list[Span]
    annotation: Annotation


class PhraseStage(NamedTuple):
    """The trained phrase forest, and its training documents as unseen text would be rated."""

    forest: Forest
    documents: list[tuple[LabelledPhrases, Floats]]


def train_phrase_stage(examples: Sequence[tuple[Parse, Annotation]]) -> PhraseStage:
    documents = [found for example in examples if (found := _propose(*example))]
    held_out = [
        _fit_phrases([d for number, d in enumerate(documents) if number % _FOLDS != fold])
        for fold in range(_FOLDS)
    ]
    rated = [
        (document, held_out[number % _FOLDS].probability(document.features))
        for number, document in enumerate(documents)
    ]
    return PhraseStage(_fit_phrases(documents), rated)


def train_written_detector(
    stage: PhraseStage, lexicon: Lexicon, taught: Iterable[tuple[Parse, Annotation]] = ()
) -> WrittenDetector:
    """`taught` has a model's appositions and no mentions, so only the pair forest reads it."""
    features, labels, junctions, weights = [], [], [], []
    proposed = filter(None, (_propose(*example) for example in taught))
    rated = ((each, stage.forest.probability(each.features)) for each in proposed)
    for number, (document, whole) in enumerate(chain(stage.documents, rated)):
        scored = ScoredPhrases(document.phrases, document.head, document.features, whole)
        pairs = pair_phrases(scored)
        if not len(pairs.left):
            continue
        features.append(describe_pairs(document.tokens, scored, pairs, lexicon))
        gold = {tuple(sorted(pair)) for pair in document.annotation.appositions}
        spans = document.spans
        labels += [(spans[left], spans[right]) in gold for left, right in zip(*pairs, strict=True)]
        junctions += [(number, junction) for junction in document.phrases.junction[pairs.left]]
        weights += [1 if number < len(stage.documents) else _TAUGHT_WEIGHT] * len(pairs.left)
    forest = train_forest(
        concatenate(features),
        competing_loss(np.array(labels), encode(junctions), np.array(weights)),
        trees=_PAIR_TREES,
        settings=_PAIR_SETTINGS,
    )
    return WrittenDetector(stage.forest, forest, lexicon)


def _propose(parse: Parse, annotation: Annotation) -> LabelledPhrases | None:
    tokens = Tokens(parse)
    phrases = propose_phrases(tokens)
    if not len(phrases.first):
        return None
    head = phrase_heads(tokens, phrases)
    spans = map(Span, parse.start[phrases.first].tolist(), parse.end[phrases.after - 1].tolist())
    features = describe_phrases(tokens, phrases, head)
    return LabelledPhrases(tokens, phrases, head, features, list(spans), annotation)


def _fit_phrases(documents: Sequence[LabelledPhrases]) -> Forest:
    labels = []
    for document in documents:
        mentions = {(m.start, m.end) for cluster in document.annotation.clusters for m in cluster}
        labels += [span in mentions for span in document.spans]
    return train_forest(
        concatenate(document.features for document in documents),
        np.array(labels),
        trees=_PHRASE_TREES,
        settings=_PHRASE_SETTINGS,
    )
