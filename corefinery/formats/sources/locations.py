"""Where files lie: paths, folders, globs and fsspec URLs."""

import io
import os
import posixpath
import re
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from corefinery.core.errors import CorefineryError
from corefinery.formats.inputs import printable
from corefinery.formats.sources.streams import buffered

Opener = Callable[[], AbstractContextManager[io.BufferedReader]]

_GLOB = re.compile(r"[*?\[]")
# A password may hold a slash, so only a port number tells `host:80/a@b` from `user:80x/a@host`.
_USER_INFO = re.compile(r"(?<=://)(?:[^\s/:@]+:(?!:|\d+/)[^\s@]*@)?(?:[^\s/]*@)?")
_QUERY = re.compile(r"(://[^\s?]*)\?[^\s'\"]*(?<![:,])")


@dataclass(frozen=True)
class Entry:
    """A file that is not yet open."""

    name: str
    """Its path within the source."""
    place: str
    open: Opener
    is_chosen: bool = False
    """Whether the user named this very file."""
    neighbour: "Callable[[str], Entry | None] | None" = None
    """Finds another file of its folder by name, where the source lists only part of the folder."""


def redact(text: str) -> str:
    """Take passwords and signed queries out of any URL in a place or message."""
    return _QUERY.sub(r"\1", _USER_INFO.sub("", text))


def locate(source: str) -> Iterable[list[Entry]]:
    """A source's files, folder by folder. A wrong path raises at once; the rest is lazy."""
    if source == "-":
        return [[Entry("stdin", "standard input", lambda: buffered(sys.stdin.buffer), True)]]
    if not source:
        raise CorefineryError("the source is empty; give a file, folder, glob or URL")
    if "://" not in source:
        path = Path(source).expanduser()
        if path.exists() and not path.is_dir():
            return [[_local_file(path)]]
    try:
        return _Tree(source).listings()
    except CorefineryError:
        raise
    except Exception as error:  # Each fsspec backend raises its own client's exceptions.
        raise CorefineryError(redact(f"{source}: cannot be opened: {describe(error)}")) from None


def _local_file(path: Path) -> Entry:
    """A local file's entry, made without fsspec, which is slow to import and opens no pipe."""

    def neighbour(name: str) -> Entry | None:
        return _local_file(other) if (other := path.with_name(name)).is_file() else None

    opener = partial(_open_local, str(path))
    return Entry(printable(path.name), printable(str(path)), opener, True, neighbour)


@contextmanager
def _open_local(path: str) -> Iterator["io.BufferedReader[Any]"]:
    """Open a file, and check afterwards that it did not change.

    A file that is rewritten meanwhile would read as parts of two versions, or end early.
    """
    # A reader may close the stream, so the descriptor is held apart from it.
    with io.FileIO(path) as file, open(file.fileno(), "rb", closefd=False) as stream:
        before = os.fstat(file.fileno())
        yield stream
        after = os.fstat(file.fileno())
    has_changed = (before.st_size, before.st_mtime_ns) != (after.st_size, after.st_mtime_ns)
    if has_changed and stat.S_ISREG(before.st_mode):
        raise CorefineryError(
            f"{printable(path)}: changed while it was being read; "
            "run the command again once nothing is writing to it"
        )


def describe(error: BaseException) -> str:
    reason = getattr(error, "strerror", None) or str(error) or type(error).__name__
    return redact(" ".join(reason.split()))


