import json
import re
import shutil
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefinery.core.errors import CorefineryError
from corefinery.storage.catalog import current_artifacts
from corefinery.storage.report import knowledge
from corefinery.storage.report.errors import analyse_errors
from corefinery.storage.report.lineage import lay_out
from corefinery.storage.report.page import render_report
from corefinery.storage.report.query import Mark, Marked, mark_up
from corefinery.storage.status import list_artifacts
from corefinery.storage.views import connect
from corefinery.storage.workspace import Workspace
from tests.storage.small_workspace import (
    HOSTILE,
    MARKUP_WORD,
    OTHER,
    STORY,
    add_corpus,
    add_evaluation,
    add_lexicon,
    build_workspace,
)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return build_workspace(tmp_path_factory.mktemp("report"))


@pytest.fixture(scope="module")
def page(workspace):
    return render_report(workspace)


def sections(page):
    return re.findall(r'<section id="(\w+)"', page)


def lexicon_data(page):
    return json.loads(re.search(r'id="lexicon-data">(.*?)</script>', page, re.DOTALL)[1])


def test_a_whole_run_has_every_part(page):
    parts = "lineage scores lexicon patterns documents errors failures"
    assert sections(page) == parts.split()
    assert "Note: made up." in page


def test_corpus_text_makes_no_element_and_the_page_loads_nothing(page):
    elements, texts = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: elements.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed(page)
    assert [tag for tag, _ in elements if tag in ("script", "img", "link")] == ["script"] * 2
    assert all("src" not in a and a.get("href", "#")[0] == "#" for _, a in elements)
    assert HOSTILE in texts
    assert f"{MARKUP_WORD} " in texts


def test_a_noun_has_the_counts_that_decided_it_and_its_evidence(page):
    [baker] = [noun for noun in lexicon_data(page) if noun["noun"] == "baker"]
    assert baker["counts"] == [["PERSON", 3], ["LOCATION", 1]]
    [(_, _, pieces)] = baker["evidence"]
    assert ("".join(pieces), pieces[1::2]) == (STORY.text, ["Ann", "a baker"])


def test_every_link_is_judged_against_gold(workspace):
    rows = analyse_errors(connect(workspace), with_examples=True)
    assert [(row["side"], row["kind"], row["outcomes"]) for row in rows] == [
        ("recall", "pronoun", {"correct": 1, "wrong": 1, "missed": 1}),
        ("precision", "nominal", {"missed": 1}),
        ("precision", "pronoun", {"correct": 1, "wrong": 1}),
    ]
    [wrong] = [example for example in rows[0]["examples"] if example["outcome"] == "wrong"]
    marked = [piece for piece in wrong["pieces"] if isinstance(piece, Marked)]
    assert marked == [
        Marked("gold", ["Bob"]),
        Marked("chosen", ["She"]),
        Marked("anaphor", ["him"]),
    ]


def test_the_lineage_has_direct_links_from_left_to_right(workspace):
    graph = lay_out(list_artifacts(workspace))
    assert {f"{parent.title} > {child.title}" for parent, child in graph.edges} == {
        "parse > induce", "induce > resolve", "induce > learn", "annotated > learn",
        "annotated > evaluate", "given model > evaluate",
    }  # fmt: skip
    assert all(parent.column < child.column for parent, child in graph.edges)
    assert len({(node.column, node.row) for node in graph.nodes}) == len(graph.nodes)


def test_absent_parts_name_the_command_that_makes_them(tmp_path):
    workspace = Workspace.create(tmp_path)
    with pytest.raises(CorefineryError, match="no stage has finished"):
        render_report(workspace)
    annotated = add_corpus(workspace, "annotated", "gold")
    assert sections(render_report(workspace)) == ["lineage", "failures", "absent"]
    add_evaluation(workspace, annotated)
    page = render_report(workspace)
    assert sections(page) == ["lineage", "scores", "documents", "errors", "failures", "absent"]
    assert "corefinery induce SOURCE" in page
    add_corpus(workspace)
    assert "<h1>news</h1>" in render_report(workspace)


def test_old_offsets_are_not_drawn_on_edited_texts(tmp_path):
    workspace = build_workspace(tmp_path)
    add_corpus(workspace, story=OTHER)
    add_corpus(workspace, "annotated", "gold", story=OTHER)
    page = render_report(workspace)
    assert "documents" not in sections(page)
    assert "<blockquote>" not in page
    assert "has been replaced" in page


def test_damage_is_named(tmp_path):
    workspace = build_workspace(tmp_path)
    workspace.remove(next(current_artifacts(workspace)["induce"].files()).path)
    with pytest.raises(CorefineryError, match="induce stage are missing or damaged"):
        render_report(workspace)


def test_a_large_lexicon_is_cut_and_says_so(tmp_path):
    workspace = Workspace.create(tmp_path)
    add_lexicon(workspace, add_corpus(workspace), [f"noun{n}" for n in range(10_000)])
    page = render_report(workspace)
    assert len(lexicon_data(page)) == knowledge.MOST_NOUNS
    assert "commonest of 10,000 nouns" in page


@given(st.text(max_size=12), st.lists(st.tuples(st.integers(-2, 14), st.integers(-2, 14))))
def test_marking_keeps_the_text_however_spans_cross(text, spans):
    def flatten(pieces):
        return "".join(each if isinstance(each, str) else flatten(each.pieces) for each in pieces)

    assert flatten(mark_up(text, [Mark(*span, 1) for span in spans])) == text


def test_marks_nest():
    marks = [Mark(0, 3, 2), Mark(0, 7, 1), Mark(4, 9, 3)]
    inner = [Marked(2, ["his"]), " ", Marked(3, ["dog"])]
    assert mark_up("his dog ran", marks) == [Marked(1, inner), " ran"]


@pytest.mark.slow
def test_the_page_works_in_a_browser(page, tmp_path):
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    (tmp_path / "report.html").write_text(page, encoding="utf-8")
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        tab = playwright.chromium.launch(executable_path=chromium, args=flags).new_page()
        events = []
        for event in ("console", "pageerror", "dialog", "request"):
            tab.on(event, lambda happened: events.append(happened))
        tab.goto((tmp_path / "report.html").as_uri())
        assert tab.locator("#noun h3").text_content() == HOSTILE
        tab.get_by_label("Search nouns").fill(" BAK")
        assert tab.locator("#nouns b").all_text_contents() == ["baker"]
        assert tab.locator("#noun mark").all_text_contents() == ["Ann", "a baker"]
        tab.get_by_role("button", name="MUC").click()
        assert tab.locator("#scores .panel:visible .dot").count() == 4
        tab.locator(".text mark", has_text="She").hover()
        assert tab.locator(".text mark:not(.faded)").all_text_contents() == ["Ann", "She"]
        assert [event.url for event in events] == [tab.url]
