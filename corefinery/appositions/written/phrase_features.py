"""Features that tell whether a range of tokens is one whole noun phrase."""

import numpy as np

from corefinery.appositions.written.candidates import Phrases
from corefinery.appositions.written.tokens import RELATION, Tokens
from corefinery.core.arrays import Ints, count_between, expand_ranges, is_among
from corefinery.ml.columns import Columns

_COUNTED_KINDS = {
    "commas": "COMMA",
    "breaks": "COLON SEMICOLON DASH STOP",
    "brackets": "OPEN",
    "quotes": "QUOTE",
    "conjunctions": "AND OR CC",
    "prepositions": "OF IN TO",
    "finite_verbs": "VBD VBP VBZ MD",
    "relatives": "WDT WP WRB",
}


def phrase_heads(tokens: Tokens, phrases: Phrases) -> Ints:
    """Each phrase's highest word; where it is in pieces, that of its largest noun-headed piece."""
    parse = tokens.parse
    owner, token = expand_ranges(phrases.first, phrases.after)
    governor = parse.head[token]
    is_top = (governor < phrases.first[owner]) | (governor >= phrases.after[owner])
    is_noun = is_among(parse.upos, ("NOUN", "PROPN", "PRON"))
    rank = parse.depth[token] + 1000 * (~is_top + ~is_noun[token] * 1 + 2 * tokens.is_mark[token])
    best: Ints = np.minimum.reduceat(rank * len(parse) + token, _offsets(phrases))
    return best % len(parse)


def describe_phrases(tokens: Tokens, phrases: Phrases, head: Ints) -> Columns:
    _, first, after = phrases
    last = after - 1
    left_piece, right_piece = _adjoining_pieces(tokens, phrases)
    categories = {
        "first#": tokens.kind[first],
        "last#": tokens.kind[last],
        "head#": tokens.kind[head],
        "previous#": tokens.beside(tokens.kind, first, -1),
        "before_previous#": tokens.beside(tokens.kind, first, -2),
        "next#": tokens.beside(tokens.kind, last, 1),
        "after_next#": tokens.beside(tokens.kind, last, 2),
        "first_relation#": tokens.relation[first],
        "head_relation#": tokens.relation[head],
        "head_entity#": tokens.entity[head],
        "left_piece#": tokens.beside(tokens.relation, first, left_piece - first),
        "right_piece#": tokens.beside(tokens.relation, last, right_piece - last),
    }
    governor = np.append(tokens.parse.head, -1)
    amounts = {
        "is_right": phrases.is_right,
        "length": after - first,
        "before_head": head - first,
        "after_head": last - head,
        "pieces": _count_pieces(tokens, phrases),
        "left_piece_bond": _bond(governor[left_piece], phrases, head),
        "right_piece_bond": _bond(governor[right_piece], phrases, head),
        "governor_distance": np.where(governor[head] < 0, 0, governor[head] - head),
        "cut_left": first - tokens.parse.subtree_bounds[0][head],
        "cut_right": tokens.parse.subtree_bounds[1][head] - after,
        "starts_in_name": tokens.continues_entity[first],
        "ends_in_name": tokens.continues_entity[after],
        "capitalised": count_between(tokens.is_capitalised, first, after) / (after - first),
        "digits": count_between(tokens.has_digit, first, after) / (after - first),
    }
    for name, kinds in _COUNTED_KINDS.items():
        amounts[name] = count_between(tokens.among(kinds), first, after)
    owner, token = expand_ranges(first, after)
    under_head = tokens.relation[token] * (governor[token] == head[owner])
    for relation in ("appos", "conj", "case", "cop", "nsubj"):
        amounts[f"own_{relation}"] = np.bincount(owner, under_head == RELATION[relation])
    return categories | amounts


def _offsets(phrases: Phrases) -> Ints:
    lengths = phrases.after - phrases.first
    offsets: Ints = np.cumsum(lengths) - lengths
    return offsets


def _count_pieces(tokens: Tokens, phrases: Phrases) -> Ints:
    """The number of words whose governor is outside the phrase: 1 if the parser agrees."""
    owner, token = expand_ranges(phrases.first, phrases.after)
    governor = tokens.parse.head[token]
    is_top = (governor < phrases.first[owner]) | (governor >= phrases.after[owner])
    return np.bincount(owner[is_top & ~tokens.is_mark[token]], minlength=len(phrases.first))


def _adjoining_pieces(tokens: Tokens, phrases: Phrases) -> tuple[Ints, Ints]:
    """The heads of the largest subtrees that lie wholly beside each phrase, marks skipped."""
    parse = tokens.parse
    words = np.concatenate([[-1], np.flatnonzero(~tokens.is_mark), [len(parse)]])
    left = words[np.searchsorted(words, phrases.first) - 1]
    right = words[np.searchsorted(words, phrases.after)]
    governor = np.append(parse.head, -1)
    subtree_first, subtree_after = parse.subtree_bounds
    while (
        climbs := (governor[left] >= 0) & (subtree_after[governor[left]] <= phrases.first)
    ).any():
        left = np.where(climbs, governor[left], left)
    while (
        climbs := (governor[right] >= 0) & (subtree_first[governor[right]] >= phrases.after)
    ).any():
        right = np.where(climbs, governor[right], right)
    return left, right


def _bond(governor: Ints, phrases: Phrases, head: Ints) -> Ints:
    """2 where a token depends on the phrase's head, 1 on another of its words, else 0."""
    inside = (governor >= phrases.first) & (governor < phrases.after)
    bond: Ints = inside.astype(np.int64) + (governor == head)
    return bond
