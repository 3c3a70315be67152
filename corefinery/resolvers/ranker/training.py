"""Training the ranker: cross-fit the first pass, fit the second on its drafts, tune on dev."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from corefinery.arrays import encode
from corefinery.boosting import Forest
from corefinery.knowledge.lexicon import Lexicon
from corefinery.knowledge.vectors import SHIPPED_VECTORS, WordVectors
from corefinery.resolvers.ranker.decoding import Decoding
from corefinery.resolvers.ranker.draft_training import Lesson, train_drafter
from corefinery.resolvers.ranker.drafting import Draft, best_phrases
from corefinery.resolvers.ranker.loss import RankingBlock, train_ranking
from corefinery.resolvers.ranker.reranking import reranker_features
from corefinery.resolvers.ranker.resolver import RankerResolver, decode
from corefinery.resolvers.ranker.tokens import Tokens
from corefinery.resolvers.ranker.tuning import tune
from corefinery.resolvers.resolution import Example, has_singletons

_FOLDS = 4
_TREES = 500
_SETTINGS = {
    "learning_rate": 0.04,
    "lambda_l2": 20.0,
    "feature_fraction": 0.25,
    "min_data_in_leaf": 50,
    "max_delta_step": 2.0,
    "cat_smooth": 20,
    "max_cat_threshold": 8,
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
    decoders = (partial(decode, draft, untuned.rerank(draft)) for draft in drafts)
    return replace(untuned, decoding=tune(decoding, list(zip(dev, decoders, strict=True))))


def prepare_lessons(
    train: Sequence[Example], auxiliary: Sequence[Example], vectors: WordVectors
) -> list[Lesson]:
    """Two annotations of one text share its tokens, and so its fold and its label-free work."""
    tokens: dict[str, Tokens] = {}
    lessons = []
    for examples, is_auxiliary in ((train, False), (auxiliary, True)):
        for example in examples:
            text = example.parse.text
            if text not in tokens:
                tokens[text] = Tokens(example.parse, vectors)
            lessons.append(Lesson(example, tokens[text], is_auxiliary))
    return lessons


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


def train_reranker(drafts: Iterator[tuple[Lesson, Draft]]) -> Forest:
    blocks = (
        RankingBlock(
            features, draft.shortlist.take(block), lesson.entities(draft.profiles.mentions)
        )
        for lesson, draft in drafts
        for features, block in zip(reranker_features(draft), draft.shortlist.blocks(), strict=True)
    )
    return train_ranking(blocks, trees=_TREES, settings=_SETTINGS)
