"""Training the ranker: cross-fit the first pass, fit the second on its drafts, tune on dev."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from corefinery.core.arrays import encode
from corefinery.core.resolution import Example, has_singletons
from corefinery.knowledge.lexicon import Lexicon
from corefinery.knowledge.vectors import SHIPPED_VECTORS, WordVectors
from corefinery.resolvers.common.decoding import Decoding
from corefinery.resolvers.common.tuning import tune
from corefinery.resolvers.ranker.draft_training import train_drafter
from corefinery.resolvers.ranker.drafting import Draft, best_phrases
from corefinery.resolvers.ranker.lessons import Lesson, prepare_lessons
from corefinery.resolvers.ranker.loss import Choices, train_ranking
from corefinery.resolvers.ranker.network import train_network
from corefinery.resolvers.ranker.reranking import Reranker, reranker_features
from corefinery.resolvers.ranker.resolver import RankerResolver, decode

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
    lessons = prepare_lessons(train, auxiliary, vectors)
    reranker = train_reranker(cross_fitted_drafts(lessons, lexicon))
    log.info("Training the first pass on all documents")
    decoding = Decoding(detector_knows_singletons=has_singletons(train))
    untuned = RankerResolver(vectors, train_drafter(lessons, lexicon), reranker, decoding)
    drafts = (untuned.draft(example.parse, lexicon) for example in dev)
    decoders = (partial(decode, draft, reranker.probabilities(draft)) for draft in drafts)
    return replace(untuned, decoding=tune(decoding, list(zip(dev, decoders, strict=True))))


def cross_fitted_drafts(
    lessons: Sequence[Lesson], lexicon: Lexicon
) -> Iterator[tuple[Lesson, Draft]]:
    """Draft each document with a first pass that has seen none of its labels."""
    folds = (encode(lesson.example.parse.text for lesson in lessons) % _FOLDS).tolist()
    for held_out in range(_FOLDS):
        log.info("Training the first pass: fold %d of %d", held_out + 1, _FOLDS)
        others = [lesson for lesson, fold in zip(lessons, folds, strict=True) if fold != held_out]
        drafter = train_drafter(others, lexicon)
        for lesson, fold in zip(lessons, folds, strict=True):
            if fold == held_out and not lesson.is_auxiliary:
                yield lesson, drafter.draft(best_phrases(lesson.tokens, lexicon, drafter.extents))


def train_reranker(drafts: Iterator[tuple[Lesson, Draft]]) -> Reranker:
    choices = Choices.gather(
        (
            features,
            draft.shortlist.take(block),
            lesson.entities_by_head(draft.mention_features.mentions),
        )
        for lesson, draft in drafts
        for features, block in zip(reranker_features(draft), draft.shortlist.blocks(), strict=True)
    )
    return Reranker(
        train_ranking(choices, trees=_TREES, settings=_SETTINGS), train_network(choices)
    )
