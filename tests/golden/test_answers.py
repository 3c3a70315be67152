"""Every bundled model, and every kind of resolver, gives the answers in recorded/.

After retraining a model or raising a stage's version, record its answers again:

    COREFINERY_RECORD_GOLDEN=1 pytest tests/golden -k NAME

Recording refuses answers that changed while nothing in the stages' keys did, because workspaces
would go on serving the old ones.
"""

import json
import os
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import pytest

from corefinery.core.errors import CorefineryError
from corefinery.ml.encoders.registry import PACKAGES
from corefinery.resolvers.appositions import best_appositions
from corefinery.resolvers.model import model_fingerprint
from corefinery.storage.manifests import make_key
from corefinery.tasks import induce, parse, resolve, train
from corefinery.tasks.runtime.stage import recipe
from tests.flows.helpers import stories
from tests.golden import answers

RECORDED = Path(__file__).with_name("recorded")
CONFIDENCE_TOLERANCE = 0.02
"""For the mean difference."""
NEURAL = [
    pytest.mark.extras,
    pytest.mark.skipif(not all(map(find_spec, PACKAGES)), reason="needs corefinery[neural]"),
]


class Case(NamedTuple):
    answer: Callable[[], dict[str, float]]
    versions: tuple[int, ...]
    """Of the stages, besides parsing, whose output the answers are."""
    model: str | None = None
    """The bundled model that gives them."""
    agreement: float = 1
    """The share that must match. Training and the int8 encoder round differently on each CPU."""


def case(name, *fields, marks=(), **named):
    return pytest.param(name, Case(*fields, **named), id=name, marks=marks)


COUNTED, RESOLVED = (induce.COUNT_VERSION,), (resolve.VERSION,)
TRAINED = (train.VERSION, resolve.VERSION)
CASES = [
    case("transcript-parser", answers.transcript_tokens, ()),
    case("written-appositions", partial(answers.appositions, stories(12)), COUNTED),
    case(
        "network-appositions",
        partial(answers.appositions, stories(12), best_appositions),
        RESOLVED,
        "fast",
        agreement=0.9,
    ),
    case("spoken-appositions", partial(answers.appositions, answers.TRANSCRIPTS), COUNTED),
    case("ranker", partial(answers.bundled_links, "ranker"), RESOLVED, "ranker"),
    case("fast", partial(answers.bundled_links, "fast"), RESOLVED, "fast", agreement=0.9),
    case("rewrites", partial(answers.rewrites, "ranker"), RESOLVED, "ranker"),
    case("trained-tree", partial(answers.trained_links, "tree"), TRAINED),
    case("trained-ranker", partial(answers.trained_links, "ranker"), TRAINED, agreement=0.85),
    case("tiny-neural", answers.tiny_neural_links, RESOLVED, agreement=0.75, marks=NEURAL),
    case(
        "accurate",
        partial(answers.bundled_links, "accurate"),
        RESOLVED,
        "accurate",
        agreement=0.85,
        marks=[*NEURAL, pytest.mark.slow],
    ),
]


def find_answers(case):
    try:
        return {name: round(float(confidence), 3) for name, confidence in case.answer().items()}
    except CorefineryError as error:
        if "Hugging Face did not give" not in str(error):
            raise
        pytest.skip("needs its encoder from Hugging Face")


def describe_inputs(case):
    model = case.model and model_fingerprint(case.model)
    return make_key(recipe(parse.VERSION), case.versions, model)


@pytest.mark.parametrize(("name", "case"), CASES)
def test_answers_change_only_with_the_keys(name, case):
    path, found = RECORDED / f"{name}.json", find_answers(case)
    golden = json.loads(path.read_text("utf-8")) if path.exists() else {}
    if os.environ.get("COREFINERY_RECORD_GOLDEN") and golden.get("inputs") != describe_inputs(case):
        golden = {"inputs": describe_inputs(case), "answers": found}
        path.write_text(json.dumps(golden, indent=1) + "\n", "utf-8")
    expected = golden.get("answers", {})

    shared = found.keys() & expected.keys()
    lost, new = sorted(expected.keys() - shared), sorted(found.keys() - shared)
    advice = f"Lost: {lost}\nNew: {new}\n{__doc__}"
    assert len(shared) >= case.agreement * max(len(found), len(expected), 1), advice
    assert fmean(abs(found[each] - expected[each]) for each in shared) < CONFIDENCE_TOLERANCE
