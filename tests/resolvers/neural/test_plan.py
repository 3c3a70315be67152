import pytest

from corefinery.core.errors import CorefineryError
from corefinery.ml.encoders.settings import EncoderSettings
from corefinery.resolvers.neural.plan import plan_head


@pytest.mark.parametrize(
    ("resolver", "encoder", "start_from", "message"),
    [
        ("ranker", EncoderSettings(layers=4), None, "--resolver neural"),
        ("tree", EncoderSettings(), "accurate", "--resolver neural"),
        ("neural", EncoderSettings(layers=4), "accurate", "brings its own encoder"),
        ("neural", EncoderSettings(), "ranker", "only from a neural model"),
        ("neural", EncoderSettings(), "no-such-folder", "no such folder"),
    ],
)
def test_options_that_would_be_ignored_are_refused(resolver, encoder, start_from, message):
    with pytest.raises(CorefineryError, match=message):
        plan_head(resolver, encoder, start_from)
