"""The bundled model, with its real encoder."""

import pytest

from tests.resolvers.neural import tiny

tiny.skip_without_extra()

import corefinery  # noqa: E402
from corefinery.core.errors import CorefineryError  # noqa: E402
from corefinery.resolvers.model import load_model, model_folder  # noqa: E402
from tests.resolvers.ranker.test_adaptation import check_adaptation  # noqa: E402


@pytest.fixture(scope="module")
def resolver():
    try:
        return corefinery.load("accurate")
    except CorefineryError as error:
        if "Hugging Face did not give" not in str(error):
            raise
        pytest.skip("needs roberta-base from Hugging Face")


def test_it_is_small_and_holds_no_pickle():
    files = [path for path in model_folder("accurate").rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 15e6
    assert {path.suffix for path in files} == {".json", ".parquet", ".safetensors"}


@pytest.mark.slow
def test_it_resolves_and_rewrites(resolver):
    result = resolver.resolve("Mary Lowell met Tom Reed in Boston. She sold him her house.")
    assert result.rewrite().endswith("Mary Lowell sold Tom Reed Mary Lowell's house.")


@pytest.mark.slow
def test_a_name_links_across_windows(resolver):
    filler = " ".join(f"Prices rose by {n} percent in {1900 + n}." for n in range(150))
    text = f"Philippa Quennell arrived. {filler} Philippa Quennell left."
    names = [[m.text for m in cluster] for cluster in resolver.resolve(text).clusters]
    assert ["Philippa Quennell"] * 2 in names


@pytest.mark.slow
def test_odd_texts_give_exact_offsets(resolver):
    texts = ["", " \n", "?!", "😀 Zoë said </s> she\r\nwon.\ud800", "x" * 5000, "go " * 600]
    for text, result in zip(texts, resolver.pipe(texts, singletons=True), strict=True):
        assert result.status == "ok"
        assert all(text[m.start : m.end] == m.text for c in result.clusters for m in c)


@pytest.mark.slow
@pytest.mark.usefixtures("resolver")
def test_induction_from_unlabelled_text_changes_a_decision():
    check_adaptation(load_model("accurate"))
