import json
import shutil

import pytest

from corefinery.core.errors import CorefineryError
from corefinery.resolvers.model import FORMAT_VERSION, load_model, model_fingerprint, model_folder
from tests.builders import build_parse


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(model_folder("ranker"), tmp_path / "model")


def edit_index(folder, **changes):
    index = json.loads((folder / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps(index | changes))


def test_the_ranker_is_small_and_holds_no_pickle():
    files = [path for path in model_folder("ranker").rglob("*") if path.is_file()]

    assert sum(path.stat().st_size for path in files) < 15_000_000
    assert {path.suffix for path in files} == {".json", ".parquet", ".safetensors"}


def test_the_fingerprint_follows_content_and_not_place(folder):
    assert model_fingerprint(folder) == model_fingerprint("ranker")
    edit_index(folder, parser="another")
    assert model_fingerprint(folder) != model_fingerprint("ranker")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda f: (f / "resolver/detector.safetensors").unlink(), "detector.* is missing"),
        (lambda f: (f / "lexicon/type_counts.parquet").write_bytes(b"PAR1"), "has changed"),
        (lambda f: (f / "model.json").write_text("{"), "model.json cannot be read"),
        (lambda f: (f / "model.json").write_text("[]"), "model.json cannot be read"),
        (lambda f: (f / "model.json").unlink(), "it has no model.json"),
        (lambda f: edit_index(f, resolver="tree"), "does not match"),
        (lambda f: edit_index(f, format_version=FORMAT_VERSION + 1), "Upgrade corefinery"),
        (shutil.rmtree, "no such folder"),
    ],
)
def test_a_damaged_or_too_new_model_is_refused(folder, damage, message):
    damage(folder)

    with pytest.raises(CorefineryError, match=message):
        load_model(folder)


def test_another_parser_gives_a_warning():
    with pytest.warns(UserWarning, match="applied to those from stanza/default"):
        load_model().check_parser("stanza/default")


@pytest.mark.parametrize(
    "sentences", [(), ("!/./0/root",), ("Hello/UH/0/root",), ("it/PRP/0/root",)]
)
@pytest.mark.parametrize("name", ["fast", "ranker"])
def test_next_to_nothing_gives_no_links(name, sentences):
    assert (load_model(name).resolve(build_parse(*sentences)).antecedent == -1).all()


@pytest.mark.parametrize("name", ["fast", "ranker"])
def test_given_mentions_are_all_kept_and_no_others_added(name):
    parse = build_parse(
        "Mary/NNP/2/nsubj/B-PERSON sold/VBD/0/root her/PRP$/4/nmod:poss van/NN/2/obj ././2/punct"
    )

    resolution = load_model(name).resolve(parse, given=[(2, 3), (0, 1), (1, 2)])

    assert resolution.first.tolist() == [0, 1, 2]
    assert resolution.antecedent.tolist() == [-1, -1, 0]
