import numpy as np
import pytest

from corefinery.core.tables import table_from_rows
from corefinery.knowledge.lexicon import Lexicon
from corefinery.knowledge.settings import PAPER_RULE
from corefinery.knowledge.tables import NOUN_COUNTS, THESAURUS
from corefinery.mentions.candidates import noun_phrases
from corefinery.resolvers.common.labelled import LabelKnowledge
from corefinery.resolvers.tree.features import BASELINE, EXPANDED, FEATURES, SOON, compute_features
from corefinery.resolvers.tree.pairs import Pairs
from corefinery.resolvers.tree.phrases import Phrases
from tests.builders import build_parse

NO_LABELS = LabelKnowledge.sum([])
LEXICON = Lexicon(
    table_from_rows([("carrier", "ORGANIZATION", "apposition", 3)], NOUN_COUNTS),
    table_from_rows(
        [
            ("talk", rank, noun, 0.5, 1.0)
            for rank, noun in enumerate(["negotiation", "b", "c", "d", "e", "visit"], 1)
        ],
        THESAURUS,
    ),
    PAPER_RULE,
)


def clause(phrase):
    """A sentence whose subject is `word/TAG[/entity]` items, headed by the last."""
    items = [item.split("/") for item in phrase.split()]
    head = len(items)
    relations = {"DT": "det", "JJ": "amod"}
    return (
        " ".join(
            "/".join(
                [
                    word,
                    tag,
                    *(
                        (str(head + 1), "nsubj")
                        if n == head
                        else (str(head), relations.get(tag, "compound"))
                    ),
                    *rest,
                ]
            )
            for n, (word, tag, *rest) in enumerate(items, 1)
        )
        + " won/VBD/0/root"
    )


def features(*sentences, pair=(0, -1), knowledge=NO_LABELS):
    parse = build_parse(*sentences)
    phrases = Phrases(parse, noun_phrases(parse), LEXICON)
    i, j = (np.array([row % len(phrases.mentions)]) for row in pair)
    values = compute_features(Pairs(phrases, knowledge, i, j), list(FEATURES))
    return dict(zip(FEATURES, values.ravel().tolist(), strict=True))


def test_the_sets_have_the_papers_sizes():
    assert [len(set(names)) for names in (BASELINE, SOON, EXPANDED)] == [34, 12, 39]


ANN_LEE, ACME = "Ann/NNP/B-PERSON Lee/NNP/I-PERSON", "Acme/NNP/B-ORG"
OAK_MILL = "Oak/NNP/B-ORG Mill/NNP/I-ORG Corp./NNP/I-ORG"


