"""Byte streams: made peekable, held to the size limit, or made seekable."""

import io
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from corefinery.core import limits

BUFFER_BYTES = 2**16


class TooLargeError(Exception):
    """An archive unpacks to more than the limit. Nothing more of it is read."""


class Allowance:
    """What one archive may still unpack to, the archives inside it included."""

    def __init__(self) -> None:
        self._packed = self._unpacked = 0
        self._is_counting = False

    def count_packed(self) -> Callable[[int], None]:
        """Where an unpacker reports the bytes that it takes in. Only the outermost one's count."""

        def count(size: int) -> None:
            self._packed += size

        is_outermost, self._is_counting = not self._is_counting, True
        return count if is_outermost else lambda size: None

    def require(self, size: int) -> None:
        if self._unpacked + size > limits.MAX_UNPACKED_BYTES:
            limit = f"{limits.MAX_UNPACKED_BYTES:,} bytes"
            raise TooLargeError(f"unpacks to more than the limit of {limit}; split the archive")

    def spend(self, size: int) -> None:
        self.require(size)
        self._unpacked += size
        ratio = limits.MAX_UNPACKING_RATIO
        if self._unpacked > max(limits.UNPACKED_AT_ANY_RATIO, ratio * self._packed):
            raise TooLargeError(
                f"unpacks to over {ratio} times its size, which is the limit; "
                "if it really holds text, unpack it first"
            )


class _Adapter(io.RawIOBase):
    def __init__(self, source: Any, count: Callable[[int], None] | None, can_seek: bool) -> None:
        self._source, self._count, self._can_seek = source, count, can_seek
        # `read1` returns what has arrived, so a pipe's first lines do not wait for its last.
        self._read = getattr(source, "read1", source.read)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._read(min(len(buffer), 16 * BUFFER_BYTES))
        if self._count:
            self._count(len(data))
        buffer[: len(data)] = data
        return len(data)

    def seekable(self) -> bool:
        return self._can_seek

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return int(self._source.seek(offset, whence)) if self._can_seek else 0


def buffered(
    source: object,
    count: Callable[[int], None] | None = None,
    *,
    can_seek: bool = False,
    size: int = BUFFER_BYTES,
) -> io.BufferedReader:
    """Wrap anything with a `read` method. Closing the result leaves the source open.

    `count` is told the size of each read.
    """
    return io.BufferedReader(_Adapter(source, count, can_seek), size)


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
