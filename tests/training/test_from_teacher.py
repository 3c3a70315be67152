# ruff: noqa: E402
"""A tiny student, with the bundled student as its teacher."""

from dataclasses import replace

import numpy as np
import pytest

from tests.resolvers.neural import tiny

tiny.skip_without_extra()

import torch

from corefinery.core.document import AnnotatedApposition, Annotation, Span
from corefinery.core.resolution import Example
from corefinery.ml.encoders.registry import prepare_encoder
from corefinery.ml.encoders.settings import EncoderSettings
from corefinery.ml.encoders.trainable import TrainableEncoder
from corefinery.parsing.registry import load_parser
from corefinery.parsing.settings import ParserSettings
from corefinery.resolvers.model import load_model
from corefinery.resolvers.neural.candidates import Candidates
from corefinery.resolvers.neural.encoders import NO_ATTENTION, student_input
from corefinery.resolvers.neural.fitting import trainable_layers
from corefinery.resolvers.neural.linking import link_probabilities, score_links
from corefinery.resolvers.neural.mention_scorers import Section, mention_states, token_states
from corefinery.training import loop
from corefinery.training.curriculum import LabelledShard
from corefinery.training.examples import read_examples
from corefinery.training.from_teacher import Distillation, train_student
from corefinery.training.labelling import label_parses
from corefinery.training.lessons import gold_lessons, with_appositions
from tests.flows.helpers import stories
from tests.resolvers.ranker.test_adaptation import parse_all

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def teacher():
    return load_model("fast")


@pytest.fixture(scope="module")
def job(teacher, tmp_path_factory):
    folder = tiny.save_tiny_encoder(tmp_path_factory.mktemp("encoder"), "bert")
    parses = parse_all(stories(6).values())
    labelled = list(zip(parses, label_parses(teacher, parses), strict=True))
    return Distillation(
        teacher=teacher,
        teacher_fingerprint="teacher",
        start=prepare_encoder(EncoderSettings(name=str(folder)), as_student=True),
        labelled=[
            LabelledShard([len(parse) for parse, _ in part], part.copy)
            for part in (labelled[:3], labelled[3:])
        ],
        parser=load_parser(ParserSettings()),
        gold=gold_lessons(read_examples("sample", "dev")[:2], (), (), 1),
        dev=(),
        passes=5,
    )


def train(job, checkpoint, advance=lambda _: None):
    return train_student(job, job.teacher.info, checkpoint, lambda _: advance)


@pytest.fixture(scope="module")
def student(job, tmp_path_factory):
    return train(job, tmp_path_factory.mktemp("checkpoint") / "none")


def disagreement(job, model):
    """On how likely each token is to head a mention."""

    def by_token(labels):
        return np.bincount(labels.head, labels.detected[:, 0], len(labels.states))

    parses, labels = zip(*job.labelled[0].read(), strict=True)
    own = label_parses(model, parses)
    return sum(abs(by_token(a) - by_token(b)).sum() for a, b in zip(labels, own, strict=True))


def test_training_brings_a_student_nearer_its_teacher(job, student, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_TOKENS_A_STEP", 10**9)
    untrained = train(replace(job, passes=1), tmp_path / "none")
    again = train(replace(job, start=student, passes=1), tmp_path / "none")

    assert disagreement(job, student) < disagreement(job, untrained)
    assert disagreement(job, again) == pytest.approx(disagreement(job, student), rel=0.03)


def test_a_student_that_keeps_none_of_the_change_answers_as_before(job, student, tmp_path):
    undone = train(replace(job, start=student, passes=1, change_kept=0), tmp_path / "none")
    before, after = (each.linker.layers.weights for each in (student, undone))
    assert all(np.array_equal(before[name], after[name]) for name in before)


def test_interrupted_training_goes_on_to_the_same_weights(job, student, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)
    heard = []

    def stop_halfway(tokens):
        heard.append(tokens)
        if sum(heard) > 2500:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(job, tmp_path / "checkpoint", stop_halfway)
    heard.clear()
    # Loading a model lists its weights in a new order each time.
    resumed = train(replace(job, teacher=load_model("fast")), tmp_path / "checkpoint", heard.append)

    assert heard[0] > 1500
    for name, weights in student.linker.layers.weights.items():
        np.testing.assert_allclose(resumed.linker.layers.weights[name], weights, atol=1e-5)


def test_a_saved_student_gives_the_same_answers(student, tmp_path):
    student.save(tmp_path)
    [parse] = parse_all(stories(1).values())
    before, after = student.resolve(parse), load_model(tmp_path).resolve(parse)
    np.testing.assert_array_equal(after.confidence, before.confidence)


def test_the_graph_and_numpy_agree_with_pytorch(teacher):
    resolver = teacher.linker
    [parse] = parse_all(["\n\n".join(stories(5).values())])
    candidates = Candidates(parse, teacher.lexicon, resolver.vectors)
    [windows] = resolver.encoder.encode_each([candidates])
    rounded = np.concatenate([window.vectors for window in windows])

    def probabilities(layers):
        section = Section(
            np.arange(len(candidates)), 0, layers.backend.array(rounded), NO_ATTENTION
        )
        tokens = token_states(layers, candidates, section)
        [links] = score_links(
            layers, candidates, [mention_states(layers, candidates, section, tokens)]
        )
        return link_probabilities(layers.backend.numpy(links.final)).sum(1)

    with torch.no_grad():
        encoder = TrainableEncoder.from_student(resolver.encoder.encoder)
        exact = encoder(student_input(candidates, resolver.encoder.record.features)).cpu().numpy()
        in_torch = probabilities(
            trainable_layers(resolver.layers.shape, resolver.layers.weights, 0)
        )

    assert 0 < np.abs(rounded - exact).mean() < 0.1 * exact.std()
    np.testing.assert_allclose(probabilities(resolver.layers), in_torch, atol=2e-3)


def test_a_student_keeps_its_network_under_another_teacher(job, student, tmp_path):
    other = replace(job, start=student, teacher_fingerprint="other", passes=1)
    again = train(other, tmp_path / "none")

    assert again.linker.encoder.record == student.linker.encoder.record
    assert disagreement(job, again) == pytest.approx(disagreement(job, student), rel=0.25)


def test_a_student_learns_appositions_in_both_styles_and_keeps_them(job, tmp_path, monkeypatch):
    text = "Ann Lee, a vet from Leeds, met analyst Bob Ray at the station."
    [parse] = parse_all([text])
    pairs = (
        AnnotatedApposition(Span(0, 7), Span(9, 25)),
        AnnotatedApposition(Span(39, 46), Span(31, 38)),
    )
    examples = [Example("", "", parse, Annotation((), pairs))] * 40
    monkeypatch.setattr(loop, "_TOKENS_A_STEP", 1)
    untaught = replace(job.teacher, linker=replace(job.teacher.linker, appositions=None))
    lessons = with_appositions((), examples)

    train(replace(job, start=untaught, gold=lessons, passes=1), tmp_path / "none").save(
        tmp_path / "m"
    )

    parses = parse_all([text, text.lower().replace(",", "").rstrip(".")])
    for own, found in zip(
        parses, load_model(tmp_path / "m").linker.find_appositions(parses), strict=True
    ):
        attributes = [
            (own.span_text(a.attribute_first, a.attribute_after).lower(), a.kind) for a in found
        ]
        assert attributes == [("a vet from leeds", "apposition"), ("analyst", "title")]