@pytest.mark.parametrize(
    ("earlier", "later", "expected"),
    [
        ("She/PRP", "she/PRP", "PRONOUN_MATCH=1 NONPRONOUN_MATCH=0 BOTH_PRONOUNS=1 BARE_MATCH=1"),
        (ACME, ACME, "NAME_MATCH=1 NONPRONOUN_MATCH=1 PRONOUN_MATCH=0 BOTH_NAMES=1"),
        ("a/DT bank/NN", "the/DT bank/NN", "NONPRONOUN_MATCH=0 BARE_NONPRONOUN_MATCH=1"),
        (
            "a/DT bank/NN",
            "the/DT oak/NN",
            "ANTECEDENT_INDEFINITE=1 ANAPHOR_DEFINITE=1 BOTH_DEFINITE=0",
        ),
        (
            "a/DT bank/NN",
            "that/DT oak/NN",
            "ANAPHOR_DEMONSTRATIVE=1 BOTH_SUBJECTS=1 SENTENCE_DISTANCE=1",
        ),
        ("big/JJ old/JJ bank/NN", "old/JJ bank/NN", "NONPRONOUN_SUBSTRING=1 NAME_SUBSTRING=0"),
        ("big/JJ old/JJ bank/NN", "big/JJ bank/NN", "NONPRONOUN_SUBSTRING=0 WORD_INCLUSION=1"),
        ("big/JJ bank/NN", "old/JJ bank/NN", "WORD_INCLUSION=0 HEAD_MATCH=1"),
        ("banker/NN", "bank/NN", "NONPRONOUN_SUBSTRING=0 HEAD_MATCH=0"),
        ("France/NNP/B-GPE", "French/NNP/B-NORP", "NATIONALITY_MATCH=1"),
        ("Spain/NNP/B-GPE", "French/NNP/B-NORP", "NATIONALITY_MATCH=0"),
        (ANN_LEE, "Lee/NNP/B-PERSON", "ALIAS=1 NAME_SUBSTRING=1 NAME_MATCH=0"),
        (OAK_MILL, "O.M./NNP/B-ORG", "ALIAS=1"),
        (OAK_MILL, "Elm/NNP/B-ORG Mill/NNP/I-ORG", "ALIAS=0"),
        (
            ANN_LEE,
            "she/PRP",
            "GENDER_AGREEMENT=1 ANIMACY_AGREEMENT=1 SOON_CLASS=1 ANAPHOR_PRONOUN=1",
        ),
        (ANN_LEE, "he/PRP", "GENDER_AGREEMENT=0 SOON_CLASS=0 SAME_NUMBER=1"),
        (ANN_LEE, "they/PRP", "GENDER_AGREEMENT=2 NUMBER_AGREEMENT=0 SOON_CLASS=2"),
        ("it/PRP", "it/PRP", "FIRST_SENSE_CLASS=0 SEM_CLASS=0 ACE_SEM_CLASS=0"),
        (ACME, "the/DT carrier/NN", "FIRST_SENSE_CLASS=0 SEM_CLASS=1 ACE_SEM_CLASS=1"),
        ("France/NNP/B-GPE", "the/DT city/NN", "ACE_SEM_CLASS=1"),
        ("France/NNP/B-GPE", "Alps/NNP/B-LOC", "SEM_CLASS=1 ACE_SEM_CLASS=0"),
        ("talk/NN", "negotiation/NN", "SEM_SIM=1"),
        ("negotiation/NN", "talk/NN", "SEM_SIM=1"),
        ("talk/NN", "visit/NN", "SEM_SIM=0"),
        ("talk/NN", "talk/NN", "SEM_SIM=0 PATTERN_BASED=0 ANAPHORICITY=-1 COREFERENTIALITY=-1"),
    ],
)
def test_pairs_of_subjects(earlier, later, expected):
    found = features(clause(earlier), clause(later))
    names = [item.partition("=")[0] for item in expected.split()]
    assert " ".join(f"{name}={found[name]}" for name in names) == expected


def test_apposition_joins_the_parts_and_not_the_whole():
    sentence = (
        "Ann/NNP/7/nsubj/B-PERSON Lee/NNP/1/flat/I-PERSON ,/,/5/punct the/DT/5/det "
        "president/NN/1/appos ,/,/5/punct won/VBD/0/root ././7/punct"
    )
    parts, whole = features(sentence, pair=(1, 2)), features(sentence, pair=(0, 2))
    assert (parts["APPOSITION"], parts["BOTH_NESTED"]) == (1, 1)
    assert (whole["APPOSITION"], whole["ANTECEDENT_NESTED"], whole["ANAPHOR_NESTED"]) == (0, 0, 1)


def test_a_predicate_nominal_has_no_preposition():
    copula = "Acme/NNP/4/nsubj is/VBZ/4/cop {} bank/NN/0/root".format
    assert features(copula("a/DT/4/det"))["PREDICATE_NOMINAL"] == 1
    assert features(copula("in/IN/4/case"))["PREDICATE_NOMINAL"] == 0


def test_label_features_are_percentages_and_the_best_pattern_counts():
    def counted(verb, entities):
        parse = build_parse(clause(ANN_LEE).replace("won", verb), clause("she/PRP"))
        mentions = Phrases(parse, noun_phrases(parse), LEXICON).informed
        return LabelKnowledge.count(mentions, np.array(entities))

    knowledge = LabelKnowledge.sum([counted("won", [0, 0]), *[counted("lost", [0, 1])] * 3])
    found = features(clause(ANN_LEE), clause("she/PRP"), knowledge=knowledge)
    assert [found[name] for name in EXPANDED[-3:]] == [100, 25, 25]
