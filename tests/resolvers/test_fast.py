"""The bundled student, which needs no extra."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

import corefinery
from corefinery.core.errors import CorefineryError
from corefinery.resolvers.model import load_model, model_folder
from corefinery.resolvers.neural import scoring
from corefinery.resolvers.neural.resolver import NeuralResolver
from tests.flows.helpers import stories
from tests.resolvers.ranker.test_adaptation import parse_all


@pytest.fixture(scope="module")
def model():
    return load_model("fast")


@pytest.fixture(scope="module")
def resolver():
    return corefinery.load("fast")


def texts_of(result):
    return [[mention.text for mention in cluster] for cluster in result.clusters]


def test_it_is_the_default_and_is_small_and_holds_no_pickle():
    assert model_folder() == model_folder("fast")
    files = [path for path in model_folder().rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 35e6
    assert {path.suffix for path in files} == {".json", ".onnx", ".parquet", ".safetensors"}


def test_it_needs_no_pytorch_and_works_on_one_thread():
    code = """
import sys, time
for name in ("torch", "onnx", "transformers", "huggingface_hub"):
    sys.modules[name] = None
import corefinery
resolver, text = corefinery.load(), "Ann Lee sold her farm to a neighbour. " * 60
resolver.resolve(text)
began, began_here = time.process_time(), time.thread_time()
[result] = resolver.pipe([text])
print(result.status, (time.thread_time() - began_here) / (time.process_time() - began))
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    status, share_of_this_thread = done.stdout.split()
    assert status == "ok"
    assert float(share_of_this_thread) > 0.8


def test_a_batch_gives_the_answers_that_its_documents_get_alone(model):
    short = [f"{name} sold {her} van." for name in ("Ann", "Tom", "Eva") for her in ("her", "his")]
    parses = parse_all([*short[:4], "", *stories(1).values(), *short[4:]])

    together = model.resolve_each([(parse, None) for parse in parses])

    for parse, resolution in zip(parses, together, strict=True):
        alone = model.resolve(parse)
        np.testing.assert_array_equal(resolution.first, alone.first)
        np.testing.assert_array_equal(resolution.confidence, alone.confidence)


@pytest.mark.parametrize("is_given", [False, True])
def test_answers_do_not_depend_on_the_size_of_sections(model, monkeypatch, is_given):
    [parse] = parse_all(["\n\n".join(stories(5).values())])
    # Some of the given spans run over the end of a sentence.
    given = [(first, first + 3) for first in range(0, len(parse) - 3, 4)] if is_given else None
    whole = model.resolve(parse, given=given)

    monkeypatch.setattr(scoring, "_SECTION_TOKENS", 40)
    cut = model.resolve(parse, given=given)

    assert cut.clusters(parse) == whole.clusters(parse)
    np.testing.assert_allclose(cut.confidence, whole.confidence, atol=0.01)


@pytest.mark.parametrize("subject", ["The carmaker", "The company", "Toyota"])
def test_a_firm_that_speaks_is_not_the_he_that_it_speaks_of(resolver, subject):
    text = f"Toyota named Jim Farley as chief executive. {subject} said he would start in January."
    assert ["Jim Farley", "he"] in texts_of(resolver.resolve(text))


def test_a_name_links_across_windows_sections_and_blocks(resolver):
    filler = " ".join(
        f"The rain fell on the roof in {1500 + n}, and it leaked." for n in range(300)
    )
    text = f"Philippa Quennell arrived. {filler} Philippa Quennell left."
    assert ["Philippa Quennell"] * 2 in texts_of(resolver.resolve(text))


def test_odd_texts_give_exact_offsets(resolver):
    texts = [
        "",
        " \n",
        "?!",
        "😀 Zoë said [SEP] she\r\nwon.\ud800",
        "x" * 5000,
        "\u200b",
        "go " * 600,
    ]
    for text, result in zip(texts, resolver.pipe(texts, singletons=True), strict=True):
        assert result.status == "ok"
        assert all(text[m.start : m.end] == m.text for c in result.clusters for m in c)


def test_they_can_join_one_person(resolver):
    result = resolver.resolve("A passenger left their coat on the train, and they want it back.")
    assert ["A passenger", "their", "they"] in texts_of(result)


def test_a_users_own_folder_of_the_same_name_still_wins(tmp_path, monkeypatch):
    shutil.copytree(model_folder("ranker"), tmp_path / "fast")
    shutil.copytree(model_folder("ranker"), tmp_path / "accurate")
    monkeypatch.chdir(tmp_path)

    assert load_model("fast").info.resolver == "ranker"
    assert load_model().info.resolver == "student"
    assert model_folder("accurate").resolve() != tmp_path / "accurate"


def test_a_network_that_reads_an_unknown_feature_is_refused(tmp_path):
    folder = shutil.copytree(model_folder("fast") / "resolver", tmp_path / "resolver")
    description = json.loads((folder / "head.json").read_text())
    description["shape"]["pair_features"][0] = "same star sign"
    (folder / "head.json").write_text(json.dumps(description))

    with pytest.raises(CorefineryError, match="same star sign"):
        NeuralResolver.load(folder)
