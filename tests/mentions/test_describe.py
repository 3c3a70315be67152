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
