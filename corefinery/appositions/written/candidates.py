"""Junctions, where one phrase may end and its appositive begin, and the phrases on either side.

Parsers are at their worst around appositions, so phrases are proposed by their edges and need not
be subtrees.
"""

from typing import NamedTuple

import numpy as np

from corefinery.appositions.written.tokens import KIND, RELATION, Tokens
from corefinery.core.arrays import Bools, Ints, count_between, expand_ranges, is_among

MAX_PHRASE_TOKENS = 50
_LEFT_STARTS = 10
_RIGHT_ENDS = 14
_MAX_GAP_MARKS = 4
_MAX_ASIDE_TOKENS = 14
_TABLE_NUMBERS = 3
_AGE = [KIND["COMMA"], KIND["CD"], KIND["COMMA"]]
_NOMINAL = "A THE DT PRP PRP$ JJ JJS NN NNS NNP NNPS ACRONYM CD YEAR $ FW"


class Phrases(NamedTuple):
    """Token ranges `[first, after)`, each on one side of a junction."""

    junction: Ints
    """The first token of the right phrase, which identifies the junction."""
    first: Ints
    after: Ints

    @property
    def is_right(self) -> Bools:
        return np.equal(self.first, self.junction)


def propose_phrases(tokens: Tokens) -> Phrases:
    starts = _phrase_starts(tokens)
    ends = _phrase_ends(tokens)
    junction, left_after = _junctions(tokens, starts)

    start_positions = np.flatnonzero(starts)
    earliest = np.maximum(tokens.sentence_first[junction], left_after - MAX_PHRASE_TOKENS)
    low, high = np.searchsorted(start_positions, [earliest, left_after])
    left, start = expand_ranges(np.maximum(low, high - _LEFT_STARTS), high)

    right_first = np.unique(junction[left])
    last_positions = np.flatnonzero(ends)
    latest = np.minimum(tokens.sentence_after[right_first], right_first + MAX_PHRASE_TOKENS)
    low, high = np.searchsorted(last_positions, [right_first, latest])
    right, last = expand_ranges(low, np.minimum(high, low + _RIGHT_ENDS))

    phrases = Phrases(
        np.concatenate([junction[left], right_first[right]]),
        np.concatenate([start_positions[start], right_first[right]]),
        np.concatenate([left_after[left], last_positions[last] + 1]),
    )
    opened, closed = (count_between(tokens.among(k), *phrases[1:]) for k in ("OPEN", "CLOSE"))
    return Phrases(*(column[opened == closed] for column in phrases))


def _phrase_starts(tokens: Tokens) -> Bools:
    parse = tokens.parse
    modifies_noun = tokens.among("VBG VBN RB") & (parse.upos[parse.head] == "NOUN")
    is_nominal = tokens.among(_NOMINAL) | modifies_noun & (parse.head > np.arange(len(parse)))
    continues = np.append(False, (is_nominal | tokens.among("HYPHEN POS"))[:-1])
    follows_common_noun = np.append(False, tokens.among("NN NNS")[:-1])
    starts = is_nominal & (~continues | tokens.among("A THE PRP$"))
    starts |= follows_common_noun & tokens.is_capitalised
    starts |= tokens.begins_entity
    starts[parse.sentence_bounds[:-1]] = True
    starts[parse.subtree_bounds[0][tokens.relation == RELATION["appos"]]] = True
    starts[1:] |= tokens.among("QUOTE OPEN DASH COLON")[:-1]
    # In "the Open Data (OD) portal" the determiner is not the name's.
    starts[1:] |= tokens.among("A THE")[:-1] & _is_before_bracket(tokens)[1:]
    starts &= ~tokens.is_mark
    return np.asarray(starts)


def _is_before_bracket(tokens: Tokens) -> Bools:
    first = np.arange(len(tokens.kind))
    return count_between(tokens.among("OPEN"), first, np.minimum(first + 8, len(first))) > 0


def _phrase_ends(tokens: Tokens) -> Bools:
    """Flag the tokens that can be a phrase's last."""
    parse = tokens.parse
    precedes_mark = np.append(tokens.is_mark[1:], True)
    precedes_mark[parse.sentence_bounds[1:] - 1] = True
    is_noun = tokens.among("NN NNS NNP NNPS ACRONYM CD YEAR FW")
    ends = precedes_mark | is_noun & ~np.append((is_noun | tokens.among("HYPHEN POS"))[1:], False)
    ends[parse.subtree_bounds[1][is_among(parse.upos, ("NOUN", "PROPN"))] - 1] = True
    ends[parse.entity_bounds[1] - 1] = True
    return np.asarray(ends & (~tokens.is_mark | tokens.among("CLOSE")))


def _junctions(tokens: Tokens, starts: Bools) -> tuple[Ints, Ints]:
    """Each junction, once for each place where the phrase before it may end."""
    in_gap = tokens.is_mark | tokens.among("NAMELY") | _labels(tokens)
    # With no mark between them, "5 dollars a share" and "Egypt 200 tonnes" are not candidates.
    touches = np.append(False, tokens.among("NN NNS NNP NNPS ACRONYM")[:-1])
    follows = np.append(False, in_gap[:-1]) | touches & ~tokens.among("A CD $")
    follows &= ~tokens.among("PRP") | np.append(False, tokens.among("QUOTE")[:-1])
    kinds, gaps = tokens.kind.tolist(), in_gap.tolist()
    found = [
        (junction, after)
        for junction in np.flatnonzero(starts & follows & ~_in_table(tokens)).tolist()
        for after in _left_ends(kinds, gaps, int(tokens.sentence_first[junction]), junction)
    ]
    junction, after = np.array(found, dtype=np.int64).reshape(-1, 2).T
    return junction, after


def _in_table(tokens: Tokens) -> Bools:
    """Flag sentences that are dense with numbers and have hardly a finite verb."""
    bounds = tokens.sentence_first, tokens.sentence_after
    numbers = count_between(tokens.has_digit, *bounds)
    is_dense = (numbers >= _TABLE_NUMBERS) & (5 * numbers > count_between(~tokens.is_mark, *bounds))
    return is_dense & (6 * count_between(tokens.among("VBD VBP VBZ MD"), *bounds) < numbers)


def _labels(tokens: Tokens) -> Bools:
    """Flag words that introduce an appositive: "(French: ...)", ", that is, ...", ", also ..."."""
    follows_mark = np.append(False, tokens.is_mark[:-1])
    precedes_colon = np.append(tokens.among("COLON")[1:], False)
    labels: Bools = np.append(False, tokens.among("OPEN")[:-1]) & precedes_colon
    labels |= follows_mark & tokens.among("RB")
    words = tokens.parse.lowered
    for token in np.flatnonzero(follows_mark).tolist():
        labels[token : token + 2] |= words[token : token + 2] == ["that", "is"]
    return labels


def _left_ends(kinds: list[int], in_gap: list[bool], limit: int, junction: int) -> list[int]:
    """Where the left phrase may end: before the marks or an age, and on either side of an aside."""
    ends, after, marks = [], junction, 0
    while after > limit and in_gap[after - 1] and marks < _MAX_GAP_MARKS:
        if kinds[after - 1] == KIND["CLOSE"]:
            ends.append(after)
            aside = range(after - 1, max(limit, after - _MAX_ASIDE_TOKENS), -1)
            after = next((token for token in aside if kinds[token] == KIND["OPEN"]), limit)
        elif after - 3 > limit and kinds[after - 3 : after] == _AGE:
            after -= 3
        else:
            after -= 1
        marks += 1
    return [*ends, after] if after > limit and not in_gap[after - 1] else ends
