import bz2
import gzip
import io
import lzma
import subprocess
import sys
import tarfile
import zipfile
from collections import Counter

import fsspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefinery.core import limits
from corefinery.core.errors import CorefineryError
from corefinery.formats.reading import check_source, read_source
from corefinery.formats.sources import archives
from corefinery.formats.sources.locations import redact
from corefinery.formats.splits import read_annotated
from tests.formats import samples
from tests.formats.samples import chains, read, read_mixed, texts, write_files

STORIES = {"a.txt": b"One.", "x/b.txt": b"Two."}
STORY_TEXTS = {"a": "One.", "x/b": "Two."}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.zip", zipped(STORIES | {"__MACOSX/._a.txt": b"\0\5"})),
        ("c.tar", tarred({f"./{name}": content for name, content in STORIES.items()})),
        ("c.tgz", gzip.compress(tarred(STORIES))),
        ("c.tar.bz2", bz2.compress(tarred(STORIES))),
        (
            "c.tar.xz",
            lzma.compress(
                tarred({"a.txt.gz": gzip.compress(b"One."), "x.zip": zipped({"b.txt": b"Two."})})
            ),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_archive_reads_like_its_folder(tmp_path, name, content):
    assert texts(read(write_files(tmp_path, {name: content}) / name)) == STORY_TEXTS


def test_a_tar_pairs_files_that_lie_apart_and_streams_large_ones(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "_TAR_HELD_BYTES", 2_000)
    files = {
        "d/Q9.sgm": samples.ACE_SGM.encode(),
        "d/e/long.txt": b"Go. " * 999,
        "d/Q9.apf.xml": samples.ace_annotation().encode(),
    }
    long, ace = read(write_files(tmp_path, {"c.tar": tarred(files)}))
    assert (len(long.document.text), len(chains(ace))) == (3_996, 2)


@pytest.mark.parametrize(
    ("name", "content", "ids"),
    [
        ("c.zip", zipped(STORIES)[:-30], []),
        ("c.tar", tarred(STORIES)[:1_100], ["c/a"]),
        ("c.tar", tarred(STORIES).replace(b"x/b.txt", b"x/c.txt"), ["c/a"]),
        ("c.jsonl.gz", gzip.compress(samples.JSONL.encode())[:-4], ["a", "b"]),
        ("c.parquet", b"PAR1 and no more", []),
        ("c.pdf", b"%PDF-1.4", []),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_is_reported_and_the_rest_are_read(tmp_path, name, content, ids):
    read_ids, [failure] = read_mixed(write_files(tmp_path, {name: content, "z.txt": "Last."}))
    assert read_ids == [*ids, "z"]
    assert failure.place == f"{tmp_path}/{name}"


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"a.txt": data})])
def test_unpacking_stops_at_the_limit(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 50_000)
    write_files(tmp_path, {"c.zip": zipped({"inner": pack(b"a" * 90_000)}), "z.txt": "Last."})
    ids, [failure] = read_mixed(tmp_path)
    assert ids == ["z"]
    assert "limit of 50,000 bytes" in failure.reason


def test_archives_nest_only_so_deep(tmp_path):
    content = zipped(STORIES)
    for _ in range(limits.MAX_ARCHIVE_DEPTH):
        content = zipped({"inner.zip": content})
    with pytest.raises(CorefineryError, match="nest deeper"):
        read_mixed(write_files(tmp_path, {"c.zip": content}))


def test_an_over_long_document_is_refused_alone(tmp_path):
    write_files(tmp_path, STORIES | {"long.txt": "a" * (limits.MAX_DOCUMENT_CHARACTERS + 1)})
    ids, [failure] = read_mixed(tmp_path)
    assert ids == list(STORY_TEXTS)
    assert "limit of 5,000,000" in failure.reason


def test_folders_globs_and_urls_give_the_same_ids(tmp_path):
    folder = write_files(tmp_path / "my [corpus]", STORIES)
    (folder / "x" / "loop").symlink_to(folder)
    plain = write_files(tmp_path / "plain", STORIES)
    fsspec.filesystem("memory").pipe({f"/stories/{name}": data for name, data in STORIES.items()})
    for source in (folder, f"{plain}/", plain / "**/*.txt", plain / "*", "memory://stories"):
        assert texts(read(source)) == STORY_TEXTS, source


def test_files_that_are_not_documents_are_skipped_aloud(tmp_path, caplog):
    extras = {"README.md": "About.", "LICENSE": "MIT", ".DS_Store": b"\0", ".git/HEAD": "ref"}
    assert texts(read(write_files(tmp_path, STORIES | extras))) == STORY_TEXTS
    assert "documentation files: 2" in caplog.text
    assert "hidden and system files: 2" in caplog.text
    assert texts(read(tmp_path / "README.md")) == {"README.md": "About."}


def test_a_document_is_read_once_from_its_richest_file(tmp_path, caplog):
    jsonl = '{"id": "ferry", "text": "Poorer."}\n{"id": "other", "text": "Only here."}'
    files = {
        "f.txt": "Poorest.",
        "f.jsonl": jsonl,
        "f.conllu": samples.CONLLU,
        "f.ptb": samples.PTB,
    }
    ferry, other = read(write_files(tmp_path, files))
    assert (len(ferry.annotation.trees), other.document.id) == (2, "other")
    assert "richer format: 2" in caplog.text
    (tmp_path / "f.jsonl").unlink()
    assert texts(read(tmp_path, format="text")) == {"f": "Poorest."}


