"""The formats that can be read, and how a file's name and first bytes point to one."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import get_args

from corefinery.formats.inputs import ENCODING_REMEDY, InputFile, MalformedError, Outcome
from corefinery.formats.options import FormatName, ReadOptions
from corefinery.formats.readers import (
    ace,
    conll2012,
    conllu,
    ctm,
    jsonl,
    ontonotes,
    penn,
    plain,
    reuters,
    tables,
)
from corefinery.formats.sources.archives import COMPRESSION_SUFFIX

Reader = Callable[[InputFile], Iterator[Outcome]]

READERS: dict[FormatName, Reader] = {
    "ace": ace.read_ace,
    "brackets": plain.read_brackets,
    "conll2012": conll2012.read_conll2012,
    "conllu": conllu.read_conllu,
    "csv": tables.read_csv,
    "ctm": ctm.read_ctm,
    "jsonl": jsonl.read_json,
    "jsonlines": jsonl.read_json,
    "ontonotes": ontonotes.read_ontonotes,
    "parquet": tables.read_parquet,
    "penn": penn.read_penn,
    "rcv1": reuters.read_rcv1,
    "reuters": reuters.read_reuters_sgml,
    "reuters-nltk": reuters.read_reuters_nltk,
    "text": plain.read_text,
    "tsv": tables.read_tsv,
}

# Richest first: of several files with one name, the earliest here is read.
_SUFFIXES: dict[str, FormatName | None] = {
    ".conllu": "conllu",
    ".apf.xml": "ace",
    ".sgm.apf.xml": "ace",
    ".sgm.tmx.rdc.xml": "ace",
    ".coref": "ontonotes",
    ".v4_gold_conll": "conll2012",
    ".gold_conll": "conll2012",
    ".v4_auto_conll": "conll2012",
    ".v9_auto_conll": "conll2012",
    ".auto_conll": "conll2012",
    ".conll": "conll2012",
    ".jsonlines": "jsonl",
    ".brackets": "brackets",
    ".parquet": "parquet",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".ctm": "ctm",
    ".ptb": "penn",
    ".mrg": "penn",
    ".parse": "penn",
    ".sgm": None,
    ".xml": None,
    ".csv": "csv",
    ".tsv": "tsv",
    ".txt": "text",
    ".speaker": None,
    "": None,
}
# These may hold other documents than a richer file of the same name, so they are opened anyway.
_ALWAYS_OPENED = {".parquet", ".jsonl", ".ndjson", ".json", ".ctm", ".xml", ".csv", ".tsv", ""}
COMPANION_SUFFIXES: dict[FormatName, tuple[str, ...]] = {
    "ace": (".sgm",),
    "conllu": (".ptb",),
    "ontonotes": (".parse", ".speaker"),
}
_RANKS = {suffix: rank for rank, suffix in enumerate(_SUFFIXES)}
_SUFFIX = re.compile(f"(?<=[^/])({'|'.join(map(re.escape, filter(None, _SUFFIXES)))})$", re.I)
_TEXT_NAME = re.compile(r"[^.]*|.*\.(md|text|story|\d+)", re.I)

_COMMENTS = r"\s*(?:#[^\n]*\n\s*)*?"
_SIGNATURES: dict[FormatName, re.Pattern[str]] = {
    "conll2012": re.compile(r"\s*#\s*begin document"),
    "conllu": re.compile(
        _COMMENTS + r"(# (newdoc|sent_id|global\.)|1(-\d+)?(\t[^\t\n]+){9}[\r\n])"
    ),
    "jsonl": re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:'),
    "penn": re.compile(r"\s*(\*x\*|\((S1|ROOT|TOP|S)?\s*\([A-Z][^\s()]*\s*(\(|[^\s()]+\)))"),
    "ontonotes": re.compile(r"\s*<DOC DOCNO="),
    "reuters": re.compile(r"\s*(<!DOCTYPE lewis|<REUTERS )"),
    "rcv1": re.compile(r"\s*(<[?!][^>]*>\s*)*<newsitem\b"),
    "ace": re.compile(r"\s*(<[?!][^>]*>\s*)*<source_file\b"),
}
_NLTK_REUTERS_NAME = re.compile(r"(^|/)reuters/(training|test)/\d+$")
_HEAD_BYTES = 4096


@dataclass(frozen=True, slots=True)
class FileName:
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
        return _SUFFIXES[self.suffix]

    @property
    def rank(self) -> int:
        return _RANKS[self.suffix]

    @property
    def is_document(self) -> bool:
        """Whether files of this name and other such extensions are the same document."""
        return self.suffix not in _ALWAYS_OPENED


def recognise(name: FileName, place: str, head: bytes, options: ReadOptions) -> FormatName:
    if options.format == "parquet" or name.format == "parquet" or head.startswith(b"PAR1\x15"):
        return options.format or "parquet"
    text = head[:_HEAD_BYTES].decode(options.encoding or "utf-8", "replace").lstrip("\ufeff")
    found = options.format or _by_name_and_content(name, place, text)
    if found is None and not head:
        raise MalformedError("is empty")
    if found is None:
        known = ", ".join(get_args(FormatName))
        raise MalformedError(f"unknown format; choose one with --format: {known}")
    # UTF-16 without a byte-order mark is valid UTF-8, with every other character a NUL.
    if text.count("\0") * 10 > len(text):
        raise MalformedError(f"is binary, or text in another encoding; {ENCODING_REMEDY}")
    return found


def _by_name_and_content(name: FileName, place: str, text: str) -> FormatName | None:
    # People put anything in a `.txt`, and `.conll` is used for CoNLL-U too.
    if name.format not in (None, "text", "conll2012"):
        return name.format
    for found, signature in _SIGNATURES.items():
        if signature.match(text):
            return found
    if _NLTK_REUTERS_NAME.search(place):
        return "reuters-nltk"
    if name.suffix == ".sgm" and "<DOC" in text:
        return "ace"
    is_text = not name.suffix and _TEXT_NAME.fullmatch(posixpath.basename(name.stem))
    return "text" if is_text else name.format
