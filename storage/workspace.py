"""A folder or fsspec URL that holds artifacts.

Files get unique names and the manifest is written last, so a reader sees a whole artifact or none,
and nothing depends on a lock or on renaming in an object store.
"""

import os
import posixpath
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import compress
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

import fsspec
import pyarrow as pa
import pyarrow.parquet as pq
from fsspec.implementations.local import LocalFileSystem
from pydantic import ValidationError

from corefinery.core.batches import in_batches
from corefinery.core.errors import CorefineryError
from corefinery.core.tables import Row, Table, table_from_rows
from corefinery.formats.sources.locations import describe
from corefinery.storage.location import workspace_url
from corefinery.storage.manifests import (
    FORMAT_VERSION,
    Manifest,
    Stored,
    StoredFile,
    checksum,
    has_broken_seal,
    sealed,
)

MARKER = "workspace.json"
DATA, MANIFESTS, SCRATCH = "data", "manifests", "scratch"
_CHECKING_THREADS, _FILES_AT_ONCE = 4, 32
_ROWS_A_FILE = 100_000

StoredT = TypeVar("StoredT", bound=Stored)


class Marker(Stored):
    format_version: int = FORMAT_VERSION


class DamagedFileError(CorefineryError):
    """A stored file is not what its manifest says."""


