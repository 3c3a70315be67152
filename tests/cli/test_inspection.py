import csv
import io
import json
import logging
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from corefinery.cli.app import app, main
from corefinery.core.errors import CorefineryError
from corefinery.storage.catalog import current_artifacts, set_pointer
from tests.storage.small_workspace import HOSTILE, add_corpus, add_lexicon, build_workspace


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("COREFINERY_WORKSPACE", raising=False)
    return build_workspace(".corefinery")


def run(*arguments, **options):
    return CliRunner().invoke(app, arguments, catch_exceptions=False, **options)


def as_json(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


def states():
    return {each["stage"]: each["state"] for each in as_json("status")["artifacts"]}


def test_status_gives_rows_size_age_and_inputs(workspace):
    parsed, induced = (current_artifacts(workspace)[role] for role in ("parse", "induce"))
    [listed] = [each for each in as_json("status")["artifacts"] if each["stage"] == "induce"]
    assert listed["rows"]["semantic_classes"] == 2
    assert (listed["bytes"], listed["made_from"]) == (induced.size, {"parse": parsed.id})
    [line] = [line for line in run("status").stdout.splitlines() if line.startswith("induce")]
    assert line.split()[1:3] == ["2", "semantic_classes"]
    assert line.split()[-2:] == ["now", "parse"]


def test_status_marks_what_is_outdated_or_damaged(workspace):
    before = current_artifacts(workspace)
    assert set(states().values()) == {"ok"}
    add_lexicon(workspace, before["parse"])
    workspace.remove(next(before["evaluate"].files()).path)
    marked = {stage: state for stage, state in states().items() if state != "ok"}
    assert marked == {"resolve": "outdated", "learn": "outdated", "evaluate": "damaged"}
    assert "earlier induce" in run("status").stdout
    set_pointer(workspace, "news", "resolve", before["resolve"])
    assert states()["resolve"] == "ok"


def test_a_table_spells_out_escape_codes_and_keeps_markup(workspace):
    shown = run("sql", "SELECT reason, '[bold]:smile:' AS \"[red]\" FROM failures").stdout
    assert HOSTILE.replace("\x1b", r"\x1b") in shown
    assert "[bold]:smile:" in shown
    assert "[red]" in shown


def test_a_long_table_says_that_it_is_cut_and_the_other_formats_are_whole(workspace):
    assert "first 200 rows" in run("sql", "FROM range(5000)").stderr
    assert len(run("sql", "FROM range(5000)", "--csv").stdout.splitlines()) == 5001
    assert as_json("sql", "FROM range(5000) ORDER BY 1 DESC")["rows"][::4999] == [
        {"range": 4999},
        {"range": 0},
    ]


def test_a_terminal_gets_wide_rows_one_column_a_line(workspace, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    app(["sql", "FROM mentions WHERE text = 'him'"], standalone_mode=False)
    assert ["kind", "pronoun"] in [line.split() for line in capsys.readouterr().out.splitlines()]


def test_csv_holds_no_formula(workspace):
    query = "SELECT '=1+1' AS \"@a\", ' -2' AS b, -3 AS c, NULL AS d, 'é,\"\n' AS e"
    rows = list(csv.reader(io.StringIO(run("sql", query, "--csv").stdout)))
    assert rows == [["'@a", "b", "c", "d", "e"], ["'=1+1", "' -2", "-3", "", 'é,"\n']]


def test_json_keeps_values_and_repeated_columns(workspace):
    query = "SELECT reason AS a, [1.5] AS a, 'nan'::DOUBLE AS b, DATE '2020-01-02' c FROM failures"
    assert as_json("sql", query) == {
        "columns": ["a", "a_1", "b", "c"],
        "rows": [{"a": HOSTILE, "a_1": [1.5], "b": None, "c": "2020-01-02"}],
    }


def test_a_query_comes_from_standard_input_and_may_export(workspace, tmp_path):
    run("sql", "-", input="\ufeffCOPY (SELECT text FROM mentions) TO 'out.csv';\r\n")
    assert (tmp_path / "out.csv").read_text().split() == ["text", "Ann", "She", "Bob", "him", "his"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["sql", "FROM mention"], 'Did you mean "mentions"'),
        (["sql", "SELEC 1"], "syntax error"),
        (["sql", "SELECT text::INT FROM mentions", "--csv"], "Could not convert"),
        (
            [
                "sql",
                "SELECT if(range < 5e6, '1', 'x')::INT FROM range(5000001) WHERE range % 50 = 0",
                "--csv",
            ],
            "Could not convert",
        ),
        (["sql", " "], "empty"),
        (["sql", "SELECT 1", "--csv", "--json"], "not both"),
        (["report", "--corpus", "olds"], "It has: news"),
        (["report", "--output", "."], "is a folder"),
        (["report", "--output", "-", "--json"], "not both"),
        (["gc", "--forget", "olds"], "nothing made from olds"),
        (["status", "--workspace", "elsewhere"], "no workspace here"),
    ],
)
def test_a_mistake_gets_a_short_message(workspace, arguments, cause):
    with pytest.raises(CorefineryError, match=cause) as raised:
        run(*arguments)
    assert len(str(raised.value).splitlines()) <= 2


