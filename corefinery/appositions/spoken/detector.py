"""The detector for transcripts: boosted trees score the network's candidates as whole pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from corefinery.appositions.apposition import Apposition, compete
from corefinery.appositions.spoken.pair_features import Candidates, Pair, find_candidates
from corefinery.core.arrays import encode
from corefinery.core.batches import in_batches
from corefinery.core.parse import Parse
from corefinery.core.speech_style import normalise
from corefinery.knowledge.lexicon import Lexicon
from corefinery.ml.boosting import Forest
from corefinery.parsing.transcripts.backend import BATCH_WORDS, BUNDLED_MODELS, cut_utterance
from corefinery.parsing.transcripts.network import Network
from corefinery.parsing.transcripts.prediction import predict_utterances

MIN_CONFIDENCE = 0.2
DETECTOR_FOLDER = "detector"


@dataclass(frozen=True, eq=False)
class SpokenDetector:
    pairs: Forest
    order: Forest

    @classmethod
    def load(cls, folder: Path) -> "SpokenDetector":
        return cls(*(Forest.load(folder / f"{name}.safetensors") for name in ("pairs", "order")))

    def save(self, folder: Path) -> None:
        self.pairs.save(folder / "pairs.safetensors")
        self.order.save(folder / "order.safetensors")

    def find(
        self, utterances: Sequence[Candidates], min_confidence: float = MIN_CONFIDENCE
    ) -> list[dict[Pair, float]]:
        """Each utterance's appositions with their confidence. No two of them cross."""
        found: list[dict[Pair, float]] = [{} for _ in utterances]
        rows = list_candidates(utterances)
        if not rows:
            return found
        features = np.concatenate([own.features for own in utterances if len(own.edges)])
        confidence = compete(self.pairs.score(features), encode((r[0], r[2]) for r in rows))
        sure = np.argsort(-confidence, kind="stable")[: np.sum(confidence >= min_confidence)]
        for row, attribute_leads in zip(sure, self.order.score(features[sure]) > 0, strict=True):
            utterance, first, junction, after = rows[row]
            phrases = [(first, junction), (junction, after)]
            pair = Pair(*(phrases[::-1] if attribute_leads else phrases))
            if not any(_conflict(pair, other) for other in found[utterance]):
                found[utterance][pair] = float(confidence[row])
        return found


def list_candidates(utterances: Sequence[Candidates]) -> list[tuple[int, int, int, int]]:
    return [
        (number, first, junction, after)
        for number, own in enumerate(utterances)
        for first, junction, after in own.edges.tolist()
    ]


def _conflict(one: Pair, other: Pair) -> bool:
    """Two appositions may share a phrase or nest, but not a junction or part of a phrase."""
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
        candidates = [find_candidates(r, lexicon) for r in predict_utterances(network, words)]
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
