"""What a corpus has taught about names: their types, pronouns, descriptions and aliases."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal, get_args
from unicodedata import normalize

import pyarrow as pa

from corefinery.knowledge.classes import SemanticClass
from corefinery.knowledge.companies import LEGAL_FORMS

Attribute = Literal["type", "pronouns", "description", "alias"]
Pronouns = Literal["he", "she", "they", "it"]
PRONOUN_SETS: tuple[Pronouns, ...] = get_args(Pronouns)

MIN_SHARE = 0.7
"""The share of its documents that must agree before a name's type or pronouns are believed."""
_UNSPOKEN = re.compile(r"['’]s?$|[.'’]")
_WORD = re.compile(r"[^\W_]+[+#]*|&")
_SUFFIXES = {form.replace(".", "") for form in LEGAL_FORMS} | {"corporation", "incorporated", "&"}
_KEPT_PROFILES = 2**14


def name_key(name: str) -> str:
    """The form by which a name is looked up: `The U.S. Steel Corp.'s` gives `us steel`."""
    words = _WORD.findall(_UNSPOKEN.sub("", normalize("NFKC", name).casefold()))
    while len(words) > 1 and words[-1] in _SUFFIXES:
        words.pop()
    return " ".join(words[1:] if len(words) > 1 and words[0] == "the" else words)


@dataclass(frozen=True)
class Profile:
    """For each thing said of a name, the number of documents that say it."""

    types: Counter[str] = field(default_factory=Counter)
    pronoun_counts: Counter[str] = field(default_factory=Counter)
    descriptions: Counter[str] = field(default_factory=Counter)
    aliases: Counter[str] = field(default_factory=Counter)

    @cached_property
    def nouns(self) -> Counter[str]:
        """The descriptions by their last words."""
        nouns: Counter[str] = Counter()
        for description, count in self.descriptions.items():
            nouns[description.rpartition(" ")[2]] += count
        return nouns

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


def _agreed(counts: Counter[str]) -> str | None:
    value, count = max(counts.items(), key=lambda item: item[1], default=("", 0))
    return value if count and count >= MIN_SHARE * counts.total() else None


class Names:
    """Look-ups in a `NAMES` table. It stays in Arrow's form, since it grows with the corpus."""

    def __init__(self, table: pa.Table) -> None:
        self.table = table.sort_by("name_key").combine_chunks()
        self._profile = lru_cache(_KEPT_PROFILES)(self._read_profile)

    def __len__(self) -> int:
        return len(self.table)

    def look_up(self, name: str) -> Profile:
        """All that is counted under any spelling of a name. It is shared: do not change it."""
        return self._profile(name_key(name))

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
