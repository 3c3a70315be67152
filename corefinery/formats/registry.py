"""The formats that can be read, and the suffixes and first characters that point to each.

To add one, write a function in `readers/` from an `InputFile` to its `Outcome`s, and name it in
`READERS` and `SUFFIXES`. This module imports no reader, so that listing the formats is quick.
"""

from typing import TYPE_CHECKING, Literal

READERS = {
    "ace": "ace:read_ace",
    "brackets": "plain:read_brackets",
    "conll2012": "conll2012:read_conll2012",
    "conllu": "conllu:read_conllu",
    "csv": "tables:read_csv",
    "ctm": "ctm:read_ctm",
    "html": "marked_up:read_html",
    "jsonl": "jsonl:read_json",
    "jsonlines": "jsonl:read_json",
    "markdown": "marked_up:read_markdown",
    "mdx": "marked_up:read_mdx",
    "ontonotes": "ontonotes:read_ontonotes",
    "parquet": "parquet:read_parquet",
    "penn": "penn:read_penn",
    "plain": "marked_up:read_plain",
    "rcv1": "reuters:read_rcv1",
    "reuters": "reuters:read_reuters_sgml",
    "reuters-nltk": "reuters:read_reuters_nltk",
    "srt": "subtitles:read_subtitles",
    "text": "plain:read_text",
    "tsv": "tables:read_tsv",
    "vtt": "subtitles:read_subtitles",
}
"""Each format's reader in `readers/`, as `module:function`."""

SUFFIXES: dict[str, str | None] = {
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
    ".vtt": "vtt",
    ".srt": "srt",
    ".sgm": None,
    ".xml": None,
    ".csv": "csv",
    ".tsv": "tsv",
    ".txt": "text",
    ".speaker": None,
    "": None,
}
"""The format that a suffix stands for; None where only the content can tell.

Richest first: of several files with one name, the earliest here is read.
"""

MARKUP_SUFFIXES = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".mdx": "mdx",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
}
"""These stay in a document's id, so `index.md` and `index.html` are two documents."""

TABLE_FORMATS = ("csv", "jsonl", "parquet", "tsv")
"""For these, a markup language as `--format` is that of the text column."""

ALWAYS_OPENED = {".parquet", ".jsonl", ".ndjson", ".json", ".ctm", ".xml", ".csv", ".tsv", ""}
"""Suffixes of files that may hold other documents than a richer file of the same name."""

COMPANION_SUFFIXES: dict[str, tuple[str, ...]] = {
    "ace": (".sgm",),
    "conllu": (".ptb",),
    "ontonotes": (".parse", ".speaker"),
}
"""The files beside a document that its reader is given too."""

_COMMENTS = r"\s*(?:#[^\n]*\n\s*)*?"
SIGNATURES = {
    "conll2012": r"\s*#\s*begin document",
    "conllu": _COMMENTS + r"(# (newdoc|sent_id|global\.)|1(-\d+)?(\t[^\t\n]+){9}[\r\n])",
    "jsonl": r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:',
    "penn": r"\s*(\*x\*|\((S1|ROOT|TOP|S)?\s*\([A-Z][^\s()]*\s*(\(|[^\s()]+\)))",
    "ontonotes": r"\s*<DOC DOCNO=",
    "reuters": r"\s*(<!DOCTYPE lewis|<REUTERS )",
    "rcv1": r"\s*(<[?!][^>]*>\s*)*<newsitem\b",
    "ace": r"\s*(<[?!][^>]*>\s*)*<source_file\b",
    "vtt": r"\s*WEBVTT\s",
    "srt": r"\s*\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->",
}
"""Patterns for how a file begins, tried in this order where its suffix leaves the format open."""

if TYPE_CHECKING:
    FormatName = str
else:
    # Validation, JSON schemas and `--help` list the names. A type checker cannot follow this.
    FormatName = Literal[*READERS]
