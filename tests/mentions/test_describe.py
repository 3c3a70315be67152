from corefinery.knowledge.classes import SEMANTIC_CLASSES
from corefinery.knowledge.lexicon import Lexicon
from corefinery.mentions.attributes import Determiner, Gender, Kind, Number, Pronoun, Role
from corefinery.mentions.candidates import noun_phrases
from corefinery.mentions.describe import describe_mentions
from tests.builders import build_parse


def attribute(name, *sentences):
    parse = build_parse(*sentences)
    mentions = describe_mentions(parse, *noun_phrases(parse), Lexicon.empty())
    return dict(zip(mentions.strings, getattr(mentions, name).tolist(), strict=True))


def test_gender_comes_from_titles_first_names_and_nouns():
    genders = attribute(
        "gender",
        "Mrs./NNP/2/nmod:desc John/NNP/0/root/B-PERSON Oak/NNP/2/flat/I-PERSON",
        "Peter/NNP/0/root/B-PERSON Elm/NNP/1/flat/I-PERSON",
        "the/DT/2/det widow/NN/0/root",
        "a/DT/2/det table/NN/0/root",
        "the/DT/2/det lawyer/NN/0/root",
    )

    assert list(genders.values()) == [
        Gender.FEMALE, Gender.MALE, Gender.FEMALE, Gender.NEUTER, Gender.UNKNOWN,
    ]  # fmt: skip


def test_a_bare_surname_takes_after_the_full_name_even_when_mistyped():
    sentences = ("Susan/NNP/0/root/B-PERSON Ford/NNP/1/flat/I-PERSON", "Ford/NNP/0/root/B-ORG")

    assert attribute("gender", *sentences)["ford"] == Gender.FEMALE
    assert SEMANTIC_CLASSES[attribute("semantic_class", *sentences)["ford"]] == "PERSON"


def test_a_coordination_is_plural_and_its_conjuncts_share_its_role():
    sentence = "Ann/NNP/4/nsubj/B-PERSON and/CC/3/cc Bo/NNP/1/conj/B-PERSON left/VBD/0/root"

    assert attribute("number", sentence)["ann and bo"] == Number.PLURAL
    assert attribute("number", sentence)["ann"] == Number.SINGULAR
    assert attribute("role", sentence)["bo"] == Role.SUBJECT


def test_words_that_only_look_like_pronouns():
    sentence = (
        "The/DT/2/det US/NNP/3/nsubj/B-GPE sold/VBD/0/root its/PRP$/5/nmod:poss mine/NN/3/obj"
    )

    assert attribute("kind", sentence) == {
        "the us": Kind.NAME, "its mine": Kind.NOMINAL, "its": Kind.PRONOUN,
    }  # fmt: skip
    assert attribute("pronoun", sentence)["its"] == Pronoun.IT
    assert attribute("determiner", sentence)["its mine"] == Determiner.POSSESSIVE


def test_a_person_taken_for_a_firm_is_known_by_the_first_name_even_later_in_the_text():
    genders = attribute(
        "gender",
        "Kowalczyk/NNP/0/root/B-GPE",
        "Susan/NNP/2/compound/B-ORG Kowalczyk/NNP/0/root/I-ORG",
        "Susan/NNP/2/compound/B-ORG Bakery/NNP/0/root/I-ORG",
    )

    assert list(genders.values()) == [Gender.FEMALE, Gender.FEMALE, Gender.NEUTER]


def test_a_legal_suffix_makes_one_firm_and_a_part_of_a_name_takes_no_type():
    sentences = (
        "Oak/NNP/3/compound/B-PERSON Metals/NNPS/3/compound/I-PERSON Inc/NNP/0/root/I-PERSON",
        "Bank/NNP/0/root/B-ORG of/IN/3/case/I-ORG Chile/NNP/1/nmod/I-ORG",
    )
    classes = attribute("semantic_class", *sentences)

    assert [SEMANTIC_CLASSES[code] for code in classes.values()] == ["ORGANIZATION"] * 2 + [
        "OTHERS"
    ]
    assert attribute("number", *sentences)["oak metals inc"] == Number.SINGULAR
