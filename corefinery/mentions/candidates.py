"""Spans that may be mentions, read off the dependency tree and the named entities."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from corefinery.core.arrays import Bools, Ints, is_among
from corefinery.core.parse import Parse
from corefinery.knowledge.companies import LEGAL_SUFFIXES
from corefinery.mentions.words import PRONOUNS

_PHRASE_MODIFIERS = frozenset(
    {"acl", "amod", "appos", "compound", "conj", "det", "flat", "nmod", "nummod", "goeswith"}
)
_LATE_MODIFIERS = frozenset({"acl", "advcl", "appos", "nmod", "obl"})
_WORD_PARTS = frozenset({"flat", "compound", "goeswith", "nummod"})
_CLAUSE_PARTS = frozenset({"nsubj", "csubj", "cop", "aux", "mark", "expl", "cc", "case"})
_CLOSERS = {
    "(": ")", "[": "]", "“": "”", "‘": "’", '"': '"', "'": "'",
}  # fmt: skip
_NUMERIC_NAMES = ("CARDINAL", "ORDINAL")
_CHUNK_LETTERS = {"DT": "D", "PRP$": "D", "HYPH": "-", "CD": "J", "JJ": "J", "JJR": "J", "JJS": "J"}
_CHUNK_LETTERS |= dict.fromkeys(("NN", "NNS", "NNP", "NNPS"), "N")
_CHUNK = re.compile("D?(?:[JN]-?){0,8}N")
_MAX_EDGES = 9
"""Bounds the spans of one head, which a list or a table would otherwise multiply."""
_MAX_TOKENS = 80


class Spans(NamedTuple):
    """Token spans `[first, after)` in text order, longer ones first, each with its head."""

    first: Ints
    after: Ints
    head: Ints

    def take(self, rows: Ints | Bools) -> "Spans":
        return Spans(self.first[rows], self.after[rows], self.head[rows])


def noun_phrases(parse: Parse) -> Spans:
    """One whole phrase a noun or pronoun, each first conjunct, and the named entities."""
    edges = Edges(parse)
    heads = _nominal_heads(parse) & ~is_among(parse.deprel, ("compound", "nummod", "nmod:desc"))
    spans = [span for head in np.flatnonzero(heads).tolist() for span in edges.whole(head)]
    covered = {head for _, _, head in spans}
    return _in_order(spans + [span for span in _names(parse) if span[2] not in covered])


def candidate_spans(parse: Parse) -> Spans:
    """Every plausible extent of every phrase, for a learned model to choose from."""
    edges = Edges(parse)
    spans = [
        (first, after, head)
        for head in np.flatnonzero(_nominal_heads(parse)).tolist()
        for first in edges.starts(head)
        for after in edges.ends(head)
        if after - first <= _MAX_TOKENS
    ]
    for first, after, head in (*_names(parse), *_chunks(parse)):
        spans += [(first, end, head) for end in {after, edges.with_possessive(after)}]
    return _in_order([span for span in spans if edges.can_refer(*span)])


def given_spans(parse: Parse, bounds: list[tuple[int, int]]) -> Spans:
    return _in_order([(first, after, parse.span_head(first, after)) for first, after in bounds])


def _in_order(spans: list[tuple[int, int, int]]) -> Spans:
    heads = {(first, -after): head for first, after, head in reversed(spans)}
    rows = [(first, -after, head) for (first, after), head in sorted(heads.items())]
    return Spans(*np.array(rows, dtype=np.int64).reshape(-1, 3).T)


def _nominal_heads(parse: Parse) -> Bools:
    relation = parse.deprel
    is_listed = np.array([word in PRONOUNS for word in parse.lowered], dtype=np.bool_)
    is_pronoun = is_listed & ~is_among(parse.xpos, ("WDT", "IN", "POS", "VBZ", "EX"))
    is_argument = is_among(relation, ("nsubj", "nsubj:pass", "obj", "iobj", "obl", "nmod", "appos"))
    has_determiner = np.zeros(len(parse), dtype=np.bool_)
    has_determiner[parse.head[is_among(relation, ("det", "nmod:poss"))]] = True
    is_nominal = is_among(parse.upos, ("NOUN", "PROPN", "PRON")) | has_determiner
    is_nominal |= is_argument & (parse.upos != "PUNCT") | (parse.upos == "NUM") & (
        relation != "nummod"
    )
    is_excluded = is_among(relation, ("det", "flat", "fixed", "goeswith", "punct"))
    is_excluded |= np.char.startswith(parse.xpos, "W") | (parse.xpos == "EX")
    return np.asarray((is_nominal | is_pronoun) & ~is_excluded, dtype=np.bool_)


def _names(parse: Parse) -> Iterator[tuple[int, int, int]]:
    firsts, afters = parse.entity_bounds
    for first, after in zip(firsts.tolist(), afters.tolist(), strict=True):
        if parse.entity_type[first] not in _NUMERIC_NAMES:
            yield first, after, parse.span_head(first, after)


def _chunks(parse: Parse) -> Iterator[tuple[int, int, int]]:
    """Base noun phrases by their tags alone, which survive a wrong tree."""
    letters = "".join(_CHUNK_LETTERS.get(tag, " ") for tag in parse.xpos.tolist())
    for start, end in pairwise(parse.sentence_bounds.tolist()):
        for chunk in _CHUNK.finditer(letters, start, end):
            first, after = chunk.span()
            yield first, after, parse.span_head(letters.index("N", first), after)


class Edges:
    """Finds where the phrase around a head can start and end."""

    def __init__(self, parse: Parse) -> None:
        self.words = parse.words
        self.children = parse.children
        self.governor: list[int] = parse.head.tolist()
        self.tag: list[str] = parse.xpos.tolist()
        self.sentence: list[int] = parse.sentence.tolist()
        self.relation = [deprel.partition(":")[0] for deprel in parse.deprel.tolist()]
        self.is_punctuation: list[bool] = (parse.upos == "PUNCT").tolist()
        self.subtree_first, self.subtree_after = (edge.tolist() for edge in parse.subtree_bounds)

    def whole(self, head: int) -> Iterator[tuple[int, int, int]]:
        """The phrase with all its modifiers, and the same before a conjunct or appositive."""
        left = [child for child in self._left(head) if self.relation[child] in _PHRASE_MODIFIERS]
        first = self._trim_start(min([head, *(self.subtree_first[child] for child in left)]), head)
        after = head + 1
        for child in self._right(head):
            if self.relation[child] in ("conj", "appos"):
                yield first, self._trim_end(after, head), head
            if self.relation[child] in _PHRASE_MODIFIERS or self.tag[child] == "POS":
                after = max(after, self.subtree_after[child])
                if self.relation[child] in ("conj", "appos"):
                    break
        last_parts = (c for c in self._right(head) if self.relation[c] in ("conj", "appos"))
        after = max([after, *(self.subtree_after[child] for child in last_parts)])
        yield first, self._closed(first, self._trim_end(after, head)), head

    def starts(self, head: int) -> set[int]:
        """The start of the whole phrase, and of the phrase less its outer or doubtful parts."""
        sure, starts = head, set()
        for child in self._left(head):
            start = self._trim_start(self.subtree_first[child], head)
            if self.relation[child] not in _PHRASE_MODIFIERS or self.tag[child] == "PDT":
                starts.add(sure)
            if not self.is_punctuation[child]:
                sure = start
            if len(starts) >= _MAX_EDGES:
                break
        if self.tag[head].startswith("NNP"):
            starts.add(self._name_start(head))
        return starts | {sure}

    def ends(self, head: int) -> set[int]:
        """The end of the head's own words, and after each later dependent or part of one."""
        core = head + 1
        ends: list[int] = []
        for child in self._right(head):
            if self.relation[child] in _WORD_PARTS and not ends:
                if self.relation[child] != "flat":
                    ends.append(core)
                core = max(core, self.subtree_after[child])
            elif not self.is_punctuation[child]:
                ends += self._inner_ends(child)
        ends = [core, *ends[-_MAX_EDGES:], self._next_modifier_end(head)]
        trimmed = {self._trim_end(end, head) for end in ends}
        closed = {self._closed(head, end) for end in trimmed}
        return closed | {self.with_possessive(end) for end in closed} | {min(trimmed)}

    def can_refer(self, first: int, after: int, head: int) -> bool:
        """Taggers call stray symbols nouns, and a company's suffix a name."""
        word = self.words[head]
        if after - first > 1:
            return word not in "<>"
        is_suffix = word[0].isupper() and word.lower().rstrip(".") in LEGAL_SUFFIXES
        return any(map(str.isalnum, word)) and not is_suffix

    def with_possessive(self, after: int) -> int:
        is_inside = after < len(self.tag) and self.sentence[after] == self.sentence[after - 1]
        return after + (is_inside and self.tag[after] == "POS")

    def _inner_ends(self, token: int) -> list[int]:
        """Parsers often attach too low, so a phrase may end before a dependent's last part."""
        right = [child for child in self._right(token) if not self.is_punctuation[child]]
        ends = [self.subtree_after[token]]
        if right and self.relation[right[-1]] not in _WORD_PARTS:
            ends.insert(0, max(token + 1, self.subtree_first[right[-1]]))
        return ends

    def _next_modifier_end(self, head: int) -> int:
        """They attach too high as well, so the modifier after a phrase may be its own."""
        after: int = self.subtree_after[head]
        governor = self.governor[head]
        for sibling in self.children[governor] if governor >= 0 else ():
            if self.subtree_first[sibling] == after and self.relation[sibling] in _LATE_MODIFIERS:
                return int(self.subtree_after[sibling])
        return after

    def _left(self, head: int) -> Iterator[int]:
        """The dependents before the head that can belong to its phrase, nearest first."""
        for child in reversed(self.children[head]):
            if child < head:
                if self.relation[child] in _CLAUSE_PARTS:
                    return
                yield child

    def _right(self, head: int) -> list[int]:
        return [child for child in self.children[head] if child > head]

    def _name_start(self, head: int) -> int:
        start = head
        while (
            start > self.subtree_first[head]
            and self.tag[start - 1].startswith("NNP")
            and self.sentence[start - 1] == self.sentence[head]
        ):
            start -= 1
        return start

    def _trim_start(self, first: int, head: int) -> int:
        while first < head and self.is_punctuation[first] and self.words[first] not in _CLOSERS:
            first += 1
        return first

    def _trim_end(self, after: int, head: int) -> int:
        while after > head + 1 and self.is_punctuation[after - 1]:
            after -= 1
        return after

    def _closed(self, first: int, after: int) -> int:
        """Extend a span over the bracket or quotation mark that closes one opened inside it."""
        for end in range(after, min(after + 3, len(self.words))):
            if not self.is_punctuation[end] or self.sentence[end] != self.sentence[first]:
                break
            inside, mark = self.words[first:after], self.words[end]
            opener = next((left for left, right in _CLOSERS.items() if right == mark), None)
            if opener is not None and (
                inside.count(mark) % 2
                if opener == mark
                else inside.count(opener) > inside.count(mark)
            ):
                after = end + 1
        return after
