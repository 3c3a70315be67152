"""Sources that were once misread in silence, or that ended or stalled a job."""

import bz2
import copy
import gzip
import io
import json
import os
import random
import signal
import subprocess
import sys
import tarfile
import time
import zipfile

import fsspec
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from fsspec.implementations.memory import MemoryFileSystem

from corefinery.core import limits
from corefinery.core.document import Record
from corefinery.core.errors import CorefineryError, Failure
from corefinery.formats.metadata_table import collect_metadata
from corefinery.formats.reading import read_source
from corefinery.formats.splits import read_annotated
from corefinery.formats.writers.files import OUTPUT_SUFFIXES, open_writer
from corefinery.storage.annotations import encode_annotation
from corefinery.storage.schemas import ANNOTATIONS
from corefinery.tasks.ingest import TEXTS
from tests.formats.samples import CONLL, COREF, JSONL


def outcomes(source):
    return list(read_source(str(source)))


def ids(source):
    return [record.document.id for record in outcomes(source)]


def test_an_ontonotes_text_without_any_chain_is_not_gold(tmp_path):
    empty_part = CONLL.replace("- * (4)", "- * -")
    no_chains = "\n".join(
        line.rpartition(" ")[0] + " -" if line.startswith("bc") else line
        for line in CONLL.replace("0001", "0002").replace("sank", "rose").split("\n")
    )
    (tmp_path / "a.conll").write_text(empty_part + no_chains, encoding="utf-8")
    sizes = [r.annotation and len(r.annotation.clusters) for r in outcomes(tmp_path)]
    assert sizes == [2, 0, None, None]
    assert len(list(read_annotated(str(tmp_path)))) == 2


@pytest.mark.parametrize("unknown", ["-", "- - - - -", "1.5 2.0 - male native"])
def test_one_unknown_speaker_spares_the_others(unknown, tmp_path):
    (tmp_path / "a.coref").write_text(COREF.replace("</TEXT>", "Yes\n</TEXT>"), encoding="utf-8")
    (tmp_path / "a.speaker").write_text(f"{unknown}\n2.0 3.0 Ivo male native\n")
    [record] = outcomes(tmp_path)
    assert [(record.document.text[a:b], who) for a, b, who in record.document.turns] == [
        ("Yes", "Ivo")
    ]


def test_whispers_output_folder_gives_each_recording_once(tmp_path):
    segments = [{"text": " Ann left.", "start": 0.0, "end": 1.0}]
    (tmp_path / "talk.json").write_text(json.dumps({"text": " Ann left.", "segments": segments}))
    for suffix in ("txt", "srt", "vtt", "tsv"):
        (tmp_path / f"talk.{suffix}").write_text("start\tend\ttext\n0\t1000\tAnn left.\n")
    (tmp_path / "news.json").write_text(JSONL, encoding="utf-8")
    (tmp_path / "news.tsv").write_text("id\ttext\nc\tMore.\n")
    assert ids(tmp_path) == ["a", "b", "c", "talk"]


class CachingStore(MemoryFileSystem):
    """Keeps each listing, as s3fs does."""

    protocol = "caching"

    @classmethod
    def _strip_protocol(cls, path):
        return super()._strip_protocol(path.removeprefix("caching://"))

    def ls(self, path, detail=True, **options):
        return self.dircache.setdefault(path, super().ls(path, detail=True))

    def invalidate_cache(self, path=None):
        self.dircache.clear()


def test_a_remote_folder_is_listed_anew_each_time(tmp_path):
    fsspec.register_implementation("caching", CachingStore, clobber=True)
    for names in (["a"], ["a", "b"]):
        MemoryFileSystem().pipe_file(f"/{tmp_path.name}/{names[-1]}.txt", b"Hi.")
        assert ids(f"caching://{tmp_path.name}") == names


@pytest.mark.parametrize("pattern", ["", "/*"])
def test_a_named_pipe_in_a_folder_is_a_failure(pattern, tmp_path):
    (tmp_path / "a.txt").write_text("Hi.")
    os.mkfifo(tmp_path / "b.jsonl")
    record, failure = outcomes(f"{tmp_path}{pattern}")
    assert (record.document.id, failure.document_id) == ("a", "b")
    assert "named pipe" in failure.reason


