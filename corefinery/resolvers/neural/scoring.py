"""Applies the network to a document, a section at a time, so that a novel fits in memory."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from corefinery.core.arrays import Bools, Floats, Ints
from corefinery.ml.boosting import sigmoid
from corefinery.ml.columns import rank_in_group
from corefinery.ml.encoders.encoding import Encoding, join_encodings
from corefinery.resolvers.common.pairs import Pairs
from corefinery.resolvers.neural.candidates import Candidates
from corefinery.resolvers.neural.layers import Layers
from corefinery.resolvers.neural.linking import link_probabilities, score_links
from corefinery.resolvers.neural.mention_scorers import (
    MentionStates,
    Section,
    TokenStates,
    edge_scores,
    mention_states,
    token_states,
)

_SECTION_TOKENS = 2048
_MIN_DETECTED = 0.02
_MIN_SINGLETON = 0.5


def is_linkable(detected: Floats) -> Bools:
    return detected > _MIN_DETECTED


@dataclass(frozen=True, eq=False)
class Scores:
    """The candidates that may be mentions, in the order in which they were linked."""

    candidates: Candidates
    rows: Ints
    first: Ints
    after: Ints
    detected: Floats  # [rows, 2]
    """The probability of being a mention in the main annotation, and in the auxiliary one."""
    entity_type: Ints
    pairs: Pairs
    probabilities: Floats
    token_states: NDArray[np.float16] | None


def score_document(
    layers: Layers,
    candidates: Candidates,
    encodings: Iterable[Encoding],
    *,
    keep_states: bool = False,
) -> Scores:
    """`encodings` are those of consecutive runs of tokens. A teacher keeps its tokens' states."""
    nothing, no_floats = np.zeros(0, dtype=np.int64), np.zeros(0, dtype=np.float32)
    found = [(nothing, nothing, nothing, no_floats.reshape(0, 2), nothing)]
    states = np.zeros((len(candidates.parse), layers.shape.width), "f2") if keep_states else None

    def linkable_mentions() -> Iterator[MentionStates]:
        for section in _sections(candidates, encodings) if len(candidates) else ():
            tokens = token_states(layers, candidates, section)
            if states is not None:
                states[tokens.first : tokens.first + len(tokens.projected)] = tokens.projected
            mentions = mention_states(layers, candidates, section, tokens)
            detected = sigmoid(layers.linear("detect", mentions.states))
            kept, first, after = _choose_mentions(layers, candidates, tokens, mentions, detected)
            types = layers.linear("classify", mentions.states[kept]).argmax(1)
            found.append((section.rows[kept], first, after, detected[kept], types))
            kept = kept[is_linkable(detected[kept, 0]) | candidates.are_given]
            yield mentions.take(kept, layers.backend)

    scored = [(nothing, nothing, no_floats)]
    for links in score_links(layers, candidates, linkable_mentions()):
        probabilities = link_probabilities(links.final + links.bonus)
        row, slot = np.nonzero(probabilities)
        scored.append((links.shortlist[row, slot], links.anaphors[row], probabilities[row, slot]))
    rows, first, after, detected, types = map(np.concatenate, zip(*found, strict=True))
    antecedent, anaphor, probabilities = map(np.concatenate, zip(*scored, strict=True))
    pairs = Pairs(np.searchsorted(rows, antecedent), np.searchsorted(rows, anaphor))
    return Scores(candidates, rows, first, after, detected, types, pairs, probabilities, states)


def _choose_mentions(
    layers: Layers,
    candidates: Candidates,
    tokens: TokenStates,
    mentions: MentionStates,
    detected: Floats,
) -> tuple[Ints, Ints, Ints]:
    """The places of the likely mentions, with their extents. No two have the same extent."""
    suggested, rows = candidates.mentions, mentions.rows
    if candidates.are_given:
        return np.arange(len(rows)), suggested.first[rows], suggested.after[rows]
    kept = np.flatnonzero(is_linkable(detected[:, 0]) | (detected[:, 1] > _MIN_SINGLETON))
    likely, is_auxiliary = mentions.take(kept, layers.backend), np.zeros(len(kept), dtype=np.bool_)
    back, ahead = (
        edge_scores(layers, candidates, tokens, likely, is_auxiliary, is_end=is_end).argmax(1)
        for is_end in (False, True)
    )
    first, after = suggested.head[likely.rows] - back, suggested.head[likely.rows] + ahead + 1
    is_best = rank_in_group(first * (len(candidates.parse) + 1) + after, detected[kept, 0]) == 0
    # Taggers call emoji and stray symbols nouns.
    is_best &= candidates.earlier_words[after] > candidates.earlier_words[first]
    return kept[is_best], first[is_best], after[is_best]


def _sections(candidates: Candidates, encodings: Iterable[Encoding]) -> Iterator[Section]:
    """Runs of whole sentences, each with the token before and the one after it."""
    earlier_anchors, encodings = candidates.earlier_anchors, iter(encodings)
    held, held_from = next(encodings), 0
    for start, end in pairwise(_section_bounds(candidates)):
        first, after = max(start - 1, 0), min(end + 1, len(candidates.parse))
        dropped_anchors = earlier_anchors[first] - earlier_anchors[held_from]
        parts = [Encoding(held.vectors[first - held_from :], held.attention[dropped_anchors:])]
        while sum(len(part.vectors) for part in parts) < after - first:
            parts.append(next(encodings))
        held, held_from = join_encodings(parts) if parts[1:] else parts[0], first
        rows = np.arange(*np.searchsorted(candidates.mentions.first, (start, end)))
        yield Section(rows, first, held.vectors[: after - first], held.attention)


def _section_bounds(candidates: Candidates) -> list[int]:
    parse, mentions = candidates.parse, candidates.mentions
    starts = parse.sentence_bounds[:-1]
    # A given mention may run over the end of a sentence.
    reach = np.maximum.accumulate(np.append(0, mentions.after))
    starts = starts[reach[np.searchsorted(mentions.first, starts)] <= starts]
    return [
        *starts[np.unique(starts // _SECTION_TOKENS, return_index=True)[1]].tolist(),
        len(parse),
    ]
