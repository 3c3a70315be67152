"""Entities across documents, from texts whose clusters the test states."""

from collections import defaultdict
from functools import cache

import duckdb
import pytest

from corefinery.core.document import Document
from corefinery.core.tables import table_from_rows
from corefinery.entities.linking.document import find_named_entities
from corefinery.entities.linking.joining import join_entities
from corefinery.entities.linking.keys import entity_key
from corefinery.entities.linking.rows import document_rows
from corefinery.entities.linking.tables import BY_DOCUMENT
from corefinery.knowledge.classes import SemanticClass
from corefinery.knowledge.facts import Fact, Facts
from corefinery.resolvers.common.informing import inform
from corefinery.resolvers.model import load_model
from corefinery.resolving import prepare, resolve_prepared
from corefinery.training.examples import parse_all
from tests.entities.marked import result_of

PERSON, ORGANIZATION = SemanticClass.PERSON, SemanticClass.ORGANIZATION
BILL = "[Bill Clinton]{a} visited Arkansas. [He]{a} met Al Gore there."
HILLARY = "[Hillary Clinton]{a} visited Iowa. [She]{a} met Tim Kaine there."


@cache
def resolved(marked):
    result = result_of(marked)
    return parse_all([Document("", result.text)])[0], result


def joined(documents, facts=None):
    rows = defaultdict(list)
    for name, (parse, result) in documents:
        for table, own in document_rows(
            name, result, find_named_entities(parse, result, facts)
        ).items():
            rows[table] += own
    with duckdb.connect() as database:
        for table in BY_DOCUMENT:
            database.register(table.name, table_from_rows(rows[table], table))
        queries = join_entities(database).items()
        return {table.name: query.to_arrow_table().to_pylist() for table, query in queries}


def link(*texts, facts=()):
    """The linked tables. Each text is its own id."""
    facts = Facts(facts)
    documents = [
        (text, (inform(parse, None, facts, are_given=False), result))
        for text, (parse, result) in zip(texts, map(resolved, texts), strict=True)
    ]
    return joined(documents, facts)


def entity(tables, name):
    [found] = [each for each in tables["corpus_entities"] if each["name"] == name]
    return found


def who(tables, text, phrase):
    """The name of the entity that a document's phrase mentions."""
    names = {each["corpus_entity_id"]: each["name"] for each in tables["corpus_entities"]}
    mentions = (each for each in tables["corpus_mentions"] if each["document_id"] == text)
    [name] = {names[each["corpus_entity_id"]] for each in mentions if each["text"] == phrase}
    return name


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("General Motors Corp.", "GENERAL MOTORS"),
        ("the U.S.", "United States of America"),
        ("Department of the Interior", "Interior Department"),
        ("Bob Hale", "Robert Hale"),
        ("Nestlé S.A.", "Nestle"),
        ("Procter & Gamble", "Procter and Gamble Co"),
    ],
)
def test_spellings_of_a_name_share_a_key(one, other):
    assert entity_key(one) == entity_key(other)


def test_a_firm_is_joined_under_its_suffix_and_initials():
    texts = (
        "[General Motors]{a} closed a plant. [The company]{a} said [it]{a} had to.",
        "General Motors Corp. raised prices.",
        "Analysts said that GM would recover.",
    )
    firm = entity(link(*texts), "General Motors")
    assert set(firm["aliases"]) == {"General Motors", "General Motors Corp.", "GM"}
    assert (firm["semantic_class"], firm["documents"], firm["mentions"]) == ("ORGANIZATION", 3, 5)


def test_a_title_is_a_description_and_no_part_of_the_name():
    tables = link(
        "Barack Obama spoke in Chicago.",
        "President Obama signed the bill.",
        "Apple CEO Steve Jobs showed a phone.",
        "Reporters met CEO Steve Jobs. They also met CEO Steve Jobs later.",
    )
    assert entity(tables, "Barack Obama")["documents"] == 2
    assert entity(tables, "Steve Jobs")["descriptions"] == [
        {"description": "CEO", "count": 2},
        {"description": "Apple CEO", "count": 1},
    ]
    assert entity(tables, "Apple")["mentions"] == 1


@pytest.mark.parametrize(
    ("text", "phrase", "meant"),
    [
        ("[Clinton]{a} said that [she]{a} would run.", "Clinton", "Hillary Clinton"),
        ("[Clinton]{a} said that [he]{a} would run.", "Clinton", "Bill Clinton"),
        ("Mrs. Clinton spoke.", "Mrs. Clinton", "Hillary Clinton"),
        ("Senator Clinton met Tim Kaine in Iowa.", "Senator Clinton", "Hillary Clinton"),
        ("Bill Clinton spoke. Later, Clinton left.", "Clinton", "Bill Clinton"),
        ("Later, Clinton left.", "Clinton", "Clinton"),
    ],
)
def test_a_shared_surname_is_decided_by_its_document(text, phrase, meant):
    assert who(link(BILL, HILLARY, text), text, phrase) == meant


