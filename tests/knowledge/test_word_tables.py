import pytest

from corefinery.knowledge import wordnet
from corefinery.knowledge.classes import AceClass, SemanticClass
from corefinery.knowledge.first_names import first_name_gender


@pytest.mark.parametrize(
    ("noun", "expected"),
    [
        ("teacher", "PERSON"),
        ("manufacturer", "ORGANIZATION"),
        ("carrier", "PERSON"),
        ("river", "LOCATION"),
        ("week", "DATE"),
        ("dollar", "MONEY"),
        ("idea", "PSYCHOLOGICAL_FEATURE"),
        ("hammer", "OBJECT"),
        ("ex-teacher", "PERSON"),
        ("zzzz", "UNKNOWN"),
        ("", "UNKNOWN"),
        ("teacher" * 9, "UNKNOWN"),
        ("\ud800é", "UNKNOWN"),
    ],
)
def test_first_sense_class(noun, expected):
    assert wordnet.look_up(noun).first_sense_class == expected


@pytest.mark.parametrize(
    ("noun", "semantic_class", "expected"),
    [
        ("river", "LOCATION", AceClass.LOCATION),
        ("city", "LOCATION", AceClass.GSP | AceClass.LOCATION),
        ("school", "ORGANIZATION", AceClass.ORGANIZATION | AceClass.FACILITY),
        ("zzzz", "ORGANIZATION", AceClass.ORGANIZATION),
        ("school", "OBJECT", AceClass.NONE),
    ],
)
def test_keywords_refine_a_class(noun, semantic_class, expected):
    assert wordnet.ace_classes(noun, SemanticClass(semantic_class)) == expected


def test_gender_of_nouns_and_names():
    nouns = ["aunt", "spokeswoman", "nephew", "chairman", "parent", "human", "table"]
    genders = [wordnet.look_up(noun).gender for noun in nouns]
    assert genders == ["female", "female", "male", "male", None, None, None]
    assert [first_name_gender(n) for n in ("MARY", "John", "Chris")] == ["female", "male", None]


def test_synonyms_and_hypernyms():
    car, automobile, vehicle = map(wordnet.look_up, ["car", "automobile", "vehicle"])
    assert car.senses[0] == automobile.senses[0]
    assert vehicle.senses[0] in car.ancestors
    assert car.senses[0] not in vehicle.ancestors


def test_nationalities():
    assert "netherlands" in wordnet.nationality_places("dutch")
    assert not wordnet.nationality_places("green")
