import random
from dataclasses import replace

import numpy as np
import pytest

from corefinery.core.document import AnnotatedMention, Annotation
from corefinery.core.errors import CorefineryError
from corefinery.knowledge.lexicon import Lexicon
from corefinery.knowledge.vectors import SHIPPED_VECTORS, WordVectors
from corefinery.mentions.candidates import noun_phrases
from corefinery.ml.columns import as_matrix
from corefinery.resolvers.model import load_model
from corefinery.resolvers.ranker.gold import gold_documents
from corefinery.resolvers.ranker.reranking import reranker_features
from corefinery.resolvers.ranker.training import cross_fitted
from corefinery.scoring.scores import score_clusters
from corefinery.scoring.settings import ScoreSettings
from corefinery.training.from_labels import train_model


def train(examples, dev=(), **options):
    return train_model(
        examples, dev, Lexicon.empty(), resolver="ranker", parser="test", data="stories", **options
    )


def with_clusters(example, clusters):
    return replace(example, annotation=Annotation(tuple(map(tuple, clusters))))


def with_singletons(example):
    """Every other noun phrase as an entity of its own, typed by its first letter."""
    parse, clusters = example.parse, example.annotation.clusters
    first, after, _ = noun_phrases(parse)
    is_single = example.gold_entities(first, after) < 0
    spans = zip(parse.start[first[is_single]], parse.end[after[is_single] - 1], strict=True)
    singles = [
        [AnnotatedMention(start, end, entity_type="person" if parse.text[start] < "a" else "place")]
        for start, end in spans
    ]
    return with_clusters(example, [*clusters, *singles])


def scrambled(example):
    mentions = [mention for cluster in example.annotation.clusters for mention in cluster]
    random.Random(0).shuffle(mentions)
    retyped = [replace(mention, entity_type="time") for mention in mentions[3:]]
    return with_clusters(example, [retyped[start::3] for start in range(3)])


def conll(model, examples, singletons):
    answers = [(e.annotation.clusters, model.resolve(e.parse).clusters(e.parse)) for e in examples]
    return score_clusters(answers, ScoreSettings(singletons=singletons)).conll


def test_scrambling_a_documents_labels_leaves_its_features_unchanged(sample_examples):
    vectors = WordVectors.load(SHIPPED_VECTORS)

    def features(change_first):
        main, auxiliary = sample_examples[:8], [with_singletons(e) for e in sample_examples[:8]]
        main[0], auxiliary[0] = change_first(main[0]), change_first(auxiliary[0])
        documents = cross_fitted(gold_documents(main, auxiliary, vectors), Lexicon.empty())
        return {
            document.example.id: as_matrix(next(reranker_features(detection, shortlist)))
            for document, detection, shortlist in documents
        }

    before, after = features(lambda example: example), features(scrambled)

    own, other = sample_examples[0].id, sample_examples[1].id
    assert len(before[own]) > 0
    assert np.array_equal(before[own], after[own])
    assert not np.array_equal(before[other], after[other])


def test_a_trained_model_learns_and_survives_saving(sample_examples, tmp_path):
    model = train(sample_examples[:20], sample_examples[20:25])
    model.save(tmp_path)
    unseen = sample_examples[25:]

    assert not model.info.singletons
    assert conll(load_model(tmp_path), unseen, "drop") == conll(model, unseen, "drop") > 45


def test_singletons_are_learned_where_they_are_annotated(sample_examples):
    examples = [with_singletons(example) for example in sample_examples]
    model = train(examples[:12], examples[20:22])

    assert model.info.singletons
    assert conll(model, examples[25:], "keep") > 50


def test_two_documents_are_enough_and_one_is_refused(sample_examples):
    assert len(train(sample_examples[:2]).resolve(sample_examples[2].parse)) > 0
    with pytest.raises(CorefineryError, match="stories: training needs at least 2 documents"):
        train(sample_examples[:1])
