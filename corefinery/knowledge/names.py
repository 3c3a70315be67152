"""What a corpus has taught about names: their types, pronouns, descriptions and aliases."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple, get_args
from unicodedata import normalize

import pyarrow as pa

from corefinery.knowledge.classes import SemanticClass
from corefinery.knowledge.companies import LEGAL_FORMS

Attribute = Literal["type", "pronouns", "description", "alias"]
Pronouns = Literal["he", "she", "they", "it"]
PRONOUN_SETS: tuple[Pronouns, ...] = get_args(Pronouns)

MIN_SHARE = 0.7
"""The share of its documents that must agree before a name's type or pronouns are believed."""
MIN_TO_OVERRULE = 2
"""The documents that it takes to overrule the type that the parser gave a name."""
SURENESS = ((4, 0.85), (1, 0.55))
"""That of a description which at least so many documents give; a stated one has 1. The steps are
few, since a document is resolved again whenever one that it relies on is crossed."""
DOCUMENTS_A_VOTE = 100
"""For each so many documents with a name, one more must agree. Some sentence among thousands calls
`Obama` a `job`, if only by a wrong parse."""
_UNSPOKEN = re.compile(r"['’]s?$|[.'’]")
_WORD = re.compile(r"[^\W_]+[+#]*|&")
_SUFFIXES = {form.replace(".", "") for form in LEGAL_FORMS} | {"corporation", "incorporated", "&"}
_KEPT_VERDICTS = 2**15


def name_key(name: str) -> str:
    """The form by which a name is looked up: `The U.S. Steel Corp.'s` gives `us steel`."""
    words = _WORD.findall(_UNSPOKEN.sub("", normalize("NFKC", name).casefold()))
    while len(words) > 1 and words[-1] in _SUFFIXES:
        words.pop()
    return " ".join(words[1:] if len(words) > 1 and words[0] == "the" else words)


class Verdict(NamedTuple):
    """All that resolving takes from a name's counts. Most changes to a corpus leave it as it is."""

    type: SemanticClass | None = None
    can_overrule: bool = False
    pronouns: Pronouns | None = None
    full_name: str = ""
    """The key of the longer name that this one nearly always stands for."""
    descriptions: Mapping[str, float] = {}
    """From 0 to 1, how surely each noun describes it."""


@dataclass(frozen=True)
class Profile:
    """For each thing said of a name, the number of documents that say it."""

    types: Counter[str] = field(default_factory=Counter)
    pronoun_counts: Counter[str] = field(default_factory=Counter)
    descriptions: Counter[str] = field(default_factory=Counter)
    aliases: Counter[str] = field(default_factory=Counter)

    @property
    def type(self) -> SemanticClass | None:
        """None where the documents disagree, as they do on `Washington`, or say nothing."""
        agreed = _agreed(self.types)
        return SemanticClass(agreed) if agreed else None

    @property
    def pronouns(self) -> Pronouns | None:
        """`he` or `she` for a person, if the documents agree; `it` or `they` for anything else."""
        kind, counts = self.type, self.pronoun_counts
        if kind is None:
            return None
        if kind != SemanticClass.PERSON:
            return "they" if counts["they"] > counts["it"] else "it"
        agreed = _agreed(Counter(he=counts["he"], she=counts["she"]))
        return next((pronouns for pronouns in PRONOUN_SETS if pronouns == agreed), None)

    def verdict(self, key: str) -> Verdict:
        nouns, meanings, kind = Counter[str](), Counter[str](), self.type
        for description, count in self.descriptions.items():
            nouns[description.rpartition(" ")[2]] += count
        for alias, count in self.aliases.items():
            if len(full := name_key(alias)) > len(key):
                meanings[full] += count
        vote = 1 + self.types.total() // DOCUMENTS_A_VOTE
        return Verdict(
            kind,
            bool(kind and self.types[kind] >= MIN_TO_OVERRULE),
            self.pronouns,
            _agreed(meanings) or "",
            {noun: _sureness(count // vote) for noun, count in nouns.items() if count >= vote},
        )


def _sureness(votes: int) -> float:
    return next(sureness for least, sureness in SURENESS if votes >= least)


def _agreed(counts: Counter[str]) -> str | None:
    value, count = max(counts.items(), key=lambda item: item[1], default=("", 0))
    return value if count and count >= MIN_SHARE * counts.total() else None


class Names:
    """Look-ups in a `NAMES` table. It stays in Arrow's form, since it grows with the corpus."""

    def __init__(self, table: pa.Table) -> None:
        self.table = table.sort_by("name_key").combine_chunks()
        self.verdict = lru_cache(_KEPT_VERDICTS)(self._find_verdict)
        """By a name's key."""

    def __len__(self) -> int:
        return len(self.table)

    def look_up(self, name: str) -> Profile:
        """All that is counted under any spelling of a name."""
        return self._read_profile(name_key(name))

    def _find_verdict(self, key: str) -> Verdict:
        return self._read_profile(key).verdict(key)

    def _read_profile(self, key: str) -> Profile:
        keys, profile = self.table["name_key"], Profile()
        first = bisect_left(keys, key, key=str)
        if first == len(keys) or str(keys[first]) != key:
            return profile
        rows = self.table.slice(first, bisect_right(keys, key, first, key=str) - first)
        counters = {
            "type": profile.types,
            "pronouns": profile.pronoun_counts,
            "description": profile.descriptions,
            "alias": profile.aliases,
        }
        columns = (rows[name].to_pylist() for name in ("attribute", "value", "count"))
        for attribute, value, count in zip(*columns, strict=True):
            counters[attribute][value] += count
        return profile
