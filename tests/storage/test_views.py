import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
import pytest

import corefinery
from corefinery.storage.catalog import current_artifacts, set_pointer
from corefinery.storage.views import VIEWS, sql_type
from corefinery.storage.workspace import Workspace
from tests.storage import tables_page
from tests.storage.small_workspace import HOSTILE, OTHER, STORY, add_corpus, build_workspace


@pytest.fixture(scope="module", params=["folder", "url"])
def database(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("views")
    workspace = build_workspace(folder if request.param == "folder" else f"memory://{folder.name}")
    return corefinery.open_tables(workspace.url)


def test_documents_have_their_text_unless_they_failed(database):
    rows = database.sql("SELECT document_id, text FROM documents ORDER BY position").fetchall()
    assert rows == [(HOSTILE, STORY.text), ("copy", STORY.text), ("broken", None)]


def test_tokens_are_those_of_the_live_documents(database):
    rows = database.sql("SELECT token, word, speaker FROM tokens WHERE document_id = 'copy'")
    speakers = ["Eve"] * 6 + [None] * 6
    assert sorted(rows.fetchall()) == list(zip(range(12), STORY.words, speakers, strict=True))
    assert len(database.table("tokens").df()) == 24


def test_offsets_cut_the_text_as_the_docs_say(database):
    query = """
        SELECT m.text, d.text[start + 1 : "end"]
        FROM mentions m JOIN documents d USING (document_id)
    """
    written, cut = zip(*database.sql(query).fetchall(), strict=True)
    assert written == cut


def test_a_failure_in_both_sources_is_listed_once(database):
    assert len(database.table("failures")) == 1


def test_views_have_the_documented_columns_with_or_without_rows(database):
    for view in VIEWS:
        found = database.table(view.name)
        assert found.columns == [column.name for column in view.columns]
        assert found.types == [database.sqltype(sql_type(column.type)) for column in view.columns]
    names = {name for (name,) in database.sql("SHOW TABLES").fetchall()}
    assert names == {view.name for view in VIEWS} | {"annotated_documents", "annotated_tokens"}


def test_the_docs_list_every_column():
    page = tables_page.PAGE.read_text(encoding="utf-8")
    assert page == tables_page.current_page(), "Run `python -m tests.storage.tables_page`."


def test_a_corpus_is_chosen_by_its_path_and_else_is_the_last_used(tmp_path, monkeypatch):
    workspace = Workspace.create(tmp_path / "workspace")
    add_corpus(workspace, source=str(tmp_path / "first"))
    add_corpus(workspace, source="second", story=OTHER)
    monkeypatch.chdir(tmp_path)
    assert len(corefinery.open_tables("workspace", corpus="./first/").table("tokens")) == 24
    assert len(corefinery.open_tables("workspace").table("tokens")) == 2
    with pytest.raises(corefinery.CorefineryError, match=r"nothing made from third.*second"):
        corefinery.open_tables("workspace", corpus="third")


def test_an_annotated_source_is_chosen_likewise(tmp_path):
    add_corpus(build_workspace(tmp_path), "annotated", "unscored")
    assert len(corefinery.open_tables(tmp_path).table("scores")) == 0
    assert len(corefinery.open_tables(tmp_path, annotated="gold").table("scores")) == 6


def test_a_path_is_never_taken_for_sql_a_glob_or_a_partition(tmp_path):
    folder = tmp_path / "words=7" / "Ann's [1]*"
    add_corpus(Workspace.create(folder))
    shutil.copytree(folder, folder.with_name("Ann's 1 copy"))
    assert (
        corefinery.open_tables(folder).sql("SELECT words FROM documents").fetchall() == [(12,)] * 3
    )


def test_a_lost_file_fails_only_the_queries_that_need_it(tmp_path):
    workspace = build_workspace(tmp_path)
    [file] = current_artifacts(workspace)["resolve"].tables["mentions"]
    workspace.remove(file.path)
    database = corefinery.open_tables(tmp_path)
    assert len(database.table("entities")) == 1
    with pytest.raises(duckdb.Error, match=f"{file.path} is missing or damaged"):
        database.sql("SELECT count(*) FROM mentions").fetchall()


def test_a_column_that_is_newer_than_a_file_is_null(tmp_path):
    workspace = Workspace.create(tmp_path)
    corpus = add_corpus(workspace)
    [file] = corpus.tables["failures"]
    path = Path(workspace.locate(file.path))
    pq.write_table(pq.ParquetFile(path).read(["document_id"]), path)
    older = workspace.write_file(file.path, path.read_bytes())
    corpus = workspace.commit(corpus.model_copy(update={"tables": {"failures": [older]}}))
    set_pointer(workspace, "news", "parse", corpus)
    failures = corefinery.open_tables(tmp_path).table("failures")
    assert failures.fetchall() == [("broken", None, None, None)]


def test_a_workers_database_draws_no_progress_bar(tmp_path):
    """Under `python -c`, as on a worker, DuckDB takes itself to be in an interactive shell."""
    program = (
        "import sys; from corefinery.storage import views, workspace; "
        "database = views.connect_to_files(workspace.Workspace.create(sys.argv[1]), {}); "
        "print(*database.execute(\"SELECT current_setting('enable_progress_bar')\").fetchone())"
    )
    command = [sys.executable, "-c", program, str(tmp_path)]
    assert subprocess.check_output(command, text=True) == "False\n"
