"""What each model answers on a few fixed texts: its findings, each with its confidence."""

import os
from pathlib import Path
from unittest import mock

import corefinery
from corefinery.core.document import Document
from corefinery.core.resolution import Example
from corefinery.formats.splits import read_annotated
from corefinery.knowledge.lexicon import Lexicon
from corefinery.parsing.registry import load_parser
from corefinery.parsing.settings import ParserSettings
from corefinery.resolvers.appositions import quick_appositions
from corefinery.resolvers.model import load_model
from corefinery.training.from_labels import train_model
from tests.flows.helpers import stories

TINY_NEURAL = Path(__file__).parents[1] / "resolvers" / "neural" / "format-1"
TRAINING_DOCUMENTS = 8
TRANSCRIPTS = {
    "plants": "maria lopez a spokeswoman for the company said the plants didn't close",
    "senator": "we talked to senator john baker the chairman of the committee\nhe said it was late",
    "visit": "my brother david lives in chicago and he works for a big bank there",
}


def parse_all(texts):
    documents = [Document(name, text) for name, text in texts.items()]
    return dict(zip(texts, load_parser(ParserSettings()).parse(documents), strict=True))


def phrase(parse, first, after):
    return f"{parse.span_text(first, after)} @{parse.start[first]}"


def links(model, texts):
    """Each mention with the first of its entity, since near antecedents often tie."""
    found = {}
    for name, parse in parse_all(texts).items():
        resolution = model.resolve(parse)
        spans = [
            phrase(parse, *span) for span in zip(resolution.first, resolution.after, strict=True)
        ]
        firsts = []
        for row, antecedent in enumerate(resolution.antecedent):
            firsts.append(firsts[antecedent] if antecedent >= 0 else spans[row])
            if antecedent >= 0:
                found[f"{name}: {spans[row]} -> {firsts[row]}"] = resolution.confidence[row]
    return found


def bundled_links(name):
    return links(load_model(name), stories(6))


def trained_links(resolver):
    records = [record for record in read_annotated("sample") if record.split == "train"]
    records = sorted(records, key=lambda record: record.document.id)[:TRAINING_DOCUMENTS]
    parses = load_parser(ParserSettings()).parse(record.document for record in records)
    examples = [
        Example(record.document.id, "", parse, record.annotation)
        for record, parse in zip(records, parses, strict=True)
    ]
    model = train_model(examples, (), Lexicon.empty(), resolver=resolver, parser="", data="")
    return links(model, stories(6))


def tiny_neural_links():
    texts = {
        name: f"{name} bought a {thing}. She likes it. Rain fell. {name} left."
        for name, thing in (("Kate", "piano"), ("Mary", "house"), ("Susan", "boat"))
    }
    with mock.patch.dict(os.environ, COREFINERY_ENCODER=str(TINY_NEURAL / "encoder")):
        return links(load_model(TINY_NEURAL / "model"), texts)


def rewrites(model):
    """The whole way from text to result, through the public interface."""
    texts, found = stories(6), {}
    for name, result in zip(texts, corefinery.load(model).pipe(texts.values()), strict=True):
        for each in result.replacements:
            found[f"{name}: {each.start}:{each.end} -> {each.text}"] = each.confidence
        for each in result.clusters:
            described = f"{each.name}, {each.semantic_class}, {list(each.descriptions)}"
            found[f"{name}: @{each[0].start} is {described}"] = each[1].confidence
    return found


def appositions(texts, find=quick_appositions):
    found = {}
    for name, parse in parse_all(texts).items():
        for each in next(find([parse])):
            head = phrase(parse, each.head_first, each.head_after)
            attribute = phrase(parse, each.attribute_first, each.attribute_after)
            found[f"{name}: {head} = {attribute} ({each.kind}, {each.evidence})"] = each.confidence
    return found


def transcript_tokens():
    columns = ("words", "lemma", "upos", "xpos", "head", "deprel", "entity")
    return {
        f"{name}: {number} {' '.join(map(str, token))}": 1
        for name, parse in parse_all(TRANSCRIPTS).items()
        for number, token in enumerate(zip(*(getattr(parse, c) for c in columns), strict=True))
    }
