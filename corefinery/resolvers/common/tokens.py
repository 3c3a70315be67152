"""A parse as integer columns, which is the form that features read."""

from functools import cache, lru_cache

import numpy as np

from corefinery.core.arrays import Bools, Floats, Ints, encode, hash_strings, is_among
from corefinery.core.parse import Parse
from corefinery.knowledge.vectors import WordVectors

# Stored models depend on the order of these inventories. Anything else is numbered 0.
_TAGS = (
    "? NN NNS NNP NNPS PRP PRP$ DT PDT CD JJ JJR JJS RB RBR RBS RP IN TO CC POS MD VB VBD VBG VBN "
    "VBP VBZ WDT WP WP$ WRB EX UH FW SYM $ , . : `` '' -LRB- -RRB- HYPH"
)
_RELATIONS = (
    "? root nsubj nsubj:pass obj iobj obl obl:agent obl:unmarked nmod nmod:poss nmod:desc "
    "nmod:unmarked appos conj compound flat amod nummod det det:predet case acl acl:relcl advcl "
    "advmod ccomp xcomp csubj cop aux aux:pass mark cc punct expl vocative parataxis discourse dep"
)
_NAME_TYPES = (
    "? PERSON ORG GPE LOC FAC NORP DATE TIME MONEY PERCENT QUANTITY CARDINAL ORDINAL EVENT PRODUCT "
    "WORK_OF_ART LAW LANGUAGE"
)
_FUNCTION_WORDS = (
    "? of in for to with on at from by as about that who which whose where when and or but like "
    "between than into over after before during since because if the a an all both some one only "
    "even just such other this these no not is was here there"
)
_SPEECH_VERBS = (
    "add answer argue ask call continue cry declare exclaim explain insist murmur mutter note "
    "recall remark reply respond say shout state tell think warn whisper write"
)
_FEMININE = ["she", "woman", "mary", "anna", "sarah", "maria", "emma", "susan"]
_MASCULINE = ["he", "man", "john", "paul", "david", "carlos", "james", "peter"]
_EDGE = 63
"""The category of the tokens beyond a sentence's ends."""


@cache
def _codes(inventory: str) -> dict[str, int]:
    return {label: code for code, label in enumerate(inventory.split())}


def _number(labels: list[str], inventory: str) -> Ints:
    codes = _codes(inventory)
    return np.array([codes.get(label, 0) for label in labels], dtype=np.int64)


@lru_cache(maxsize=4)
def _feminine_direction(vectors: WordVectors) -> Floats:
    gendered = vectors.of(_FEMININE + _MASCULINE).reshape(2, len(_FEMININE), -1).mean(axis=1)
    return np.asarray(gendered[0] - gendered[1])


class Tokens:
    def __init__(self, parse: Parse, vectors: WordVectors) -> None:
        self.parse = parse
        self.tag = _number(parse.xpos.tolist(), _TAGS)
        self.relation = _number(parse.deprel.tolist(), _RELATIONS)
        self.name_type = _number(parse.entity_type.tolist(), _NAME_TYPES)
        self.function_word = _number(parse.lowered, _FUNCTION_WORDS)
        self.governor = np.where(parse.head < 0, np.arange(len(parse)), parse.head)
        """A root is its own governor here, so that the column can index others."""

        lemmas = [lemma.lower() for lemma in parse.lemma]
        self.lemma = encode(lemmas)
        self.word = encode(parse.lowered)
        distinct_words = list(dict.fromkeys(parse.lowered))
        self.word_hash = hash_strings(distinct_words)[self.word]
        self.lemma_hash = hash_strings(dict.fromkeys(lemmas))[self.lemma]
        self._vectors = vectors.of(distinct_words)
        self.feminine_direction = _feminine_direction(vectors)

        is_speech = np.array([*map(_codes(_SPEECH_VERBS).__contains__, lemmas)], dtype=np.bool_)
        self.is_speech_verb = is_speech & (parse.upos == "VERB")
        self.is_content = is_among(parse.upos, ("NOUN", "PROPN", "ADJ", "NUM", "VERB"))
        self.is_capitalised = np.array([word[0].isupper() for word in parse.words], dtype=np.bool_)
        self.speaker = encode(["", *parse.speakers])[1:][parse.sentence]
        """0 where the speaker is unknown."""
        self.turn = np.cumsum(np.diff(self.speaker, prepend=self.speaker[:1]) != 0)
        self._dependents: dict[tuple[str, ...], Ints] = {}
        self.paragraph = self._paragraphs()
        self.quotation, self.is_quoted = self._quotations()

    def vector(self, tokens: Ints) -> Floats:
        return self._vectors[self.word[tokens]]

    def beside(self, column: Ints, tokens: Ints, step: int) -> Ints:
        """The category of the token `step` places on, within the same sentence."""
        others = np.clip(tokens + step, 0, len(column) - 1)
        sentence = self.parse.sentence
        is_inside = (others == tokens + step) & (sentence[others] == sentence[tokens])
        return np.where(is_inside, column[others], _EDGE)

    def dependent(self, *relations: str) -> Ints:
        """Each token's last dependent of one of these relations, or -1."""
        if relations not in self._dependents:
            dependents = np.flatnonzero(is_among(self.parse.deprel, relations))
            self._dependents[relations] = np.full(len(self.tag), -1)
            self._dependents[relations][self.governor[dependents]] = dependents
        return self._dependents[relations]

    def _paragraphs(self) -> Ints:
        """Paragraphs end at a blank line, or at a line break that is followed by an indent."""
        parse = self.parse.plain
        opens = np.zeros(len(parse), dtype=np.int64)
        for first in parse.sentence_bounds[1:-1].tolist():
            gap = parse.text[parse.end[first - 1] : parse.start[first]]
            opens[first] = gap.count("\n") > 1 or "\n  " in gap or "\n\t" in gap
        return np.cumsum(opens)

    def _quotations(self) -> tuple[Ints, Bools]:
        """The number of quotations opened so far, and whether the last is still open."""
        parse = self.parse
        opened = np.zeros(len(parse), dtype=np.int64)
        is_quoted = np.zeros(len(parse), dtype=np.bool_)
        paragraph_ends = np.searchsorted(self.paragraph, self.paragraph, side="right")
        marks = [t for t, word in enumerate(parse.words) if word in ('"', "“", "”", "``", "''")]
        opening = -1
        for token, following in zip(marks, [*marks[1:], len(parse)], strict=False):
            continues = opening >= 0 and self.paragraph[opening] == self.paragraph[token]
            word = parse.words[token]
            opening = token if word in ("“", "``") or (word == '"' and not continues) else -1
            if opening >= 0:
                opened[token] = 1
                is_quoted[token : min(following, paragraph_ends[token])] = True
        return np.cumsum(opened), is_quoted
