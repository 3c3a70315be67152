# ruff: noqa: E402
import numpy as np
import pytest

from tests.resolvers.neural import tiny

tiny.skip_without_extra()

import torch

from corefinery.knowledge.lexicon import Lexicon
from corefinery.ml.encoders.encoder import Encoder
from corefinery.ml.encoders.registry import load_encoder, prepare_encoder
from corefinery.ml.encoders.settings import EncoderSettings
from corefinery.ml.encoders.transformer import new_adapters
from corefinery.parsing.registry import load_parser
from corefinery.parsing.settings import ParserSettings
from corefinery.resolvers.model import load_model
from corefinery.resolvers.neural import training
from corefinery.resolvers.neural.encoders import Frozen, StoredEncodings
from corefinery.training.adapters import train_adapters
from corefinery.training.examples import read_examples
from corefinery.training.from_labels import train_model
from corefinery.training.lessons import gold_lessons

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tiny.save_tiny_encoder(tmp_path_factory.mktemp("encoder"), "bert")


@pytest.fixture(scope="module")
def examples():
    return read_examples("sample", "dev")[:2]


def test_merged_adapters_encode_as_they_did_in_training(folder, examples):
    adapters = new_adapters(folder, range(1, 3), rank=2)
    adapters = {name: weight + 0.1 * torch.randn_like(weight) for name, weight in adapters.items()}
    learning = {name: weight.clone().requires_grad_() for name, weight in adapters.items()}
    parse = examples[0].parse

    vectors, _ = Encoder(folder, 3, learning, int8=False).encode_to_learn(parse)
    merged, plain = (Encoder(folder, 3, own, int8=False).encode(parse) for own in (adapters, {}))

    # Training may be in bf16.
    np.testing.assert_allclose(merged.vectors, vectors.detach().cpu(), atol=0.06)
    assert np.abs(merged.vectors - plain.vectors).max() > 0.1


def test_trained_adapters_are_stored_with_the_model(folder, examples, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "_MIN_STEPS", 1)
    record = prepare_encoder(EncoderSettings(name=str(folder), layers=3))
    encodings = StoredEncodings(Frozen(record), load_encoder(record).encode)
    start = train_model(
        examples, (), Lexicon.empty(), resolver="neural", parser="", data="", encodings=encodings
    )
    lessons, parser = gold_lessons(examples, (), (), 4), load_parser(ParserSettings())

    model = train_adapters(start, lessons, (), parser, tmp_path / "none", lambda _: lambda _: None)
    model.save(tmp_path)

    encoder, parse = load_model(tmp_path).linker.encoder, examples[0].parse
    assert encoder == model.linker.encoder
    assert encoder.identity != start.linker.encoder.identity
    adapted = load_encoder(record, encoder.adapters).encode(parse)
    assert not np.array_equal(adapted.vectors, encodings.of(parse).vectors)
