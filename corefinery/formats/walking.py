"""From listings of files to documents: which files to read, unpacked, by which reader."""

import io
import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace

from corefinery.core import limits
from corefinery.core.document import Record, Split
from corefinery.core.errors import Failure
from corefinery.formats.inputs import ENCODING_REMEDY, InputFile, MalformedError, Omissions, Outcome
from corefinery.formats.options import ReadOptions
from corefinery.formats.recognition import FileName, load_reader, recognise
from corefinery.formats.registry import COMPANION_SUFFIXES
from corefinery.formats.sources import archives
from corefinery.formats.sources.locations import Entry, describe
from corefinery.formats.sources.streams import Allowance, TooLargeError

_HIDDEN = re.compile(r"(^|/)(\.(?!\./)|__MACOSX/|~\$|_SUCCESS$|Thumbs\.db$|desktop\.ini$)")
_DOCUMENTATION = re.compile(
    r"(^|/)(readme|licen[cs]e|copying|changelog)(\.(txt|md|rst|html|\d\w\w))?$"
    r"|\.dtd$|/(md5sums|filelist)$"
    # The lists that come with the Reuters corpora.
    r"|(^|/)reuters/(cats\.txt|stopwords)$|/(topic|region|industry)_codes\.txt$"
    r"|/(all-\w+-strings\.lc|cat-descriptions_\d+|feldman-cia-worldfactbook-data)\.txt$",
    re.I,
)
_OTHER_LAYER = re.compile(r"\.(ag\.xml|tab|onf|name|prop|sense|parallel|\w*_skel)$")
_ACE_DRAFT = re.compile(r"(^|/)(bc|bn|cts|nw|un|wl)/(fp1|fp2|adj)/")
_COMPANIONS = {suffix for suffixes in COMPANION_SUFFIXES.values() for suffix in suffixes}
_TRANSCRIPT_SUFFIXES = (".json", ".vtt", ".srt", ".tsv")
"""What Whisper writes for one recording, besides a `.txt`."""
_POORER = "copies of documents that were read in a richer format"

_SPLITS: dict[str, Split] = {
    "train": "train", "training": "train", "ace2_train": "train",
    "dev": "dev", "development": "dev", "valid": "dev", "validation": "dev",
    "test": "test", "ace2_devtest": "test",
}  # fmt: skip
_SPLIT_IN_FILE_NAME = re.compile(r"(?:^|-(?:coref)?ud-)(train|dev|test)(?:\.|$)")
_NAMED_LIKE_A_SPLIT = (".conllu", ".conll", ".v4_gold_conll", ".jsonl", ".jsonlines")


