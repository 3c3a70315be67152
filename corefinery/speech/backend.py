"""The parser for transcripts: the bundled network's tags, names and dependency trees."""

from collections.abc import Iterator, Sequence
from functools import cache
from math import ceil
from pathlib import Path

from corefinery.document import Span
from corefinery.parsing.analysis import Analysis
from corefinery.parsing.passages import Passage
from corefinery.speech.network import Network
from corefinery.speech.reading import Reading, read_utterances
from corefinery.speech.words import normalise, split_words

BUNDLED_MODELS = Path(__file__).parents[1] / "data" / "speech"
MAX_UTTERANCE_WORDS = 80
"""A longer run without a pause is cut into equal parts, since a chart grows with its square."""


@cache
def bundled_network() -> Network:
    return Network.load(BUNDLED_MODELS)


def parse_transcripts(passages: Sequence[Passage]) -> list[Analysis]:
    """Each passage is one utterance."""
    pieces = [
        (number, tokens[first:after])
        for number, tokens in enumerate(map(_tokens, passages))
        for first, after in cut_utterance(0, len(tokens))
    ]
    words = [[normalise(word) for word, _ in tokens] for _, tokens in pieces]
    readings = read_utterances(bundled_network(), words)
    analyses = [Analysis() for _ in passages]
    for (number, tokens), reading in zip(pieces, readings, strict=True):
        analyses[number].extend(_analyse([span for _, span in tokens], reading))
    return analyses


def cut_utterance(first: int, after: int) -> Iterator[tuple[int, int]]:
    length = after - first
    parts = ceil(length / MAX_UTTERANCE_WORDS)
    for part in range(parts):
        yield first + length * part // parts, first + length * (part + 1) // parts


def _tokens(passage: Passage) -> list[tuple[str, Span]]:
    return [
        (run[first:after], Span(start + first, start + after))
        for run, start in zip(passage.words, passage.start, strict=True)
        for first, after in split_words(run)
    ]


def _analyse(spans: list[Span], reading: Reading) -> Analysis:
    return Analysis(
        start=[span.start for span in spans],
        end=[span.end for span in spans],
        opens_sentence=[True] + [False] * (len(spans) - 1),
        lemma=reading.lemmas,
        upos=[upos for upos, _ in reading.tags],
        xpos=[xpos for _, xpos in reading.tags],
        head=reading.governors,
        deprel=reading.relations,
        entity=reading.entities,
    )
