from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from corefinery.core.prose import Prose
from corefinery.storage.report.excerpts import Span, Texts, excerpt
from corefinery.storage.report.labels import source_titles, tab_labels
from corefinery.storage.report.marks import Mark, Marked, mark_up
from corefinery.storage.workspace import Workspace
from tests.builders import build_parse
from tests.storage.report.newsroom import add_texts, shown


@given(st.text("ab <", max_size=12), st.lists(st.tuples(st.integers(-2, 14), st.integers(-2, 14))))
def test_marking_keeps_the_text_however_spans_cross(text, spans):
    marked = shown(mark_up(text, [Mark(*span, 1) for span in spans]))
    assert marked.replace("[", "").replace("]", "") == text


def test_marks_nest():
    marks = [Mark(0, 3, 2), Mark(0, 7, 1), Mark(4, 9, 3)]
    inner = [Marked(2, ["his"]), " ", Marked(3, ["dog"])]
    assert mark_up("his dog ran", marks) == [Marked(1, inner), " ran"]


def test_an_excerpt_keeps_every_mark_however_far_apart():
    text = f"{'before ' * 20}Fordham hired Ford, {'very ' * 200}old analyst{' after' * 20}"
    name, noun = text.index("Ford,"), text.index("analyst")
    pieces = excerpt(text, [Mark(name, name + 4, "name"), Mark(noun, noun + 7, "noun")], 16)
    assert shown(pieces) == (
        "… Fordham hired [Ford], very very … very very old [analyst] after after …"
    )


def test_a_long_span_keeps_its_two_ends():
    text = f'"Open {"word " * 5_000}close"'
    cut = shown(excerpt(text, [Mark(0, len(text), "said")], 0))
    assert (cut[:7], cut[-8:], cut.count("…")) == ('["Open ', ' close"]', 1)
    assert len(cut) < 300


def test_an_excerpt_of_markup_is_its_prose_and_a_changed_text_gives_none(tmp_path):
    pieces = map(np.array, ([0, 3, 8], [3, 10], [6, 15], [2, 2]))
    prose = Prose("Ann left", *pieces, np.array([], int))
    parse = replace(
        build_parse("Ann/NNP/2/nsubj left/VBD/0/root"),
        text="<b>Ann</b> left",
        start=np.array([3, 11]),
        end=np.array([6, 15]),
        prose=prose,
    )
    workspace = Workspace.create(tmp_path)
    texts = Texts(workspace, add_texts(workspace, {"a": parse}))
    wanted = [
        (name, [Span(3, 6, text, "")]) for name, text in (("a", "Ann"), ("a", "Bob"), ("b", ""))
    ]
    assert list(map(shown, texts.excerpts(wanted, 20))) == ["[Ann] left", "", ""]


def test_labels_tell_ids_and_sources_apart():
    folder = "https://news.example/politics/2024/03/"
    assert tab_labels([f"{folder}vote/", f"{folder}veto/"]) == ["vote/", "veto/"]
    assert len(set(tab_labels([f"{'a' * 40}{n}{'b' * 40}" for n in range(5)]))) == 5
    titles = source_titles(["/a/data", "/b/data", "s3://bucket/news/", "-"])
    assert list(titles.values()) == ["a/data", "b/data", "news", "standard input"]