class Workspace:
    """All paths are relative to its root, so it can be moved or copied."""

    def __init__(self, location: str | os.PathLike[str] | None = None) -> None:
        self.url = workspace_url(location)
        try:
            self.fs, self._root = fsspec.url_to_fs(self.url, use_listings_cache=False)
        except (ImportError, ValueError) as error:
            raise CorefineryError(f"{self.url}: cannot open this workspace: {error}") from error
        self.is_local = isinstance(self.fs, LocalFileSystem)

    def __reduce__(self) -> tuple[type["Workspace"], tuple[str]]:
        # Only the URL travels to a worker, which uses credentials of its own.
        return Workspace, (self.url,)

    @classmethod
    def open(cls, location: str | os.PathLike[str] | None = None) -> "Workspace":
        """Open a workspace that exists."""
        workspace = cls(location)
        marker = workspace._read_marker()
        if marker is None:
            raise CorefineryError(
                f"{workspace.url}: no workspace here. Make one with `corefinery run`, "
                "or name another with --workspace."
            )
        if marker.format_version > FORMAT_VERSION:
            raise CorefineryError(
                f"{workspace.url}: workspace format {marker.format_version} is newer than this "
                f"release reads ({FORMAT_VERSION}). Upgrade corefinery."
            )
        return workspace

    @classmethod
    def create(cls, location: str | os.PathLike[str] | None = None) -> "Workspace":
        """Open a workspace, making it first if there is none."""
        workspace = cls(location)
        if workspace.is_local and workspace.fs.isfile(workspace._root):
            raise CorefineryError(f"{workspace.url}: a workspace must be a folder, not a file.")
        if workspace._read_marker() is None:
            workspace.write_bytes(MARKER, Marker().model_dump_json().encode())
        return cls.open(location)

    def _read_marker(self) -> Marker | None:
        try:
            return self.read_json(MARKER, Marker)
        except OSError as error:
            cause = describe(error.__cause__ or error)
            raise CorefineryError(f"{self.url}: cannot open this workspace: {cause}") from error

    def locate(self, path: str) -> str:
        """The path as `self.fs` takes it."""
        return posixpath.join(self._root, path)

    @contextmanager
    def _store_errors(self) -> Iterator[None]:
        """A store's client has exceptions of its own, which must not pass for a document's."""
        try:
            yield
        except OSError:
            raise
        except Exception as error:
            raise OSError(f"{self.url} cannot be reached: {describe(error)}") from error

    def list_files(self, folder: str) -> dict[str, int]:
        """The size of every file under a folder, by path."""
        with self._store_errors():
            found = self.fs.find(self.locate(folder), detail=True)
        return {posixpath.relpath(name, self._root): info["size"] for name, info in found.items()}

    def write_bytes(self, path: str, content: bytes) -> None:
        """Write a whole file or nothing, as an object store does by itself."""
        if not self.is_local:
            with self._store_errors():
                self.fs.pipe_file(self.locate(path), content)
            return
        target = Path(self.locate(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f"{uuid4().hex}.partial")
        try:
            partial.write_bytes(content)
            partial.replace(target)
        except OSError as error:
            partial.unlink(missing_ok=True)
            raise OSError(error.errno, error.strerror, str(target)) from error

    def read_bytes(self, path: str) -> bytes:
        with self._store_errors():
            content: bytes = self.fs.cat_file(self.locate(path))
        return content

    def remove(self, path: str) -> None:
        with suppress(FileNotFoundError), self._store_errors():
            self.fs.rm_file(self.locate(path))

    def remove_folder(self, folder: str) -> None:
        with suppress(FileNotFoundError), self._store_errors():
            self.fs.rm(self.locate(folder), recursive=True)

    def write_json(self, path: str, value: Stored) -> None:
        self.write_bytes(path, sealed(value))

    def read_json(self, path: str, kind: type[StoredT]) -> StoredT | None:
        """None if the file is missing or damaged."""
        return next(iter(self.read_all_json([path], kind)), None)

    def read_all_json(self, paths: Iterable[str], kind: type[StoredT]) -> list[StoredT]:
        """Read files concurrently, leaving out the missing and the damaged."""
        located = [self.locate(path) for path in paths]
        whole = [None] * len(located)
        values = []
        with self._store_errors():
            for content in self.fs.cat_ranges(located, whole, whole, on_error="return"):
                with suppress(FileNotFoundError, ValidationError):
                    if isinstance(content, Exception):
                        raise content
                    if not has_broken_seal(content):
                        values.append(kind.model_validate_json(content))
        return values

    def read_folder_json(self, folder: str, kind: type[StoredT]) -> list[StoredT]:
        return list(self.stream_folder_json(folder, kind))

    def stream_folder_json(self, folder: str, kind: type[StoredT]) -> Iterator[StoredT]:
        paths = sorted(path for path in self.list_files(folder) if path.endswith(".json"))
        for batch in in_batches(paths, _FILES_AT_ONCE, lambda _: 1):
            yield from self.read_all_json(batch, kind)

    def commit(self, manifest: Manifest) -> Manifest:
        """Make an artifact exist, once all its files are written."""
        self.write_json(manifest_path(manifest.id), manifest)
        return manifest

    def manifest(self, artifact_id: str) -> Manifest | None:
        """An artifact's manifest, whatever the state of its files."""
        return self.read_json(manifest_path(artifact_id), Manifest)

    def manifests(self, stage: str = "") -> list[Manifest]:
        """The manifests of one stage, or of all."""
        return self.read_folder_json(f"{MANIFESTS}/{stage}", Manifest)

    def find(self, artifact_ids: Iterable[str]) -> list[Manifest]:
        """Those of the artifacts that exist and are intact."""
        return self.intact(self.read_all_json(map(manifest_path, artifact_ids), Manifest))

    def intact(self, manifests: Sequence[Manifest]) -> list[Manifest]:
        """Leave out the artifacts that have a deleted or changed file."""
        damaged = self.find_damaged(file for each in manifests for file in each.files())
        return [each for each in manifests if damaged.isdisjoint(each.files())]

    def find_damaged(self, files: Iterable[StoredFile]) -> set[StoredFile]:
        """This reads every file, since DuckDB checks no checksum of Parquet's own."""
        distinct = set(files)
        with ThreadPoolExecutor(_CHECKING_THREADS) as threads:
            return set(compress(distinct, threads.map(self._is_damaged, distinct)))

    def _is_damaged(self, file: StoredFile) -> bool:
        try:
            self.read_file(file)
        except DamagedFileError:
            return True
        return False

    def write_file(self, path: str, content: bytes, rows: int = 0) -> StoredFile:
        self.write_bytes(path, content)
        return StoredFile(path=path, size=len(content), checksum=checksum(content), rows=rows)

    def read_file(self, file: StoredFile) -> bytes:
        with suppress(FileNotFoundError):
            content = self.read_bytes(file.path)
            if checksum(content) == file.checksum:
                return content
        raise DamagedFileError(self.describe_damage(file.path))

    def describe_damage(self, path: str) -> str:
        return f"{self.url}/{path} is missing or damaged. Run the command that made it again."

    def write_table(self, table: Table, rows: pa.Table) -> StoredFile:
        """Write one Parquet file, which belongs to nothing until a manifest names it."""
        sink = pa.BufferOutputStream()
        pq.write_table(rows.select(table.schema.names).cast(table.schema), sink, compression="zstd")
        path = f"{DATA}/{table.name}/{uuid4().hex}.parquet"
        return self.write_file(path, sink.getvalue().to_pybytes(), rows.num_rows)

    def write_tables(self, tables: Mapping[Table, pa.Table]) -> dict[str, list[StoredFile]]:
        """Write one file a table, for a manifest's `tables`."""
        return {table.name: [self.write_table(table, rows)] for table, rows in tables.items()}

    def write_in_pieces(self, table: Table, rows: pa.Table) -> list[StoredFile]:
        """For a table that grows with the corpus: writing a file takes several times its size."""
        starts = range(0, max(len(rows), 1), _ROWS_A_FILE)
        return [self.write_table(table, rows.slice(start, _ROWS_A_FILE)) for start in starts]

    def write_rows(self, rows: Mapping[Table, Sequence[Row]]) -> dict[str, list[StoredFile]]:
        """The same from plain rows."""
        return self.write_tables({table: table_from_rows(rows[table], table) for table in rows})

    def read_table(
        self, table: Table, files: Iterable[StoredFile], columns: list[str] | None = None
    ) -> pa.Table:
        parts = [
            pq.ParquetFile(pa.BufferReader(self.read_file(file))).read(columns, use_threads=False)
            for file in files
        ]
        if parts:
            return pa.concat_tables(parts)
        return table.schema.empty_table().select(columns or table.schema.names)

    def read(self, manifest: Manifest, table: Table, columns: list[str] | None = None) -> pa.Table:
        """One of an artifact's tables, whole."""
        return self.read_table(table, manifest.tables.get(table.name, ()), columns)


def manifest_path(artifact_id: str) -> str:
    return f"{MANIFESTS}/{artifact_id}.json"
