import pytest

from corefinery.core.errors import CorefineryError
from corefinery.formats import named
from corefinery.formats.sources import downloads
from corefinery.formats.splits import read_annotated
from tests.formats import samples
from tests.formats.samples import read, texts, write_files
from tests.formats.test_sources import zipped


@pytest.fixture
def mirror(web_folder, tmp_path, monkeypatch):
    folder, url = web_folder
    monkeypatch.setattr(downloads, "HOST", url)
    monkeypatch.setenv("COREFINERY_CACHE", str(tmp_path / "cache"))
    return folder


def test_the_sample_has_raw_stories_and_three_splits():
    annotated = list(read_annotated("sample"))
    assert {record.split for record in annotated} == {"train", "dev", "test"}
    assert len(read("sample")) > len(annotated)


def test_gum_is_fetched_once_with_its_licence_and_resumes(mirror, caplog):
    listing = "# Splits\n\n## dev\n\n  * GUM_a\n  * GUM_reddit_b\n\n## test2\n\n  * GUM_c\n"
    repository = mirror / downloads.DOWNLOADS["gum"].repository
    write_files(repository, {"splits.md": listing, "dep/GUM_a.conllu": samples.CONLLU})
    with pytest.raises(CorefineryError, match=r"HTTP 404.*dep and const.*pass that folder"):
        read("gum")
    (repository / "dep/GUM_a.conllu").unlink()
    write_files(repository, {"const/GUM_a.ptb": samples.PTB})
    [record] = read("gum")
    assert (record.split, len(record.annotation.trees)) == ("dev", 2)
    assert "non-commercial" in caplog.text
    (repository / "splits.md").unlink()
    assert read("gum") == [record]


def test_litbank_is_split_by_its_first_fold(mirror):
    ids = {"train.ids": "", "dev.ids": "", "test.ids": "1_a_brat.tsv\n"}
    write_files(mirror / downloads._LITBANK_FOLD, ids)
    repository = mirror / downloads.DOWNLOADS["litbank"].repository
    write_files(repository, {"coref/conll/1_a_brat.conll": samples.CONLL})
    assert {record.split for record in read("litbank")} == {"test"}


def use_nltk_data(folder, monkeypatch):
    monkeypatch.setattr("nltk.data.path", [str(folder)])
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.delenv("NLTK_DATA", raising=False)


@pytest.mark.parametrize("is_zipped", [False, True])
def test_reuters_is_found_in_nltk_data(tmp_path, monkeypatch, is_zipped):
    files = {"reuters/training/1": b"UP\n  Caf\xe9s rose.\n", "reuters/cats.txt": b"training/1 x"}
    write_files(tmp_path / "corpora", {"reuters.zip": zipped(files)} if is_zipped else files)
    use_nltk_data(tmp_path, monkeypatch)
    assert texts(read("reuters-21578")) == {"training/1": "UP\n  Cafés rose.\n"}


def test_missing_reuters_names_the_remedy(tmp_path, monkeypatch):
    use_nltk_data(tmp_path, monkeypatch)
    monkeypatch.setattr("nltk.download", lambda *arguments, **options: False)
    with pytest.raises(CorefineryError, match="NLTK_DATA"):
        read("reuters-21578")


def test_reuters_behind_a_proxy_names_the_setting(tmp_path, monkeypatch):
    monkeypatch.setenv("https_proxy", "http://127.0.0.1:9")
    monkeypatch.setattr(named, "_search_for_reuters", lambda: None)
    monkeypatch.setattr("nltk.download", lambda *_, **__: False)
    with pytest.raises(CorefineryError, match="NLTK_ALLOW_PROXIED_URLOPEN=1"):
        named.find_reuters()
