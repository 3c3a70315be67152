import subprocess
import sys

import pytest

from corefinery.core.document import AnnotatedMention, Annotation
from corefinery.core.tables import table_from_rows
from corefinery.experiments.ng2007.class_accuracy import compare_classes, count_gold_nouns
from corefinery.knowledge.lexicon import Lexicon
from corefinery.knowledge.settings import PAPER_RULE, ClassSettings
from corefinery.knowledge.tables import NOUN_COUNTS, THESAURUS, TRIPLES
from tests.builders import build_parse


def lexicon_of(noun, settings=PAPER_RULE, evidence="apposition", **counts):
    rows = [(noun, name_type, evidence, count) for name_type, count in counts.items()]
    return Lexicon(table_from_rows(rows, NOUN_COUNTS), settings=settings)


def thesaurus_of(*rows):
    return Lexicon(thesaurus=table_from_rows(rows, THESAURUS))


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ({"ORGANIZATION": 8, "PERSON": 3}, "ORGANIZATION"),
        ({"ORGANIZATION": 7, "PERSON": 3}, None),
        ({"ORGANIZATION": 7, "OTHERS": 3}, None),
        ({"OTHERS": 9}, None),
        ({"LOCATION": 1}, "LOCATION"),
    ],
)
def test_the_papers_rule(counts, expected):
    lexicon = lexicon_of("carrier", **counts)
    assert lexicon.induced_class("carrier") == expected
    assert lexicon.semantic_class("carrier") == (expected or "PERSON")


def test_settings_apply_to_stored_counts():
    titles = lexicon_of("carrier", evidence="title", ORGANIZATION=20)
    assert titles.induced_class("carrier") is None
    assert titles.with_settings(ClassSettings()).induced_class("carrier") == "ORGANIZATION"
    assert titles.with_settings(ClassSettings(min_count=21)).induced_class("carrier") is None


def test_adding_sums_counts():
    both = lexicon_of("carrier", PERSON=1) + lexicon_of("carrier", PERSON=1, ORGANIZATION=6)
    assert both.distributions(["carrier", "unseen"])[:, :2].tolist() == [[0.25, 0.75], [0, 0]]
    assert both.class_table().to_pylist() == [
        {
            "noun": "carrier",
            "semantic_class": "ORGANIZATION",
            "induced": True,
            "name_type": "ORGANIZATION",
            "probability": 0.75,
            "count": 8,
            "first_sense_class": "PERSON",
            "uses": 0,
        }
    ]


def test_adding_keeps_the_better_informed_neighbours():
    old = thesaurus_of(("bank", 1, "firm", 0.5, 90), ("ship", 1, "cat", 0.5, 2))
    new = thesaurus_of(("bank", 1, "dog", 0.5, 3), ("ship", 1, "boat", 0.25, 40))
    for both in (old + new, new + old):
        assert [both.neighbours(n) for n in ("bank", "ship", "cat")] == [
            {"firm": 0.5},
            {"boat": 0.25},
            {},
        ]


def test_a_saved_lexicon_loads_without_heavy_libraries(tmp_path):
    lexicon = lexicon_of("carrier", ORGANIZATION=1) + thesaurus_of(("bank", 1, "firm", 0.5, 9))
    lexicon.save(tmp_path)
    script = (
        "import sys, pathlib; from corefinery.knowledge.lexicon import Lexicon;"
        "lexicon = Lexicon.load(pathlib.Path(sys.argv[1]));"
        "print(lexicon.semantic_class('carrier'), *lexicon.neighbours('bank'),"
        "*{'pandas', 'scipy', 'nltk'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True)
    assert output.split() == ["ORGANIZATION", "firm"]


def test_classes_are_measured_on_common_noun_mentions():
    parse = build_parse("Acme/NNP/2/nsubj sued/VBD/0/root carrier/NN/2/obj zzzz/NN/3/conj")
    spans = [(0, 4), (10, 17), (18, 22)]
    clusters = tuple((AnnotatedMention(*span, entity_type="organization"),) for span in spans)
    gold = count_gold_nouns([(parse, Annotation(clusters))])
    results = {
        r.method: r[1:] for r in compare_classes(gold, lexicon_of("carrier", ORGANIZATION=1))
    }
    assert results["first sense"] == (1, 50, 0)
    assert results["induced, else first sense"] == (1, 50, 100)


@pytest.mark.parametrize(
    ("noun", "needed"), [("company", 2), ("zzzz", 2), ("carrier", 3), ("hammer", 10)]
)
def test_overruling_wordnet_takes_more_sightings(noun, needed):
    too_few, enough = (
        lexicon_of(noun, ClassSettings(), ORGANIZATION=count) for count in (needed - 1, needed)
    )
    assert too_few.induced_class(noun) is None
    assert enough.induced_class(noun) == "ORGANIZATION"


def used(lexicon, noun, times):
    parts = ([(noun, "amod", word, times // 2), ("other", "amod", word, 7)] for word in "ab")
    return lexicon.with_uses(table_from_rows(rows, TRIPLES) for rows in parts)


def test_a_few_sightings_do_not_reclassify_a_common_noun(tmp_path):
    photo = lexicon_of("photo", ClassSettings(), PERSON=20)
    assert used(photo, "photo", 100).induced_class("photo") == "PERSON"
    used(photo, "photo", 10_000).save(tmp_path)
    common = Lexicon.load(tmp_path)
    assert common.uses.to_pylist() == [{"noun": "photo", "count": 10_000}]
    assert common.induced_class("photo") is None
    assert Lexicon.empty().corrected_by(common).corrections == {}
    assert (Lexicon.empty() + common).induced_class("photo") is None
    assert common.with_settings(PAPER_RULE).induced_class("photo") == "PERSON"


def test_a_settled_class_survives_a_corpus_in_which_the_noun_is_common():
    settled = lexicon_of("bank", ClassSettings(), ORGANIZATION=5)
    common = used(lexicon_of("bank", ClassSettings(), ORGANIZATION=2), "bank", 10_000)
    assert (settled + common).induced_class("bank") == "ORGANIZATION"
    stray = used(lexicon_of("bank", ClassSettings(), PERSON=40), "bank", 20_000)
    assert (settled + stray).induced_class("bank") is None
