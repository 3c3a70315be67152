"""Train the apposition detectors on a corpus that marks all mentions and the appositive links."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefinery.appositions.apposition import compete
from corefinery.appositions.spoken.detector import SpokenDetector, list_candidates
from corefinery.appositions.spoken.pair_features import Candidates, Pair
from corefinery.appositions.written.candidates import Phrases, propose_phrases
from corefinery.appositions.written.detector import WrittenDetector
from corefinery.appositions.written.pair_features import ScoredPhrases, describe_pairs, pair_phrases
from corefinery.appositions.written.phrase_features import Features, describe_phrases, phrase_heads
from corefinery.appositions.written.tokens import Tokens
from corefinery.core.arrays import Bools, Floats, Ints, encode
from corefinery.core.document import Annotation, Span
from corefinery.core.parse import Parse
from corefinery.knowledge.lexicon import Lexicon
from corefinery.ml.boosting import Forest, Objective, train_forest

_FOLDS = 3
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
_SPOKEN_SETTINGS = {
    "extra_trees": True,
    "learning_rate": 0.08,
    "num_leaves": 12,
    "min_data_in_leaf": 20,
    "feature_fraction": 0.4,
    "lambda_l2": 10,
}
_SPOKEN_PAIR_TREES = 250
_SPOKEN_ORDER_TREES = 100


class LabelledPhrases(NamedTuple):
    """One training document's proposed phrases, with its labels."""

    tokens: Tokens
    phrases: Phrases
    head: Ints
    features: Features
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
        (document, held_out[number % _FOLDS].probability(document.features.matrix()))
        for number, document in enumerate(documents)
    ]
    return PhraseStage(_fit_phrases(documents), rated)


def train_written_detector(stage: PhraseStage, lexicon: Lexicon) -> WrittenDetector:
    features, labels, junctions = [], [], []
    for number, (document, whole) in enumerate(stage.documents):
        scored = ScoredPhrases(document.phrases, document.head, document.features, whole)
        pairs = pair_phrases(scored)
        if not len(pairs.left):
            continue
        features.append(describe_pairs(document.tokens, scored, pairs, lexicon))
        gold = {tuple(sorted(pair)) for pair in document.annotation.appositions}
        spans = document.spans
        labels += [(spans[left], spans[right]) in gold for left, right in zip(*pairs, strict=True)]
        junctions += [(number, junction) for junction in document.phrases.junction[pairs.left]]
    forest = train_forest(
        np.concatenate([part.matrix() for part in features]),
        softmax_loss(np.array(labels), encode(junctions)),
        trees=_PAIR_TREES,
        categorical=range(len(features[0].categories)),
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
        np.concatenate([document.features.matrix() for document in documents]),
        np.array(labels),
        trees=_PHRASE_TREES,
        categorical=range(len(documents[0].features.categories)),
        settings=_PHRASE_SETTINGS,
    )


def train_spoken_detector(
    utterances: Sequence[Candidates], gold: Sequence[Sequence[Pair]]
) -> SpokenDetector:
    """Train on candidates from a network that did not learn from these utterances."""
    rows = list_candidates(utterances)
    features = np.concatenate([own.features for own in utterances if len(own.edges)])
    head_leads, attribute_leads = np.array(
        [((left, right) in pairs, (right, left) in pairs) for pairs, left, right in (
            (gold[utterance], (first, junction), (junction, after))
            for utterance, first, junction, after in rows
        )]
    ).T  # fmt: skip
    is_pair = head_leads | attribute_leads
    loss = softmax_loss(is_pair, encode((row[0], row[2]) for row in rows))
    return SpokenDetector(
        train_forest(features, loss, trees=_SPOKEN_PAIR_TREES, settings=_SPOKEN_SETTINGS),
        train_forest(
            features[is_pair],
            attribute_leads[is_pair],
            trees=_SPOKEN_ORDER_TREES,
            settings=_SPOKEN_SETTINGS,
        ),
    )


def softmax_loss(labels: Bools, group: Ints) -> Objective:
    """The cross-entropy of `compete`, where a group has one true row or none."""

    def objective(scores: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        probability = compete(scores, group)
        return probability - labels, probability * (1 - probability)

    return objective
