"""What every reader is given, and how it says that something is wrong."""

import io
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from corefinery.core import limits
from corefinery.core.document import Record
from corefinery.core.errors import Failure
from corefinery.formats.options import ReadOptions

Outcome = Record | Failure
Line = tuple[int, str]

ENCODING_REMEDY = "name the file's encoding with --encoding, such as cp1252 or utf-16"
_UNDECODED = re.compile("[\udc80-\udcff]")


class MalformedError(Exception):
    """A file or record that breaks its format."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(reason)
        self.line = line


@dataclass
class Omissions:
    """What a source holds and reading leaves out."""

    skipped: Counter[str] = field(default_factory=Counter)
    """Files and mentions, by kind. Every command reports these."""
    examples: dict[str, str] = field(default_factory=dict)
    layers: Counter[str] = field(default_factory=Counter)
    """Annotation that documents have no room for. It matters only when converting."""

    def skip(self, kind: str, place: str, count: int = 1) -> None:
        if count:
            self.skipped[kind] += count
            self.examples.setdefault(kind, place)


@dataclass(frozen=True)
class InputFile:
    id: str
    """The path within the source, without its extension: the id of a document that states none."""
    place: str
    stream: io.BufferedReader
    options: ReadOptions
    omissions: Omissions
    companions: Mapping[str, "InputFile"]
    """The same document's other files, by extension."""

    def at(self, line: int | None) -> str:
        return f"{self.place}:{line}" if line else self.place

    def data(self) -> bytes:
        # A read sets aside all that it asks for, which takes longer than reading a small file.
        data = self.stream.read(io.DEFAULT_BUFFER_SIZE)
        if len(data) == io.DEFAULT_BUFFER_SIZE:
            data += self.stream.read(limits.MAX_RECORD_BYTES)
        if len(data) > limits.MAX_RECORD_BYTES:
            raise MalformedError(f"is over the limit of {limits.MAX_RECORD_BYTES:,} bytes")
        return data

    def text(self, encoding: str = "utf-8") -> str:
        """The whole file, with its line ends as they are."""
        return self.decode(self.data(), encoding)

    def decode(self, data: bytes, encoding: str) -> str:
        """`encoding` applies unless the user named one."""
        text = data.decode(self._encoding(encoding), errors="surrogateescape")
        check_decoded(text)
        return text

    def lines(self, encoding: str = "utf-8") -> Iterator[Line]:
        """Numbered lines with their ends. Pass them through `check_decoded`, record by record."""
        reader = io.TextIOWrapper(self.stream, self._encoding(encoding), "surrogateescape", "")
        limit = limits.MAX_RECORD_BYTES
        for number, line in enumerate(iter(lambda: reader.readline(limit), ""), start=1):
            if len(line) == limit:
                raise MalformedError(f"a line is over the limit of {limit:,} bytes", number)
            # Files that were joined with `cat` have a byte-order mark at each joint.
            yield number, line.removeprefix("\ufeff")

    def attempt(self, document_id: str, line: int | None, build: Callable[[], Record]) -> Outcome:
        """Build one record, so that damage to it spares the rest of the file."""
        try:
            return build()
        except MalformedError as error:
            return Failure(printable(document_id), self.at(error.line or line), str(error))

    def _encoding(self, default: str) -> str:
        encoding = self.options.encoding or default
        return "utf-8-sig" if encoding == "utf-8" else encoding


def check_decoded(text: str, first_line: int = 1) -> None:
    if not text.isascii() and (found := _UNDECODED.search(text)):
        line = first_line + text.count("\n", 0, found.start())
        byte = ord(found[0]) - 0xDC00
        raise MalformedError(f"byte 0x{byte:02x} cannot be decoded; {ENCODING_REMEDY}", line)


def check_length(lines: list[Line]) -> None:
    """Stop collecting a document that has more lines than a text may have characters."""
    if len(lines) > limits.MAX_DOCUMENT_CHARACTERS:
        limit = f"{limits.MAX_DOCUMENT_CHARACTERS:,} characters"
        raise MalformedError(f"a document is over the limit of {limit}; split it", lines[0][0])


def printable(text: str) -> str:
    """Spell out undecoded bytes, which neither a terminal nor Parquet accepts."""
    return text.encode(errors="backslashreplace").decode()
