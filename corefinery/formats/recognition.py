"""Recognise a file's format by its name and first bytes, and load that format's reader."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import get_args

from corefinery.core.markup import Markup
from corefinery.formats.inputs import ENCODING_REMEDY, InputFile, MalformedError, Outcome
from corefinery.formats.options import ReadOptions
from corefinery.formats.registry import (
    ALWAYS_OPENED,
    MARKUP_SUFFIXES,
    READERS,
    SIGNATURES,
    SUFFIXES,
    TABLE_FORMATS,
    FormatName,
)
from corefinery.formats.sources.archives import COMPRESSION_SUFFIX

Reader = Callable[[InputFile], Iterator[Outcome]]


_RANKS = {suffix: rank for rank, suffix in enumerate(SUFFIXES)}
_SUFFIX = re.compile(f"(?<=[^/])({'|'.join(map(re.escape, filter(None, SUFFIXES)))})$", re.I)
_TEXT_NAME = re.compile(r"[^.]*|.*\.(text|story|\d+)", re.I)

_WORD_NAME = re.compile(r"\.(doc[xm]?|odt|rtf)$", re.I)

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
    _refuse_office_files("" if options.format else name.stem + name.suffix, first_bytes)
    is_markup = options.format in get_args(Markup)
    if (
        options.format == "parquet"
        or name.format == "parquet"
        or first_bytes.startswith(b"PAR1\x15")
    ):
        return "parquet" if is_markup else options.format or "parquet"
    text = (
        first_bytes[:_SNIFFED_BYTES].decode(options.encoding or "utf-8", "replace").lstrip("\ufeff")
    )
    found = _by_name_and_content(name, place, text)
    if options.format and not (is_markup and found in TABLE_FORMATS):
        found = options.format
    if found is None and not first_bytes:
        raise MalformedError("is empty")
    if found is None:
        known = ", ".join(READERS)
        raise MalformedError(f"unknown format; choose one with --format: {known}")
    # UTF-16 without a byte-order mark is valid UTF-8, with every other character a NUL.
    if text.count("\0") * 10 > len(text):
        raise MalformedError(f"is binary, or text in another encoding; {ENCODING_REMEDY}")
    return found


def _refuse_office_files(name: str, first_bytes: bytes) -> None:
    remedy = "convert it to text, Markdown or HTML first, such as with"
    if first_bytes.startswith(b"%PDF-") or name.lower().endswith(".pdf"):
        raise MalformedError(f"is a PDF file; {remedy} pdftotext")
    if first_bytes.startswith(rb"{\rtf") or _WORD_NAME.search(name):
        raise MalformedError(f"is a Word file or the like; {remedy} pandoc")


def _by_name_and_content(name: FileName, place: str, text: str) -> FormatName | None:
    if not name.suffix and (found := MARKUP_SUFFIXES.get(posixpath.splitext(name.stem)[1].lower())):
        return found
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