class _Tree:
    def __init__(self, source: str) -> None:
        from fsspec.core import url_to_fs
        from fsspec.implementations.local import LocalFileSystem, make_path_posix

        self._source = source
        self._fs, self._path = (
            url_to_fs(source) if "://" in source else (LocalFileSystem(), make_path_posix(source))
        )
        # fsspec keeps a file system, and its listings, for as long as the process lives.
        self._fs.invalidate_cache()
        self._is_local = isinstance(self._fs, LocalFileSystem)
        self._is_web = source.startswith(("http://", "https://"))
        self._root = self._path.rstrip("/")
        self._shown_root = redact(source).rstrip("/")

    def listings(self) -> Iterable[list[Entry]]:
        if self._is_web:
            self._fs.info(self._path)
            return self._single(unquote(urlsplit(self._path).path))
        if self._fs.isdir(self._path):
            return self._walk(self._path, ())
        if self._fs.isfile(self._path):
            return self._single(self._path)
        if _GLOB.search(self._source) and (matches := self._fs.glob(self._path, detail=True)):
            return self._matches(matches)
        problem = "nothing matches" if _GLOB.search(self._source) else "no such file or folder"
        raise CorefineryError(
            f"{redact(self._source)}: {problem}; give a file, folder, glob, URL, or one of "
            "sample, reuters-21578, gum, ontogum, litbank"
        )

    def _single(self, name: str) -> list[list[Entry]]:
        opener = partial(self._open, self._path)
        neighbour = None if self._is_web else partial(self._neighbour, self._path)
        name = posixpath.basename(name) or "document"
        return [[Entry(name, self._shown_root, opener, True, neighbour)]]

    def _neighbour(self, path: str, name: str) -> Entry | None:
        other = posixpath.join(posixpath.dirname(path), name)
        return Entry(name, name, partial(self._open, other)) if self._fs.isfile(other) else None

    def _matches(self, matches: dict[str, dict[str, Any]]) -> Iterator[list[Entry]]:
        self._root, self._shown_root = _fixed_part(self._root), _fixed_part(self._shown_root)
        folders = {path for path, info in matches.items() if self._is_folder(info)}
        paths = [p for p in matches if not any(str(up) in folders for up in Path(p).parents)]
        files = sorted((path for path in paths if path not in folders), key=posixpath.split)
        for _, siblings in groupby(files, posixpath.dirname):
            yield [
                replace(self._entry(path), neighbour=partial(self._neighbour, path))
                for path in siblings
            ]
        for folder in sorted(folders.intersection(paths)):
            yield from self._walk(folder, ())

    def _walk(self, folder: str, ancestors: tuple[str, ...]) -> Iterator[list[Entry]]:
        identity = os.path.realpath(folder) if self._is_local else folder.rstrip("/")
        if identity in ancestors:
            return
        try:
            listing = self._fs.ls(folder, detail=True)
        except Exception as error:
            yield [replace(self._entry(folder), open=partial(_raise, OSError(describe(error))))]
            return
        children = sorted((info["name"], self._is_folder(info)) for info in listing)
        del listing
        # A hidden folder is listed as if it were a file, to be skipped and reported as one.
        folders = [p for p, is_folder in children if is_folder and Path(p).name[:1] != "."]
        left_out = {*folders, folder.rstrip("/") + "/"}
        yield [self._entry(path) for path, _ in children if path not in left_out]
        for child in folders:
            yield from self._walk(child, (*ancestors, identity))

    def _is_folder(self, info: dict[str, Any]) -> bool:
        return bool(
            Path(info["name"]).is_dir() if info.get("islink") else info["type"] == "directory"
        )

    def _entry(self, path: str) -> Entry:
        name = printable(path.removeprefix(self._root).lstrip("/"))
        place = posixpath.join(printable(self._shown_root), name)
        return Entry(name, place, partial(self._open, path))

    @contextmanager
    def _open(self, path: str) -> Iterator[io.BufferedReader]:
        if self._is_local:
            # Opening a pipe waits for a writer. One that the user names does not come this way.
            if not stat.S_ISREG(Path(path).stat().st_mode):
                raise OSError("it is a named pipe, a socket or a device; move it away")
            with _open_local(path) as stream:
                yield stream
            return
        try:
            # Not every web server answers range requests, and a block size of 0 needs none.
            remote = self._fs.open(path, "rb", **({"block_size": 0} if self._is_web else {}))
        except Exception as error:
            raise OSError(describe(error)) from None
        with remote:
            yield buffered(_RemoteFile(remote), can_seek=not self._is_web and remote.seekable())


class _RemoteFile:
    """Turns a client's own exceptions, such as for a dropped connection, into OSError."""

    def __init__(self, file: Any) -> None:
        self._file = file
        self.seek = file.seek

    def read(self, size: int) -> bytes:
        try:
            return bytes(self._file.read(size))
        except Exception as error:
            raise OSError(describe(error)) from None


def _fixed_part(pattern: str) -> str:
    return posixpath.dirname(_GLOB.split(pattern)[0])


def _raise(error: OSError) -> AbstractContextManager[io.BufferedReader]:
    raise error
