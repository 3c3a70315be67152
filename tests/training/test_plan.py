import pytest

from corefinery.core.errors import CorefineryError
from corefinery.ml.encoders.settings import EncoderSettings
from corefinery.training.plan import plan_network


@pytest.mark.parametrize(
    ("resolver", "encoder", "start_from", "message"),
    [
        ("ranker", EncoderSettings(layers=4), None, "--resolver neural"),
        (None, EncoderSettings(), "accurate", "with an annotated source"),
        ("tree", EncoderSettings(), "accurate", "--resolver neural"),
        ("neural", EncoderSettings(layers=4), "accurate", "brings its own encoder"),
        ("neural", EncoderSettings(), "ranker", "only from a neural model"),
        ("neural", EncoderSettings(), "no-such-folder", "no such folder"),
    ],
)
def test_options_that_would_be_ignored_are_refused(resolver, encoder, start_from, message):
    with pytest.raises(CorefineryError, match=message):
        plan_network(resolver, encoder, start_from)
