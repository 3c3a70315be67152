"""Reads the user's table of facts about names: CSV, TSV, JSONL or Parquet."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import TypeVar
from unicodedata import normalize

import pyarrow as pa
import pyarrow.parquet as pq

from corefinery.core.errors import CorefineryError
from corefinery.formats.inputs import ENCODING_REMEDY, InputFile, MalformedError, Omissions
from corefinery.formats.options import DEFAULT_OPTIONS
from corefinery.formats.readers.jsonl import json_rows
from corefinery.formats.readers.tables import delimited_rows
from corefinery.formats.sources import archives
from corefinery.formats.sources.locations import describe, locate, redact
from corefinery.formats.sources.streams import Allowance, TooLargeError, seekable
from corefinery.knowledge.classes import SemanticClass
from corefinery.knowledge.facts import Fact, Facts, spelling
from corefinery.knowledge.names import Pronouns

logger = logging.getLogger(__name__)
Value = TypeVar("Value")

_COLUMNS = {
    "name": "name", "alias": "alias", "aliases": "alias", "type": "type", "pronouns": "pronouns",
    "pronoun": "pronouns", "description": "description", "descriptions": "description",
}  # fmt: skip
_TYPE_WORDS = {
    SemanticClass.PERSON: "person per people human",
    SemanticClass.ORGANIZATION: "organization organisation org company",
    SemanticClass.LOCATION: "location place loc gpe country city facility fac",
    SemanticClass.OTHERS: "other others product event thing object misc",
}
_TYPES = {word: kind for kind, words in _TYPE_WORDS.items() for word in words.split()}
_PRONOUN_WORDS: dict[Pronouns, str] = {
    "he": "he him his", "she": "she her hers", "they": "they them their theirs", "it": "it its",
}  # fmt: skip
_PRONOUNS = {word: kind for kind, words in _PRONOUN_WORDS.items() for word in words.split()}
_ALLOWED = {"type": "person, organization, location or other", "pronouns": "he, she, they or it"}
_BETWEEN_ALIASES = re.compile(r"[;|\n]")
_NUMBERING = re.compile(r"[\s_.]*\d+$")
_OPENS_JSON = re.compile(rb"(\xef\xbb\xbf)?\s*(\[\s*)?\{")
_AS_UTF8 = "save the file as UTF-8"


def read_facts(source: str) -> Facts:
    """Read one file or URL. Any row that is wrong or contradicts another raises CorefineryError."""
    unread: set[str] = set()
    facts = _read(source, unread)
    if unread:
        logger.warning("%s: these columns state no facts: %r", redact(source), sorted(unread))
    return facts


def check_facts(source: str) -> None:
    """Raise what `read_facts` would, and leave its warning to it."""
    _read(source, set())


def _read(source: str, unread: set[str]) -> Facts:
    entries = [entry for listing in locate(source) for entry in listing]
    if len(entries) != 1:
        raise CorefineryError(f"{redact(source)}: holds {len(entries)} files; name one of facts")
    [entry] = entries
    try:
        with entry.open() as opened:
            stream = archives.decompressed(opened, Allowance())
            file = InputFile(entry.name, entry.place, stream, DEFAULT_OPTIONS, Omissions(), {})
            return _gather(_rows(file), entry.place, unread)
    except MalformedError as error:
        place = f"{entry.place}:{error.line}" if error.line else entry.place
        cause = str(error).replace(ENCODING_REMEDY, _AS_UTF8)
        raise CorefineryError(f"{place}: {cause}") from None
    except (TooLargeError, pa.ArrowException, *archives.DAMAGE) as error:
        raise CorefineryError(f"{entry.place}: cannot be read: {describe(error)}") from None


def _rows(file: InputFile) -> Iterator[tuple[int | None, object]]:
    """Each row, with its line where it has one."""
    opening = file.stream.peek()
    if opening.startswith(b"PAR1"):
        with seekable(file.stream) as stream:
            return ((None, row) for row in pq.ParquetFile(stream).read().to_pylist())
    if b"\0" in opening:
        raise MalformedError("is not UTF-8 text; save it as CSV UTF-8, TSV, JSONL or Parquet")
    if _OPENS_JSON.match(opening):
        return json_rows(file)
    remedy = "a table of facts needs a header row with that column"
    return delimited_rows(file, "\t" if ".tsv" in file.id.lower() else ",", "name", remedy)


def _gather(rows: Iterable[tuple[int | None, object]], place: str, unread: set[str]) -> Facts:
    facts: dict[str, Fact] = {}
    owners: dict[str, tuple[str, int]] = {}
    """For each alias's spelling, that of its name, and its row."""
    for count, (line, row) in enumerate(rows, start=1):
        number = line or count
        try:
            if (fact := _read_row(row, unread)) is None:
                continue
            spelled = spelling(fact.name)
            facts[spelled] = _merged(facts[spelled], fact) if spelled in facts else fact
            for alias in fact.aliases:
                owner, earlier = owners.setdefault(spelling(alias), (spelled, number))
                if owner != spelled:
                    raise MalformedError(
                        f"the alias {alias!r} of {fact.name!r} is also one of "
                        f"{facts[owner].name!r}, in row {earlier}; keep it for one name"
                    )
        except MalformedError as error:
            cause = str(error).replace(ENCODING_REMEDY, _AS_UTF8)
            raise CorefineryError(f"{place}, row {number}: {cause}") from None
    _fold_aliases(facts, owners, place)
    if not facts:
        raise MalformedError("holds no facts; give a row with a name under the header")
    return Facts(facts.values())


