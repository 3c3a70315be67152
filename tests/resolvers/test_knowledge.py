"""What a corpus and the user know of names, from the text to the result."""

import random
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
import pytest

import corefinery
from corefinery.core.document import Document
from corefinery.core.tables import table_from_rows
from corefinery.knowledge.classes import SemanticClass
from corefinery.knowledge.facts import Fact, Facts
from corefinery.knowledge.names import Names, name_key
from corefinery.knowledge.tables import NAMES
from corefinery.mentions.candidates import noun_phrases
from corefinery.mentions.describe import describe_mentions
from corefinery.mentions.known import beliefs_of
from corefinery.resolvers.common.known_links import Links, complete_links, weigh_pairs
from corefinery.resolvers.common.pairs import Pairs
from corefinery.resolvers.model import load_model
from corefinery.resolving import prepare, resolve_parses
from corefinery.reuse import answers, knowledge_used, questions
from corefinery.training.examples import parse_all

PERSON, ORGANIZATION = SemanticClass.PERSON, SemanticClass.ORGANIZATION


@pytest.fixture(scope="module")
def ranker():
    return load_model("ranker")


@pytest.fixture(scope="module", params=["ranker", "fast"])
def model(request, ranker):
    """Facts are obeyed by rule, so these tests hold for any weights."""
    return ranker if request.param == "ranker" else load_model(request.param)


def parse(text):
    return parse_all([Document("", text)])[0]


def entity_of(model, text, name, *facts):
    [result] = resolve_parses(model.with_facts(Facts(facts)), [parse(text)], singletons=True)
    [cluster] = [each for each in result.clusters if any(m.text == name for m in each)]
    return cluster


def texts(cluster):
    return [mention.text for mention in cluster]


def corpus(*rows):
    counts = Counter((name, name_key(name), *said) for name, *said in rows)
    return Names(table_from_rows([(*row, count) for row, count in counts.items()], NAMES))


def believed(model, text):
    informed = model.inform(parse(text))
    return {informed.span_text(*each.spans[0][:2]): each for each in beliefs_of(informed)}


def test_a_stated_type_is_obeyed(model):
    text = "Laura Ashley hired Pat Quinn on Monday. She said that it would open ten shops."
    firm = entity_of(model, text, "Laura Ashley", Fact("Laura Ashley", type=ORGANIZATION))
    assert firm.semantic_class == "ORGANIZATION"
    assert "She" not in texts(firm)


@pytest.mark.parametrize(("pronoun", "name"), [("She", "James Cole"), ("He", "Mary Dunn")])
def test_stated_pronouns_beat_first_names(model, pronoun, name):
    text = f"James Cole met Mary Dunn in Leeds. {pronoun} had come by train."
    facts = Fact("James Cole", pronouns="she"), Fact("Mary Dunn", pronouns="he")
    assert texts(entity_of(model, text, name, *facts)) == [name, pronoun]


def test_one_person_may_be_they(model):
    text = "Sam Ortiz joined on Monday. They will work from Leeds."
    person = entity_of(model, text, "Sam Ortiz", Fact("Sam Ortiz", type=PERSON, pronouns="they"))
    assert texts(person) == ["Sam Ortiz", "They"]


def test_an_alias_joins_its_name_and_no_other(model):
    text = "Acme sued Norland Corp. Judges say Big Red is right. Acme shares rose."
    firm = entity_of(model, text, "Big Red", Fact("Acme", aliases=("Big Red",)))
    assert texts(firm) == ["Acme", "Big Red", "Acme"]


def test_a_name_that_the_parser_missed_is_found(model):
    text = "Investors like move fast and mend. Analysts expect mfm to double."
    fact = Fact("move fast and mend", aliases=("mfm",), type=ORGANIZATION)
    firm = entity_of(model, text, "mfm", fact)
    assert (texts(firm), firm.semantic_class) == (["move fast and mend", "mfm"], "ORGANIZATION")


def test_a_description_finds_its_name(model):
    text = "Norland Corp sued Zenith Ltd on Monday. Lawyers doubt that the brewer can win."
    fact = Fact("Norland", type=ORGANIZATION, descriptions=("a Danish brewer of lager",))
    assert texts(entity_of(model, text, "the brewer", fact)) == ["Norland Corp", "the brewer"]


