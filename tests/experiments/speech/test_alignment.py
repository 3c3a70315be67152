import pytest
from hypothesis import given
from hypothesis import strategies as st

pytest.importorskip("rapidfuzz", reason="needs corefinery[speech]")
pytest.importorskip("num2words", reason="needs corefinery[speech]")

from corefinery.core.document import AnnotatedApposition, Annotation, Document, Span, WordTime
from corefinery.experiments.speech.alignment import align, repair
from corefinery.training.transcripts.reference import speak_document
from corefinery.training.transcripts.utterance import Pair, Utterance, roles_of
from tests.builders import build_parse

PAIR = Pair(head=(4, 5), attribute=(1, 4))
REFERENCE = [Utterance(["then", "the", "old", "port", "varna", "grew"], [PAIR], roles_of([PAIR]))]


def labelled(text, **layout):
    return [
        (" ".join(utterance.words[first:after]), role)
        for utterance in align(REFERENCE, Document("d", text, **layout)).recognised
        for (first, after), role in utterance.roles.items()
    ]


@pytest.mark.parametrize(
    ("heard", "attribute"),
    [
        ("then the very old port varna grew", "the very old port"),
        ("then the old port uh varna grew", "the old port uh"),
        ("then uh the old port varna uh grew", "the old port"),
        ("then old port varna grew", "old port"),
        ("Then, the bold port: Varna grew.", "the bold port"),
    ],
)
def test_labels_cross_by_the_four_rules(heard, attribute):
    assert labelled(heard) == [(attribute, "ATTR"), ("varna", "HEAD")]


@given(st.lists(st.sampled_from([None, "O", "B-HEAD", "I-HEAD", "B-ATTR", "I-ATTR"])))
def test_repaired_tags_are_well_formed_and_keep_each_role(tags):
    repaired = repair(tags)
    for old, previous, new in zip(tags, ["O", *repaired][:-1], repaired, strict=True):
        assert old is None or old[1:] == new[1:]
        assert not new.startswith("I-") or previous[1:] == new[1:]


def test_an_utterance_boundary_parts_a_pair_but_keeps_its_labels():
    transcript = Document("d", "then the old port varna grew", breaks=(18,))
    first, second = align(REFERENCE, transcript).recognised
    assert (first.roles, second.roles) == ({(1, 4): "ATTR"}, {(0, 1): "HEAD"})
    assert not first.pairs + second.pairs


def test_pauses_reach_the_reference_except_around_a_deleted_word():
    words = {"THEN": 0.0, "THE": 1.0, "PORT": 2.0, "BARNA": 3.25, "GREW": 4.25}
    text = " ".join(words)
    times = [WordTime(text.rindex(w), text.rindex(w) + len(w), t, t + 1) for w, t in words.items()]
    alignment = align(REFERENCE, Document("d", text, times=tuple(times)))
    assert alignment.reference[0].pauses == [None, 0, None, None, 0.25, 0, None]
    assert alignment.recognised[0].pauses == [None, 0, 0, 0.25, 0, None]
    assert (alignment.word_errors, alignment.recognised[0].misheard) == (2, {3})


def test_labels_follow_their_words_into_speech_style():
    parse = build_parse(
        "BT/NNP/6/nsubj/B-ORG ,/,/4/punct a/DT/4/det firm/NN/1/appos ,/,/4/punct"
        " paid/VBD/0/root/O/pay $/$/6/obj 21/CD/7/nummod ././6/punct"
    )
    brackets = (
        "(ROOT (S (NP-SBJ (NP (NNP BT)) (, ,) (NP (DT a) (NN firm)) (, ,))"
        " (VP (VBD paid) (NP=2 ($ $) (CD 21))) (. .)))"
    )
    annotation = Annotation((), (AnnotatedApposition(Span(0, 2), Span(5, 11)),), (brackets,))
    (utterance,) = speak_document(parse, annotation)
    assert " ".join(utterance.words) == "b t a firm paid twenty one dollars"
    assert utterance.pairs == [Pair((0, 2), (2, 4))]
    noun_phrases = dict.fromkeys([(0, 4), (0, 2), (2, 4), (5, 8)], "NP")
    assert utterance.syntax.tree == {(0, 8): "S", (4, 8): "VP", **noun_phrases}
    assert utterance.syntax.governor == [1, 4, 3, 1, -1, 6, 7, 4]
    assert utterance.syntax.columns["entity"][:3] == ["B-ORG", "I-ORG", "O"]
    assert utterance.syntax.columns["lemma"][4] == "id>y"
