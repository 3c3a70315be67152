"""Extraction patterns: the text from a noun phrase to a pronoun, generalised (Ng 2007, 2.4).

Both ends become their attributes, noun phrases in between become `NP`, and adverbs vanish. Of the
other words, level 1 keeps verbs and tags the rest, level 2 tags verbs too, and level 3 keeps none.
"""

from functools import cached_property

import numpy as np

from corefinery.core.arrays import Bools, Hashes, Ints, expand_ranges, hash_strings, rows
from corefinery.knowledge.classes import SEMANTIC_CLASSES
from corefinery.mentions.attributes import Gender, Kind, Number, Role
from corefinery.mentions.table import Mentions
from corefinery.resolvers.common.tally import NO_KEY

LEVELS = 3
MAX_SENTENCES_APART = 2
MAX_TOKENS_APART = 150
"""Bounds the work on run-on text. A pattern this long would never be seen twice."""

_BASE = np.uint64(0x9E3779B97F4A7C15)
_PHRASE = "NP"


class Segments:
    """One document's patterns. A pattern's key is a polynomial hash of its symbols."""

    def __init__(self, mentions: Mentions) -> None:
        self.mentions = mentions

    def pairs(self) -> tuple[Ints, Ints]:
        """Every (antecedent, pronoun) that has patterns."""
        pronouns = np.flatnonzero(self.mentions.kind == Kind.PRONOUN)
        sentences = np.maximum(self.mentions.sentence[pronouns] - MAX_SENTENCES_APART, 0)
        openings = self.mentions.parse.sentence_bounds[sentences]
        owners, antecedents = expand_ranges(
            np.searchsorted(self.mentions.first, openings), pronouns
        )
        in_scope = self._in_scope(antecedents, pronouns[owners])
        return antecedents[in_scope], pronouns[owners][in_scope]

    def keys(self, antecedents: Ints, anaphors: Ints) -> Hashes:
        """The key of each level's pattern, [LEVELS, pairs]; `NO_KEY` for a pair out of scope."""
        keys = np.full((LEVELS, len(anaphors)), NO_KEY, dtype=np.uint64)
        pairs = np.flatnonzero(self._in_scope(antecedents, anaphors))
        if len(pairs):
            antecedents, anaphors = antecedents[pairs], anaphors[pairs]
            rest = self._hash_to_pronoun(self.mentions.after[antecedents], anaphors)
            # The level is hashed too, because two levels can give the same symbols.
            levels = np.arange(LEVELS, dtype=np.uint64)[:, None]
            keys[:, pairs] = levels + _BASE * (self._end_hashes[antecedents] + _BASE * rest)
        return keys

    def describe(self, antecedent: int, anaphor: int) -> list[str]:
        """The patterns of one pair in scope, as people read them, by level."""
        position, limit = self.mentions.after[antecedent], self.mentions.first[anaphor]
        positions = np.arange(position, limit)
        phrase_ends = self._phrase_ends(positions, np.full_like(positions, limit)).tolist()
        steps, start = [], position
        while position < limit:
            phrase_end = phrase_ends[position - start]
            steps.append((_PHRASE,) * LEVELS if phrase_end else self._symbols[position])
            position = phrase_end or position + 1
        ends = self._ends[antecedent], self._ends[anaphor]
        return [
            " ".join((ends[0], *(step[level] for step in steps if step[level]), ends[1]))
            for level in range(LEVELS)
        ]

    def _in_scope(self, antecedents: Ints, anaphors: Ints) -> Bools:
        mentions = self.mentions
        gap = mentions.first[anaphors] - mentions.after[antecedents]
        in_scope: Bools = (
            (mentions.kind[anaphors] == Kind.PRONOUN)
            & (mentions.sentence[anaphors] - mentions.sentence[antecedents] <= MAX_SENTENCES_APART)
            & (gap >= 0)
            & (gap <= MAX_TOKENS_APART)
        )
        return in_scope

    def _hash_to_pronoun(self, starts: Ints, anaphors: Ints) -> Hashes:
        """Hash the symbols from each start up to and including its pronoun: [LEVELS, starts].

        Every position before a pronoun is a node that points past its own symbol. Doubling the
        pointers hashes all paths at once, in steps logarithmic in the longest.
        """
        pronouns, pronoun_of_start = np.unique(anaphors, return_inverse=True)
        limits = self.mentions.first[pronouns]
        earliest = limits.copy()
        np.minimum.at(earliest, pronoun_of_start, starts)
        owners, positions = expand_ranges(earliest, limits + 1)
        phrase_ends = self._phrase_ends(positions, limits[owners])
        is_last = positions == limits[owners]

        hashes = np.where(phrase_ends, hash_strings([_PHRASE]), self._symbol_hashes[:, positions])
        hashes[:, is_last] = 0
        scales = np.where(hashes == 0, np.uint64(1), _BASE)
        steps = np.where(phrase_ends, phrase_ends - positions, ~is_last)
        following = np.arange(len(positions)) + steps
        while not is_last[following].all():
            hashes += scales * hashes.take(following, axis=1)
            scales *= scales.take(following, axis=1)
            following = following[following]

        nodes = np.flatnonzero(is_last)[pronoun_of_start] - (limits[pronoun_of_start] - starts)
        return hashes[:, nodes] + scales[:, nodes] * self._end_hashes[anaphors]

    def _phrase_ends(self, positions: Ints, limits: Ints) -> Ints:
        """The end of the longest mention that starts at a position and stays in its limit, or 0."""
        width = len(self.mentions.parse) + 1
        wanted = positions * width - limits
        found = np.minimum(np.searchsorted(self._span_codes, wanted), len(self.mentions) - 1)
        after = self.mentions.after[found]
        return np.where((self.mentions.first[found] == positions) & (after <= limits), after, 0)

    @cached_property
    def _span_codes(self) -> Ints:
        """Ascending, because mentions are in text order with longer ones first."""
        return self.mentions.first * (len(self.mentions.parse) + 1) - self.mentions.after

    @cached_property
    def _symbols(self) -> list[tuple[str, str, str]]:
        """What each token becomes at each level; empty where it vanishes."""
        parse = self.mentions.parse
        return [
            _token_symbols(*token) for token in zip(parse.lowered, parse.xpos.tolist(), strict=True)
        ]

    @cached_property
    def _symbol_hashes(self) -> Hashes:
        return (
            _hash_repeated([symbol for token in self._symbols for symbol in token])
            .reshape(-1, LEVELS)
            .T
        )

    @cached_property
    def _ends(self) -> list[str]:
        m = self.mentions
        attributes = list(rows(m.gender, m.number, m.semantic_class, m.role, m.kind))
        symbols = {values: _end_symbol(*values) for values in set(attributes)}
        return [symbols[values] for values in attributes]

    @cached_property
    def _end_hashes(self) -> Hashes:
        return _hash_repeated(self._ends)


def _token_symbols(word: str, tag: str) -> tuple[str, str, str]:
    if tag.startswith(("RB", "WRB")):
        return "", "", ""
    return word if tag.startswith(("VB", "MD")) else tag, tag, ""


def _end_symbol(gender: int, number: int, semantic_class: int, role: int, kind: int) -> str:
    return (
        f"{{GENDER:{Gender(gender).name}, NUMBER:{Number(number).name}, "
        f"SEMCLASS:{SEMANTIC_CLASSES[semantic_class]}, GRAMROLE:{Role(role).name}, "
        f"NPTYPE:{Kind(kind).name}}}"
    )


def _hash_repeated(symbols: list[str]) -> Hashes:
    """Hash each distinct symbol once. The empty one is 0."""
    distinct = list(set(symbols))
    hashes = dict(zip(distinct, hash_strings(distinct).tolist(), strict=True)) | {"": 0}
    return np.array([hashes[symbol] for symbol in symbols], dtype=np.uint64)
