"""The user's own columns, from a source to the `metadata` table and to written files."""

import json
import random
from datetime import UTC, date, datetime
from decimal import Decimal

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from corefinery.core import limits
from corefinery.formats import metadata_table
from corefinery.formats.metadata_table import collect_metadata
from corefinery.formats.options import ReadOptions
from corefinery.formats.reading import read_source
from corefinery.formats.writers.files import open_writer
from corefinery.storage import metadata as stored_metadata
from corefinery.storage.schemas import METADATA
from corefinery.storage.workspace import Workspace


@pytest.fixture(params=[1, 2, 1000])
def any_batch_size(request, monkeypatch):
    for module in (metadata_table, stored_metadata):
        monkeypatch.setattr(module, "BATCH_ROWS", request.param)


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps({"text": "Hi.", **row}) + "\n" for row in rows))
    return path


def stored(source, **options):
    """The `metadata` table that a source gives."""
    workspace = Workspace.create(source.parent / ".workspace")
    records = list(read_source(str(source), ReadOptions(**options)))
    with collect_metadata() as table:
        for record in records:
            table.add(record.metadata)
        files = stored_metadata.write_metadata(
            workspace, pa.chunked_array([[r.document.id for r in records]]), table
        )
    rows = workspace.read_table(METADATA, files)
    assert len(duckdb.read_parquet([workspace.locate(file.path) for file in files])) == len(rows)
    return rows


def convert(source, output):
    with open_writer(output) as writer:
        for record in read_source(str(source)):
            writer.write(record)
    return output


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ([1, None, 3], [1, None, 3]),
        ([1, 2, 2.5], [1.0, 2.0, 2.5]),
        ([True, False, None], [True, False, None]),
        (["12", "13", ""], ["12", "13", ""]),
        (["2024-03-01", "", None], [date(2024, 3, 1), None, None]),
        (["2024-03-01T09:30:00Z"], [datetime(2024, 3, 1, 9, 30, tzinfo=UTC)]),
        (["2024-03-01T23:30:00-05:00"], ["2024-03-01T23:30:00-05:00"]),
        (["2024-03-01", "", "3/1/24"], ["2024-03-01", "", "3/1/24"]),
        (["2024-03-01", "2024-03-02", "2024-02-30"], ["2024-03-01", "2024-03-02", "2024-02-30"]),
        ([1, True, "é"], ["1", "true", "é"]),
        ([1.5, 2.5, True], ["1.5", "2.5", "true"]),
        ([2**53 + 1, 1, 0.5], ["9007199254740993", "1", "0.5"]),
        ([10**30], [str(10**30)]),
        ([[], ["a"], ["b", "c"]], [[], ["a"], ["b", "c"]]),
        ([["é"], ["b"], "cd"], ['["é"]', '["b"]', "cd"]),
        ([{"a": 1}, {"b": "x"}], [{"a": 1, "b": None}, {"a": None, "b": "x"}]),
        ([{}, {}], ["{}", "{}"]),
        ([None, None], [None, None]),
    ],
)
def test_a_json_column_has_one_type_or_is_text(given, expected, tmp_path, any_batch_size):
    source = write_jsonl(tmp_path / "news.jsonl", [{"value": value} for value in given])
    assert stored(source)["value"].to_pylist() == expected
    assert list(map(type, stored(source)["value"].to_pylist()[:1])) == [type(expected[0])]


def test_csv_columns_are_typed_where_nothing_is_lost(tmp_path, any_batch_size):
    source = tmp_path / "news.csv"
    source.write_text(
        ",ID,Text,zip,views,score,paid,day,tag,tag,status,\n"
        "0,a,Hi.,02139,12,1,TRUE,2024-03-01,x,y,ok,\n"
        "1,b,Ho.,10001,,2.5,false,,z,,draft,\n"
    )
    assert stored(source).to_pydict() == {
        "document_id": ["a", "b"],
        "column_1": [0, 1],
        "zip": ["02139", "10001"],
        "views": [12, None],
        "score": [1.0, 2.5],
        "paid": [True, False],
        "day": [date(2024, 3, 1), None],
        "tag": ["x", "z"],
        "tag_10": ["y", ""],
        "status": ["ok", "draft"],
    }