def test_the_report_goes_to_standard_output(workspace, tmp_path):
    page = run("report", "--output", "-").stdout
    assert (page[:15], page[-7:]) == ("<!doctype html>", "</html>")
    assert not (tmp_path / "-").exists()


def test_gc_lists_before_it_removes(workspace):
    old = current_artifacts(workspace)["induce"]
    add_lexicon(workspace, current_artifacts(workspace)["parse"])
    assert "--older-than 0" in run("gc").stdout
    assert next(old.files()).path in run("gc", "--older-than", "0", "--dry-run").stdout
    assert as_json("gc", "--older-than", "0")["artifacts"] == [old.id]
    assert as_json("gc", "--older-than", "0")["files"] == []


def test_no_command_imports_prefect_or_dask(workspace, tmp_path):
    program = """
import sys
import corefinery
assert "duckdb" not in sys.modules
from corefinery.cli.app import app, main
for command in (["status"], ["sql", "FROM tokens"], ["gc"], ["report"]):
    app(command, standalone_mode=False)
assert not {"prefect", "dask", "distributed", "spacy"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)
    assert (tmp_path / "report.html").read_text(encoding="utf-8").startswith("<!doctype html>")


def test_sql_says_which_corpus_has_not_been_resolved(workspace):
    assert run("sql", "from entities").stderr == ""
    add_corpus(workspace, source="blogs")
    shown = run("sql", "FROM Entities")
    assert "Showing blogs, the last corpus used" in shown.stderr
    assert "No rows in entities: blogs has not been resolved" in shown.stderr
    assert "resolved" not in run("sql", "from documents").stderr
    assert run("sql", "from entities", "--corpus", "news").stderr == ""


def test_sql_says_when_the_corpus_has_changed_since(workspace):
    add_corpus(workspace)
    assert "Old rows in mentions: news has changed since" in run("sql", "from mentions").stderr


def test_messages_spell_out_escape_codes(workspace, monkeypatch, capsys):
    add_corpus(workspace, source=HOSTILE)
    monkeypatch.setattr(sys, "argv", ["corefinery", "sql", "from documents", "--corpus", "nope"])
    monkeypatch.setattr(logging.getLogger("corefinery"), "handlers", [])
    with pytest.raises(SystemExit):
        main()
    logging.getLogger("corefinery.formats").warning(HOSTILE)
    assert capsys.readouterr().err.count(HOSTILE.replace("\x1b", r"\x1b")) == 2


def test_sql_prints_on_a_console_without_unicode(workspace):
    command = [sys.executable, "-m", "corefinery", "sql", "select 'Zoë 😀' as name"]
    variables = os.environ | {"PYTHONIOENCODING": "cp1252"}
    shown = subprocess.run(command, env=variables, capture_output=True, check=True).stdout
    assert r"Zoë \U0001f600" in shown.decode("cp1252")
