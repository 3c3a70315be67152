"""An analyst's questions, asked of one run over a table with dates and outlets."""

import csv
import json

import pytest
from typer.testing import CliRunner

import corefinery
from corefinery.cli.app import app
from corefinery.flows import link_flow
from tests.storage.tables_page import PAGE, documented_queries

STORIES = [
    (
        "2024-01-05",
        "Post",
        "General Motors Corp. closed a plant. “We are sorry,” said CEO Mary Barra.",
    ),
    ("2024-01-20", "Post", "Analysts said that GM would recover. General Motors did not comment."),
    ("2024-02-11", "Herald", "CEO Mary Barra visited Ohio. “The plant will reopen,” Barra said."),
    ("last week", "Herald", "The Detroit Giant hired Ann Lee."),
]


@pytest.fixture(scope="module")
def linked(execution, tmp_path_factory):
    folder = tmp_path_factory.mktemp("linked")
    with (folder / "news.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("date", "outlet", "text"), *STORIES])
    (folder / "facts.csv").write_text("name,alias\nGeneral Motors,Detroit Giant\n")
    corpus, facts, workspace = (str(folder / name) for name in ("news.csv", "facts.csv", "tables"))
    link_flow(corpus, model="ranker", facts=facts, workspace=workspace, execution=execution)
    return workspace


def entities(workspace, *arguments):
    return CliRunner().invoke(app, ["entities", *arguments, "--workspace", workspace])


def test_the_guide_answers_its_three_questions(linked):
    database = corefinery.open_tables(linked)
    queries = documented_queries(PAGE.parent / "guide" / "entities.md")
    mentioned, described, said = (database.sql(query).fetchall() for query in queries)
    assert mentioned[0][:3] == ("2024-01", "Post", "General Motors")
    assert (None, "Herald", "General Motors", 1) in mentioned
    assert ("Mary Barra", "CEO", 2) in described
    assert {(name, text) for name, *_, text in said} == {
        ("Mary Barra", "“We are sorry,”"),
        ("Mary Barra", "“The plant will reopen,”"),
    }


def test_the_list_begins_with_the_most_mentioned(linked):
    listed = json.loads(entities(linked, "--json", "--limit", "2").stdout)["entities"]
    assert {each["name"] for each in listed} == {"General Motors", "Mary Barra"}
    assert listed[0]["mentions"] >= listed[1]["mentions"]
    assert listed[0]["name"] in entities(linked).stdout.splitlines()[2]


@pytest.mark.parametrize("name", ["GM", "g.m.", "general motors corp", "the Detroit Giant"])
def test_an_entity_is_found_under_any_name(linked, name):
    found = json.loads(entities(linked, name, "--json").stdout)
    assert (found["name"], found["documents"]) == ("General Motors", 3)


def test_an_entitys_page_shows_descriptions_quotations_and_neighbours(linked):
    page = entities(linked, "Barra").stdout
    for part in ("Mary Barra (PERSON, e", "CEO (2)", "“The plant will reopen,”", "Ohio (1)"):
        assert part in page


def test_an_unknown_name_gets_suggestions(linked):
    assert "Did you mean: Mary Barra?" in str(entities(linked, "Mary Bara").exception)
