"""Small word vectors, derived from spaCy's `en_core_web_lg`.

Rebuild the shipped file with `python -m corefinery.knowledge.vectors [MODEL]`.
"""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corefinery import data
from corefinery.core.arrays import Floats, Hashes, find_keys, hash_strings
from corefinery.ml.tensors import Tensors

SHIPPED_VECTORS = data.FOLDER / "vectors.safetensors"
_DIMENSIONS = 80
_VOCABULARY = 48_000


@dataclass(frozen=True, eq=False)
class WordVectors(Tensors):
    keys: Hashes
    """Sorted hashes of the words."""
    quantised: NDArray[np.int8]  # [words, dimensions]

    def of(self, words: Sequence[str]) -> Floats:
        """The unit vector of each lower-case word; zeros for an unknown one."""
        rows = find_keys(self.keys, hash_strings(words))
        return unit_rows(self.quantised[rows].astype(np.float32) * (rows >= 0)[:, None])


def unit_rows(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-6), dtype=np.float32)


def _common_words() -> list[str]:
    """First names, then the words of NLTK's general, news, review and web corpora by frequency."""
    from nltk.corpus import brown, movie_reviews, names, reuters, webtext

    counts: Counter[str] = Counter()
    for corpus in (brown, movie_reviews, reuters, webtext):
        counts.update(word.lower() for word in corpus.words() if word.isalpha())
    by_frequency = (word for word, _ in counts.most_common())
    return list(dict.fromkeys([*(name.lower() for name in names.words()), *by_frequency]))


def _derive(model: str) -> WordVectors:
    """Keep the commonest words and the main components, one byte each."""
    import spacy
    from sklearn.decomposition import PCA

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
    _derive(sys.argv[1] if len(sys.argv) > 1 else "en_core_web_lg").save(SHIPPED_VECTORS)
