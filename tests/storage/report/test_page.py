from html.parser import HTMLParser

import pytest

from corefinery.core.errors import CorefineryError
from corefinery.core.tables import table_from_rows
from corefinery.knowledge.lexicon import Lexicon
from corefinery.knowledge.settings import ClassSettings
from corefinery.knowledge.tables import NOUN_COUNTS
from corefinery.resolvers.model import model_folder
from corefinery.storage.catalog import current_artifacts
from corefinery.storage.report import knowledge
from corefinery.storage.report.errors import analyse_errors
from corefinery.storage.report.excerpts import Texts
from corefinery.storage.report.lineage import lay_out
from corefinery.storage.report.marks import Marked
from corefinery.storage.report.page import render_report
from corefinery.storage.status import list_artifacts
from corefinery.storage.views import connect
from corefinery.storage.workspace import Workspace
from tests.storage.report.newsroom import build_newsroom, data, section_text, sections, shown
from tests.storage.small_workspace import (
    HOSTILE,
    MARKUP_WORD,
    OTHER,
    add_artifact,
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


def test_a_whole_run_has_every_part(page):
    parts = "documents lexicon scores errors patterns failures lineage absent"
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
    [baker] = [noun for noun in data(page, "lexicon") if noun["noun"] == "baker"]
    assert baker["counts"] == [["PERSON", 3], ["LOCATION", 1]]
    [counted] = baker["evidence"]
    assert counted["evidence"] == "apposition"
    assert " [Ann] a [baker] met Bob" in shown(counted["pieces"])


def test_every_link_is_judged_against_gold(workspace):
    texts = Texts(workspace, current_artifacts(workspace)["annotated"])
    rows = analyse_errors(connect(workspace), texts)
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
    graph = lay_out(list_artifacts(workspace), {"news": "news", "gold": "gold"})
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
    assert sections(render_report(workspace)) == ["failures", "lineage", "absent"]
    add_evaluation(workspace, annotated)
    page = render_report(workspace)
    assert sections(page) == ["documents", "scores", "errors", "failures", "lineage", "absent"]
    assert "corefinery induce SOURCE" in page
    add_corpus(workspace)
    page = render_report(workspace)
    assert "<h1>news</h1>" in page
    assert "documents" not in sections(page)


def test_old_offsets_are_not_drawn_on_edited_texts(tmp_path):
    workspace = build_workspace(tmp_path)
    add_corpus(workspace, story=OTHER)
    add_corpus(workspace, "annotated", "gold", story=OTHER)
    page = render_report(workspace)
    assert "documents" not in sections(page)
    assert "<blockquote>" not in page
    assert "Open a row" not in page
    assert "the texts have changed" in page
    assert not any(noun["evidence"] for noun in data(page, "lexicon"))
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
    assert len(data(page, "lexicon")) == knowledge.MOST_NOUNS
    assert "commonest of 10,000 nouns" in page


@pytest.mark.parametrize(
    ("noun", "counts", "reason"),
    [
        ("baker", {"PERSON": 2}, "Class from the corpus: person"),
        ("baker", {"PERSON": 1}, "seen once, and the minimum count is 2"),
        ("baker", {"PERSON": 3, "DATE": 2}, "person has 60% of the sightings, and more than 70%"),
        ("baker", {"OTHERS": 9}, "mostly of other types"),
        ("table", {"MONEY": 4}, "count as 4 of 4 + 4. That is 50%, and more than 70%"),
    ],
)
def test_a_verdict_says_why(noun, counts, reason):
    rows = [(noun, name_type, "title", count) for name_type, count in counts.items()]
    [row] = Lexicon(table_from_rows(rows, NOUN_COUNTS)).class_table().to_pylist()
    assert reason in knowledge.explain_class(row | {"counts": counts.items()}, ClassSettings())


def test_sections_name_their_source_and_model_and_another_model_is_not_headlined(tmp_path):
    workspace = build_newsroom(tmp_path)
    annotated = add_corpus(workspace, "annotated", "gold")
    index = workspace.write_file("data/m", (model_folder("ranker") / "model.json").read_bytes())
    ranker = add_artifact(workspace, None, stage="model", folder={"model.json": index})
    add_evaluation(workspace, annotated, ranker.id)
    page = render_report(workspace)
    for name in ("entities", "documents"):
        assert "Source: news · Model: model/used" in section_text(page, name)
    for name in ("scores", "errors"):
        text = section_text(page, name)
        assert "Source: gold · Model: ranker (bundled) This model did not resolve news" in text
    assert "Source: gold" in section_text(page, "failures")
    assert 'class="headline"' not in page
    add_evaluation(workspace, annotated, "model/used")
    page = render_report(workspace)
    assert 'class="headline"' in page
    assert "did not resolve" not in page


def test_examples_outlast_the_training_of_another_model(tmp_path):
    workspace = Workspace.create(tmp_path)
    annotated = add_corpus(workspace, "annotated", "gold")
    add_evaluation(workspace, annotated, add_artifact(workspace, "train", "gold").id)
    add_artifact(workspace, "train", "gold")
    errors = section_text(render_report(workspace), "errors")
    assert "has been replaced" in errors
    assert "gold antecedent: Bob · linked to: She" in errors


def test_no_id_can_reorder_the_page(tmp_path):
    page = render_report(build_newsroom(tmp_path))
    assert not {"\u202e", "\u2069"} & set(page)
    assert "<bdi>[U+2069][U+202E]driht</bdi>" in page
