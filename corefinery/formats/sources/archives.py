"""Compressed files, zips and tars, read as streams. Nothing is unpacked under a member's name."""

import bz2
import gzip
import io
import lzma
import posixpath
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, groupby
from typing import Any

from corefinery.formats.inputs import MalformedError, printable
from corefinery.formats.sources.locations import Entry
from corefinery.formats.sources.streams import BUFFER_BYTES, Allowance, buffered, seekable

COMPRESSION_SUFFIX = re.compile(r"\.(gz|bz2|xz)$", re.I)
ARCHIVE_SUFFIX = re.compile(r"\.(zip|tar|tgz|tbz2|txz)$", re.I)
DAMAGE = (EOFError, OSError, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error)

_DECOMPRESSORS: dict[bytes, Callable[[io.BufferedReader], object]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d(1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_TAR_HELD_BYTES = 32 * 2**20
_TAR_HELD_MEMBERS = 10_000

Listings = Iterator[list[Entry]]


def decompressed(stream: io.BufferedReader, allowance: Allowance) -> io.BufferedReader:
    first_bytes = stream.peek()
    for magic, decompressor in _DECOMPRESSORS.items():
        if re.match(magic, first_bytes):
            # Bytes that are read ahead would count as packed, and put off a refusal.
            packed = buffered(stream, allowance.count_packed(), size=io.DEFAULT_BUFFER_SIZE)
            return buffered(decompressor(packed), allowance.spend)
    return stream


def members(entry: Entry, stream: io.BufferedReader, allowance: Allowance) -> Listings | None:
    """An archive's files, folder by folder; None for any other file."""
    first_bytes = stream.peek()
    name = COMPRESSION_SUFFIX.sub("", entry.name)
    suffix = ARCHIVE_SUFFIX.search(name)
    # Ids do not depend on the archive's name, unless it is one of several in a folder.
    prefix = "" if entry.is_chosen else ARCHIVE_SUFFIX.sub("", name)

    def member(path: str, opener: Callable[[], object]) -> Entry:
        path = printable(posixpath.normpath(path.replace("\\", "/")).lstrip("/"))
        opened = partial(_open_member, opener)
        return Entry(posixpath.join(prefix, path), f"{entry.place}/{path}", opened)

    # Word and Excel files are zips too, and are better named as unknown formats.
    is_bare = "." not in posixpath.basename(name)
    if (suffix and suffix[1].lower() == "zip") or (
        is_bare and first_bytes.startswith(b"PK\x03\x04")
    ):
        return _zip_members(stream, allowance, member)
    if suffix or first_bytes[257:263] in (b"ustar\0", b"ustar "):
        return _tar_members(stream, allowance, member)
    return None


@contextmanager
def _open_member(opener: Callable[[], object]) -> Iterator[io.BufferedReader]:
    try:
        source = opener()
    except (NotImplementedError, RuntimeError):
        raise MalformedError("is encrypted or packed in an unusual way; unpack it first") from None
    yield buffered(source)


def _zip_members(
    stream: io.BufferedReader,
    allowance: Allowance,
    member: Callable[[str, Callable[[], object]], Entry],
) -> Listings:
    with seekable(stream) as source, zipfile.ZipFile(source) as archive:
        files = [info for info in archive.infolist() if not info.is_dir()]
        allowance.count_packed()(source.seek(0, io.SEEK_END))
        # zipfile never returns more of a member than the size that the index states.
        allowance.spend(sum(info.file_size for info in files))
        entries = [member(info.filename, partial(archive.open, info)) for info in files]
        entries.sort(key=lambda entry: posixpath.split(entry.name))
        for _, siblings in groupby(entries, lambda entry: posixpath.dirname(entry.name)):
            yield list(siblings)


def _tar_members(
    stream: io.BufferedReader,
    allowance: Allowance,
    member: Callable[[str, Callable[[], object]], Entry],
) -> Listings:
    """List a tar's files, folder by folder.

    A tar is read once, in order, so a folder's small files are held back to find their pairs.
    """
    held: dict[str, list[Entry]] = {}
    held_bytes = held_members = 0
    count_packed = allowance.count_packed()
    try:
        with tarfile.open(fileobj=stream, mode="r|") as archive:
            while info := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]
                if info.isdir():
                    continue
                allowance.require(info.size)
                count_packed(info.size)
                folder = posixpath.dirname(info.name)
                is_full = held_bytes > _TAR_HELD_BYTES or held_members > _TAR_HELD_MEMBERS
                yield from _release(held, keep_above=None if is_full else folder)
                if not held:
                    held_bytes = held_members = 0
                content = archive.extractfile(info) if info.isfile() else None
                if content is None:
                    yield [member(info.name, _refuse_link)]
                elif info.size > _TAR_HELD_BYTES:
                    yield [member(info.name, partial(archive.extractfile, info))]
                else:
                    entry = member(info.name, partial(io.BytesIO, content.read()))
                    held.setdefault(folder, []).append(entry)
                    held_bytes, held_members = held_bytes + info.size, held_members + 1
            _check_end(archive.fileobj)
    except DAMAGE:
        yield from _release(held, keep_above=None)
        raise
    yield from _release(held, keep_above=None)


def _check_end(rest: Any) -> None:
    """tarfile takes a damaged or missing header for the end, which is really a run of zeros."""
    chunks = iter(partial(rest.read, BUFFER_BYTES), b"")
    first = next(chunks, b"cut short")
    if any(chunk.strip(b"\0") for chunk in chain([first], chunks)):
        raise tarfile.ReadError("the archive is damaged or cut short")


def _release(held: dict[str, list[Entry]], keep_above: str | None) -> Listings:
    for folder in list(held):
        if keep_above is None or not f"{keep_above}/".startswith(f"{folder}/".lstrip("/")):
            yield sorted(held.pop(folder), key=lambda entry: entry.name)


def _refuse_link() -> object:
    raise MalformedError("is a link or a device, which an archive's reader does not follow")