def _fold_aliases(facts: dict[str, Fact], owners: dict[str, tuple[str, int]], place: str) -> None:
    """Where an alias also has rows as a name, what they state is of the name that it stands for."""
    folded_into: dict[str, str] = {}
    for alias, (owner, number) in owners.items():
        while owner in folded_into:
            owner = folded_into[owner]
        if alias in facts and alias != owner:
            other = facts.pop(alias)
            try:
                facts[owner] = _merged(facts[owner], other)
            except MalformedError as error:
                cause = f"the alias {other.name!r} is also a name of its own, so {error}"
                raise CorefineryError(f"{place}, row {number}: {cause}") from None
            folded_into[alias] = owner


def _read_row(row: object, unread: set[str]) -> Fact | None:
    if isinstance(row, MalformedError):
        raise row
    if not isinstance(row, dict):
        raise MalformedError('expected an object such as {"name": "Acme", "type": "organization"}')
    cells: dict[str, list[str]] = {}
    for (heading, cell), column in zip(row.items(), _columns(tuple(row)), strict=True):
        if not column:
            unread.add(heading)
        elif cell:
            cells.setdefault(column, []).extend(_texts(cell, column))
    if not any(cells.values()):
        return None
    names = cells.get("name", [])
    if len(names) != 1 or not spelling(names[0]):
        raise MalformedError("needs one name; repeat the name on each of its rows")
    return Fact(
        names[0],
        tuple(alias for alias in cells.get("alias", ()) if spelling(alias)),
        _choose(cells, "type", _TYPES),
        _choose(cells, "pronouns", _PRONOUNS),
        tuple(cells.get("description", ())),
    )


@lru_cache
def _columns(headings: tuple[str, ...]) -> list[str | None]:
    """What each heading stands for. Others are the user's notes, unless they look like slips."""
    words = [_NUMBERING.sub("", heading.strip().lower()) for heading in headings]
    columns = [_COLUMNS.get(word) for word in words]
    for heading, word in zip(headings, words, strict=True):
        for close in get_close_matches(word, _COLUMNS, 1, 0.75):
            if _COLUMNS[close] not in columns:
                meant = _COLUMNS[close]
                raise MalformedError(f"the column {heading!r} is unknown; name it {meant!r}")
    return columns


def _texts(cell: object, column: str) -> list[str]:
    if isinstance(cell, str):
        parts = _BETWEEN_ALIASES.split(cell) if column == "alias" else [cell]
        return [text for part in parts if (text := " ".join(normalize("NFC", part).split()))]
    if isinstance(cell, list):
        return [text for item in cell for text in _texts(item, column)]
    if cell is None or cell != cell:  # pandas writes NaN for an empty cell.
        return []
    if type(cell) is int:
        return [str(cell)]
    raise MalformedError(f"the {column} should be text, but is {cell!r:.40}")


def _choose(cells: dict[str, list[str]], column: str, values: Mapping[str, Value]) -> Value | None:
    if not cells.get(column):
        return None
    text = "/".join(cells[column])
    found = {values.get(word.strip()) for word in text.lower().split("/")}
    if len(found) > 1 or None in found:
        raise MalformedError(f"unknown {column} {text[:40]!r}; write {_ALLOWED[column]}")
    return found.pop()


def _merged(fact: Fact, more: Fact) -> Fact:
    for own, other in ((fact.type, more.type), (fact.pronouns, more.pronouns)):
        if own and other and own != other:
            raise MalformedError(
                f"{fact.name!r} is both {own.lower()!r} and {other.lower()!r}; keep one"
            )
    return Fact(
        fact.name,
        tuple(sorted({*fact.aliases, *more.aliases})),
        fact.type or more.type,
        fact.pronouns or more.pronouns,
        tuple(sorted({*fact.descriptions, *more.descriptions})),
    )
