"""What the user has stated about names. `formats.readers.facts` reads it from a file."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple
from unicodedata import normalize

import pyarrow as pa

from corefinery.core.tables import table_from_rows
from corefinery.knowledge.classes import SemanticClass
from corefinery.knowledge.names import Pronouns, name_key
from corefinery.knowledge.tables import FACTS

_ARTICLE_OR_MARK = re.compile(r"^the\s+|[^\w+#]+")


def spelling(name: str) -> str:
    """A name's letters and digits alone, so that `Wal-Mart` and `WALMART` are one name."""
    return _ARTICLE_OR_MARK.sub("", normalize("NFKC", name).casefold())


class Fact(NamedTuple):
    """All that is stated about one name."""

    name: str
    aliases: tuple[str, ...] = ()
    type: SemanticClass | None = None
    pronouns: Pronouns | None = None
    descriptions: tuple[str, ...] = ()


class Form(NamedTuple):
    """A name or alias as the user wrote it."""

    text: str
    fact: Fact


class Facts:
    """Facts of which no two share a name or alias, in alphabetical order."""

    def __init__(self, facts: Iterable[Fact] = ()) -> None:
        self.all = tuple(sorted(facts, key=attrgetter("name")))

    def __len__(self) -> int:
        return len(self.all)

    @classmethod
    def from_table(cls, table: pa.Table) -> "Facts":
        rows = zip(*(table[name].to_pylist() for name in FACTS.schema.names), strict=True)
        return cls(
            Fact(name, tuple(aliases), kind and SemanticClass(kind), pronouns, tuple(descriptions))
            for name, aliases, kind, pronouns, descriptions in rows
        )

    def to_table(self) -> pa.Table:
        return table_from_rows(self.all, FACTS)

    def look_up(self, name: str) -> Fact | None:
        """The fact that has this name or alias, with or without a company's suffix."""
        form = self.form(spelling(name)) or self.form(spelling(name_key(name)))
        return form.fact if form else None

    def form(self, spelled: str) -> Form | None:
        return self._forms.get(spelled)

    def has_form_beginning(self, spelled: str) -> bool:
        place = bisect_left(self._spellings, spelled)
        return place < len(self._spellings) and self._spellings[place].startswith(spelled)

    @cached_property
    def _forms(self) -> dict[str, Form]:
        """By spelling. `Acme Inc` also gives `Acme`, unless that could be another name too."""
        stated = [Form(text, fact) for fact in self.all for text in (fact.name, *fact.aliases)]
        forms = {spelling(form.text): form for form in stated}
        shortened: dict[str, Form | None] = {}
        for spelled, form in forms.items():
            if " " in form.text and (bare := name_key(form.text).replace(" ", "")) != spelled:
                rival = shortened.get(bare, form)
                shortened[bare] = form if rival and rival.fact is form.fact else None
        return {bare: form for bare, form in shortened.items() if form} | forms

    @cached_property
    def _spellings(self) -> list[str]:
        return sorted(self._forms)