def test_given_mentions_are_the_only_ones(ranker):
    informed = ranker.with_facts(Facts([Fact("Acme", aliases=("Big Red",))]))
    resolution = informed.resolve(
        parse("Acme grew. Big Red hired. Acme won."), given=[(0, 1), (3, 5)]
    )
    assert resolution.groups == [[0, 1]]


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("Target", "The target was missed, said Target.", ["Target"]),
        ("US", "They told us that the U.S. had agreed.", ["U.S."]),
        ("Will", "Will you come? Will said so.", ["Will"]),
        ("Ford", "Harrison Ford drove off.", []),
        ("the General", "The Attorney General met General Ann Lee.", []),
        ("the General", "Analysts say that the General will recover.", ["General"]),
        ("Wal-Mart Inc", "Sales rose at WALMART.", ["WALMART"]),
        ("Zoë Ortiz", "We met Zoe\u0308 Ortiz.", ["Zoe\u0308 Ortiz"]),
        ("Paris Hilton", "In Paris, Hilton opened a hotel.", []),
        ("Ann Lee", "Ann Lee left. Later, Lee rang.", ["Ann Lee", "Lee"]),
    ],
)
def test_a_name_is_told_from_the_words_that_look_like_it(ranker, name, text, found):
    informed = ranker.with_facts(Facts([Fact(name)])).inform(parse(text))
    spans = [span for belief in beliefs_of(informed) for span in belief.spans]
    assert [informed.span_text(first, after) for first, after, _ in spans] == found


@pytest.mark.parametrize(("documents", "believed"), [(99, {"firm", "job"}), (300, {"firm"})])
def test_a_common_name_needs_more_documents_to_agree_on_a_description(ranker, documents, believed):
    said = (
        ("type", "ORGANIZATION", documents),
        ("description", "firm", 4),
        ("description", "job", 1),
    )
    names = Names(table_from_rows([("Acme Corp", "acme", *each) for each in said], NAMES))
    informed = replace(ranker, names=names).inform(parse("Acme Corp left. The firm cut the job."))
    [belief] = beliefs_of(informed)
    assert belief.descriptions.keys() == believed


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("Acme Corp left. The bank was sorry.", True),
        ("A bank left. Acme Corp was sorry.", True),
        ("Acme Corp left. A bank was sorry.", False),
        ("Acme Corp left. The bank manager was sorry.", False),
        (f"Acme Corp left. {'It rained. ' * 10}The bank was sorry.", False),
        (f"A bank left. {'It rained. ' * 3}Acme Corp was sorry.", False),
    ],
)
def test_the_corpus_description_counts_only_where_it_could_stand_for_the_name(ranker, text, counts):
    names = corpus(("Acme Corp", "type", "ORGANIZATION"), ("Acme Corp", "description", "bank"))
    assert bool(believed(replace(ranker, names=names), text)["Acme Corp"].descriptions) == counts


def test_whatever_changes_the_knowledge_used_changes_the_quick_answers(ranker):
    story = parse("Ann Lee met Acme Holdings. She praised the bank, and AH thanked the broker.")
    said = [
        *((name, "type", kind) for name in ("Ann Lee", "AH") for kind in (PERSON, ORGANIZATION)),
        *((name, "description", noun) for name in ("Ann Lee", "AH") for noun in ("bank", "broker")),
        ("Ann Lee", "pronouns", "she"),
        ("Ann Lee", "pronouns", "he"),
        ("AH", "alias", "Ann Lee"),
        ("Zenith", "type", ORGANIZATION),
    ]
    chance, used = random.Random(0), defaultdict(set)
    for _ in range(300):
        corrections = chance.choice([{}, {"bank": PERSON}, {"absent": PERSON}])
        lexicon = replace(ranker.lexicon, corrections=corrections)
        names = corpus(*chance.choices(said, k=chance.randrange(6)))
        model = replace(ranker, names=names, lexicon=lexicon)
        document = prepare(model, story)
        used[repr(answers(model, questions(document)))].add(repr(knowledge_used(model, document)))
    assert 20 < len(used) < 300
    assert all(len(each) == 1 for each in used.values())


def test_facts_about_others_leave_the_parse_alone(ranker):
    story = parse("Ann Lee left. She rang later.")
    assert ranker.with_facts(Facts([Fact("Acme", type=ORGANIZATION)])).inform(story) is story


def test_the_corpus_overrules_the_parser_only_with_enough_documents(ranker):
    said, text = ("Laura Ashley", "type", "ORGANIZATION"), "Laura Ashley had a good year."
    assert believed(replace(ranker, names=corpus(said)), text)["Laura Ashley"].type is None
    taught = replace(ranker, names=corpus(said, said, said))
    assert entity_of(taught, text, "Laura Ashley").semantic_class == "ORGANIZATION"


