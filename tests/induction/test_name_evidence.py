import pytest

from corefinery.appositions.detect import find_appositions
from corefinery.core.document import Document
from corefinery.core.tables import table_from_rows
from corefinery.induction.name_evidence import count_names
from corefinery.knowledge.names import Names, name_key
from corefinery.knowledge.tables import NAMES
from corefinery.training.examples import parse_all


def said(text):
    [parse] = parse_all([Document("", text)])
    rows = [(name, *rest) for name, _, *rest in count_names(parse, find_appositions(parse))]
    assert len(rows) == len(set(rows)), "a document says each thing once"
    return rows


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("Norland, a Danish brewer, grew.", ("Norland", "description", "brewer")),
        ("CEO Steve Jobs spoke.", ("Steve Jobs", "description", "ceo")),
        ("Peru is an exporter.", ("Peru", "description", "exporter")),
        ("They flew to the port of Xiamen.", ("Xiamen", "type", "LOCATION")),
        ("Chrysler said it would close a plant.", ("Chrysler", "pronouns", "it")),
        ("Alex Reed hurt herself.", ("Alex Reed", "pronouns", "she")),
        ("Sarah Cole left early. Her train was late.", ("Sarah Cole", "pronouns", "she")),
        ("We met Ms. Okafor.", ("Okafor", "pronouns", "she")),
        ("Chrysler Corp grew. Chrysler hired.", ("Chrysler Corp", "type", "ORGANIZATION")),
        ('Acme Holdings ("the Buyer") pays.', ("Acme Holdings", "alias", "the Buyer")),
        ("The Bank of Japan (BOJ) met.", ("BOJ", "alias", "Bank of Japan")),
        ("Donald Trump spoke. Later, Trump left.", ("Trump", "type", "PERSON")),
        ("Ford Motor Co grew. Ford hired.", ("Ford Motor Co", "alias", "Ford")),
    ],
)
def test_each_construction_counts(text, row):
    assert row in said(text)


@pytest.mark.parametrize(
    ("text", "attribute"),
    [
        ("Okafor said it was too early.", "pronouns"),
        ('Ann Lee said "he left."', "pronouns"),
        ("John Cole left early. Her train was late.", "pronouns"),
        ("John Cole met Peter Dunn. His train was late.", "pronouns"),
        ("They signed up for Medicare.", "type"),
        ("Peru is not an exporter.", "description"),
        ("Bill Clinton met Hillary Clinton. Clinton left.", "alias"),
        ("China Airlines flies to China.", "alias"),
    ],
)
def test_doubtful_constructions_do_not(text, attribute):
    assert [row for row in said(text) if row[1] == attribute] == []


def test_spellings_share_counts_and_a_divided_name_has_no_type():
    rows = [
        ("The U.S. Steel Corp.", "type", "ORGANIZATION", 2),
        ("US STEEL", "type", "ORGANIZATION", 1),
        ("Washington", "type", "PERSON", 4),
        ("Washington", "type", "LOCATION", 5),
    ]
    names = Names(table_from_rows([(name, name_key(name), *rest) for name, *rest in rows], NAMES))
    assert names.look_up("U.S. Steel's").types == {"ORGANIZATION": 3}
    assert (names.look_up("US Steel").pronouns, names.look_up("Washington").type) == ("it", None)
    assert names.look_up("Zenith").types == {}
