"""From listings of files to documents: which files to read, unpacked, by which reader."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial

from corefinery import limits
from corefinery.document import Record, Split
from corefinery.errors import Failure
from corefinery.formats import archives
from corefinery.formats.inputs import ENCODING_REMEDY, InputFile, MalformedError, Omissions, Outcome
from corefinery.formats.locations import Entry, describe
from corefinery.formats.options import ReadOptions
from corefinery.formats.registry import READERS, FileName, recognise
from corefinery.formats.streams import Allowance, TooLargeError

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
    """Set inside an archive."""
    depth: int = 0

    def read(self, listings: Iterable[list[Entry]]) -> Iterator[Outcome]:
        for listing in listings:
            for entry, companions in self._choose(listing):
                yield from self._read_or_fail(entry, companions)

    def _choose(self, listing: list[Entry]) -> Iterator[tuple[Entry, dict[str, Entry]]]:
        """Each document's richest file, with its others."""
        groups: dict[object, list[tuple[FileName, Entry]]] = {}
        for position, entry in enumerate(listing):
            if kind := _reason_to_skip(entry):
                self.omissions.skip(kind, entry.place)
                continue
            name = FileName.of(entry.name)
            groups.setdefault(position if name.rank is None else name.stem, []).append(
                (name, entry)
            )
        for group in groups.values():
            asked = self.options.format
            group.sort(key=lambda file: (bool(asked) and file[0].format != asked, file[0].rank))
            yield group[0][1], {name.suffix: entry for name, entry in group[1:]}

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
            unread = dict(companions)
            openers = {
                s: partial(self._companion, s, companions, unread, stack) for s in companions
            }
            file = InputFile(name.stem, entry.place, stream, self.options, self.omissions, openers)
            split = _split_of(entry, name)
            for outcome in READERS[recognise(name, entry.place, stream.peek(), self.options)](file):
                is_split = split and isinstance(outcome, Record) and not outcome.split
                yield replace(outcome, split=split) if is_split else outcome  # type: ignore[arg-type]
            for other in unread.values():
                self.omissions.skip("files whose document was read in a richer format", other.place)

    def _companion(
        self, suffix: str, companions: dict[str, Entry], unread: dict[str, Entry], stack: ExitStack
    ) -> InputFile:
        entry = companions[suffix]
        unread.pop(suffix, None)
        opened: io.BufferedReader = stack.enter_context(entry.open())
        stream = archives.decompressed(opened, self.allowance or Allowance())
        return InputFile(entry.name, entry.place, stream, self.options, self.omissions, {})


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
