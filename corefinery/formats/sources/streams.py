"""Byte streams: made peekable, held to the size limit, or made seekable."""

import io
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from corefinery.core import limits

BUFFER_BYTES = 2**16


class TooLargeError(Exception):
    """An archive unpacks to more than the limit. Nothing more of it is read."""


class Allowance:
    """What one archive may still unpack to, the archives inside it included."""

    def __init__(self) -> None:
        self._left = limits.MAX_UNPACKED_BYTES

    def require(self, size: int) -> None:
        if size > self._left:
            limit = f"{limits.MAX_UNPACKED_BYTES:,} bytes"
            raise TooLargeError(f"unpacks to more than the limit of {limit}; split the archive")

    def spend(self, size: int) -> None:
        self.require(size)
        self._left -= size


class _Adapter(io.RawIOBase):
    def __init__(self, source: Any, allowance: Allowance | None, can_seek: bool) -> None:
        self._source, self._allowance, self._can_seek = source, allowance, can_seek
        # `read1` returns what has arrived, so a pipe's first lines do not wait for its last.
        self._read = getattr(source, "read1", source.read)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._read(min(len(buffer), 16 * BUFFER_BYTES))
        if self._allowance:
            self._allowance.spend(len(data))
        buffer[: len(data)] = data
        return len(data)

    def seekable(self) -> bool:
        return self._can_seek

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return int(self._source.seek(offset, whence)) if self._can_seek else 0


def buffered(
    source: object, allowance: Allowance | None = None, *, can_seek: bool = False
) -> io.BufferedReader:
    """Wrap anything with a `read` method. Closing the result leaves the source open."""
    return io.BufferedReader(_Adapter(source, allowance, can_seek), BUFFER_BYTES)


@contextmanager
def seekable(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """The same bytes in a stream that can seek.

    Zip and Parquet keep their index at the end, so a pipe or a member goes to disk first.
    """
    if stream.seekable():
        yield stream
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        yield copy
