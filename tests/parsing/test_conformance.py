"""What every parser promises, whatever its accuracy."""

from dataclasses import replace
from itertools import count, islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefinery.core.document import Document, Span, Turn, Word
from corefinery.core.errors import Failure
from corefinery.core.limits import MAX_DOCUMENT_CHARACTERS, MAX_SENTENCE_TOKENS
from corefinery.parsing.registry import load_parser
from corefinery.parsing.settings import ParserSettings
from tests.parsing.checks import assert_well_formed, columns, sentence_texts, tokenized

STORY = "Ada's pilot thanked him. Chen, a judge, called her. She helped Gus."
PIECES = [
    "Ada", "Gus's", "can't", "is", "of", "and", "$5", "😀", "e\u0301", "東京", ",", ".", '"',
    "(", ")", "-", " ", " ", " ", "   ", "\n", "\r\n", "\n\n", "\t", "\xa0", "\u2028",
]  # fmt: skip


@pytest.fixture(scope="module", params=["spacy", pytest.param("stanza", marks=pytest.mark.slow)])
def parser(request):
    model = str(request.getfixturevalue("stanza_folder")) if request.param == "stanza" else None
    return load_parser(ParserSettings(name=request.param, model=model))


def parse_one(parser, document):
    [parse] = parser.parse([Document("one", document) if isinstance(document, str) else document])
    assert_well_formed(parse)
    return parse


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_tokens_cover_exactly_the_visible_text(parser, text):
    parse = parse_one(parser, text)
    assert parse.text == text
    assert "".join("".join(parse.words).split()) == "".join(text.split())


@pytest.mark.parametrize("text", ["", " \r\n\r\n\t", "\ufeff\x03"])
def test_a_text_without_words_gives_an_empty_parse(parser, text):
    assert len(parse_one(parser, text)) == 0


@pytest.mark.parametrize("space", ["\n", "\r\n", "   ", " \r\n    ", "\xa0"])
def test_wrapping_and_spacing_change_only_offsets(parser, space):
    clean = parse_one(parser, STORY)
    saved = parse_one(parser, "\ufeff" + STORY.replace(" ", space))
    assert saved.words == clean.words
    assert columns(replace(saved, text=STORY, start=clean.start, end=clean.end)) == columns(clean)


def test_a_possessive_is_a_word_outside_the_name(parser):
    parse = parse_one(parser, "Boris's nurse thanked him.")
    assert parse.words[:2] == ["Boris", "'s"]
    assert parse.entity[0].startswith("B-")
    assert parse.entity[1] == "O"


@pytest.mark.parametrize("blank_line", ["\n\n", "\r\n\r\n", "\r\r", "\n \t\n"])
def test_a_blank_line_ends_a_sentence(parser, blank_line):
    parse = parse_one(parser, f"Ada thanked the{blank_line}pilot.")
    assert sentence_texts(parse)[-1] == "pilot."


def test_a_break_ends_a_sentence(parser):
    parse = parse_one(parser, Document("a", "Ada thanked the pilot.", breaks=(15,)))
    assert sentence_texts(parse)[-1] == "pilot."


def test_turns_end_sentences_and_name_their_speakers(parser):
    turns = (Turn(0, 3, "A"), Turn(4, 11, "B"))
    parse = parse_one(parser, Document("a", "Ada thanked him", turns=turns))
    assert sentence_texts(parse) == ["Ada", "thanked", "him"]
    assert parse.speakers == ["A", "B", ""]


def test_given_tokens_and_sentences_are_kept(parser):
    sentences = ["Gus's pilot left . She stayed . Ada can't", "( go )"]
    document = tokenized(*sentences)
    parse = parse_one(parser, document)
    assert sentence_texts(parse) == sentences
    assert parse.words == document.text.split()


def test_a_given_token_may_hold_a_space(parser):
    document = Document("a", "Ada visited New York", ((Span(0, 3), Span(4, 11), Span(12, 20)),))
    assert parse_one(parser, document).words == ["Ada", "visited", "New York"]


