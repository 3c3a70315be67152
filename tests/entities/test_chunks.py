import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefinery import CorefineryError
from corefinery.entities.cutting import cut_spans
from tests.entities.marked import result_of

STORY = (
    "[Ann Hale]{a} joined [Toyota]{t}. [She]{a} likes [it]{t}.\n\n"
    "[She]{a}'s sold [her]{a} car. [The carmaker]{t} paid [her]{a}, and [it]{t} grew.\n\n"
    "[She]{a} left. We thanked [Hale]{a}."
)


@pytest.fixture(scope="module")
def story():
    return result_of(STORY)


def paragraphs(result):
    return [found.span() for found in re.finditer(".+", result.text)]


def test_a_chunk_names_each_entity_once_and_only_if_it_has_not(story):
    assert [chunk.text for chunk in story.chunks(paragraphs(story))] == [
        "Ann Hale joined Toyota. She likes it.",
        "Ann Hale has sold her car. The carmaker paid her, and Toyota grew.",
        "She left. We thanked Hale.",
    ]


def test_with_descriptions_the_first_mention_gets_the_full_name(story):
    chunks = story.chunks(paragraphs(story)[1:], descriptions=True)
    assert [(chunk.text, chunk.entities) for chunk in chunks] == [
        ("Ann Hale has sold her car. Toyota paid her, and it grew.", (0, 1)),
        ("Ann Hale left. We thanked Hale.", (0,)),
    ]


def test_a_doubtful_mention_leaves_the_name_to_a_surer_one():
    result = result_of("[She]{a} sat. [She]{a} read. [Ann]{a} left.", confidences=[0.5, 0.9])
    assert result.chunks([(0, 18)], 0.8)[0].text == "She sat. Ann read."


def test_a_name_inside_another_counts():
    result = result_of("[Ann]{a} sold [[her]{a} firm]{b}. [Its]{b} staff thanked [her]{a}.")
    [chunk] = result.chunks([(result.text.index("Its"), len(result.text))])
    assert chunk.text == "Ann's firm's staff thanked her."


@pytest.mark.parametrize(
    ("second", "is_named"),
    [
        ("Toyota officials said [it]{t} grew.", True),
        ("[It]{t} grew, says the TOYOTA NEWS.", True),
        ("[It]{t} grew, says Toyotama.", False),
    ],
)
def test_a_name_counts_where_it_is_no_mention(second, is_named):
    result = result_of("[Toyota]{t} won.\n\n" + second)
    assert bool(result.chunks(paragraphs(result))[1].edits) != is_named


@given(st.data(), st.booleans())
def test_any_span_changes_only_at_its_edits_and_maps_back(story, data, descriptions):
    start, end = sorted(data.draw(st.tuples(*[st.integers(0, len(story.text))] * 2)))
    [chunk] = story.chunks([(start, end)], descriptions=descriptions)
    restored = chunk.text
    for edit in reversed(chunk.edits):
        assert chunk.text[edit.new_start : edit.new_end] == edit.text
        assert chunk.original_span(edit.new_start, edit.new_end) == (edit.start, edit.end)
        old = story.text[edit.start : edit.end]
        restored = restored[: edit.new_start] + old + restored[edit.new_end :]
    assert restored == story.text[start:end]
    assert chunk.original_span(0, len(chunk.text)) == (start, end)
    for offset, character in enumerate(chunk.text):
        if not any(edit.new_start <= offset < edit.new_end for edit in chunk.edits):
            assert story.text[slice(*chunk.original_span(offset, offset + 1))] == character


@pytest.mark.parametrize("span", [(-1, 5), (5, 4), (0, 10_000)])
def test_a_span_outside_the_text_is_refused(story, span):
    with pytest.raises(CorefineryError, match="no span of this text"):
        story.chunks([span])


def cut(text, words):
    sentences = [found.span() for found in re.finditer(r"[A-Z][a-z ]*[a-z]\.?", text)]
    return [text[start:end] for start, end in cut_spans(text, sentences, words)]


@pytest.mark.parametrize(
    ("words", "chunks", "gap"),
    [
        (5, ["One two three.", "Four five. Six seven."], "\r\n\r\n"),
        (5, ["One two three.", "Four five. Six seven."], "\n"),
        (4, ["One two. Three four.", "Five six."], " "),
        (2, ["Far too long a sentence.", "Short one."], " "),
        (7, ["One two three.", "## Title\n\nFour five six."], "\n\n"),
        (6, ["One two.\n\n```\nx\n\ny\n```", "- Three four."], "\n\n"),
        (3, ["<p>One <b>two</b></p>", '<p id="x">Three four.</p>'], ""),
    ],
)
def test_cuts_fall_at_paragraphs_and_else_at_sentences(words, chunks, gap):
    assert cut(gap.join(chunks), words) == chunks


@given(
    st.lists(st.sampled_from(["One two.", "Title", " ", "\n", "\n\n", "</p>", "😀"])),
    st.integers(1, 9),
)
def test_chunks_lose_nothing_but_white_space(pieces, words):
    text = "".join(pieces)
    assert "".join("".join(cut(text, words)).split()) == "".join(text.split())