def test_a_resolver_that_joins_two_full_names_is_overruled():
    text = "[Bill Clinton]{a} waved. [Hillary Clinton]{a} said that [she]{a} would run."
    tables = link(text)
    assert [entity(tables, f"{name} Clinton")["mentions"] for name in ("Bill", "Hillary")] == [1, 2]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Rain hit [South Florida]{a}. [Florida]{a} is wet.", {"South Florida", "Florida"}),
        ("[The White House]{a} agreed. [The House]{a} did not.", {"White House", "House"}),
        ("The Supreme Court ruled in Columbia, S.C.", {"Supreme Court", "Columbia", "S.C."}),
        ("Ann Lee waved in the Photo.", {"Ann Lee"}),
    ],
)
def test_look_alikes_stay_apart_and_furniture_is_no_entity(text, names):
    found = {each["name"] for each in link(text)["corpus_entities"]}
    assert found == names


def test_nothing_depends_on_order_and_ids_survive_growth():
    texts = [BILL, HILLARY, "Mrs. Clinton spoke.", "General Motors grew.", "Later, GM shrank."]
    whole = link(*texts)
    assert link(*reversed(texts)) == whole
    for early in link(*texts[:2])["corpus_entities"]:
        assert entity(whole, early["name"])["corpus_entity_id"] == early["corpus_entity_id"]


def test_a_corpus_without_names_has_empty_tables():
    assert link("[The dog]{a} barked, and [it]{a} ran.") == {
        "corpus_entities": [],
        "corpus_mentions": [],
        "quotes": [],
    }


def test_facts_give_the_name_type_and_aliases():
    fact = Fact("Alphabet Inc.", ("Google", "GOOGL"), ORGANIZATION)
    texts = "Google bought a firm.", "Alphabet grew, although Google did not."
    [firm] = link(*texts, facts=[fact])["corpus_entities"]
    assert (firm["name"], firm["semantic_class"], firm["mentions"]) == (fact.name, ORGANIZATION, 3)
    assert set(firm["aliases"]) == {fact.name, "Alphabet", *fact.aliases}


def test_a_stated_alias_wins_over_the_document():
    text = "General Motors closed a plant. Later, GM sold cereal."
    assert who(link(text), text, "GM") == "General Motors"
    tables = link(text, facts=[Fact("General Mills", ("GM",))])
    assert who(tables, text, "GM") == "General Mills"
    assert who(tables, text, "General Motors") == "General Motors"


def test_stated_names_stay_apart_although_they_share_a_key():
    texts = "Bill Hale sang.", "William Hale danced."
    assert len(link(*texts)["corpus_entities"]) == 1
    tables = link(*texts, facts=[Fact("Bill Hale"), Fact("William Hale")])
    assert {each["name"] for each in tables["corpus_entities"]} == {"Bill Hale", "William Hale"}


def test_a_stated_name_keeps_its_short_forms():
    text = "Bob Dylan sang. Later, Dylan left."
    tables = link(text, facts=[Fact("Robert Zimmerman", ("Bob Dylan",), PERSON)])
    assert entity(tables, "Robert Zimmerman")["mentions"] == 2


def test_a_fact_about_a_surname_does_not_join_its_bearers():
    texts = "Ann Hale sang. Later, Hale left.", "Mary Hale danced. Later, Hale slept."
    tables = link(*texts, facts=[Fact("Hale", pronouns="she")])
    assert [who(tables, text, "Hale") for text in texts] == ["Ann Hale", "Mary Hale"]


def test_markup_is_skipped_and_offsets_are_the_sources():
    text = (
        "<html><body><h1>Tokyo</h1><p>Ann <b>Lee</b> left the <i>Bank of Japan</i> "
        '(<abbr title="a central bank, founded in 1882">BOJ</abbr>).</p>'
        "<p>“I am tired,” <b>Lee</b> said.</p></body></html>"
    )
    model, [parse] = load_model("ranker"), parse_all([Document("", text, markup="html")])
    [informed] = resolve_prepared(model, [prepare(model, parse)])
    tables = joined([("page", informed)])
    assert set(entity(tables, "Bank of Japan")["aliases"]) == {"Bank of Japan", "BOJ"}
    assert entity(tables, "Tokyo")["mentions"] == 1
    [quote] = tables["quotes"]
    assert quote["corpus_entity_id"] == entity(tables, "Ann Lee")["corpus_entity_id"]
    for row in (quote, *tables["corpus_mentions"]):
        assert text[row["start"] : row["end"]] == row["text"]
