"""Rebuild the word vectors in `corefinery/data` from a spaCy model's.

Run as `python -m corefinery.training.bundled.vectors [MODEL]`.
"""

import sys
from collections import Counter

import numpy as np
import spacy
from nltk.corpus import brown, movie_reviews, names, reuters, webtext
from sklearn.decomposition import PCA

from corefinery.core.arrays import hash_strings
from corefinery.knowledge.vectors import SHIPPED_VECTORS, WordVectors

_DIMENSIONS = 80
_VOCABULARY = 48_000


def _common_words() -> list[str]:
    """First names, then the words of NLTK's general, news, review and web corpora by frequency."""
    counts: Counter[str] = Counter()
    for corpus in (brown, movie_reviews, reuters, webtext):
        counts.update(word.lower() for word in corpus.words() if word.isalpha())
    by_frequency = (word for word, _ in counts.most_common())
    return list(dict.fromkeys([*(name.lower() for name in names.words()), *by_frequency]))


def derive_vectors(model: str) -> WordVectors:
    """Keep the commonest words and the main components, one byte each."""
    vocabulary = spacy.load(model).vocab
    words = [word for word in _common_words() if vocabulary.has_vector(word)][:_VOCABULARY]
    vectors = np.array([vocabulary.get_vector(word) for word in words])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    reduced = PCA(_DIMENSIONS, svd_solver="full").fit_transform(vectors)
    reduced *= 127 / np.abs(reduced).max(axis=1, keepdims=True)
    keys = hash_strings(words)
    order = np.argsort(keys)
    return WordVectors(keys[order], reduced[order].round().astype(np.int8))


if __name__ == "__main__":
    derive_vectors(sys.argv[1] if len(sys.argv) > 1 else "en_core_web_lg").save(SHIPPED_VECTORS)
