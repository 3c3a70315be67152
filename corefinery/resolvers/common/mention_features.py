"""What the ranker knows of each mention by itself, before any labels are consulted."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from corefinery.core.arrays import (
    Bools,
    Floats,
    Hashes,
    Ints,
    count_earlier,
    encode,
    expand_ranges,
    rows,
)
from corefinery.knowledge import wordnet
from corefinery.knowledge.classes import SEMANTIC_CLASSES
from corefinery.knowledge.companies import COMPANY_SUFFIXES
from corefinery.knowledge.lexicon import Lexicon
from corefinery.knowledge.vectors import unit_rows
from corefinery.mentions.attributes import Determiner, Kind, Pronoun, Role
from corefinery.mentions.table import Mentions
from corefinery.mentions.words import DETERMINERS, POSSESSIVE_MARKS
from corefinery.ml.columns import Columns, Timeline, gaps, pick
from corefinery.resolvers.common.tokens import Tokens

CORE_WORDS = 3
_NEARBY = 500
"""Repetition is counted within this many tokens, so that a novel looks like a page."""


class MentionFeatures:
    def __init__(self, tokens: Tokens, mentions: Mentions, lexicon: Lexicon) -> None:
        self.tokens = tokens
        self.mentions = mentions
        self.lexicon = lexicon

    def __len__(self) -> int:
        return len(self.mentions)

    def take(self, kept: Bools) -> "MentionFeatures":
        """Profile some of the mentions, keeping what was measured among them all."""
        taken = MentionFeatures(self.tokens, self.mentions.take(kept), self.lexicon)
        taken.basic_columns, taken.all_columns = (
            pick(self.basic_columns, kept),
            pick(self.all_columns, kept),
        )
        return taken

    @cached_property
    def form(self) -> Ints:
        """A pronoun's paradigm, or else the kind of phrase with its determiner."""
        mentions = self.mentions
        phrase = len(Pronoun) + mentions.kind * len(Determiner) + mentions.determiner
        return np.where(mentions.kind == Kind.PRONOUN, mentions.pronoun, phrase)

    @cached_property
    def is_reflexive(self) -> Bools:
        is_self = [word.endswith(("self", "selves")) for word in self.mentions.strings]
        return np.where(self.mentions.kind == Kind.PRONOUN, is_self, False).astype(np.bool_)

    @cached_property
    def bare_code(self) -> Ints:
        """Equal for phrases that differ only in a determiner or a possessive mark."""
        return encode(map(_bare, self.mentions.strings))

    @cached_property
    def opening_code(self) -> Ints:
        """Equal for phrases that are the same up to the end of their cores."""
        lowered = self.tokens.parse.lowered
        bounds = rows(self.mentions.first, self.mentions.core_after)
        return encode(_bare(" ".join(lowered[first:after])) for first, after in bounds)

    @cached_property
    def core_words(self) -> Ints:
        """The lemmas of the core's last content words, then the apposed one; -1 is padding."""
        mentions = self.mentions
        places = mentions.core_after[:, None] - 1 - np.arange(CORE_WORDS)
        is_word = (places >= mentions.first[:, None]) & self.tokens.is_content[places.clip(0)]
        words = np.where(is_word, self.tokens.lemma[places.clip(0)], -1)
        return np.column_stack((words, self.apposed_lemma))

    @cached_property
    def is_description(self) -> Bools:
        """A definite noun phrase like `the company`, which may stand for a name."""
        mentions = self.mentions
        is_definite = np.isin(mentions.determiner, (Determiner.DEFINITE, Determiner.DEMONSTRATIVE))
        is_short = mentions.after - mentions.core_after <= 1
        return np.asarray((mentions.kind == Kind.NOMINAL) & is_definite & is_short)

    @cached_property
    def apposed(self) -> Ints:
        """The key word of a phrase's appositive or title, as `Voss` in `the chef, Mira Voss`."""
        tokens, head = self.tokens, self.mentions.head
        apposed = tokens.dependent("appos", "nmod:desc")[head]
        last_word = tokens.dependent("flat")[apposed]
        return np.where((apposed >= 0) & (last_word >= 0), last_word, apposed)

    @cached_property
    def apposed_lemma(self) -> Ints:
        return np.where(self.apposed >= 0, self.tokens.lemma[self.apposed], -1)

    @cached_property
    def femininity(self) -> Floats:
        """Above 0 for a first word that is used like a woman's name, and below for a man's."""
        mentions = self.mentions
        word = np.where(mentions.kind == Kind.NAME, mentions.head, mentions.key)
        return self.tokens.vector(word) @ self.tokens.feminine_direction

    @cached_property
    def word_sets(self) -> dict[str, Hashes]:
        """Sets of words as 64-bit signatures, so that comparing sets is a bit operation."""
        parse, mentions = self.tokens.parse, self.mentions
        owners, places = expand_ranges(mentions.first, mentions.after)
        bits = np.uint64(1) << (self.tokens.lemma_hash[places] % np.uint64(64))
        members = {
            "content": self.tokens.is_content[places],
            "numbers": parse.upos[places] == "NUM",
            "names": parse.upos[places] == "PROPN",
        }
        sets = {name: np.zeros(len(self), dtype=np.uint64) for name in members}
        for name, is_member in members.items():
            np.bitwise_or.at(sets[name], owners[is_member], bits[is_member])
        return sets

    @cached_property
    def aliases(self) -> tuple[Ints, Ints]:
        """Codes of a name's initials and of its key word's letters; -1 where there are none."""
        words, mentions = self.tokens.parse.words, self.mentions
        codes: dict[str, int] = {}
        initials, letters = np.full((2, len(self)), -1)
        names = np.flatnonzero(mentions.kind == Kind.NAME)
        columns = (mentions.first, mentions.after, mentions.key)
        for row, first, after, key in rows(names, *(column[names] for column in columns)):
            capitals = [word[0] for word in _name_words(words[first:after])]
            if len(capitals) > 1:
                initials[row] = codes.setdefault("".join(capitals), len(codes))
            if words[key].isupper():
                letters[row] = codes.setdefault(words[key].replace(".", ""), len(codes))
        return initials, letters

    @cached_property
    def named_speaker(self) -> Ints:
        """The speaker whose label holds a word of the mention's name, or -1."""
        parse, mentions = self.tokens.parse, self.mentions
        named = np.full(len(self), -1)
        labels = [label.lower() for label in dict.fromkeys(["", *parse.speakers])]
        if len(labels) > 1:
            names = np.flatnonzero(mentions.kind == Kind.NAME)
            for row, key in rows(names, mentions.key[names]):
                word = parse.lowered[key]
                named[row] = next((code for code, label in enumerate(labels) if word in label), -1)
        return named

    @cached_property
    def nouns(self) -> list[wordnet.Noun]:
        return [wordnet.look_up(lemma) for lemma in self.mentions.key_lemmas]

    @cached_property
    def synsets(self) -> tuple[Ints, Ints]:
        """WordNet's ids for each key word's senses, and for what lies just above the first."""
        senses = _padded((noun.senses for noun in self.nouns), 3)
        return senses, _padded((noun.ancestors for noun in self.nouns), 5)

    @cached_property
    def ace_classes(self) -> Ints:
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
    def phrase_vectors(self) -> Floats:
        mentions = self.mentions
        vectors = self.tokens.vector(mentions.key)
        for step in range(6):
            places = np.minimum(mentions.first + step, mentions.after - 1)
            counts = (mentions.first + step < mentions.after) & self.tokens.is_content[places]
            vectors += self.tokens.vector(places) * counts[:, None]
        return unit_rows(vectors)

    @cached_property
    def basic_columns(self) -> Columns:
        """The few columns that every candidate pair gets."""
        mentions, tokens = self.mentions, self.tokens
        return {
            "form#": self.form,
            "role#": mentions.role,
            "class#": mentions.semantic_class,
            "number": mentions.number,
            "length": mentions.after - mentions.first,
            "is quoted": tokens.is_quoted[mentions.head],
            "depth": tokens.parse.depth[mentions.head],
            "back to same key": self._key_gaps[0],
        }

    @cached_property
    def all_columns(self) -> Columns:
        mentions, tokens, parse = self.mentions, self.tokens, self.tokens.parse
        head, governor = mentions.head, tokens.governor[mentions.head]
        string_gaps = gaps(self.bare_code, head)
        lemma_gaps = gaps(tokens.lemma, np.arange(len(parse)))
        nearby = Timeline(mentions.key_code, head)
        return {
            **self.basic_columns,
            "tag#": tokens.tag[head],
            "relation#": tokens.relation[head],
            "name type#": tokens.name_type[mentions.key],
            "category#": np.array([noun.lexicographer_file for noun in self.nouns], dtype=np.int64),
            "governor relation#": tokens.relation[governor],
            "tag before#": tokens.beside(tokens.tag, mentions.first, -1),
            "tag after#": tokens.beside(tokens.tag, mentions.after - 1, 1),
            "has gender": np.isin(mentions.gender, (1, 2)),
            "animacy": mentions.animacy,
            "core length": mentions.core_after - mentions.core_first,
            "tokens after core": mentions.after - mentions.core_after,
            "is a coordination": mentions.is_coordination,
            "is nested": mentions.is_nested,
            "is capitalised": tokens.is_capitalised[mentions.key],
            "speaks": tokens.is_speech_verb[governor] & (mentions.role == Role.SUBJECT),
            "place in sentence": count_earlier(mentions.sentence, ~mentions.is_nested),
            "place in document": np.minimum(mentions.first, _NEARBY),
            "on to same key": self._key_gaps[1],
            "back to same string": string_gaps[0],
            "on to same string": string_gaps[1],
            "back to same lemma": lemma_gaps[0][mentions.key],
            "same key before": nearby.count(mentions.key_code, head - _NEARBY, head),
            "same key after": nearby.count(mentions.key_code, head + 1, head + _NEARBY),
            "person share": self.name_type_shares[:, 0],
            "organization share": self.name_type_shares[:, 1],
        }

    @cached_property
    def _key_gaps(self) -> tuple[Ints, Ints]:
        mentions = self.mentions
        codes = np.where(mentions.kind == Kind.PRONOUN, -mentions.pronoun, mentions.key_code)
        return gaps(codes, mentions.head)


def _padded(lists: Iterable[Sequence[int]], width: int) -> Ints:
    padding = [-1] * width
    return np.array([[*ids, *padding][:width] for ids in lists], dtype=np.int64).reshape(-1, width)


def _bare(string: str) -> str:
    opening, _, rest = string.partition(" ")
    if rest and opening in DETERMINERS:
        string = rest
    rest, _, ending = string.rpartition(" ")
    return rest if rest and ending in POSSESSIVE_MARKS else string


def _name_words(words: list[str]) -> list[str]:
    """The capitalised words before any comma or bracket, less `The` and company suffixes."""
    kept = []
    for word in words:
        if word in (",", "("):
            break
        if word[0].isupper() and word != "The" and word.lower().rstrip(".") not in COMPANY_SUFFIXES:
            kept.append(word)
    return kept
