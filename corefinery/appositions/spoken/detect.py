"""Find the appositions of a parsed transcript with the bundled models."""

from functools import cache
from itertools import pairwise

from corefinery.appositions.apposition import Apposition
from corefinery.appositions.spoken.pair_detector import PairDetector
from corefinery.appositions.spoken.pair_features import find_candidates
from corefinery.core.batches import in_batches
from corefinery.core.parse import Parse
from corefinery.core.speech_style import normalise
from corefinery.knowledge.lexicon import Lexicon
from corefinery.parsing.transcripts.backend import BATCH_WORDS, BUNDLED_MODELS, cut_utterance
from corefinery.parsing.transcripts.network import Network
from corefinery.parsing.transcripts.prediction import read_utterances
from corefinery.parsing.transcripts.utterance import Pair

DETECTOR_FOLDER = "detector"


def find_spoken_appositions(parse: Parse, lexicon: Lexicon) -> list[Apposition]:
    """List them in text order."""
    network, detector = spoken_detector()
    sentences = pairwise(parse.sentence_bounds.tolist())
    utterances = [piece for sentence in sentences for piece in cut_utterance(*sentence)]
    appositions = []
    for batch in in_batches(utterances, BATCH_WORDS, lambda words: words[1] - words[0]):
        words = [[*map(normalise, parse.words[first:after])] for first, after in batch]
        candidates = [find_candidates(r, lexicon) for r in read_utterances(network, words)]
        for (offset, _), found in zip(batch, detector.find(candidates), strict=True):
            appositions += [_place(parse, offset, p, found[p]) for p in sorted(found, key=max)]
    return appositions


@cache
def spoken_detector() -> tuple[Network, PairDetector]:
    """It has a network of its own, so that a better detector leaves stored parses valid."""
    folder = BUNDLED_MODELS / DETECTOR_FOLDER
    return Network.load(folder), PairDetector.load(folder)


def _place(parse: Parse, offset: int, pair: Pair, confidence: float) -> Apposition:
    head, attribute = ((offset + first, offset + after) for first, after in pair)
    return Apposition(
        *(*head, parse.span_head(*head)),
        *(*attribute, parse.span_head(*attribute)),
        "title" if attribute < head else "apposition",
        round(confidence, 4),
    )