TYPED = pa.table(
    {
        "day": pa.array(["2024-03-01", None]),
        "small": pa.array([1, None], pa.int8()),
        "at": pa.array([1, 2], pa.timestamp("ns", "Europe/Paris")),
        "price": pa.array([Decimal("1.50"), None], pa.decimal128(5, 2)),
        "blob": [b"\xff", b""],
        "vector": pa.array([[0.5], []], pa.list_(pa.float32())),
        "pairs": pa.array([[("a", 1)], []], pa.map_(pa.string(), pa.int64())),
        "author": [{"name": "Ann", "born": date(1970, 1, 2)}, None],
    }
)


def test_parquet_columns_keep_their_types_in_the_table_and_in_parquet(tmp_path, any_batch_size):
    source = tmp_path / "news.parquet"
    outlet = pa.array(["Post", "Sun"]).dictionary_encode()
    pq.write_table(TYPED.append_column("text", [["a", "b"]]).append_column("o", outlet), source)
    expected = pq.read_table(source).select(TYPED.column_names)
    for table in (stored(source), pq.read_table(convert(source, tmp_path / "out.parquet"))):
        assert table.select(TYPED.column_names).equals(expected)
        assert table["o"].to_pylist() == ["Post", "Sun"]
    row = json.loads(convert(source, tmp_path / "out.jsonl").read_text().splitlines()[0])
    assert (row["price"], row["blob"], row["author"]["born"]) == ("1.50", "/w==", "1970-01-02")


def test_files_with_different_columns_share_one_table(tmp_path, any_batch_size):
    folder = tmp_path / "news"
    folder.mkdir()
    columns = {"text": ["a"], "n": pa.array([1], pa.int32()), "day": [date(2024, 3, 1)]}
    pq.write_table(pa.table(columns), folder / "a.parquet")
    write_jsonl(folder / "b.jsonl", [{"n": 2, "day": "soon", "by": "Ann"}])
    (folder / "c.txt").write_text("Hi.")
    assert stored(folder).to_pydict() == {
        "document_id": ["a:1", "b:1", "c"],
        "n": [1, 2, None],
        "day": ["2024-03-01", "soon", None],
        "by": [None, "Ann", None],
    }


@pytest.mark.parametrize("suffix", [".jsonl", ".parquet"])
def test_a_column_named_like_one_of_ours_is_kept_through_two_conversions(suffix, tmp_path):
    row = {"id": "a", "status": "draft", "entities": ["x"], "genre": "sport", "Document_ID": 7}
    source = write_jsonl(tmp_path / "news.jsonl", [row])
    assert stored(source).column_names[1:] == ["status", "entities", "genre", "source_Document_ID"]
    twice = convert(convert(source, tmp_path / f"1{suffix}"), tmp_path / f"2{suffix}")
    assert stored(twice).to_pylist() == [
        {
            "document_id": "a",
            "source_status": "draft",
            "source_entities": ["x"],
            "genre": "sport",
            "source_Document_ID": 7,
        }
    ]


def test_columns_past_the_limit_share_one(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_METADATA_COLUMNS", 1)
    source = write_jsonl(tmp_path / "news.jsonl", [{"a": 1}, {"b": 2}, {"a": 3, "c": 4}])
    assert stored(source)["other_columns"].to_pylist() == [None, '{"b": 2}', '{"c": 4}']


def test_any_json_values_come_back_as_themselves_or_as_their_text(tmp_path, monkeypatch):
    monkeypatch.setattr(metadata_table, "BATCH_ROWS", 2)
    generator = random.Random(0)
    pool = [None, 0, -3, 2**63, 0.25, True, "", "x", "7", [], [1], [[]], ["a", 1], {"k": [None]}]
    for _ in range(10):
        columns = {f"c{n}": generator.sample(pool, 2) for n in range(20)}
        rows = [{name: generator.choice(two) for name, two in columns.items()} for _ in range(5)]
        output = convert(write_jsonl(tmp_path / "in.jsonl", rows), tmp_path / "out.parquet")
        for row, found in zip(rows, pq.read_table(output).to_pylist(), strict=True):
            for name, value in row.items():
                assert found[name] in (value, json.dumps(value), None if value == "" else value)
