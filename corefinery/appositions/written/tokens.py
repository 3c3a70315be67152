"""What the detector reads from each token, as integer codes and flags."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from corefinery.core.arrays import Bools, Ints
from corefinery.core.parse import Parse

# The bundled forests depend on the order of all three lists.
_MARKS = {
    "COMMA": ",", "OPEN": "( [ { <", "CLOSE": ") ] } >", "COLON": ":", "SEMICOLON": ";",
    "DASH": "- -- --- – — ―", "QUOTE": "\" ' “ ” ‘ ’ `` '' « »", "STOP": ". ! ? … ...",
    "A": "a an another", "THE": "the", "AND": "and &", "OR": "or", "OF": "of",
    "NAMELY": "namely i.e. ie i.e aka a.k.a. viz.", "EXAMPLE": "e.g. e.g eg etc etc. including",
}  # fmt: skip
_KINDS = (
    "EDGE", "OTHER", "HYPHEN", "YEAR", "ACRONYM", *_MARKS, "NN", "NNS", "NNP", "NNPS", "JJ", "JJS",
    "CD", "DT", "PRP", "PRP$", "POS", "IN", "TO", "CC", "RB", "VB", "VBD", "VBG", "VBN", "VBP",
    "VBZ", "MD", "WDT", "WP", "WRB", "UH", "FW", "$", "SYM",
)  # fmt: skip
_RELATIONS = (
    "", "root", "nsubj", "obj", "iobj", "obl", "nmod", "nmod:poss", "nmod:desc", "nmod:unmarked",
    "obl:unmarked", "appos", "conj", "cc", "compound", "flat", "amod", "nummod", "det", "case",
    "acl", "acl:relcl", "advcl", "advmod", "ccomp", "xcomp", "parataxis", "dep", "punct", "mark",
    "cop", "aux", "discourse", "vocative",
)  # fmt: skip
_ENTITIES = (
    "", "PERSON", "ORG", "GPE", "LOC", "FAC", "NORP", "WORK_OF_ART", "PRODUCT", "EVENT", "LAW",
    "DATE", "TIME", "MONEY", "PERCENT", "QUANTITY", "CARDINAL", "ORDINAL",
)  # fmt: skip

KIND = {kind: code for code, kind in enumerate(_KINDS)}
RELATION = {relation: code for code, relation in enumerate(_RELATIONS)}
ENTITY = {entity: code for code, entity in enumerate(_ENTITIES)}
_MARK_OF_WORD = {word: mark for mark, words in _MARKS.items() for word in words.split()}
_REMEMBERED = 2**16


class Tokens:
    """Columns over the tokens of one parse."""

    def __init__(self, parse: Parse) -> None:
        self.parse = parse
        self.kind = _kinds(parse)
        """A punctuation mark, a telling function word, or else the tag."""
        self.relation = _codes(map(_relation, parse.deprel.tolist()))
        self.entity = _codes(ENTITY.get(label, 0) for label in parse.entity_type.tolist())
        self.begins_entity: Bools = np.char.startswith(parse.entity, "B-")
        self.continues_entity = np.append((parse.entity != "O") & ~self.begins_entity, False)
        self.is_capitalised = np.array([word[0].isupper() for word in parse.words])
        self.has_digit = np.array([*map(_has_digit, parse.words)])
        self.is_mark = self.among("COMMA OPEN CLOSE COLON SEMICOLON DASH QUOTE STOP")
        self.sentence_first = parse.sentence_bounds[parse.sentence]
        self.sentence_after = parse.sentence_bounds[parse.sentence + 1]

    def among(self, kinds: str) -> Bools:
        """Flag the tokens of the kinds named, which spaces separate."""
        wanted = np.zeros(len(KIND), dtype=np.bool_)
        wanted[[KIND[kind] for kind in kinds.split()]] = True
        return wanted[self.kind]

    def beside(self, column: Ints, anchor: Ints, offset: Ints | int) -> Ints:
        """A column's values at an offset from each anchor; 0 outside the anchor's sentence."""
        at = anchor + offset
        inside = (at >= self.sentence_first[anchor]) & (at < self.sentence_after[anchor])
        return np.where(inside, column.take(at, mode="clip"), 0)


def _codes(codes: Iterable[int]) -> Ints:
    return np.fromiter(codes, dtype=np.int64)


def _kinds(parse: Parse) -> Ints:
    kinds = _codes(map(_kind, parse.words, parse.xpos.tolist()))
    touches_previous = np.append(False, parse.start[1:] == parse.end[:-1])
    is_joined = touches_previous & np.append(touches_previous[1:], False)
    is_short = np.array([word in ("-", "–") for word in parse.words])
    kinds[is_joined & is_short] = KIND["HYPHEN"]
    return kinds


@lru_cache(maxsize=_REMEMBERED)
def _relation(label: str) -> int:
    return RELATION.get(label) or RELATION.get(label.partition(":")[0], 0)


@lru_cache(maxsize=_REMEMBERED)
def _has_digit(word: str) -> bool:
    return any(map(str.isdigit, word))


@lru_cache(maxsize=_REMEMBERED)
def _kind(word: str, tag: str) -> int:
    if tag != "POS" and (mark := _MARK_OF_WORD.get(word.lower())):
        return KIND[mark]
    if len(word) == 4 and word.isdigit() and word[:2] in ("16", "17", "18", "19", "20"):
        return KIND["YEAR"]
    if tag.startswith("NN") and len(word) > 1 and word.removesuffix("s").isupper():
        return KIND["ACRONYM"]
    return KIND.get(tag) or KIND.get(tag[:2], KIND["OTHER"])
