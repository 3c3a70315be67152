"""Stanza's own objects: built by hand for linguistics, and tiny real models for the plumbing."""

import hashlib
import json
import shutil
from functools import partial

import pytest

from corefinery.core.document import Document
from corefinery.core.errors import CorefineryError
from corefinery.parsing.passages import cut_passages
from corefinery.parsing.registry import load_parser, prepare_parser
from corefinery.parsing.settings import ParserSettings
from tests.parsing.checks import assert_well_formed, columns, tokenized
from tests.parsing.loopback import serve_folder

pytestmark = pytest.mark.slow

STORY = Document("story", "Emil's nurse thanked him. She called Gus.")


@pytest.fixture(scope="module")
def stanza():
    return pytest.importorskip("stanza", reason="needs corefinery[stanza]")


@pytest.fixture(scope="module")
def adapter(stanza):
    from corefinery.parsing.stanza import adapter as stanza_adapter

    return stanza_adapter


@pytest.fixture
def analyse(stanza, adapter):
    def analyse(sentence):
        names = ("text", "head", "deprel", "ner")
        rows = [dict(zip(names, item.split("/"), strict=True)) for item in sentence.split()]
        rows = [row | {"id": n, "head": int(row["head"])} for n, row in enumerate(rows, start=1)]
        document = tokenized(" ".join(row["text"] for row in rows))
        [passage] = cut_passages(document)
        analysis = adapter.analyse_sentence(stanza.Document([rows]).sentences[0], passage)
        return analysis.to_parse(document.text)

    return analyse


@pytest.fixture
def publisher(stanza, stanza_folder, tmp_path, monkeypatch):
    """The tiny models on loopback, catalogued as Stanza publishes its own, and an empty cache."""
    site = shutil.copytree(stanza_folder, tmp_path / "site")
    english = {
        model.parent.name: {"tiny": {"md5": hashlib.md5(model.read_bytes()).hexdigest()}}
        for model in site.glob("en/*/tiny.pt")
    }
    english["packages"] = {"default": dict.fromkeys(english, "tiny")}
    with serve_folder(site) as url:
        catalogue = {"en": english, "url": url + "/{lang}/{filename}"}
        (site / "resources_0.json").write_text(json.dumps(catalogue))
        download = partial(stanza.download, resources_url=url, resources_version="0")
        monkeypatch.setattr(stanza, "download", download)
        monkeypatch.setenv("COREFINERY_CACHE", str(tmp_path / "cache"))
        yield site


def test_names_and_older_relations_are_normalised(analyse):
    parse = analyse(
        "Ada/3/nsubj/B-PER Moss/1/flat/E-PER left/0/root/O Rome/3/obj/S-GPE May/3/obl:tmod/S-DATE"
    )
    assert_well_formed(parse)
    assert parse.entity.tolist() == ["B-PERSON", "I-PERSON", "O", "B-GPE", "B-DATE"]
    assert parse.head.tolist() == [2, 0, -1, 2, 2]
    assert parse.deprel[-1] == "obl:unmarked"


def test_a_name_heads_its_title(analyse):
    parse = analyse(
        "met/0/root/O with/4/case/O Prime/4/amod/O Minister/1/obl/O Ada/4/flat/B-PERSON "
        "Moss/4/flat/E-PERSON"
    )
    assert parse.head.tolist() == [-1, 4, 3, 4, 0, 4]
    assert parse.deprel.tolist() == ["root", "case", "amod", "nmod:desc", "obl", "flat"]


def test_multiword_tokens_are_split_only_where_their_words_spell_them(stanza, adapter):
    rows = [
        {"id": (1, 2), "text": "Ada's", "start_char": 0, "end_char": 5},
        {"id": 1, "text": "Ada"},
        {"id": 2, "text": "'s"},
        {"id": (3, 4), "text": "gonna", "start_char": 6, "end_char": 11},
        {"id": 3, "text": "going"},
        {"id": 4, "text": "to"},
    ]
    [passage] = cut_passages(Document("a", " Ada's\r\n gonna"))
    [sentence] = adapter.find_sentences(stanza.Document([rows]), passage)
    assert sentence.words == ["Ada", "'s", "gonna"]
    assert (sentence.start, sentence.end) == ([1, 4, 9], [4, 6, 14])


def test_workers_take_gpus_in_turn(adapter, tmp_path, monkeypatch):
    monkeypatch.setenv("COREFINERY_CACHE", str(tmp_path))
    claims = [adapter.claim_device(2) for _ in range(3)]
    assert [device for device, _ in claims] == ["cuda:0", "cuda:1", "cuda:0"]
    claims[1][1].release()
    assert adapter.claim_device(2)[0] == "cuda:1"
    assert adapter.claim_device(0) == ("cpu", None)


def test_a_package_is_fetched_once_and_then_loads_offline(publisher, stanza_folder, tmp_path):
    settings = ParserSettings(name="stanza", model="tiny")
    fingerprint = prepare_parser(settings)
    shutil.rmtree(publisher)
    assert prepare_parser(settings) == fingerprint
    assert fingerprint.startswith("stanza/tiny-1.")
    [downloaded] = (tmp_path / "cache" / "stanza").iterdir()
    parses = [
        columns(next(load_parser(ParserSettings(name="stanza", model=model)).parse([STORY])))
        for model in ("tiny", str(downloaded), str(stanza_folder))
    ]
    assert parses[0] == parses[1] == parses[2]


def test_an_unknown_package_is_a_users_error(publisher):
    with pytest.raises(CorefineryError, match=r"package nonesuch \(it has no model for depparse"):
        prepare_parser(ParserSettings(name="stanza", model="nonesuch"))


def test_a_failed_download_says_how_to_pass_a_folder(publisher):
    (publisher / "en/ner/tiny.pt").unlink()
    with pytest.raises(CorefineryError, match="choose FOLDER"):
        prepare_parser(ParserSettings(name="stanza"))


def test_a_damaged_model_is_a_users_error(stanza_folder, tmp_path):
    folder = shutil.copytree(stanza_folder, tmp_path / "models")
    (folder / "en/pos/tiny.pt").write_bytes(b"")
    with pytest.raises(CorefineryError, match="Stanza cannot load"):
        load_parser(ParserSettings(name="stanza", model=str(folder)))
