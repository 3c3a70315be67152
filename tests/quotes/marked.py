"""Quotations of texts whose links the test states, so that no model's guess takes part."""

import numpy as np

from corefinery.core.document import Document
from corefinery.entities.assemble import build_result
from corefinery.formats.readers.plain import parse_brackets
from corefinery.knowledge.lexicon import Lexicon
from corefinery.mentions.candidates import given_spans
from corefinery.mentions.describe import describe_mentions
from corefinery.parsing.registry import load_parser
from corefinery.parsing.settings import ParserSettings
from corefinery.quotes.attribution import with_quotations
from corefinery.resolvers.common.informing import inform


def result_of(marked, *, are_given=False, singletons=False, facts=None):
    """The resolver linked each `[mention]{label}` to the last one before it with that label."""
    text, annotation = parse_brackets(marked)
    [parse] = load_parser(ParserSettings()).parse([Document("", text)])
    parse = inform(parse, None, facts, are_given=are_given)
    clusters = annotation.clusters if annotation else ()
    entity = {parse.token_span(m.start, m.end): n for n, c in enumerate(clusters) for m in c}
    spans = given_spans(parse, list(entity))
    latest, antecedent = {}, np.full(len(entity), -1)
    for row, span in enumerate(zip(spans.first, spans.after, strict=True)):
        antecedent[row] = latest.get(entity[span], -1)
        latest[entity[span]] = row
    confidence = np.where(antecedent < 0, np.nan, 0.8).astype(np.float32)
    lexicon = Lexicon.empty()
    linked = describe_mentions(parse, *spans, lexicon).resolution(antecedent, confidence)
    resolution = with_quotations(parse, linked, lexicon, are_given=are_given)
    return build_result(parse, resolution, (), singletons=singletons)


def speakers(marked):
    return [quote.speaker and quote.speaker.text for quote in result_of(marked).quotes]


def entities(marked, **options):
    return [[mention.text for mention in each] for each in result_of(marked, **options).clusters]
