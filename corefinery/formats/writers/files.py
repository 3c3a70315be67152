"""Write records to one file, whose extension picks the format, counting what it cannot hold."""

import gzip
import json
import signal
import sys
import tempfile
import threading
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from typing import IO, cast

from corefinery.core.document import Record
from corefinery.core.errors import CorefineryError
from corefinery.formats.metadata import with_metadata
from corefinery.formats.rows import row_from_record
from corefinery.formats.sources.locations import describe, redact
from corefinery.formats.writers.conllu import conllu_text
from corefinery.formats.writers.tokens import conll2012_text, jsonlines_text

OUTPUT_SUFFIXES = (".jsonl", ".parquet", ".conllu", ".conll", ".jsonlines")


class Writer:
    def __init__(self, write: Callable[[Record], object], losses: Counter[str]) -> None:
        self._write, self._losses = write, losses

    def write(self, record: Record) -> None:
        self._write(record)

    @property
    def losses(self) -> Counter[str]:
        """How many of each kind of thing the format could not hold."""
        return +self._losses


def output_suffix(path: str | Path) -> str:
    """The extension that names the format, under any `.gz`."""
    suffix = Path(str(path).lower().removesuffix(".gz")).suffix
    if suffix not in OUTPUT_SUFFIXES:
        known = ", ".join(OUTPUT_SUFFIXES)
        raise CorefineryError(
            f"{redact(str(path))}: unknown output format; end the name in {known}"
        )
    return suffix


@contextmanager
def open_writer(path: str | Path) -> Iterator[Writer]:
    suffix = output_suffix(path)
    losses: Counter[str] = Counter()
    with atomic_output(path) as output:
        if suffix == ".parquet":
            from corefinery.formats.writers.parquet import parquet_rows

            with parquet_rows(output) as write:
                yield Writer(write, losses)
            return
        formats: dict[str, Callable[[Record, Counter[str]], str]] = {
            ".jsonl": _jsonl_text,
            ".conllu": partial(conllu_text, entity_numbers=count(1)),
            ".conll": conll2012_text,
            ".jsonlines": jsonlines_text,
        }

        def write_text(record: Record) -> None:
            output.write(formats[suffix](record, losses).encode())
            if suffix != ".jsonl":
                losses["values of your own columns"] += len(
                    record.metadata.keys() - {"genre", "split"}
                )

        yield Writer(write_text, losses)


def _jsonl_text(record: Record, losses: Counter[str]) -> str:
    row = with_metadata(row_from_record(record), record.metadata)
    return json.dumps(row, ensure_ascii=False) + "\n"


@contextmanager
def atomic_output(path: str | Path) -> Iterator[IO[bytes]]:
    """A file or URL that appears only once it is complete, compressed if it ends in `.gz`."""
    target = _uploaded(str(path)) if "://" in str(path) else _renamed(path)
    with _unwinding_on_sigterm(), target as output:
        if str(path).lower().endswith(".gz"):
            with gzip.GzipFile("", "wb", 6, output, mtime=0) as packed:
                yield cast(IO[bytes], packed)
        else:
            yield output


@contextmanager
def _unwinding_on_sigterm() -> Iterator[None]:
    """By default the signal ends Python at once, which would leave the unfinished file."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


@contextmanager
def _renamed(path: str | Path) -> Iterator[IO[bytes]]:
    target = Path(path).expanduser().resolve()
    if target.is_dir():
        raise CorefineryError(f"{path}: is a folder; name a file to write")
    # Hidden, so that a source folder which also receives the output does not read it.
    unfinished = target.with_name(f".corefinery-{uuid.uuid4().hex[:12]}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        output = unfinished.open("xb")
    except OSError as error:
        raise CorefineryError(f"{path}: cannot be written: {error.strerror}") from None
    try:
        with output:
            yield output
        unfinished.replace(target)
    finally:
        unfinished.unlink(missing_ok=True)


@contextmanager
def _uploaded(url: str) -> Iterator[IO[bytes]]:
    from fsspec.core import url_to_fs

    with _naming_errors(url):
        fs, path = url_to_fs(url)
    with tempfile.TemporaryDirectory() as folder:
        local = Path(folder, "output")
        with local.open("wb") as output:
            yield output
        with _naming_errors(url):
            fs.put_file(str(local), path)


@contextmanager
def _naming_errors(url: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Each fsspec backend raises its own client's exceptions.
        raise CorefineryError(f"{redact(url)}: cannot be written: {describe(error)}") from None
