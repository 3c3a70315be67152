import pytest

from corefinery.experiments.speech.encoder_states import EncoderStates
from corefinery.ml.encoders.registry import prepare_encoder
from corefinery.ml.encoders.settings import EncoderSettings
from tests.resolvers.neural.tiny import WIDTH, save_tiny_encoder, skip_without_extra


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
    monkeypatch.delattr("corefinery.experiments.speech.encoder_states.load_encoder")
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
