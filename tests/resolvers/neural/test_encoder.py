# ruff: noqa: E402
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.builders import build_parse
from tests.resolvers.neural import tiny

tiny.skip_without_extra()

import torch
from tokenizers import Tokenizer

from corefinery.ml.encoders.encoder import Encoder
from corefinery.ml.encoders.encoding import ATTENTION_STEPS, digest_input
from corefinery.ml.encoders.int8 import Int8Linear
from corefinery.ml.encoders.windows import cut_windows
from corefinery.tasks import encode

SENTENCE = "She/PRP/2/nsubj sold/VBD/0/root the/DT/4/det harbour/NN/2/obj ././2/punct"
WORDS = st.one_of(
    st.sampled_from(["the", "</s>", "\u00ad", "\ud800", "😀" * 90, "x" * 900]),
    st.text("abé'.語", min_size=1, max_size=9),
)


def flat_parse(sentences):
    return build_parse(*(" ".join(f"{word}/NN/0/root" for word in words) for words in sentences))


@pytest.fixture(scope="module", params=["roberta", "bert"])
def folder(request, tmp_path_factory):
    return tiny.save_tiny_encoder(tmp_path_factory.mktemp("kind"), request.param)


@pytest.fixture(scope="module")
def tokenizer(folder):
    return Tokenizer.from_file(str(folder / "tokenizer.json"))


@given(st.lists(st.lists(WORDS.filter(lambda word: "/" not in word), min_size=1), max_size=12))
def test_every_token_is_owned_by_one_window_that_shows_it(tokenizer, sentences):
    parse = flat_parse(sentences)
    owned = []
    for window in cut_windows(parse, tokenizer, 64):
        assert len(window.pieces) <= 64
        assert window.first <= window.own_first < window.own_after
        assert (window.piece_first > 0).all()
        assert (window.piece_first < window.piece_after).all()
        assert (window.piece_after < len(window.pieces)).all()
        owned += range(window.own_first, window.own_after)
    assert owned == list(range(len(parse)))


def test_later_windows_open_with_a_sentence_of_context(tokenizer):
    parse = build_parse(*[SENTENCE] * 100)
    windows = list(cut_windows(parse, tokenizer, tiny.MAX_PIECES))
    assert len(windows) > 3
    for window in windows[1:]:
        assert window.first in parse.sentence_bounds
        assert window.piece_first[window.own_first - window.first] > tiny.MAX_PIECES // 7


def test_a_long_text_is_split_in_runs_into_the_same_pieces(tokenizer, monkeypatch):
    parse = build_parse(*[SENTENCE] * 30, speakers=["Ann", "Bo"] * 15)
    whole = list(cut_windows(parse, tokenizer, 64))

    monkeypatch.setattr("corefinery.ml.encoders.windows._TOKENS_AT_ONCE", 7)

    np.testing.assert_equal(list(cut_windows(parse, tokenizer, 64)), whole)


def test_a_new_speaker_is_named_but_is_no_token(tiny_folder):
    tokenizer = Tokenizer.from_file(str(tiny_folder / "tokenizer.json"))
    parse = build_parse(*[SENTENCE] * 3, speakers=["Ann", "Ann", "Bo"])
    [window] = cut_windows(parse, tokenizer, tiny.MAX_PIECES)
    said = "She sold the harbour ."
    assert tokenizer.decode(window.pieces) == f"Ann: {said} {said} Bo: {said}"
    pieces = map(slice, window.piece_first, window.piece_after)
    assert [tokenizer.decode(window.pieces[each]).strip() for each in pieces] == parse.words


def test_integer_layer_copes_with_an_outlying_channel_and_ignores_the_batch():
    torch.manual_seed(0)
    weight, bias, inputs = torch.randn(48, 64), torch.randn(48), torch.randn(300, 64)
    inputs[:, 3] = 60 + 5 * inputs[:, 3]
    layer = Int8Linear(weight, bias, inputs[:100])
    exact, rounded = inputs @ weight.T + bias, layer(inputs)
    assert ((rounded - exact).std(0) / exact.std(0)).max() < 0.04
    assert torch.allclose(layer(inputs[7:9]), rounded[7:9], atol=1e-3)


def test_integer_encoder_stays_near_the_exact_one(folder):
    parse = build_parse(*[SENTENCE] * 60)
    exact, rounded = (Encoder(folder, 3, {}, int8=int8).encode(parse) for int8 in (False, True))
    assert 0 < np.abs(rounded.vectors - exact.vectors).mean() < 0.04
    assert np.abs(rounded.attention.astype(int) - exact.attention).mean() < 1
    assert exact.attention[1:, 0].all(), "attention reaches back across every window's edge"


def test_a_document_without_tokens_or_anchors_is_encoded(tiny_folder):
    encoder = Encoder(tiny_folder, 2, {}, int8=True)
    assert len(encoder.encode(build_parse()).vectors) == 0
    encoding = encoder.encode(build_parse("Go/VB/0/root"))
    assert (len(encoding.vectors), len(encoding.attention)) == (1, 0)


def test_digest_follows_what_the_encoder_reads():
    parse = build_parse(SENTENCE)
    assert digest_input(replace(parse, lemma=[""] * 5)) == digest_input(parse)
    assert digest_input(replace(parse, speakers=["Ann"])) != digest_input(parse)
    assert digest_input(replace(parse, upos=parse.upos[::-1])) != digest_input(parse)


def test_changed_encodings_raise_the_stage_version(tiny_folder):
    encoding = Encoder(tiny_folder, 3, {}, int8=False).encode(build_parse(*[SENTENCE] * 60))
    summary = [encoding.vectors[:, 5].mean(dtype=float), encoding.attention.mean()]
    assert (encode.VERSION, summary) == (1, pytest.approx([0.0924, 50.54], abs=2e-3))


@pytest.mark.slow
def test_states_and_attention_equal_those_of_transformers(folder, tokenizer):
    transformers = pytest.importorskip("transformers")
    parse = build_parse(SENTENCE, SENTENCE)
    [window] = cut_windows(parse, tokenizer, tiny.MAX_PIECES)
    model = transformers.AutoModel.from_pretrained(folder, attn_implementation="eager")
    with torch.no_grad():
        pieces = torch.from_numpy(window.pieces)[None]
        reference = model(pieces, output_hidden_states=True, output_attentions=True)
    encoding = Encoder(folder, 3, {}, int8=False).encode(parse)

    she, harbour = (slice(window.piece_first[t], window.piece_after[t]) for t in (5, 3))
    states = torch.cat(reference.hidden_states[1:], dim=2)[0, harbour].mean(0)
    assert encoding.vectors[3] == pytest.approx(states.numpy(), abs=0.01)
    weights = reference.attentions[0][0]
    both_ways = [weights[:, she.start, harbour].sum(1), weights[:, harbour.start, she].sum(1)]
    levels = 255 + ATTENTION_STEPS * torch.cat(both_ways).log().numpy()
    assert encoding.attention[2, 0, : 2 * tiny.HEADS] == pytest.approx(levels, abs=0.51)