def test_correcting_the_start_of_a_long_name_leaves_the_other_names_whole(ranker):
    story = parse("They thanked Acme CEO Tom Reed, and flew to Peru.")
    tags = "O O B-LAW I-LAW I-LAW I-LAW O O O O B-GPE O"
    story = replace(story, entity=np.array(tags.split()))
    informed = ranker.with_facts(Facts([Fact("Acme", type=ORGANIZATION)])).inform(story)
    names = [informed.span_text(*span) for span in zip(*informed.entity_bounds, strict=True)]
    assert names == ["Acme", "Peru"]


def test_a_documents_own_words_beat_the_corpus(ranker):
    firm = [("Ford", "type", "ORGANIZATION"), ("Ford", "description", "carmaker")] * 9
    man = [("Alex Reed", "type", "PERSON"), ("Alex Reed", "pronouns", "he")] * 9
    taught = replace(ranker, names=corpus(*firm, *man))
    beliefs = believed(taught, "Mr. Ford told Tom that he had left. Alex Reed hurt herself.")
    assert (beliefs["Ford"].type, beliefs["Ford"].descriptions) == (PERSON, {})
    assert beliefs["Alex Reed"].pronouns != "he"
    assert believed(taught, "Alex Reed left. He rang.")["Alex Reed"].pronouns == "he"


def test_the_corpus_supplies_aliases_and_descriptions(ranker):
    rows = [
        ("MRTA", "alias", "Tupac Amaru Movement"),
        ("Tom Reed", "type", "PERSON"),
        ("Tom Reed", "description", "hijacker"),
    ]
    taught = replace(ranker, names=corpus(*rows * 3))
    text = "The Tupac Amaru Movement hid Tom Reed. Police sought the hijacker, and blamed MRTA."
    assert texts(entity_of(taught, text, "MRTA")) == ["The Tupac Amaru Movement", "MRTA"]
    assert texts(entity_of(taught, text, "Tom Reed")) == ["Tom Reed", "the hijacker"]


@pytest.mark.parametrize(
    ("text", "joined"),
    [
        ("She left Canada. Snow fell in Canada.", ["Canada"]),
        ("She left Canada. Snow fell in northern Canada.", []),
        ("We sued Ford. They thanked rival Ford.", ["rival Ford"]),
        ("The National Film Board (NFB) paid.", []),
    ],
)
def test_only_a_whole_mention_of_a_name_joins_it(ranker, text, joined):
    names = corpus(*[("Canada", "type", "LOCATION"), ("Ford", "type", "ORGANIZATION")] * 3)
    informed = replace(ranker, names=names).inform(parse(text))
    spans = np.array(noun_phrases(informed))
    widest = np.sort(np.unique(spans[2], return_index=True)[1])
    mentions = describe_mentions(informed, *spans[:, widest], ranker.lexicon)
    ones = np.ones(len(mentions), np.float32)
    links = complete_links(Links(mentions, np.full(len(mentions), -1), ones, ones))
    linked = np.flatnonzero(links.antecedent >= 0)
    assert [informed.span_text(mentions.first[n], mentions.after[n]) for n in linked] == joined


def test_a_description_that_comes_first_is_made_likelier(ranker):
    taught = replace(ranker, names=corpus(*[("Tom Reed", "description", "hijacker")] * 3))
    informed = taught.inform(parse("A pilot saw a hijacker. Tom Reed was armed."))
    spans = np.array([(0, 2, 1), (3, 5, 4), (6, 8, informed.span_head(6, 8))])
    mentions = describe_mentions(informed, *spans.T, ranker.lexicon)
    pairs = Pairs(anaphor=np.array([2, 2]), antecedent=np.array([0, 1]))
    pilot, hijacker = weigh_pairs(mentions, pairs, np.array([0.2, 0.1], np.float32))
    assert pilot < 0.2 < 0.5 < hijacker < 1 - pilot


def test_load_takes_facts(tmp_path):
    (tmp_path / "facts.csv").write_text("name,pronouns\nJames Cole,she\n")
    resolver = corefinery.load("ranker", facts=tmp_path / "facts.csv")
    assert resolver.resolve("James Cole left. She rang.").rewrite().endswith("James Cole rang.")
