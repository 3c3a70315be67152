"""Features of each mention by itself that need no labels."""

from functools import cached_property

import numpy as np

from corefinery.core.arrays import Bools, Ints, count_earlier, is_among, rows
from corefinery.knowledge.lexicon import Lexicon
from corefinery.mentions.attributes import DEFINITES, Determiner, Gender, Kind, Pronoun, Role
from corefinery.mentions.table import Mentions
from corefinery.ml.columns import Columns, Timeline, gaps, pick
from corefinery.resolvers.common.meaning import Meaning
from corefinery.resolvers.common.tokens import Tokens
from corefinery.resolvers.common.wording import Wording

_NEARBY = 500
"""Repetition is counted within this many tokens, so that a novel looks like a page."""


class MentionFeatures:
    """One document's mentions with their features, each computed when it is first used.

    `all_columns` is what models read. The rest is what pair features are computed from.
    """

    def __init__(self, tokens: Tokens, mentions: Mentions, lexicon: Lexicon) -> None:
        self.tokens = tokens
        self.mentions = mentions
        self.lexicon = lexicon
        self.wording = Wording(tokens, mentions)
        self.meaning = Meaning(tokens, mentions, lexicon)

    def __len__(self) -> int:
        return len(self.mentions)

    def take(self, kept: Bools) -> "MentionFeatures":
        """Some of the mentions. Their columns keep the counts and distances taken among all."""
        taken = MentionFeatures(self.tokens, self.mentions.take(kept), self.lexicon)
        taken.basic_columns = pick(self.basic_columns, kept)
        taken.all_columns = pick(self.all_columns, kept)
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
    def is_description(self) -> Bools:
        """A definite noun phrase like `the company`, which may stand for a name."""
        mentions = self.mentions
        is_definite = is_among(mentions.determiner, DEFINITES)
        is_short = mentions.after - mentions.core_after <= 1
        return np.asarray((mentions.kind == Kind.NOMINAL) & is_definite & is_short)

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
    def basic_columns(self) -> Columns:
        """The few features that are worth copying to both sides of every candidate pair."""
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
        string_gaps = gaps(self.wording.bare_code, head)
        lemma_gaps = gaps(tokens.lemma, np.arange(len(parse)))
        nearby = Timeline(mentions.key_code, head)
        return {
            **self.basic_columns,
            "tag#": tokens.tag[head],
            "relation#": tokens.relation[head],
            "name type#": tokens.name_type[mentions.key],
            "category#": self.meaning.category,
            "governor relation#": tokens.relation[governor],
            "tag before#": tokens.beside(tokens.tag, mentions.first, -1),
            "tag after#": tokens.beside(tokens.tag, mentions.after - 1, 1),
            "has gender": is_among(mentions.gender, (Gender.MALE, Gender.FEMALE)),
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
            "person share": self.meaning.name_type_shares[:, 0],
            "organization share": self.meaning.name_type_shares[:, 1],
        }

    @cached_property
    def _key_gaps(self) -> tuple[Ints, Ints]:
        """The tokens back and on to the nearest mention of the same key word or pronoun."""
        mentions = self.mentions
        codes = np.where(mentions.kind == Kind.PRONOUN, -mentions.pronoun, mentions.key_code)
        return gaps(codes, mentions.head)
