import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from corefinery.core.errors import CorefineryError
from corefinery.parsing.registry import load_parser, prepare_parser
from corefinery.parsing.settings import ParserSettings
from corefinery.parsing.spacy import models as spacy_models
from tests.parsing.loopback import publish_model, serve_folder

META = {
    "lang": "en",
    "name": "core_web_trf",
    "version": "3.8.0",
    "pipeline": ["tagger", "parser", "ner"],
}
FILES = {"config.cfg": "", "meta.json": json.dumps(META)}
PUBLISHED = ParserSettings(model="en_core_web_trf")
ARCHIVE = "spacy-model-en_core_web_trf-3.8.0-0.tar.bz2"


def model_folder(folder, **changes):
    folder.mkdir(parents=True)
    for name, content in (FILES | {"meta.json": json.dumps(META | changes)}).items():
        (folder / name).write_text(content)
    return ParserSettings(model=str(folder))


@pytest.fixture
def channel(tmp_path, monkeypatch):
    """A conda channel on loopback with one model, and an empty cache."""
    files = {name: content.encode() for name, content in FILES.items()}
    package = publish_model(tmp_path / "channel", PUBLISHED.model, files)
    with serve_folder(tmp_path) as url:
        monkeypatch.setattr(spacy_models, "CHANNEL", f"{url}/channel")
        monkeypatch.setattr(spacy_models, "_find_installed", lambda name: None)
        monkeypatch.setenv("COREFINERY_CACHE", str(tmp_path / "cache"))
        yield package.parent


def test_a_missing_model_is_fetched_once_however_many_ask(channel, capsys):
    with ThreadPoolExecutor(4) as threads:
        fingerprints = set(threads.map(prepare_parser, [PUBLISHED] * 4))
    assert fingerprints == {prepare_parser(PUBLISHED)} == {"spacy/en_core_web_trf-3.8.0/adapter-1"}
    assert capsys.readouterr().err.count(ARCHIVE) == 1


def test_a_damaged_download_leaves_nothing_behind(channel):
    intact = (channel / ARCHIVE).read_bytes()
    (channel / ARCHIVE).write_bytes(intact[:100])
    with pytest.raises(CorefineryError, match="python -m spacy download en_core_web_trf"):
        prepare_parser(PUBLISHED)
    (channel / ARCHIVE).write_bytes(intact)
    assert "en_core_web_trf-3.8.0" in prepare_parser(PUBLISHED)


def test_an_installed_package_has_the_fingerprint_of_a_fetched_one(tmp_path, monkeypatch):
    model_folder(tmp_path / "en_core_web_trf" / "en_core_web_trf-3.8.0")
    (tmp_path / "en_core_web_trf" / "__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    assert prepare_parser(PUBLISHED) == "spacy/en_core_web_trf-3.8.0/adapter-1"


def test_a_folder_is_identified_by_its_content(tmp_path):
    here, there = model_folder(tmp_path / "here"), model_folder(tmp_path / "there")
    assert prepare_parser(here) == prepare_parser(there)
    (tmp_path / "there" / "weights").write_text("retrained")
    assert prepare_parser(here) != prepare_parser(there)


def test_keeping_trees_changes_the_fingerprint():
    assert prepare_parser(ParserSettings(keep_trees=True)) != prepare_parser(ParserSettings())


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"lang": "de"}, "not for English"), ({"pipeline": ["tagger"]}, "no parser and no ner")],
)
def test_an_unsuitable_model_is_refused(tmp_path, changes, message):
    with pytest.raises(CorefineryError, match=message):
        prepare_parser(model_folder(tmp_path / "model", **changes))


@pytest.mark.parametrize("name", ["en_core_web_small", "json", "no/such/folder"])
def test_an_unknown_model_lists_the_known_ones(name):
    with pytest.raises(CorefineryError, match="en_core_web_md"):
        prepare_parser(ParserSettings(model=name))


def test_a_damaged_folder_is_a_users_error(tmp_path):
    with pytest.raises(CorefineryError, match="cannot load this model"):
        load_parser(model_folder(tmp_path / "model"))


def test_preparing_imports_no_parser():
    code = (
        "import sys; from corefinery.parsing.registry import *; prepare_parser(ParserSettings()); "
        "print({'spacy', 'stanza', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
