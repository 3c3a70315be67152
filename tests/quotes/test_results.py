import json

import pytest

import corefinery
from corefinery import Result


@pytest.mark.parametrize("model", ["fast", "ranker"])
def test_every_model_gives_quotes_that_survive_json(model):
    text = '😀 "I saw nothing," Carl Dunn said. The "experts" left.'
    result = corefinery.load(model).resolve(text)
    line = json.loads(json.dumps(result.to_dict()))
    speaker = {"start": 19, "end": 28, "text": "Carl Dunn"}
    assert line["quotes"] == [
        {"start": 2, "end": 18, "speaker": speaker, "entity": 0, "confidence": 0.95},
        {"start": 39, "end": 48, "speaker": None, "entity": None, "confidence": 0},
    ]
    assert [mention.text for mention in result.clusters[0]] == ["I", "Carl Dunn"]
    assert Result.from_dict(line) == result
