"""What WordNet, the induced lexicon and word vectors say of each mention."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corefinery.core.arrays import Floats, Ints
from corefinery.knowledge import wordnet
from corefinery.knowledge.classes import SEMANTIC_CLASSES
from corefinery.knowledge.lexicon import Lexicon
from corefinery.knowledge.vectors import unit_rows
from corefinery.mentions.attributes import Kind
from corefinery.mentions.table import Mentions
from corefinery.resolvers.common.tokens import Tokens


@dataclass(frozen=True, eq=False)
class Meaning:
    """Each property has one row a mention, and most are of its key word."""

    tokens: Tokens
    mentions: Mentions
    lexicon: Lexicon

    @cached_property
    def nouns(self) -> list[wordnet.Noun]:
        return [wordnet.look_up(lemma) for lemma in self.mentions.key_lemmas]

    @cached_property
    def category(self) -> Ints:
        """WordNet's lexicographer file, such as `person` or `artifact`."""
        return np.array([noun.lexicographer_file for noun in self.nouns], dtype=np.int64)

    @cached_property
    def synsets(self) -> tuple[Ints, Ints]:
        """WordNet's ids for each key word's senses, and for what lies just above the first."""
        senses = _padded((noun.senses for noun in self.nouns), 3)
        return senses, _padded((noun.ancestors for noun in self.nouns), 5)

    @cached_property
    def ace_classes(self) -> Ints:
        """The bits of `AceClass`."""
        classes = (SEMANTIC_CLASSES[code] for code in self.mentions.semantic_class.tolist())
        found = map(wordnet.ace_classes, self.mentions.key_lemmas, classes)
        return np.array([ace_classes.value for ace_classes in found], dtype=np.int64)

    @cached_property
    def neighbours(self) -> Ints:
        """The key codes of each key word's thesaurus neighbours that occur in the document."""
        codes = {lemma: code for code, lemma in enumerate(dict.fromkeys(self.mentions.key_lemmas))}
        found = (
            [codes[n] for n in self.lexicon.neighbours(lemma) if n in codes] for lemma in codes
        )
        return _padded(found, 5)[self.mentions.key_code]

    @cached_property
    def name_type_shares(self) -> Floats:
        """The induced distribution over name types, shrunk toward zero for rare nouns."""
        counts = self.lexicon.counts(self.mentions.key_lemmas)
        counts *= (self.mentions.kind == Kind.NOMINAL)[:, None]
        return np.asarray(counts / (counts.sum(axis=1, keepdims=True) + 1), dtype=np.float32)

    @cached_property
    def femininity(self) -> Floats:
        """Above 0 for a first word that is used like a woman's name, and below for a man's."""
        mentions = self.mentions
        word = np.where(mentions.kind == Kind.NAME, mentions.head, mentions.key)
        return self.tokens.vector(word) @ self.tokens.feminine_direction

    @cached_property
    def phrase_vectors(self) -> Floats:
        """The direction of the key word plus the content words among the first six tokens."""
        mentions = self.mentions
        vectors = self.tokens.vector(mentions.key)
        for step in range(6):
            places = np.minimum(mentions.first + step, mentions.after - 1)
            counts = (mentions.first + step < mentions.after) & self.tokens.is_content[places]
            vectors += self.tokens.vector(places) * counts[:, None]
        return unit_rows(vectors)


def _padded(lists: Iterable[Sequence[int]], width: int) -> Ints:
    """Cut each list to `width`, or fill it with -1."""
    padding = [-1] * width
    return np.array([[*ids, *padding][:width] for ids in lists], dtype=np.int64).reshape(-1, width)
