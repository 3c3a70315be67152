"""A labelled text as a recogniser would give it, one sentence a line, with its clusters moved."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from corefinery.core.document import AnnotatedMention, Annotation, Document, Turn
from corefinery.core.parse import Parse
from corefinery.core.speech_style import CLITICS
from corefinery.training.transcripts.style import speak


def spoken_copy(
    parse: Parse, annotations: Sequence[Annotation]
) -> tuple[Document, list[Annotation]]:
    """A mention in which nothing is said, such as a mark, is left out."""
    text, turns = "", []
    starts, ends = np.full(len(parse), np.iinfo(np.int64).max), np.zeros(len(parse), np.int64)
    sentences = pairwise(parse.sentence_bounds.tolist())
    for (first, after), speaker in zip(sentences, parse.speakers, strict=True):
        line = ""
        for word, position in speak(parse.words[first:after]):
            line += word if word in CLITICS or not line else f" {word}"
            end, token = len(text) + len(line), first + position
            starts[token], ends[token] = min(starts[token], end - len(word)), end
        if line and speaker:
            turns.append(Turn(len(text), len(text) + len(line), speaker))
        text += line and f"{line}\n"

    def moved(cluster: Sequence[AnnotatedMention]) -> tuple[AnnotatedMention, ...]:
        tokens = (slice(*parse.token_span(each.start, each.end)) for each in cluster)
        return tuple(
            replace(each, start=int(starts[own].min()), end=int(ends[own].max()), head=None)
            for each, own in zip(cluster, tokens, strict=True)
            if ends[own].any()
        )

    copies = [Annotation(tuple(filter(None, map(moved, each.clusters)))) for each in annotations]
    return Document("", text, turns=tuple(turns)), copies
