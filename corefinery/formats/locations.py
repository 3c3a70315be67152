"""Where files lie: paths, folders, globs and fsspec URLs."""

import io
import os
import posixpath
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from corefinery.errors import CorefineryError
from corefinery.formats.inputs import printable
from corefinery.formats.streams import buffered

Opener = Callable[[], AbstractContextManager[io.BufferedReader]]

_GLOB = re.compile(r"[*?\[]")
_USER_INFO = re.compile(r"(?<=://)[^\s/]*@|(?<=://)[^\s/:@]+:(?!\d+/)[^\s@]*@")
_QUERY = re.compile(r"(://[^\s?]*)\?[^\s'\"]*=[^\s'\"]*")


@dataclass(frozen=True)
class Entry:
    """A file that is not yet open."""

    name: str
    """Its path within the source."""
    place: str
    open: Opener
    is_chosen: bool = False
    """Whether the user named this very file."""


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
            return [
                [Entry(printable(path.name), printable(source), partial(path.open, "rb"), True)]
            ]
    try:
        return _Tree(source).listings()
    except CorefineryError:
        raise
    except Exception as error:  # Each fsspec backend raises its own client's exceptions.
        raise CorefineryError(redact(f"{source}: cannot be opened: {describe(error)}")) from None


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
        self._is_local = isinstance(self._fs, LocalFileSystem)
        self._root = self._path.rstrip("/")
        self._shown_root = redact(source).rstrip("/")

    def listings(self) -> Iterable[list[Entry]]:
        if self._source.startswith(("http://", "https://")):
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
        return [[Entry(posixpath.basename(name) or "document", self._shown_root, opener, True)]]

    def _matches(self, matches: dict[str, dict[str, Any]]) -> Iterator[list[Entry]]:
        self._root, self._shown_root = _fixed_part(self._root), _fixed_part(self._shown_root)
        folders = {path for path, info in matches.items() if self._is_folder(info)}
        paths = [p for p in matches if not any(str(up) in folders for up in Path(p).parents)]
        files = sorted((path for path in paths if path not in folders), key=posixpath.split)
        for _, siblings in groupby(files, posixpath.dirname):
            yield [self._entry(path) for path in siblings]
        for folder in sorted(folders.intersection(paths)):
            yield from self._walk(folder, ())

    def _walk(self, folder: str, ancestors: tuple[str, ...]) -> Iterator[list[Entry]]:
        identity = os.path.realpath(folder) if self._is_local else folder.rstrip("/")
        if identity in ancestors:
            return
        try:
            listing = self._fs.ls(folder, detail=True)
        except OSError as error:
            yield [Entry(folder, self._entry(folder).place, partial(_raise, error))]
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
            with Path(path).open("rb") as stream:
                yield stream
            return
        is_web = self._source.startswith(("http://", "https://"))
        try:
            # Not every web server answers range requests, and a block size of 0 needs none.
            remote = self._fs.open(path, "rb", **({"block_size": 0} if is_web else {}))
        except Exception as error:
            raise OSError(describe(error)) from None
        with remote:
            yield buffered(remote, can_seek=not is_web and remote.seekable())


def _fixed_part(pattern: str) -> str:
    return posixpath.dirname(_GLOB.split(pattern)[0])


def _raise(error: OSError) -> AbstractContextManager[io.BufferedReader]:
    raise error
