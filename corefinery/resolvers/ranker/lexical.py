"""Linear models over words and word vectors, which trees cannot use directly."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corefinery.core.arrays import Floats, Ints
from corefinery.ml.columns import require_features
from corefinery.ml.tensors import FeatureModel
from corefinery.resolvers.common.mention_features import MentionFeatures

_SLOT_BITS = 15
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class WordFeatures:
    """The words in and around one document's mentions."""

    def __init__(self, features: MentionFeatures) -> None:
        tokens, mentions = features.tokens, features.mentions
        self.templates = _templates(features)
        self.vectors: Floats = np.hstack(
            (tokens.vector(mentions.key), tokens.vector(tokens.governor[mentions.head]))
        )
        self._slots: dict[tuple[str, ...], Ints] = {}

    def slots(self, names: tuple[str, ...]) -> Ints:
        """[mentions, names]: each template's values, hashed with its position among `names`."""
        if names not in self._slots:
            require_features(names, self.templates)
            slots = [_slot(number, self.templates[name]) for number, name in enumerate(names)]
            self._slots[names] = np.column_stack(slots)
        return self._slots[names]


def _templates(features: MentionFeatures) -> dict[str, tuple[NDArray[np.integer], ...]]:
    """Conjunctions of words and categories, by name."""
    tokens, mentions, columns = features.tokens, features.mentions, features.all_columns
    word, lemma = tokens.word_hash, tokens.lemma_hash
    key, form, relation = lemma[mentions.key], features.form, columns["relation#"]
    governor = tokens.governor[mentions.head]
    before = word[np.maximum(mentions.first - 1, 0)]
    after, second = (word[np.minimum(mentions.after + step, len(word) - 1)] for step in (0, 1))
    clause = tokens.dependent("ccomp", "csubj", "xcomp", "advcl", "acl")[governor]
    clause_type = np.where(clause >= 0, 64 * tokens.relation[clause] + tokens.tag[clause], 0)
    return {
        "key": (key,),
        "key, form": (key, form),
        "first word": (word[mentions.first],),
        "first two words": (
            word[mentions.first],
            word[np.minimum(mentions.first + 1, mentions.after - 1)],
        ),
        "form, relation": (form, relation),
        "form, word before": (form, before),
        "form, word after": (form, after),
        "form, two words after": (form, after, second),
        "key, word before": (key, before),
        "key, word after": (key, after),
        "relation, governor": (relation, lemma[governor]),
        "form, relation, governor": (form, relation, lemma[governor]),
        "form, relation, governor tag, clause": (form, relation, tokens.tag[governor], clause_type),
        "name type, kind": (columns["name type#"], mentions.kind),
        "category, kind": (features.meaning.category, mentions.kind),
        "class, kind": (mentions.semantic_class, mentions.kind),
    }


def _slot(template: int, parts: Sequence[NDArray[np.integer]]) -> Ints:
    mixed = np.full(len(parts[0]), template + 1, dtype=np.uint64)
    for part in parts:
        mixed = (mixed * _MIXER + part.astype(np.uint64)) * _MIXER
    return (mixed >> np.uint64(64 - _SLOT_BITS)).astype(np.int64)


@dataclass(frozen=True, eq=False)
class WordClassifier(FeatureModel):
    """Multinomial logistic regression over hashed templates, its `features`, and word vectors."""

    slot_weights: NDArray[np.float16]  # [slots, classes]
    vector_weights: Floats  # [dimensions, classes]
    bias: Floats

    def probabilities(self, words: WordFeatures) -> Floats:
        scores = self.slot_weights[words.slots(self.features)].sum(axis=1, dtype=np.float32)
        weights = np.exp(scores + words.vectors @ self.vector_weights + self.bias)
        return np.asarray(weights / weights.sum(axis=1, keepdims=True), dtype=np.float32)

    @classmethod
    def train(
        cls, documents: Sequence[tuple[WordFeatures, Ints]], classes: int, strength: float
    ) -> "WordClassifier":
        """Learn from each document's labels; -1 is no label. Unseen classes get no probability."""
        from scipy import sparse
        from sklearn.linear_model import LogisticRegression

        names = tuple(documents[0][0].templates)
        slots = np.vstack([words.slots(names)[labels >= 0] for words, labels in documents])
        vectors = np.vstack([words.vectors[labels >= 0] for words, labels in documents])
        labels = np.concatenate([labels[labels >= 0] for _, labels in documents])
        seen = np.unique(labels)
        weights = np.zeros((2**_SLOT_BITS + vectors.shape[1], classes), dtype=np.float32)
        bias = np.where(np.isin(np.arange(classes), seen), 0, -20).astype(np.float32)
        if len(seen) > 1:
            row_starts = np.arange(0, slots.size + 1, slots.shape[1])
            ones = (np.ones(slots.size, dtype=np.float32), slots.ravel(), row_starts)
            one_hot = sparse.csr_array(ones, shape=(len(slots), 2**_SLOT_BITS))
            features = sparse.hstack((one_hot, sparse.csr_array(vectors)), format="csr")
            fitted = LogisticRegression(C=strength, tol=1e-3, max_iter=300).fit(features, labels)
            # With two classes, scikit-learn keeps the weights of the second only.
            scored = seen[-len(fitted.coef_) :]
            weights[:, scored], bias[scored] = fitted.coef_.T, fitted.intercept_
        slot_weights, vector_weights = weights[: 2**_SLOT_BITS], weights[2**_SLOT_BITS :]
        return cls(names, slot_weights.astype(np.float16), vector_weights, bias)