def test_a_corpus_keeps_its_trees_only_on_request(parser):
    syntax = (
        Word("ADA", "X", "_", -1, "root"),
        Word("THANK", "X", "FW", 0, "list"),
        Word("HE", "X", "FW", 1, "list"),
    )
    document = tokenized("Emil thanked him", syntax=syntax)
    predicted = parse_one(parser, document)
    kept = parse_one(replace(parser, keep_trees=True), document)
    assert columns(predicted) == columns(parse_one(parser, replace(document, syntax=None)))
    assert (kept.lemma, kept.head.tolist()) == (["ADA", "THANK", "HE"], [-1, 0, 1])
    assert kept.xpos.tolist() == [predicted.xpos[0], "FW", "FW"]
    assert kept.entity.tolist() == predicted.entity.tolist()


def test_a_cycle_in_a_kept_tree_fails_its_document(parser):
    syntax = (Word("a", "X", "FW", 1, "dep"), Word("b", "X", "FW", 0, "dep"))
    [failure] = replace(parser, keep_trees=True).parse([tokenized("a b", syntax=syntax)])
    assert "cycle" in failure.reason


def test_batches_and_neighbours_change_nothing(parser):
    texts = [STORY, "", "Hana visited the baker", STORY[::-1], "She called Dara.\n\nYes."]
    documents = [*(Document("a", text) for text in texts), tokenized("Gus left .")]
    alone = [columns(parse_one(parser, document)) for document in documents]
    for size in (1, 100, 10_000):
        together = replace(parser, batch_characters=size).parse(reversed(documents))
        assert list(map(columns, together)) == alone[::-1]


def test_documents_are_read_lazily(parser):
    endless = (Document(str(number), "She left.") for number in count())
    assert len(list(islice(replace(parser, batch_characters=100).parse(endless), 3))) == 3


def test_a_document_past_a_limit_fails_alone(parser):
    huge = Document("huge", "a" * (MAX_DOCUMENT_CHARACTERS + 1))
    endless = tokenized("a " * (MAX_SENTENCE_TOKENS + 1))
    first, story, second = parser.parse([huge, Document("story", STORY), endless])
    assert_well_formed(story)
    assert (first.document_id, second.document_id) == ("huge", "given")
    assert f"limit is {MAX_DOCUMENT_CHARACTERS:,}" in first.reason
    assert f"limit is {MAX_SENTENCE_TOKENS:,}" in second.reason


def test_a_document_that_raises_fails_alone(parser):
    def fragile_backend(passages):
        if any("poison" in passage.text for passage in passages):
            raise RuntimeError("choked")
        return parser.backend(passages)

    documents = [Document("a", STORY), Document("b", "poison"), Document("c", STORY)]
    before, failure, after = replace(parser, backend=fragile_backend).parse(documents)
    assert failure == Failure("b", "", "the parser failed on it (RuntimeError: choked)")
    assert columns(before) == columns(after) == columns(parse_one(parser, STORY))


def test_an_endless_raw_sentence_is_split(parser):
    parse = parse_one(parser, "a " * (MAX_SENTENCE_TOKENS + 200))
    assert "".join(parse.words).count("a") == MAX_SENTENCE_TOKENS + 200
    assert np.bincount(parse.sentence).max() <= MAX_SENTENCE_TOKENS


def test_a_long_document_reaches_the_model_in_pieces(parser):
    sizes = []

    def measuring_backend(passages):
        sizes.append(sum(len(passage.text) for passage in passages))
        return parser.backend(passages)

    measured = replace(parser, backend=measuring_backend, batch_characters=500)
    parse = parse_one(measured, "She thanked the pilot. " * 300)
    assert len(sizes) > 2
    assert max(sizes) <= 3_000
    assert set(sentence_texts(parse)) == {"She thanked the pilot."}