@dataclass(frozen=True)
class Walker:
    options: ReadOptions
    omissions: Omissions
    allowance: Allowance | None = None
    """The limit on unpacking, inside an archive."""
    depth: int = 0

    def read(self, listings: Iterable[list[Entry]]) -> Iterator[Outcome]:
        for listing in listings:
            namesakes: dict[str, list[Entry]] = {}
            for entry in listing:
                if kind := _reason_to_skip(entry):
                    self.omissions.skip(kind, entry.place)
                else:
                    namesakes.setdefault(FileName.of(entry.name).stem, []).append(entry)
            for entries in namesakes.values():
                if len(entries) == 1:
                    yield from self._read_or_fail(entries[0], {})
                else:
                    yield from self._read_once(entries)

    def _read_once(self, entries: list[Entry]) -> Iterator[Outcome]:
        """Read files that differ only in extension: each document from the richest that has it."""
        asked = self.options.format
        named = [(FileName.of(entry.name), entry) for entry in entries]
        named.sort(key=lambda file: (asked not in (None, file[0].format), file[0].rank))
        poorer = [(name, entry) for name, entry in named if name.is_document][1:]
        companions = {name.suffix: entry for name, entry in poorer}
        seen: set[str] = set()
        is_recording = False
        for name, entry in named:
            if (name, entry) in poorer:
                if name.suffix not in _COMPANIONS:
                    self.omissions.skip(_POORER, entry.place)
                continue
            if is_recording and name.suffix in _TRANSCRIPT_SUFFIXES:
                self.omissions.skip(_POORER, entry.place)
                continue
            earlier = frozenset(seen)
            for outcome in self._read_or_fail(entry, companions):
                if isinstance(outcome, Record):
                    seen.add(outcome.document.id)
                    is_whole = outcome.document.id == name.stem
                    is_recording |= is_whole and name.suffix in _TRANSCRIPT_SUFFIXES
                    if outcome.document.id in earlier:
                        self.omissions.skip(_POORER, outcome.place)
                        continue
                yield outcome

    def _read_or_fail(self, entry: Entry, companions: dict[str, Entry]) -> Iterator[Outcome]:
        place = entry.place
        try:
            yield from self._read_file(entry, companions)
            return
        except MalformedError as error:
            place, reason = f"{place}:{error.line}" if error.line else place, str(error)
        except TooLargeError as error:
            if self.depth:
                raise
            reason = str(error)
        except UnicodeError as error:
            reason = f"cannot be decoded ({describe(error)}); {ENCODING_REMEDY}"
        except archives.DAMAGE as error:
            reason = f"cannot be read: {describe(error)}"
        yield Failure(FileName.of(entry.name).stem, place, reason)

    def _read_file(self, entry: Entry, companions: dict[str, Entry]) -> Iterator[Outcome]:
        allowance = self.allowance or Allowance()
        with ExitStack() as stack:
            stream = archives.decompressed(stack.enter_context(entry.open()), allowance)
            if listings := archives.members(entry, stream, allowance):
                if self.depth == limits.MAX_ARCHIVE_DEPTH:
                    raise MalformedError(f"archives nest deeper than the limit of {self.depth}")
                yield from replace(self, allowance=allowance, depth=self.depth + 1).read(listings)
                return
            name = FileName.of(entry.name)
            found = recognise(name, entry.place, stream.peek(), self.options)
            beside = {
                suffix: self._input(other, stack.enter_context(other.open()))
                for suffix in COMPANION_SUFFIXES.get(found, ())
                if suffix != name.suffix
                and (other := companions.get(suffix) or _neighbour(entry, name, suffix))
            }
            file = InputFile(name.stem, entry.place, stream, self.options, self.omissions, beside)
            split = _split_of(entry, name)
            for outcome in load_reader(found)(file):
                if split and isinstance(outcome, Record) and not outcome.split:
                    outcome = replace(outcome, split=split)
                yield outcome

    def _input(self, entry: Entry, opened: io.BufferedReader) -> InputFile:
        stream = archives.decompressed(opened, self.allowance or Allowance())
        return InputFile(entry.name, entry.place, stream, self.options, self.omissions, {})


def _neighbour(entry: Entry, name: FileName, suffix: str) -> Entry | None:
    return entry.neighbour(posixpath.basename(name.stem) + suffix) if entry.neighbour else None


def _reason_to_skip(entry: Entry) -> str | None:
    if entry.is_chosen:
        return None
    if _HIDDEN.search(entry.name):
        return "hidden and system files"
    if _DOCUMENTATION.search(entry.place):
        return "documentation files"
    if _OTHER_LAYER.search(entry.name):
        return "files of other annotation layers"
    if _ACE_DRAFT.search(entry.name):
        return "files of ACE's earlier annotation passes"
    return None


def _split_of(entry: Entry, name: FileName) -> Split | None:
    """The split that a folder within the source names, or else a file such as `x-ud-dev.conllu`."""
    if entry.is_chosen:
        return None
    *folders, base = name.stem.lower().split("/")
    for folder in folders:
        if folder in _SPLITS:
            return _SPLITS[folder]
    named = name.suffix in _NAMED_LIKE_A_SPLIT and _SPLIT_IN_FILE_NAME.search(base)
    return _SPLITS[named[1]] if named else None
