"""The parser for transcripts: the bundled network's tags, names and dependency trees."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from math import ceil

from corefinery import data
from corefinery.core.batches import in_batches
from corefinery.core.document import Document, Span
from corefinery.core.speech_style import is_speech_style, normalise, split_words
from corefinery.parsing.analysis import Analysis
from corefinery.parsing.passages import Passage, cut_passages
from corefinery.parsing.transcripts.network import Network
from corefinery.parsing.transcripts.prediction import Prediction, predict_utterances

BUNDLED_MODELS = data.FOLDER / "speech"
MAX_UTTERANCE_WORDS = 80
"""The most words parsed as one. A longer run is cut, since a chart grows with its square."""
BATCH_WORDS = 4_000

_LINE_END = re.compile(r"[\r\n]+")


@cache
def bundled_network() -> Network:
    return Network.load(BUNDLED_MODELS)


def is_transcript(document: Document) -> bool:
    return document.sentences is None and is_speech_style(document.text)


def parse_transcript(document: Document) -> Analysis:
    """Parse each utterance. A line's end closes one, as the document's breaks and turns do."""
    line_ends = (match.end() for match in _LINE_END.finditer(document.text))
    passages = cut_passages(replace(document, breaks=(*document.breaks, *line_ends)))
    utterances = [
        tokens[first:after]
        for tokens in map(_tokens, passages)
        for first, after in cut_utterance(0, len(tokens))
    ]
    analysis = Analysis()
    for batch in in_batches(utterances, BATCH_WORDS, len):
        words = [[normalise(word) for word, _ in tokens] for tokens in batch]
        for tokens, prediction in zip(
            batch, predict_utterances(bundled_network(), words), strict=True
        ):
            analysis.extend(_analyse([span for _, span in tokens], prediction))
    return analysis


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


def _analyse(spans: list[Span], prediction: Prediction) -> Analysis:
    return Analysis(
        start=[span.start for span in spans],
        end=[span.end for span in spans],
        opens_sentence=[True] + [False] * (len(spans) - 1),
        lemma=prediction.lemmas,
        upos=[upos for upos, _ in prediction.tags],
        xpos=[xpos for _, xpos in prediction.tags],
        head=prediction.governors,
        deprel=prediction.relations,
        entity=prediction.entities,
    )
