"""What the features need to know about each noun phrase, worked out once a document."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corefinery.appositions.detect import find_appositions
from corefinery.core.arrays import Bools, Ints, encode, rows
from corefinery.core.parse import Parse
from corefinery.knowledge import wordnet
from corefinery.knowledge.classes import SEMANTIC_CLASSES, AceClass
from corefinery.knowledge.companies import COMPANY_SUFFIXES
from corefinery.knowledge.lexicon import Lexicon
from corefinery.mentions.attributes import Kind, Role
from corefinery.mentions.candidates import Spans
from corefinery.mentions.describe import describe_mentions
from corefinery.mentions.table import Mentions
from corefinery.mentions.words import POSSESSIVE_MARKS
from corefinery.resolvers.common.labelled import LabelKeys

Terms = list[frozenset[str]]
"""A set of strings a mention."""

NEIGHBOURS = 5
_DETERMINERS = frozenset({"a", "an", "the", "this", "that", "these", "those"})
_ACE_CLASS_OF_NAME_TYPE = {
    "ORG": AceClass.ORGANIZATION,
    "FAC": AceClass.FACILITY,
    "GPE": AceClass.GSP,
    "LOC": AceClass.LOCATION,
}
_FIRST_SENSES = Lexicon.empty()


@dataclass(frozen=True, eq=False)
class Phrases:
    parse: Parse
    spans: Spans
    lexicon: Lexicon

    @cached_property
    def mentions(self) -> Mentions:
        """Described without the lexicon, so that nothing induced reaches the baseline."""
        return describe_mentions(self.parse, *self.spans, _FIRST_SENSES)

    @cached_property
    def informed(self) -> Mentions:
        """The same mentions with their induced classes."""
        return describe_mentions(self.parse, *self.spans, self.lexicon)

    @cached_property
    def label_keys(self) -> LabelKeys:
        return LabelKeys(self.informed)

    @cached_property
    def words(self) -> list[tuple[str, ...]]:
        """In lower case, less a closing possessive mark."""
        lowered = self.parse.lowered
        return [
            tuple(
                lowered[
                    first : after - (after - first > 1 and lowered[after - 1] in POSSESSIVE_MARKS)
                ]
            )
            for first, after in rows(self.spans.first, self.spans.after)
        ]

    @cached_property
    def bare_words(self) -> list[tuple[str, ...]]:
        """Also less an opening article or demonstrative."""
        return [words[len(words) > 1 and words[0] in _DETERMINERS :] for words in self.words]

    @cached_property
    def string_code(self) -> Ints:
        return encode(self.words)

    @cached_property
    def bare_code(self) -> Ints:
        return encode(self.bare_words)

    @cached_property
    def bare_strings(self) -> list[str]:
        """Padded with spaces, so that `in` matches whole words."""
        return [f" {' '.join(words)} " for words in self.bare_words]

    @cached_property
    def word_sets(self) -> Terms:
        return [frozenset(words) for words in self.bare_words]

    @cached_property
    def word_counts(self) -> Ints:
        return np.array([len(words) for words in self.word_sets], dtype=np.int64)

    @cached_property
    def names(self) -> Terms:
        """A name without its title's full stops or a company's suffix; empty for other kinds."""
        return [
            frozenset({" ".join(words).replace(".", "").lower()} if words else ())
            for words in self._name_words
        ]

    @cached_property
    def acronyms(self) -> Terms:
        initials = ("".join(w[0] for w in words if w[0].isupper()) for words in self._name_words)
        return [frozenset({letters.lower()} if len(letters) > 1 else ()) for letters in initials]

    @cached_property
    def nationality_places(self) -> Terms:
        """The places that a mention such as `British` pertains to, spelled as in `names`."""
        places = (wordnet.nationality_places(" ".join(words)) for words in self.bare_words)
        return [frozenset(place.replace(".", "") for place in found) for found in places]

    @cached_property
    def common_nouns(self) -> Terms:
        is_common = (self.mentions.kind == Kind.NOMINAL).tolist()
        lemmas = zip(self.mentions.key_lemmas, is_common, strict=True)
        return [frozenset({lemma} if common else ()) for lemma, common in lemmas]

    @cached_property
    def neighbours(self) -> Terms:
        nearest = {
            nouns: frozenset(
                neighbour
                for noun in nouns
                for neighbour in list(self.lexicon.neighbours(noun))[:NEIGHBOURS]
            )
            - nouns
            for nouns in set(self.common_nouns)
        }
        return [nearest[nouns] for nouns in self.common_nouns]

    @cached_property
    def ace_classes(self) -> Ints:
        """The bits of `AceClass`. A name's own type is finer than anything WordNet has for it."""
        mentions = self.informed
        name_types = np.where(mentions.kind == Kind.NAME, self.parse.entity_type[mentions.key], "")
        described = zip(
            name_types.tolist(), mentions.key_lemmas, mentions.semantic_class.tolist(), strict=True
        )
        classes = [
            _ACE_CLASS_OF_NAME_TYPE.get(name_type)
            or wordnet.ace_classes(lemma, SEMANTIC_CLASSES[code])
            for name_type, lemma, code in described
        ]
        return np.array([found.value for found in classes], dtype=np.int64)

    @cached_property
    def apposed_to(self) -> Ints:
        """The head token of the earlier phrase that each mention is in apposition to, or -1."""
        earlier = np.full(len(self.parse), -1)
        for apposition in find_appositions(self.parse):
            tokens = apposition.head_token, apposition.attribute_token
            earlier[max(tokens)] = min(tokens)
        return earlier[self.spans.head]

    @cached_property
    def is_predicate_nominal(self) -> Bools:
        """A copula's predicate without a preposition: `is a bank`, but not `is in a bank`."""
        has_preposition = np.isin(self.spans.head, self.parse.head[self.parse.deprel == "case"])
        is_predicate: Bools = self.mentions.role == Role.PREDICATE
        return is_predicate & ~has_preposition

    @cached_property
    def _name_words(self) -> list[list[str]]:
        mentions, words = self.mentions, self.parse.words
        return [
            [
                word
                for word in words[first:after]
                if word.lower().rstrip(".") not in COMPANY_SUFFIXES
            ]
            if kind == Kind.NAME
            else []
            for first, after, kind in rows(mentions.core_first, mentions.core_after, mentions.kind)
        ]
