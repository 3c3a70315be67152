"""format-1/ is a tiny neural model and its encoder, as the first release with one wrote them.

Never rebuild it. Its weights are tied to the features, so this fails when those change.
"""

from pathlib import Path

import pytest

from tests.resolvers.neural import tiny

tiny.skip_without_extra()

from corefinery.resolvers.model import load_model  # noqa: E402
from tests.resolvers.neural.stories import story  # noqa: E402

STORED = Path(__file__).with_name("format-1")


def test_it_gives_the_links_that_it_gave_when_it_was_saved(monkeypatch):
    monkeypatch.setenv("COREFINERY_ENCODER", str(STORED / "encoder"))

    resolution = load_model(STORED / "model").resolve(story("Kate", "piano", 1).parse)

    assert resolution.first.tolist() == [0, 2, 5, 7, 12]
    assert resolution.antecedent.tolist() == [-1, -1, 0, 1, 0]
    assert resolution.confidence[2:] == pytest.approx([0.403, 0.261, 0.782], abs=0.01)
