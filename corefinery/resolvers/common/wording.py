"""How each mention is worded, as integer codes that make comparing two mentions cheap."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corefinery.core.arrays import Hashes, Ints, encode, expand_ranges, rows
from corefinery.knowledge.companies import COMPANY_SUFFIXES
from corefinery.mentions.attributes import Kind
from corefinery.mentions.table import Mentions
from corefinery.mentions.words import DETERMINERS, POSSESSIVE_MARKS
from corefinery.resolvers.common.tokens import Tokens

_CORE_WORDS = 3


@dataclass(frozen=True, eq=False)
class Wording:
    """Each property has one row a mention. `Mentions` says what the core and the key word are."""

    tokens: Tokens
    mentions: Mentions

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
    def apposed(self) -> Ints:
        """The key word of a phrase's appositive or title, as `Voss` in `the chef, Mira Voss`."""
        tokens, head = self.tokens, self.mentions.head
        apposed = tokens.dependent("appos", "nmod:desc")[head]
        last_word = tokens.dependent("flat")[apposed]
        return np.where((apposed >= 0) & (last_word >= 0), last_word, apposed)

    @cached_property
    def apposed_lemma(self) -> Ints:
        """The code of that word's lemma, or -1."""
        return np.where(self.apposed >= 0, self.tokens.lemma[self.apposed], -1)

    @cached_property
    def core_words(self) -> Ints:
        """The lemmas of the core's last content words, then the apposed one; -1 is padding."""
        mentions = self.mentions
        places = mentions.core_after[:, None] - 1 - np.arange(_CORE_WORDS)
        is_word = (places >= mentions.first[:, None]) & self.tokens.is_content[places.clip(0)]
        words = np.where(is_word, self.tokens.lemma[places.clip(0)], -1)
        return np.column_stack((words, self.apposed_lemma))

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
        sets = {name: np.zeros(len(self.mentions), dtype=np.uint64) for name in members}
        for name, is_member in members.items():
            np.bitwise_or.at(sets[name], owners[is_member], bits[is_member])
        return sets

    @cached_property
    def aliases(self) -> tuple[Ints, Ints]:
        """Codes of a name's initials and of its key word's letters; -1 where there are none."""
        words, mentions = self.tokens.parse.words, self.mentions
        codes: dict[str, int] = {}
        initials, letters = np.full((2, len(self.mentions)), -1)
        names = np.flatnonzero(mentions.kind == Kind.NAME)
        columns = (mentions.first, mentions.after, mentions.key)
        for row, first, after, key in rows(names, *(column[names] for column in columns)):
            capitals = [word[0] for word in _name_words(words[first:after])]
            if len(capitals) > 1:
                initials[row] = codes.setdefault("".join(capitals), len(codes))
            if words[key].isupper():
                letters[row] = codes.setdefault(words[key].replace(".", ""), len(codes))
        return initials, letters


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
