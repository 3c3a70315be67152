import hashlib
import json

import pytest
import spacy

from corefinery.core.document import Document
from corefinery.core.errors import CorefineryError
from corefinery.parsing.parser import Parser
from corefinery.parsing.registry import load_parser, prepare_parser
from corefinery.parsing.settings import ParserSettings
from corefinery.parsing.spacy import adapter as spacy_adapter
from corefinery.parsing.spacy.adapter import SpacyBackend, parse_from_doc
from corefinery.parsing.spacy.models import find_spacy_model
from corefinery.training.examples import parse_all
from tests.parsing.checks import assert_well_formed, columns, tokenized

TEXTS = [
    "Finance Minister Ada K. Moss, a former judge, was in New York on March 3, 2021. She didn't "
    "say why the Bank of England had lent $5 million to Harbor Freight Lines Inc.",
    "It is clear that Tom's children met Maria Lopez because of the Second World War",
    "Paris",
    "Sales rose 12 percent in the first three months of last year; costs, he noted, fell.",
]


@pytest.fixture(scope="module")
def nlp():
    return spacy.load(find_spacy_model(None).folder)


@pytest.fixture(scope="module")
def parses():
    return list(load_parser(ParserSettings()).parse(Document("a", text) for text in TEXTS))


def test_the_faster_pipeline_agrees_with_stock_spacy(nlp, parses):
    assert list(map(columns, parses)) == [columns(parse_from_doc(nlp(text))) for text in TEXTS]


def test_a_change_of_output_changes_the_fingerprint(parses):
    """When this fails, raise the adapter's version and retrain the bundled models."""
    output = json.dumps(list(map(columns, parses)), default=int)
    digest = hashlib.sha256(output.encode()).hexdigest()[:12]
    assert (prepare_parser(ParserSettings()), digest) == (
        "spacy/en_core_web_sm-3.8.0/adapter-1",
        "7c7fe07bf787",
    )


def test_given_tokens_are_parsed_like_the_text_that_they_came_from():
    raw = Document("a", "Tom (a judge) can't pay Ada's $5, she said.")
    given = tokenized("Tom ( a judge ) ca n't pay Ada 's $ 5 , she said .")
    first, second = map(columns, load_parser(ParserSettings()).parse([raw, given]))
    assert all(first[name] == second[name] for name in ("lemma", "xpos", "head", "entity"))


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("Harbor Lines Inc <HLI> said it had paid.", "Harbor Lines Inc (HLI) said it had paid."),
        ("She’d won, but he doesn’t care.", "She'd won, but he doesn't care."),
    ],
)
def test_unfamiliar_marks_are_read_as_familiar_ones(text, plain):
    parse, expected = load_parser(ParserSettings()).parse(
        [Document("a", text), Document("b", plain)]
    )
    assert columns(parse) == columns(expected) | {"text": list(text)}


@pytest.mark.parametrize(
    "text", ["", "\n\n", "  Ada   Moss left.\n\n\nShe \t is\r\nin Rome. \n", "\n Yes \n"]
)
def test_a_users_document_loses_its_white_space_tokens(nlp, text):
    parse = parse_from_doc(nlp(text))
    assert_well_formed(parse)
    assert "".join(parse.words) == "".join(text.split())


def test_an_unparsed_document_is_refused(nlp):
    with pytest.raises(CorefineryError, match="after the tagger and the parser"):
        parse_from_doc(nlp.make_doc("She left."))


def test_a_long_lived_backend_forgets_its_vocabulary(monkeypatch, parses):
    monkeypatch.setattr(spacy_adapter, "MAX_NEW_STRINGS", 100)
    backend = SpacyBackend(find_spacy_model(None).folder)
    parse = Parser(backend).parse
    for text in ("zorblat", " ".join(f"Word{number}" for number in range(100))):
        list(parse([Document("a", text)]))
    assert "zorblat" in backend._nlp.vocab.strings
    [again] = parse([Document("a", TEXTS[0])])
    assert "zorblat" not in backend._nlp.vocab.strings
    assert columns(again) == columns(parses[0])


def test_a_text_in_capitals_is_parsed_as_lower_case():
    text = "the company said that it would close the İzmir plant."
    loud, quiet = parse_all([Document("", text.upper()), Document("", text.replace("İ", "i"))])
    assert loud.words[:2] == ["THE", "COMPANY"]
    assert (list(loud.xpos), list(loud.head)) == (list(quiet.xpos), list(quiet.head))


@pytest.mark.parametrize("run", ["=" * 2_000, "😀" * 16, "a," * 100])
def test_a_long_run_of_symbols_is_one_token(run):
    [parse] = parse_all([Document("", f"Ann left {run} She ran.")])
    assert parse.words[:4] == ["Ann", "left", run, "She"]
