from importlib.metadata import PackageNotFoundError

import pytest

from corefinery.core.errors import CorefineryError
from corefinery.parsing.registry import load_parser, prepare_parser
from corefinery.parsing.settings import ParserSettings
from corefinery.parsing.stanza import models as stanza_models
from corefinery.parsing.stanza.models import PROCESSORS, StanzaModel


@pytest.fixture(autouse=True)
def installed_stanza(monkeypatch):
    """Nothing here imports Stanza, so these tests need no extra."""
    monkeypatch.setattr(stanza_models, "version", lambda name: "1.15.1")


def model_folder(folder, *files):
    for name in files or [f"{processor}/a.pt" for processor in PROCESSORS]:
        (folder / "en" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "en" / name).touch()
    return ParserSettings(name="stanza", model=str(folder))


@pytest.mark.parametrize("use", [prepare_parser, load_parser])
def test_a_missing_extra_says_what_to_install(monkeypatch, use):
    def not_installed(name):
        raise PackageNotFoundError(name)

    monkeypatch.setattr(stanza_models, "version", not_installed)
    with pytest.raises(CorefineryError, match=r"pip install 'corefinery\[stanza\]'"):
        use(ParserSettings(name="stanza"))


def test_a_folder_is_identified_by_its_content(tmp_path):
    here, there = model_folder(tmp_path / "here"), model_folder(tmp_path / "there")
    assert prepare_parser(here) == prepare_parser(there)
    (tmp_path / "there/en/ner/a.pt").write_text("retrained")
    assert prepare_parser(here) != prepare_parser(there)


def test_an_incomplete_folder_names_what_it_lacks(tmp_path):
    with pytest.raises(CorefineryError, match=r"lacks Stanza's en/depparse/\*\.pt, en/ner/"):
        prepare_parser(model_folder(tmp_path, "tokenize/a.pt", "pos/a.pt", "lemma/a.pt"))


def test_vectors_in_an_uncatalogued_folder_reach_their_users(tmp_path):
    model_folder(tmp_path, "pos/a.pt", "pretrain/b.pt")
    paths = StanzaModel(tmp_path, None).explicit_paths()
    assert paths["pos_model_path"] == str(tmp_path / "en/pos/a.pt")
    assert paths["ner_pretrain_path"] == str(tmp_path / "en/pretrain/b.pt")


def test_an_ambiguous_folder_is_refused(tmp_path):
    model_folder(tmp_path, "pos/a.pt", "pos/b.pt")
    with pytest.raises(CorefineryError, match="holds 2 models"):
        StanzaModel(tmp_path, None).explicit_paths()