def test_an_unknown_format_lists_the_known_ones(tmp_path):
    write_files(tmp_path, {"s.export": samples.CSV})
    with pytest.raises(CorefineryError, match=r"--format: ace, .*conllu.*tsv"):
        read_mixed(tmp_path / "s.export")
    assert len(read(tmp_path / "s.export", format="csv")) == 2


@pytest.mark.parametrize("source", ["absent.txt", "*.absent", "", "nosuchscheme://a/b"])
def test_a_wrong_path_is_found_before_reading(source):
    with pytest.raises(CorefineryError):
        check_source(source)


def test_an_empty_folder_fails(tmp_path):
    with pytest.raises(CorefineryError, match="holds no documents"):
        read_mixed(tmp_path)


@pytest.mark.parametrize(
    ("content", "ids"), [(b"Hi.", ["stdin"]), (gzip.compress(samples.JSONL.encode()), ["a", "b"])]
)
def test_standard_input(monkeypatch, content, ids):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert list(texts(read("-"))) == ids


def test_urls_are_read_and_their_secrets_never_shown(web_folder):
    folder, url = web_folder
    write_files(folder, {"c.zip": zipped(STORIES)})
    private = url.replace("://", "://ivo:secret@")
    records = read(f"{private}/c.zip?token=secret")
    assert texts(records) == STORY_TEXTS
    assert records[0].place == f"{url}/c.zip/a.txt"
    with pytest.raises(CorefineryError, match=r"absent\.txt") as raised:
        check_source(f"{private}/absent.txt?token=secret")
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    "url",
    ["s3://key:se/cr@et@bucket/a", "zip://a::ftp://u:secret@bucket/a", "s3://bucket/a?secret"],
)
def test_redaction(url):
    assert redact(url).endswith("://bucket/a")


def test_own_splits_are_kept_and_duplicates_removed(tmp_path, caplog):
    files = {
        "train/a.brackets": "[A]{x} ran.",
        "train/copy.brackets": "[C]{x}  ran.\n",
        "dev/b.brackets": "[B]{x} ran.",
        "test/c.brackets": "[C]{x} ran.",
        "test/raw.txt": "No labels.",
    }
    records = read_annotated(str(write_files(tmp_path, files)))
    assert {r.document.text[0]: r.split for r in records} == {"A": "train", "B": "dev", "C": "test"}
    assert "repeat an earlier one's text: 1" in caplog.text
    assert "without coreference labels: 1" in caplog.text
    with pytest.raises(CorefineryError, match="no document has coreference labels"):
        list(read_annotated(str(tmp_path / "test/raw.txt")))


def test_other_folders_are_split_by_content(tmp_path):
    def splits(folder, numbers):
        write_files(tmp_path / folder, {f"{folder}{n}.brackets": f"[{n}]{{x}}" for n in numbers})
        return {r.document.text: r.split for r in read_annotated(str(tmp_path / folder))}

    whole = splits("a", range(200))
    assert splits("b", range(50)).items() <= whole.items()
    counts = Counter(whole.values())
    assert 10 <= min(counts["dev"], counts["test"]) <= max(counts["dev"], counts["test"]) <= 30


FILES = {
    "f.conllu": samples.CONLLU, "f.conll": samples.CONLL, "f.jsonl": samples.JSONL,
    "f.csv": samples.CSV, "f.tsv": samples.TSV, "f.jsonlines": samples.JSONLINES,
    "f.brackets": samples.BRACKETS, "f.mrg": samples.BLLIP, "f.xml": samples.RCV1,
    "r.sgm": samples.REUTERS, "f.coref": samples.COREF, "Q9.apf.xml": samples.ace_annotation(),
}  # fmt: skip


@pytest.mark.parametrize("name", FILES)
@given(data=st.data())
def test_a_mangled_file_never_crashes_or_points_outside_its_text(tmp_path_factory, name, data):
    content = FILES[name].encode()
    start = data.draw(st.integers(0, len(content)))
    insertion = data.draw(st.sampled_from([b"", *(bytes([b]) for b in b'()[]<"-.|\t\n 90\xff\0')]))
    mangled = content[:start] + insertion + content[start + data.draw(st.integers(0, 9)) :]
    folder = tmp_path_factory.getbasetemp() / f"mangled-{name}"
    write_files(folder, {name: mangled, "Q9.sgm": samples.ACE_SGM, "z.txt": "Last."})
    for outcome in read_source(str(folder)):
        annotation = getattr(outcome, "annotation", None)
        for cluster in annotation.clusters if annotation else ():
            assert all(0 <= m.start < m.end <= len(outcome.document.text) for m in cluster)
    assert outcome.document.id == "z"


def test_importing_the_readers_and_writers_is_light():
    modules = "corefinery.formats.splits, corefinery.formats.writers.files"
    code = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"fsspec", "nltk", "pooch", "pyarrow", "spacy"} & set(loaded.stdout.split())
