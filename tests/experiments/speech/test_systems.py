import pytest

pytest.importorskip("pycrfsuite", reason="needs corefinery[speech]")

from types import SimpleNamespace

from corefinery.core.errors import CorefineryError
from corefinery.experiments.speech.cases import Case, View
from corefinery.experiments.speech.evaluation import break_down_errors, score_answers
from corefinery.experiments.speech.phrase_classifier import PhraseClassifier
from corefinery.experiments.speech.settings import SpeechSettings
from corefinery.experiments.speech.systems import Answer
from corefinery.experiments.speech.thresholds import Thresholds
from corefinery.experiments.speech.word_classifier import WordClassifier
from corefinery.training.transcripts.utterance import (
    Pair,
    Utterance,
    pair_up,
    roles_of,
)

TREE = {(0, 4): "VP", (1, 4): "NP", (1, 3): "NP", (3, 4): "NP"}
PAIR = Pair(head=(3, 4), attribute=(1, 3))


def test_unpaired_spans_are_removed_beyond_the_gap():
    scored = {(0, 1): (0.9, 0.1), (2, 3): (0.2, 0.8), (5, 6): (0.1, 0.1)}
    assert Thresholds(0.5, 0.5, max_gap=0).labels(scored) == {}
    assert Thresholds(0.5, 0.5, max_gap=1).labels(scored) == {(0, 1): "HEAD", (2, 3): "ATTR"}


def test_both_classifiers_learn_from_pauses_alone():
    def view(pause):
        words, tags = ["suggested", "a", "gardener", "john"], ["VBD", "DT", "NN", "NNP"]
        return View(words, tags, ["O"] * 4, TREE, [None, 0.0, 0.0, pause, None])

    views, gold = [view(0.3), view(0.0)], [roles_of([PAIR]), {}]
    words = WordClassifier(views * 30, gold * 30)
    phrases = PhraseClassifier(views * 30, gold * 30, stumps=60)
    thresholds = Thresholds.tune(phrases.score(views), gold, max_gap=0)
    assert [words.label(one) for one in views] == gold
    assert [thresholds.labels(scored) for scored in phrases.score(views)] == gold


def case(document, pairs, weight=1):
    utterance = Utterance(["met", "my", "aunt", "rosa"], pairs, roles_of(pairs))
    view = View(utterance.words, [], ["O", "O", "O", "B-PERSON"], TREE, None)
    return Case(document, utterance, view, {}, {}, None, weight)


def test_scores_and_errors():
    cases = [case("a", [PAIR]), case("b", [PAIR]), case("c", [PAIR]), case("d", [], weight=2)]
    found = [roles_of([PAIR]), roles_of([Pair(*PAIR[::-1])]), {(3, 4): "HEAD"}, roles_of([PAIR])]
    answers = [Answer(roles, pair_up(roles)) for roles in found]
    scores = score_answers(cases, answers)
    assert scores["spans"][:3] == (33.33, 50, 40)
    assert scores["pairs"][:2] == (50, 66.67)
    assert scores["spans"].low < 40 < scores["spans"].high
    errors = break_down_errors(cases, answers, vocabulary={"met", "my", "rosa"})
    assert {name: share for name, share in errors.items() if share} == {
        "Swapped apposition": 25,
        "Deleted attribute": 25,
        "Inserted apposition": 50,
        "Unseen words": 25,
        "Proper name": 50,
        "None found": 25,
    }


def test_a_parser_that_finds_no_phrases_is_refused_with_advice():
    from corefinery.experiments.speech.experiment import run_experiment

    unparsed = SimpleNamespace(view=SimpleNamespace(tree={}))
    analyser = SimpleNamespace(cases=lambda documents: ([unparsed], []))
    with pytest.raises(CorefineryError, match=r"train split\. Raise --epochs"):
        run_experiment({"train": {}, "dev": {}}, analyser, [], SpeechSettings(split="dev"))
