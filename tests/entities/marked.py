"""Results for texts whose clusters the test states, over the real parser's trees."""

import numpy as np

from corefinery.core.apposition import Apposition
from corefinery.core.document import Document
from corefinery.entities.assemble import build_result
from corefinery.formats.readers.plain import parse_brackets
from corefinery.knowledge.lexicon import Lexicon
from corefinery.mentions.candidates import given_spans
from corefinery.mentions.describe import describe_mentions
from corefinery.parsing.registry import load_parser
from corefinery.parsing.settings import ParserSettings


def result_of(marked, *, confidences=(), appositions=(), singletons=False):
    """Link each `[mention]{label}` to the last one before it with that label.

    `confidences` go to the links in text order, and `appositions` are (head, attribute) texts.
    """
    text, annotation = parse_brackets(marked)
    [parse] = load_parser(ParserSettings()).parse([Document("", text)])

    def tokens(start, end):
        return parse.start.tolist().index(start), parse.end.tolist().index(end) + 1

    def phrase(words):
        first, after = tokens(text.index(words), text.index(words) + len(words))
        return first, after, parse.span_head(first, after)

    entity = {tokens(m.start, m.end): n for n, c in enumerate(annotation.clusters) for m in c}
    spans = given_spans(parse, list(entity))
    latest, antecedent = {}, []
    for row, span in enumerate(zip(spans.first, spans.after, strict=True)):
        antecedent.append(latest.get(entity[span], -1))
        latest[entity[span]] = row
    antecedent = np.array(antecedent)
    confidence = np.full(len(antecedent), np.nan, dtype=np.float32)
    confidence[antecedent >= 0] = confidences or 0.9
    resolution = describe_mentions(parse, *spans, Lexicon.empty()).resolution(
        antecedent, confidence
    )
    pairs = [Apposition(*phrase(h), *phrase(a), "apposition", 0.8) for h, a in appositions]
    return build_result(parse, resolution, pairs, singletons=singletons)
