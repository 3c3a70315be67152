import gzip
import json
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from corefinery.core.errors import CorefineryError
from corefinery.formats.readers.facts import read_facts
from corefinery.knowledge.classes import SemanticClass
from corefinery.knowledge.facts import Fact, Facts

HEADER = ["name", "alias", "type", "pronouns", "description"]
ROWS = [
    ["Morgan Blake", "MB", "organization", "it", "shipping line"],
    ["Morgan Blake", "the Carrier", "", "", ""],
    ["Zoë Amari", "", "person", "they", ""],
]
EXPECTED = (
    Fact(
        "Morgan Blake", ("MB", "the Carrier"), SemanticClass.ORGANIZATION, "it", ("shipping line",)
    ),
    Fact("Zoë Amari", (), SemanticClass.PERSON, "they"),
)
OBJECTS = [{k: v or None for k, v in zip(HEADER, row, strict=True)} for row in ROWS]


def delimited(separator=",", ending="\n"):
    return "".join(separator.join(row) + ending for row in (HEADER, *ROWS))


def read(tmp_path, content, name="facts.csv"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_facts(str(tmp_path / name))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("facts.csv", delimited()),
        ("facts.tsv", delimited("\t")),
        ("facts.txt", delimited("\t")),
        ("FACTS.CSV", "\ufeffOur names;;\r\n\r\n" + delimited(";", "\r\n") + ";;;;\r\n"),
        ("facts.csv", delimited(", ").replace("type", "Type").replace("they", "They/Them")),
        ("facts.csv", delimited().replace("organization", "ORG").replace(",MB,", ",MB; MB,")),
        ("facts.csv.gz", gzip.compress(delimited().encode(), mtime=0)),
        ("facts.jsonl", "\n\n".join(map(json.dumps, OBJECTS))),
        ("facts.json", json.dumps(OBJECTS, indent=2)),
    ],
)
def test_each_way_of_saving_gives_the_same_facts(tmp_path, name, content):
    assert read(tmp_path, content, name).all == EXPECTED


def test_parquet_is_read(tmp_path):
    pq.write_table(pa.Table.from_pylist(OBJECTS), tmp_path / "facts.parquet")
    assert read_facts(str(tmp_path / "facts.parquet")).all == EXPECTED


def test_the_stored_table_keeps_the_facts_and_not_their_order(tmp_path):
    for seed in range(6):
        objects = random.Random(seed).sample(OBJECTS, len(OBJECTS))
        facts = read(tmp_path, "\n".join(map(json.dumps, objects)), "facts.jsonl")
        assert Facts.from_table(facts.to_table()).all == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,type\nAcme,org\nAnn,persn\n", r"facts.csv, row 3: unknown type 'persn'; write"),
        ("name,pronouns\n\nAnn,xe\n", r"row 3: unknown pronouns 'xe'; write he, she, they or it"),
        (
            "name,alias\nAcme,AC\nAjax,A.C.\n",
            r"row 3: the alias 'A.C.' of 'Ajax' .*'Acme', in row 2",
        ),
        (
            "name,type\nAcme,org\nACME,person\n",
            r"row 3: 'Acme' is both 'organization' and 'person'",
        ),
        ("name,alias,type\nAcme,Ann,org\nAnn,,person\n", r"row 2: the alias 'Ann' is also a name"),
        ("name,alias\nAcme,AC\n,A\n", r"row 3: needs one name"),
        ("name,pronons\nAnn,she\n", r"'pronons' is unknown; name it 'pronouns'"),
        ("who,type\nAnn,person\n", r"no field 'name' \(found 'who', 'type'\)"),
        ("name,type\n", r"holds no facts"),
        ("name\nZoë\n".encode("cp1252"), r"row 2: byte 0xeb .* save the file as UTF-8"),
        ("name\nZoë\n".encode("utf-16"), r"is not UTF-8"),
        ('{"name": "Ann"}\n{"name": \n', r"row 2: is not JSON"),
        (b"PAR1 and no more", r"cannot be read"),
    ],
)
def test_a_mistake_is_named_with_its_row(tmp_path, content, message):
    with pytest.raises(CorefineryError, match=message):
        read(tmp_path, content)


def test_other_columns_are_reported(tmp_path, caplog):
    assert read(tmp_path, "name,gender\nAnn,f\n").all == (Fact("Ann"),)
    assert "'gender'" in caplog.text


def test_rows_under_an_alias_belong_to_its_name(tmp_path):
    facts = read(tmp_path, "name,alias,type\nBig Blue,,org\nIBM,Big Blue,\n")
    assert facts.all == (Fact("IBM", ("Big Blue",), SemanticClass.ORGANIZATION),)


def test_a_suffix_may_be_left_out_unless_it_tells_two_names_apart():
    facts = Facts([Fact("Wal-Mart Inc."), Fact("Acme Inc"), Fact("Acme Ltd"), Fact("Ajax")])
    assert facts.look_up("WALMART").name == "Wal-Mart Inc."
    assert facts.look_up("Ajax Corp").name == "Ajax"
    assert facts.look_up("Acme Ltd.").name == "Acme Ltd"
    assert facts.look_up("Acme") is None
