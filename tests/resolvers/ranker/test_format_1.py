"""format-1/ is a tiny ranker as the first release wrote it. Never rebuild it.

This fails when a feature that stored models use changes its values.
"""

from pathlib import Path

import numpy as np
import pytest

from corefinery.resolvers.model import load_model
from tests.builders import build_parse

SENTENCES = (
    "Susan/NNP/3/nsubj/B-PERSON Ford/NNP/1/flat/I-PERSON said/VBD/0/root/O/say she/PRP/5/nsubj "
    "sold/VBD/3/ccomp/O/sell the/DT/7/det mill/NN/5/obj ././3/punct",
    "Ford/NNP/2/nsubj/B-PERSON bought/VBD/0/root/O/buy the/DT/4/det mill/NN/2/obj for/IN/7/case "
    "its/PRP$/7/nmod:poss land/NN/2/obl ././2/punct",
)


def test_it_gives_the_links_that_it_gave_when_it_was_saved():
    parse = build_parse(*SENTENCES)

    resolution = load_model(Path(__file__).with_name("format-1")).resolve(parse)

    linked = np.flatnonzero(resolution.antecedent >= 0)
    texts = list(map(parse.span_text, resolution.first, resolution.after))
    links = [(texts[row], texts[resolution.antecedent[row]]) for row in linked]
    assert links == [
        ("she", "Susan Ford"),
        ("Ford", "Susan Ford"),
        ("the mill", "the mill"),
        ("its", "the mill"),
    ]
    assert resolution.confidence[linked] == pytest.approx([0.667, 0.799, 0.756, 0.48], abs=0.002)
