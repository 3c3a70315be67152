"""Training the ranker: cross-fit the first pass, fit the reranker on its output, tune on dev."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from corefinery.core.arrays import Ints, encode
from corefinery.core.resolution import Example, has_singletons
from corefinery.knowledge.lexicon import Lexicon
from corefinery.knowledge.vectors import SHIPPED_VECTORS, WordVectors
from corefinery.ml.columns import Columns
from corefinery.resolvers.common.decoding import Decoding
from corefinery.resolvers.common.pairs import Pairs
from corefinery.resolvers.common.tokens import Tokens
from corefinery.resolvers.common.tuning import Scored, tune
from corefinery.resolvers.ranker.decoding import decode
from corefinery.resolvers.ranker.detection import Detection
from corefinery.resolvers.ranker.first_pass_training import train_first_pass
from corefinery.resolvers.ranker.gold import GoldDocument, gold_documents
from corefinery.resolvers.ranker.loss import TrainingPairs, train_ranking
from corefinery.resolvers.ranker.network import train_network
from corefinery.resolvers.ranker.reranking import Reranker, reranker_features
from corefinery.resolvers.ranker.resolver import RankerResolver
from corefinery.resolvers.ranker.screening import Shortlist

_FOLDS = 5
_TREES = 220
_SETTINGS = {
    "learning_rate": 0.08,
    "extra_trees": True,
    "lambda_l2": 20.0,
    "feature_fraction": 0.3,
    "min_data_in_leaf": 50,
    "max_delta_step": 2.0,
    "cat_smooth": 50,
    "cat_l2": 50,
    "max_cat_threshold": 4,
}

log = logging.getLogger(__name__)


def train_ranker(
    train: Sequence[Example],
    dev: Sequence[Example],
    lexicon: Lexicon,
    auxiliary: Sequence[Example] = (),
) -> RankerResolver:
    vectors = WordVectors.load(SHIPPED_VECTORS)
    documents = gold_documents(train, auxiliary, vectors)
    reranker = _train_reranker(cross_fitted(documents, lexicon))
    log.info("Training the first pass on all documents")
    detector, screener = train_first_pass(documents, lexicon)

    def scored(example: Example) -> Scored:
        detection = detector.detect(Tokens(example.parse, vectors), lexicon)
        shortlist = screener.shortlist(detection.features)
        probabilities = reranker.probabilities(detection, shortlist)
        return example, partial(decode, detection, shortlist.pairs, probabilities)

    untuned = Decoding(detector_knows_singletons=has_singletons(train))
    decoding = tune(untuned, [scored(example) for example in dev])
    return RankerResolver(vectors, detector, screener, reranker, decoding)


def cross_fitted(
    documents: Sequence[GoldDocument], lexicon: Lexicon
) -> Iterator[tuple[GoldDocument, Detection, Shortlist]]:
    """Run each document through a first pass that has seen none of its labels."""
    folds = (encode(document.example.parse.text for document in documents) % _FOLDS).tolist()
    in_folds = list(zip(documents, folds, strict=True))
    for held_out in range(_FOLDS):
        log.info("Training the first pass: fold %d of %d", held_out + 1, _FOLDS)
        others = [document for document, fold in in_folds if fold != held_out]
        detector, screener = train_first_pass(others, lexicon)
        for document, fold in in_folds:
            if fold == held_out and not document.is_auxiliary:
                detection = detector.detect(document.tokens, lexicon)
                yield document, detection, screener.shortlist(detection.features)


def _train_reranker(documents: Iterable[tuple[GoldDocument, Detection, Shortlist]]) -> Reranker:
    def blocks() -> Iterator[tuple[Columns, Pairs, Ints]]:
        for document, detection, shortlist in documents:
            entities = document.entities_by_head(detection.features.mentions)
            features = reranker_features(detection, shortlist)
            for columns, block in zip(features, shortlist.pairs.blocks(), strict=True):
                yield columns, shortlist.pairs.take(block), entities

    pairs = TrainingPairs.gather(blocks())
    return Reranker(train_ranking(pairs, trees=_TREES, settings=_SETTINGS), train_network(pairs))
