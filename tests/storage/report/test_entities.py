from datetime import UTC, date, datetime

import duckdb
import pyarrow as pa
import pytest

from corefinery.storage.entities import entity_details
from corefinery.storage.report import entities
from corefinery.storage.report.dates import MOST_BARS, Axis, add_dates, choose_axis
from corefinery.storage.report.page import render_report
from corefinery.storage.views import connect
from tests.storage.report.newsroom import IDS, build_newsroom, data, entity, sections, shown
from tests.storage.small_workspace import HOSTILE


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return build_newsroom(tmp_path_factory.mktemp("newsroom"))


@pytest.fixture(scope="module")
def page(workspace):
    return render_report(workspace)


def test_the_page_opens_on_entities_with_all_that_is_known_of_them(page):
    assert sections(page)[0] == "entities"
    found = data(page, "entities")
    ford, motors = found["entities"]
    assert motors["aliases"] == ["GM", "Général Motors Corp."]
    assert ford["descriptions"] == [["engineer", 2], [HOSTILE, 2]]
    assert ford["appears_with"] == [{"entity": 1, "documents": 2}]
    [quote] = ford["quotes"]
    assert (shown(quote["pieces"]), quote["speaker"]) == ('["Yes"]', "she")
    cited = found["documents"][quote["document"]]
    assert cited == {"document_id": IDS[0], "day": "2024-01-05", "title": HOSTILE}
    assert shown(ford["passages"][0]["pieces"]).startswith("Fordham hired [Ford] and [she] said")
    assert found["plot"] == {"first": 12 * 2024, "months_a_bar": 1, "bars": 3, "column": "date"}
    assert (ford["bars"], motors["bars"]) == ([2, 0, 2], [1, 0, 1])


def test_the_page_agrees_with_the_entities_command(workspace, page):
    found = data(page, "entities")
    for each in found["entities"]:
        details = entity_details(connect(workspace), each["corpus_entity_id"], 2)
        assert each["kinds"] == details["kinds"]
        for name in ("quotes", "passages"):
            cited = [found["documents"][row["document"]]["document_id"] for row in each[name]]
            assert cited[:2] == [row["document_id"] for row in details[name]]


def test_many_entities_and_long_names_are_cut(tmp_path):
    wordy = ["x" * 5_000 + str(n) for n in range(100)]
    more = [entity("e3", wordy[0], 2, 1, wordy, wordy)]
    more += [entity(f"n{n}", f"Name {n}", 1, 1) for n in range(3_000)]
    page = render_report(build_newsroom(tmp_path, more))
    assert len(data(page, "entities")["entities"]) == entities.MOST_ENTITIES
    assert "most mentioned of 3,003" in page
    assert len(page) < 400_000


def read_dates(columns):
    rows = len(next(iter(columns.values())))
    database = duckdb.connect()
    database.register("metadata", pa.table({"document_id": list(range(rows)), **columns}))
    column = add_dates(database)
    days = database.sql("SELECT day::VARCHAR FROM dates ORDER BY document_id").fetchall()
    return column, [day for (day,) in days], choose_axis(database)


@pytest.mark.parametrize(
    "value",
    [
        date(2024, 3, 31),
        datetime(2024, 3, 31, 23, 30, tzinfo=UTC),
        "2024-03-31T23:30:00-08:00",
        " 2024/3/31",
        20240331,
        "March 31, 2024",
        "Sun, 31 Mar 2024 09:00:00 GMT",
        "3/31/24",
        "3/31/2024",
        "31/03/2024",
        "31.03.2024",
    ],
)
def test_a_date_is_read_as_people_write_it(value):
    name = 'Published"; DROP'
    assert read_dates({"outlet": ["BBC"], name: [value]})[:2] == (name, ["2024-03-31"])


def test_no_date_is_guessed():
    assert read_dates({"date": ["3/4/24"], "id": ["20240331"]}) == (None, [], None)
    dates = ["2024-01-02", "2024-01-03", "2024-01-04", "3/4/24", "2024-13-45", "", None]
    assert read_dates({"crawled": [date(2025, 1, 1)] * 7, "Date": dates})[:2] == ("Date", dates[:3])


def test_a_stray_date_does_not_stretch_the_plot_and_centuries_go_by_year():
    assert read_dates({"date": ["2024-01-01"] * 30 + ["0001-01-01"]})[2] == Axis(12 * 2024, 1, 1)
    assert read_dates({"date": ["1900-05-01", "2000-01-01"]})[2] == Axis(12 * 1900, 12, 101)
    assert read_dates({"date": ["0001-01-01", "9999-12-31"]})[2].bars <= MOST_BARS
