import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

pytest.importorskip("pycrfsuite", reason="needs corefinery[speech]")

from types import SimpleNamespace

from corefinery.core.errors import CorefineryError
from corefinery.experiments.speech.cases import NETWORK_NAMES, Analyser, Case, training_utterances
from corefinery.experiments.speech.evaluation import break_down_errors, score_answers
from corefinery.experiments.speech.phrase_classifier import PhraseClassifier
from corefinery.experiments.speech.settings import SpeechSettings
from corefinery.experiments.speech.systems import Answer
from corefinery.experiments.speech.thresholds import Thresholds
from corefinery.experiments.speech.view import View
from corefinery.experiments.speech.word_classifier import WordClassifier
from corefinery.ml.encoders.registry import prepare_encoder
from corefinery.ml.encoders.settings import EncoderSettings
from corefinery.parsing.transcripts.decoding import best_bracketing, best_governors
from corefinery.parsing.transcripts.encoder_states import EncoderStates
from corefinery.parsing.transcripts.utterance import (
    Pair,
    Utterance,
    from_iob,
    pair_up,
    roles_of,
    snap,
    to_iob,
)
from tests.resolvers.neural.tiny import WIDTH, save_tiny_encoder, skip_without_extra

TREE = {(0, 4): "VP", (1, 4): "NP", (1, 3): "NP", (3, 4): "NP"}
PAIR = Pair(head=(3, 4), attribute=(1, 3))


def test_iob_keeps_the_outermost_spans():
    tags = to_iob({(1, 3): "ATTR", (2, 3): "HEAD", (3, 4): "HEAD"}, 5)
    assert tags == ["O", "B-ATTR", "I-ATTR", "B-HEAD", "O"]
    assert from_iob(tags) == roles_of([PAIR])


def test_labels_snap_to_the_closest_boundaries_then_length():
    assert snap(roles_of([PAIR]), TREE) == roles_of([PAIR])
    assert snap({(2, 4): "HEAD"}, {(0, 4): "NP", (1, 3): "NP"}) == {(1, 3): "HEAD"}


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


def bracketings(first, after):
    if after - first == 1:
        return [[(first, after)]]
    return [
        [(first, after), *left, *right]
        for cut in range(first + 1, after)
        for left in bracketings(first, cut)
        for right in bracketings(cut, after)
    ]


@given(st.integers(1, 6), st.integers(0, 1000))
def test_cky_finds_the_best_of_all_trees(words, seed):
    chart = np.random.default_rng(seed).normal(size=(words + 1, words + 1))
    best = max(bracketings(0, words), key=lambda spans: sum(chart[span] for span in spans))
    assert set(best_bracketing(chart)) == set(best)


@given(st.integers(1, 12), st.integers(0, 1000))
def test_governors_form_one_tree(words, seed):
    governors = best_governors(np.random.default_rng(seed).random((words, words + 1)))
    assert governors.count(-1) == 1
    for word in range(words):
        for _ in range(words):
            word = governors[word] if word >= 0 else -1
        assert word == -1


def test_no_training_document_is_read_by_a_network_that_learned_from_it():
    train = {name: [name] for name in "abcde"}
    networks = [training_utterances(train, name) for name in NETWORK_NAMES]
    analyser = Analyser.of(networks, train, lexicon=None)
    assert analyser.full == list("abcde")
    assert all(name not in analyser.held_out[name] for name in train)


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


@pytest.fixture
def encoder(tmp_path):
    skip_without_extra()
    return EncoderStates(prepare_encoder(EncoderSettings(name=str(save_tiny_encoder(tmp_path)))))


def test_encoder_states_ignore_the_batch_and_are_saved(encoder, tmp_path, monkeypatch):
    utterances = [["she", "sold", "the", "firm"], ["harbour"] * 300, ["they", "told", "us"]]
    together = encoder.of(utterances)
    assert [states.shape for states in together] == [(4, WIDTH), (300, WIDTH), (3, WIDTH)]
    [alone] = EncoderStates(encoder._record).of(utterances[2:])
    assert alone == pytest.approx(together[2], abs=0.02)

    encoder.save(tmp_path / "states")
    monkeypatch.delattr("corefinery.parsing.transcripts.encoder_states.load_encoder")
    again = EncoderStates(encoder._record)
    again.add_saved(tmp_path / "states")
    assert (again.of(utterances[:1])[0] == together[0]).all()


@pytest.mark.parametrize("has_encoder", [False, True])
def test_numpy_applies_the_network_as_pytorch_trained_it(has_encoder, request):
    encoder = request.getfixturevalue("encoder") if has_encoder else None
    torch = pytest.importorskip("torch", reason="needs corefinery[speech]")
    from corefinery.parsing.transcripts.network import Network, encode_utterances
    from corefinery.training.transcripts import learning

    utterances = [["we", "met", "the", "baker", "anna"], ["hello"]]
    inputs = encode_utterances(utterances, encoder)
    model = learning._build({"category": [""]}, inputs[0]).eval()
    network = Network(
        {name: w.detach().numpy() for name, w in model.named_parameters()}, {}, encoder
    )
    with torch.no_grad():
        expected = learning._states(model, inputs).numpy()
    for scorer, states in zip(network.read(utterances), expected, strict=True):
        assert scorer.states == pytest.approx(states[: len(scorer.states)], abs=1e-5)


def test_a_parser_that_finds_no_phrases_is_refused_with_advice():
    from corefinery.experiments.speech.experiment import run_experiment

    unparsed = SimpleNamespace(view=SimpleNamespace(tree={}))
    analyser = SimpleNamespace(cases=lambda documents: ([unparsed], []))
    with pytest.raises(CorefineryError, match=r"train split\. Raise --epochs"):
        run_experiment({"train": {}, "dev": {}}, analyser, [], SpeechSettings(split="dev"))
