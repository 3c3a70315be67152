"""format-2/ holds a tiny ranker and a tiny student as that format was first written.

Never rebuild them. This fails when a feature that stored models use changes its values.
"""

from pathlib import Path

import numpy as np
import pytest

from corefinery.resolvers.model import load_model
from tests.resolvers.neural.stories import story


@pytest.mark.parametrize(
    ("name", "confidences"), [("ranker", [0.593, 0.426, 0.746]), ("student", [0.589, 0.747, 0.755])]
)
def test_it_gives_the_links_that_it_gave_when_it_was_saved(name, confidences):
    model = load_model(Path(__file__).with_name("format-2") / name)

    resolution = model.resolve(story("Kate", "piano", 1).parse)

    linked = np.flatnonzero(resolution.antecedent >= 0)
    assert resolution.first[linked].tolist() == [5, 7, 12]
    assert resolution.first[resolution.antecedent[linked]].tolist() == [0, 2, 0]
    assert resolution.confidence[linked] == pytest.approx(confidences, abs=0.02)
