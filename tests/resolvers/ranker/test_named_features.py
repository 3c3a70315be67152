"""Stored rankers find their features by name, wherever the code has put them."""

from pathlib import Path

import numpy as np
import pytest

from corefinery.core.errors import CorefineryError
from corefinery.resolvers.common import pair_features
from corefinery.resolvers.common.mention_features import MentionFeatures
from corefinery.resolvers.model import load_model
from corefinery.resolvers.ranker import detection, lexical
from tests.builders import build_parse
from tests.resolvers.ranker.test_format_1 import SENTENCES

FORMAT_1 = Path(__file__).with_name("format-1")


def rearranged(compute):
    """The same features in reverse, with a new one in the middle."""

    def computed(*arguments):
        items = list(compute(*arguments).items())[::-1]
        items.insert(len(items) // 2, (f"new in {compute.__name__}", items[0][1]))
        return dict(items)

    return computed


def answers(model):
    resolution = load_model(model).resolve(build_parse(*SENTENCES))
    assert (resolution.antecedent >= 0).any()
    return [resolution.first, resolution.after, resolution.antecedent, resolution.confidence]


@pytest.fixture(params=["bundled", "format 1", "with names"])
def model(request, tmp_path):
    if request.param == "with names":
        load_model(FORMAT_1).save(tmp_path)
    return {"bundled": "ranker", "format 1": FORMAT_1, "with names": tmp_path}[request.param]


def test_adding_and_reordering_features_changes_no_answer(model, monkeypatch):
    before = answers(model)
    for module, name in (
        (detection, "extent_features"),
        (lexical, "_templates"),
        (pair_features, "_strings"),
        (pair_features, "_meanings"),
    ):
        monkeypatch.setattr(module, name, rearranged(getattr(module, name)))
    for columns in (MentionFeatures.basic_columns, MentionFeatures.all_columns):
        monkeypatch.setattr(columns, "func", rearranged(columns.func))

    np.testing.assert_array_equal(answers(model), before)


@pytest.mark.parametrize(
    ("module", "function", "feature"),
    [
        (detection, "extent_features", "last tag#"),
        (lexical, "_templates", "first word"),
        (pair_features, "_strings", "acronym"),
        (pair_features, "_meanings", "synonyms"),
    ],
)
def test_a_model_that_needs_a_missing_feature_is_refused_on_loading(
    monkeypatch, module, function, feature
):
    compute = getattr(module, function)

    def without(*arguments):
        return {name: values for name, values in compute(*arguments).items() if name != feature}

    monkeypatch.setattr(module, function, without)

    with pytest.raises(CorefineryError, match=f"format-1: .* does not compute: '{feature}'"):
        load_model(FORMAT_1)
