"""The detector for transcripts: the network proposes pairs of phrases, and two forests judge them.

One scores the pairs, which compete at each junction. The other tells which phrase is the HEAD.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corefinery.appositions import format_1
from corefinery.appositions.apposition import Apposition, compete
from corefinery.appositions.spoken.candidates import (
    Edges,
    GoldParse,
    Junctions,
    Pair,
    propose_candidates,
    sibling_noun_phrases,
)
from corefinery.appositions.spoken.pair_features import describe_pairs
from corefinery.core.arrays import Floats, Ints, encode
from corefinery.core.batches import in_batches
from corefinery.core.parse import Parse
from corefinery.core.speech_style import normalise
from corefinery.knowledge.lexicon import Lexicon
from corefinery.ml.boosting import Forest
from corefinery.ml.columns import Columns, pick
from corefinery.parsing.transcripts.backend import BATCH_WORDS, BUNDLED_MODELS, cut_utterance
from corefinery.parsing.transcripts.network import Network
from corefinery.parsing.transcripts.prediction import Prediction, predict_utterances

MIN_CONFIDENCE = 0.2
DETECTOR_FOLDER = "detector"


class Candidates(NamedTuple):
    """One utterance's candidates, with their features."""

    edges: list[Edges]
    names: tuple[str, ...]
    features: Floats  # [edges, names]


class Batch(NamedTuple):
    """The candidates of many utterances, one a row."""

    utterance: list[int]
    edges: list[Edges]
    features: Columns

    @classmethod
    def of(cls, utterances: Sequence[Candidates]) -> "Batch":
        filled = [own for own in utterances if own.edges]
        if not filled:
            return cls([], [], {})
        matrix = np.concatenate([own.features for own in filled])
        return cls(
            [number for number, own in enumerate(utterances) for _ in own.edges],
            [edges for own in filled for edges in own.edges],
            dict(zip(filled[0].names, matrix.T, strict=True)),
        )

    def rivals(self) -> Ints:
        """A number for each row, which the candidates at one junction share."""
        return encode(zip(self.utterance, (edges.junction for edges in self.edges), strict=True))


def find_candidates(
    prediction: Prediction, lexicon: Lexicon, gold: GoldParse | None = None
) -> Candidates:
    """Propose and describe an utterance's candidates.

    A treebank's parse adds candidates and features, so it needs a detector of its own.
    """
    junctions = Junctions(prediction)
    siblings = sibling_noun_phrases(gold.tree) if gold else ()
    edges = sorted({*propose_candidates(prediction, junctions), *siblings})
    rows = list(describe_pairs(edges, prediction, junctions, lexicon, gold))
    names = tuple(rows[0]) if rows else ()
    return Candidates(edges, names, np.array([[*row.values()] for row in rows], np.float32))


@dataclass(frozen=True, eq=False)
class SpokenDetector:
    pairs: Forest
    """Scores a candidate as an apposition."""
    order: Forest
    """Scores above 0 where the ATTR comes before the HEAD."""

    @classmethod
    def load(cls, folder: Path) -> "SpokenDetector":
        return cls(
            Forest.load(folder / "pairs.safetensors", format_1.SPOKEN_PAIRS),
            Forest.load(folder / "order.safetensors", format_1.SPOKEN_PAIRS),
        )

    def save(self, folder: Path) -> None:
        self.pairs.save(folder / "pairs.safetensors")
        self.order.save(folder / "order.safetensors")

    def find(
        self, utterances: Sequence[Candidates], min_confidence: float = MIN_CONFIDENCE
    ) -> list[dict[Pair, float]]:
        """Each utterance's appositions with their confidence. No two of them cross."""
        found: list[dict[Pair, float]] = [{} for _ in utterances]
        batch = Batch.of(utterances)
        if not batch.edges:
            return found
        confidence = compete(self.pairs.score(batch.features), batch.rivals())
        best_first = np.argsort(-confidence, kind="stable")[: np.sum(confidence >= min_confidence)]
        orders = self.order.score(pick(batch.features, best_first))
        for row, attribute_leads in zip(best_first.tolist(), orders > 0, strict=True):
            edges, kept = batch.edges[row], found[batch.utterance[row]]
            pair = (
                Pair(edges.right, edges.left) if attribute_leads else Pair(edges.left, edges.right)
            )
            if not any(_conflict(pair, other) for other in kept):
                kept[pair] = float(confidence[row])
        return found


def _conflict(one: Pair, other: Pair) -> bool:
    """Whether two appositions share a junction or part of a phrase. A whole one they may share."""
    crosses = any(a < c < b < d or c < a < d < b for a, b in one for c, d in other)
    return crosses or max(one)[0] == max(other)[0]


def find_spoken_appositions(parse: Parse, lexicon: Lexicon) -> list[Apposition]:
    """List a parsed transcript's appositions in text order, as the bundled models find them."""
    network, detector = spoken_detector()
    sentences = pairwise(parse.sentence_bounds.tolist())
    utterances = [piece for sentence in sentences for piece in cut_utterance(*sentence)]
    appositions = []
    for batch in in_batches(utterances, BATCH_WORDS, lambda words: words[1] - words[0]):
        words = [[*map(normalise, parse.words[first:after])] for first, after in batch]
        candidates = [find_candidates(p, lexicon) for p in predict_utterances(network, words)]
        for (offset, _), found in zip(batch, detector.find(candidates), strict=True):
            appositions += [_place(parse, offset, p, found[p]) for p in sorted(found, key=max)]
    return appositions


@cache
def spoken_detector() -> tuple[Network, SpokenDetector]:
    """The bundled detector, with its own network so that retraining leaves stored parses valid."""
    folder = BUNDLED_MODELS / DETECTOR_FOLDER
    return Network.load(folder), SpokenDetector.load(folder)


def _place(parse: Parse, offset: int, pair: Pair, confidence: float) -> Apposition:
    head, attribute = ((offset + first, offset + after) for first, after in pair)
    return Apposition(
        *(*head, parse.span_head(*head)),
        *(*attribute, parse.span_head(*attribute)),
        "title" if attribute < head else "apposition",
        round(confidence, 4),
    )
