"""Recognise a file's format by its name and first bytes, and load that format's reader."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pkgutil import resolve_name

from corefinery.formats.inputs import ENCODING_REMEDY, InputFile, MalformedError, Outcome
from corefinery.formats.options import ReadOptions
from corefinery.formats.registry import ALWAYS_OPENED, READERS, SIGNATURES, SUFFIXES, FormatName
from corefinery.formats.sources.archives import COMPRESSION_SUFFIX

Reader = Callable[[InputFile], Iterator[Outcome]]


_RANKS = {suffix: rank for rank, suffix in enumerate(SUFFIXES)}
_SUFFIX = re.compile(f"(?<=[^/])({'|'.join(map(re.escape, filter(None, SUFFIXES)))})$", re.I)
_TEXT_NAME = re.compile(r"[^.]*|.*\.(md|text|story|\d+)", re.I)

_NLTK_REUTERS_NAME = re.compile(r"(^|/)reuters/(training|test)/\d+$")
_SNIFFED_BYTES = 4096


@dataclass(frozen=True, slots=True)
class FileName:
    """A file's name, cut at the suffix that says its format."""

    stem: str
    """The path without a known extension."""
    suffix: str

    @classmethod
    def of(cls, name: str) -> "FileName":
        name = COMPRESSION_SUFFIX.sub("", name)
        suffix = _SUFFIX.search(name)
        return cls(name[: suffix.start()], suffix[0].lower()) if suffix else cls(name, "")

    @property
    def format(self) -> FormatName | None:
        return SUFFIXES[self.suffix]

    @property
    def rank(self) -> int:
        return _RANKS[self.suffix]

    @property
    def is_document(self) -> bool:
        """Whether files of this name and other such extensions are the same document."""
        return self.suffix not in ALWAYS_OPENED


def load_reader(format_name: FormatName) -> Reader:
    reader: Reader = resolve_name(f"corefinery.formats.readers.{READERS[format_name]}")
    return reader


def recognise(name: FileName, place: str, first_bytes: bytes, options: ReadOptions) -> FormatName:
    """The format that the user chose, or else the one that the name and first bytes point to."""
    if (
        options.format == "parquet"
        or name.format == "parquet"
        or first_bytes.startswith(b"PAR1\x15")
    ):
        return options.format or "parquet"
    text = (
        first_bytes[:_SNIFFED_BYTES].decode(options.encoding or "utf-8", "replace").lstrip("\ufeff")
    )
    found = options.format or _by_name_and_content(name, place, text)
    if found is None and not first_bytes:
        raise MalformedError("is empty")
    if found is None:
        known = ", ".join(READERS)
        raise MalformedError(f"unknown format; choose one with --format: {known}")
    # UTF-16 without a byte-order mark is valid UTF-8, with every other character a NUL.
    if text.count("\0") * 10 > len(text):
        raise MalformedError(f"is binary, or text in another encoding; {ENCODING_REMEDY}")
    return found


def _by_name_and_content(name: FileName, place: str, text: str) -> FormatName | None:
    # People put anything in a `.txt`, and `.conll` is used for CoNLL-U too.
    if name.format not in (None, "text", "conll2012"):
        return name.format
    for found, signature in SIGNATURES.items():
        if re.match(signature, text):
            return found
    if _NLTK_REUTERS_NAME.search(place):
        return "reuters-nltk"
    if name.suffix == ".sgm" and "<DOC" in text:
        return "ace"
    is_text = not name.suffix and _TEXT_NAME.fullmatch(posixpath.basename(name.stem))
    return "text" if is_text else name.format
