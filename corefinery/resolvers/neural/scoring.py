"""Applies the network to a document, and turns its probabilities into mentions and links."""

from dataclasses import dataclass

import numpy as np

from corefinery.core.arrays import Bools, Floats, Ints
from corefinery.ml.columns import rank_in_group
from corefinery.ml.encoders.encoding import Encoding
from corefinery.resolvers.common.pairs import Pairs
from corefinery.resolvers.neural.candidates import Candidates
from corefinery.resolvers.neural.network import Network, blocks, link_probabilities
from corefinery.resolvers.neural.reading import Reading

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
    referring: Floats
    """The probability of being a mention in either annotation."""
    pairs: Pairs
    probabilities: Floats


def score_document(network: Network, candidates: Candidates, encoding: Encoding) -> Scores:
    reading = network.read(candidates, encoding)
    detected = network.detect(reading.mentions).sigmoid().cpu().numpy()
    mentions = candidates.mentions
    if candidates.are_given:
        rows = linkable = np.arange(len(candidates))
        first, after = mentions.first, mentions.after
    else:
        rows = np.flatnonzero(is_linkable(detected[:, 0]) | (detected[:, 1] > _MIN_SINGLETON))
        first, after = _extents(network, reading, rows)
        is_best = rank_in_group(first * (len(candidates.parse) + 1) + after, detected[rows, 0]) == 0
        rows, first, after = rows[is_best], first[is_best], after[is_best]
        linkable = rows[is_linkable(detected[rows, 0])]
    pairs, probabilities = _links(network, reading, linkable)
    pairs = Pairs(*(np.searchsorted(rows, side) for side in pairs))
    referring = detected[rows].max(1)
    return Scores(candidates, rows, first, after, referring, pairs, probabilities)


def _extents(network: Network, reading: Reading, rows: Ints) -> tuple[Ints, Ints]:
    steps = np.zeros((2, len(rows)), dtype=np.int64)
    for block in blocks(len(rows)):
        is_auxiliary = np.zeros(len(rows[block]), dtype=np.bool_)
        for side, scorer in enumerate(network.edges):
            steps[side, block] = scorer(reading, rows[block], is_auxiliary).argmax(1).cpu().numpy()
    head = reading.candidates.mentions.head[rows]
    return head - steps[0], head + steps[1] + 1


def _links(network: Network, reading: Reading, kept: Ints) -> tuple[Pairs, Floats]:
    found = [(kept[:0], kept[:0], np.zeros(0, dtype=np.float32))]
    for links in network.link(reading, kept):
        probabilities = link_probabilities(links.final).cpu().numpy()
        row, slot = np.nonzero(probabilities)
        found.append((links.shortlist[row, slot], links.anaphors[row], probabilities[row, slot]))
    antecedent, anaphor, probability = map(np.concatenate, zip(*found, strict=True))
    return Pairs(antecedent, anaphor), probability