def zipped(name, content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


def tarred(name, content):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        (member := tarfile.TarInfo(name)).size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


PACKERS = {
    "a.jsonl.bz2": bz2.compress,
    "a.zip": lambda data: zipped("a.jsonl", data),
    "a.tar": lambda data: tarred("a.jsonl.gz", gzip.compress(data)),
    "a.tar.gz": lambda data: gzip.compress(tarred("a.zip", zipped("a.jsonl", data))),
}


@pytest.mark.parametrize("name", PACKERS)
def test_only_a_file_that_unpacks_out_of_all_proportion_is_refused(name, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_AT_ANY_RATIO", 50_000)
    (tmp_path / name).write_bytes(PACKERS[name]((b" " * 999 + b"\n") * 1000 * 3 + JSONL.encode()))
    monkeypatch.setattr(limits, "MAX_UNPACKING_RATIO", 100)
    with pytest.raises(CorefineryError, match="unpacks to over 100 times its size"):
        outcomes(tmp_path / name)
    row = json.dumps({"id": "a", "text": random.Random(0).randbytes(50_000).hex()})
    (tmp_path / name).write_bytes(PACKERS[name](row.encode()))
    assert ids(tmp_path / name) == ["a"]


def test_sigterm_leaves_no_unfinished_file(tmp_path):
    command = [sys.executable, "-m", "corefinery", "convert", "-", str(tmp_path / "out.jsonl")]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        while process.poll() is None and not any(tmp_path.iterdir()):
            time.sleep(0.05)
        time.sleep(0.1)
        process.terminate()
        assert process.wait() == 128 + signal.SIGTERM
    assert not any(tmp_path.iterdir())


SPAN = {"start": 0, "end": 3}
WHOLE_RECORDS = [
    {
        "id": "x", "status": "ok", "text": "Tom ran", "genre": "news", "split": "dev",
        "markup": "html", "date": "2024-03-01", "tags": ["a", {"b": 1}],
        "speakers": [{**SPAN, "speaker": "Ann"}],
        "clusters": [[{**SPAN, "text": "Tom", "head": SPAN, "entity_type": "p", "parts": [SPAN]}]],
        "appositions": [{"head": SPAN, "attribute": SPAN}],
        "trees": ["(S (NNP Tom))"],
        "layout": {
            "sentences": [[[0, 3]]], "breaks": [3],
            "syntax": [{"lemma": "a", "upos": "X", "xpos": "X", "head": -1, "deprel": "root"}],
        },
    },
    {
        "doc_key": "x", "sentences": [["Tom", "ran"]], "speakers": [["Ann", "Ann"]],
        "clusters": [[[0, 0], [1, 1]]], "genre": "news",
    },
    {
        "text": "tom ran", "language": "en",
        "segments": [{"text": "tom", "start": 0, "end": 1, "speaker": "Ann",
                      "words": [{"word": "tom", "start": 0.0, "end": 0.5}]}],
    },
]  # fmt: skip
BAD_VALUES = [
    "x\ud800", "\udc80", "", " ", "\0", "a\nb", None, True, -1, 2, 0.5, 10**400, float("nan"),
    float("inf"), [], [None], [[]], {}, {"\ud83d": 1}, ["\ud83d"],
]  # fmt: skip


def fields(value):
    """Every container within a JSON value, with each of its keys."""
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for key in keys:
        yield value, key
        yield from fields(value[key])


def test_any_bad_field_fails_its_own_record_at_most(tmp_path):
    generator, rows = random.Random(0), []
    for number in range(1000):
        row = json.loads(json.dumps(generator.choice(WHOLE_RECORDS))) | {"id": str(number)}
        for container, key in generator.sample(list(fields(row)), generator.choice([1, 1, 2])):
            container[key] = copy.deepcopy(generator.choice(BAD_VALUES))
        rows.append(row | ({"\ud800": 1} if number % 100 == 0 else {}))
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))

    found = outcomes(tmp_path / "in.jsonl")

    records = [each for each in found if isinstance(each, Record)]
    failures = [(f.document_id, f.place, f.reason) for f in found if isinstance(f, Failure)]
    assert len(found) == len(rows)
    assert min(len(records), len(pa.array(failures))) > 200
    documents = {record.document.digest(): record.document for record in records}
    assert TEXTS.validate_json(TEXTS.dump_json(documents)) == documents
    labels = [encode_annotation(r.document.id, r.annotation) for r in records if r.annotation]
    assert len(pa.Table.from_pylist(labels, ANNOTATIONS.schema)) > 100
    with collect_metadata() as metadata:
        for record in records:
            metadata.add(record.metadata)
        assert sum(len(columns[0]) for columns in metadata.batches()) == len(records)
    for suffix in OUTPUT_SUFFIXES:
        with open_writer(tmp_path / f"out{suffix}") as writer:
            for record in records:
                writer.write(record)
    assert len(outcomes(tmp_path / "out.jsonl")) == len(records)


@pytest.mark.parametrize("column", ["text", "title"])
def test_bytes_that_are_not_text_in_parquet_fail_their_own_row(column, tmp_path):
    damaged = pa.array([b"\xff", b"Hi."]).view(pa.string())
    pq.write_table(pa.table({"text": ["a", "b"], column: damaged}), tmp_path / "a.parquet")
    assert [type(each) for each in outcomes(tmp_path)] == [Failure, Record]
