import lightgbm
import numpy as np
import pytest
import safetensors.numpy

from corefinery.core.errors import CorefineryError
from corefinery.ml import boosting
from corefinery.ml.boosting import Forest, train_forest

NAMES = ("tag#", "sign", "size", "a", "b", "c")


def named(features):
    return dict(zip(NAMES, features.T, strict=True))


def random_rows(seed, count):
    random = np.random.default_rng(seed)
    features = random.normal(size=(count, 6)).astype(np.float32)
    features[:, 0] = random.integers(0, 40, count)
    features[:, 1] = random.integers(-1, 3, count)
    signal = (features[:, 0] % 3 == 0) + features[:, 1] * features[:, 2]
    return features, signal + random.normal(size=count) > 0.5


def test_scores_equal_those_of_lightgbm_after_saving(tmp_path):
    features, labels = random_rows(0, 4000)
    train_forest(named(features), labels, trees=40).save(tmp_path / "forest")
    reference = lightgbm.train(
        {**boosting._DEFAULTS, "objective": "binary"},
        lightgbm.Dataset(features, labels, categorical_feature=[0]),
        num_boost_round=40,
    )
    unseen, _ = random_rows(1, 3000)
    unseen[:50, 0] = 63

    probabilities = Forest.load(tmp_path / "forest").probability(named(unseen))

    np.testing.assert_allclose(probabilities, reference.predict(unseen), atol=1e-5)


def test_too_few_rows_to_split_give_the_base_rate():
    features, _ = random_rows(0, 4)
    forest = train_forest(named(features), np.array([True, False, False, False]), trees=5)

    np.testing.assert_allclose(forest.probability(named(features)), 0.25, atol=1e-5)
    assert len(forest.score(named(features[:0]))) == 0


def test_features_are_read_by_name(tmp_path):
    features, labels = random_rows(0, 500)
    columns = named(features)
    forest = train_forest(columns, labels, trees=5)
    forest.save(tmp_path / "named")
    safetensors.numpy.save_file(safetensors.numpy.load_file(tmp_path / "named"), tmp_path / "bare")
    rearranged = {"new": labels, **dict(reversed(columns.items()))}

    for loaded in (Forest.load(tmp_path / "named", ["x"]), Forest.load(tmp_path / "bare", NAMES)):
        assert np.array_equal(loaded.score(rearranged), forest.score(columns))
    with pytest.raises(ValueError, match="does not name its features"):
        Forest.load(tmp_path / "bare")
    del columns["size"]
    with pytest.raises(CorefineryError, match="does not compute: 'size'"):
        forest.score(columns)
