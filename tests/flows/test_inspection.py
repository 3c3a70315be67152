"""The inspection commands on what the real pipeline writes."""

from datetime import timedelta

import corefinery
from corefinery.flows import pipeline_flow
from corefinery.storage.garbage import collect_garbage
from corefinery.storage.report.page import render_report
from corefinery.storage.workspace import Workspace
from tests.flows.helpers import statuses
from tests.storage.report.newsroom import data
from tests.storage.tables_page import documented_queries


def test_the_documented_queries_find_rows(built):
    database = corefinery.open_tables(built.workspace)
    assert [bool(database.sql(query).fetchall()) for query in documented_queries()] == [True] * 5


def test_the_report_has_every_part(built):
    page = render_report(Workspace.open(built.workspace))
    for part in ("entities", "lineage", "scores", "lexicon", "patterns", "documents", "errors"):
        assert f'<section id="{part}">' in page
    assert "has been replaced" not in page
    assert "did not resolve" not in page
    assert all(noun["evidence"] for noun in data(page, "lexicon"))
    assert data(page, "entities")["entities"][0]["passages"]


def test_after_gc_a_run_still_reuses_everything(built, workspace, no_cluster):
    assert collect_garbage(Workspace.open(workspace), timedelta(0)).files == {}
    summary = pipeline_flow(
        built.corpus,
        annotated=built.annotated,
        resolver="tree",
        workspace=workspace,
        execution=no_cluster,
    )
    assert set(statuses(summary).values()) == {"reused"}
