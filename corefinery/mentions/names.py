"""A document's proper names, grouped by the bearer that their wording shows."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from corefinery.core.arrays import rows
from corefinery.core.parse import Parse
from corefinery.knowledge import wordnet
from corefinery.knowledge.classes import SemanticClass
from corefinery.knowledge.companies import LEGAL_FORMS
from corefinery.knowledge.first_names import is_first_name
from corefinery.knowledge.names import name_key
from corefinery.mentions.words import POSSESSIVE_MARKS, TITLE_GENDERS

PLACE_LABELS = ("GPE", "LOC", "FAC")
_NAME_LABELS = ("PERSON", "ORG", *PLACE_LABELS, "PRODUCT", "EVENT", "WORK_OF_ART", "LAW")
HONORIFICS = frozenset({"mr", "mrs", "ms", "miss", "dr", "sir", "dame", "rev", "mister", "madam"})
SHORT_TITLES = {
    "sen": "senator", "rep": "representative", "gov": "governor", "gen": "general",
    "prof": "professor", "lt": "lieutenant", "col": "colonel", "sgt": "sergeant", "capt": "captain",
}  # fmt: skip
_TRADE_WORDS = (
    "airlines airways bank brothers communications companies company computer computers "
    "electronics enterprises entertainment financial foods group holding holdings industries "
    "industry international motor motors partners pharmaceuticals stores systems technologies"
)
_TRADES = frozenset(_TRADE_WORDS.split())
"""Words that a firm's short name drops: `Ford Motor`, `Ford`."""
_MAX_TOKENS = 10
_cached_key = lru_cache(2**14)(name_key)


class Name(NamedTuple):
    """One occurrence, as the tokens `[first, after)`, without an article, title or possessive."""

    first: int
    after: int
    head: int
    text: str
    key: str
    label: str
    """The recogniser's, or empty where it missed the name."""


@dataclass
class Bearer:
    """The occurrences of a name, and of its short forms."""

    key: str
    names: list[Name] = field(default_factory=list)
    is_personal: bool = False
    """Whether the full name is worded like a person's."""

    @property
    def label(self) -> str:
        """The recogniser's commonest label of the full name."""
        labels = [name.label for name in self.names if name.key == self.key and name.label]
        return max(dict.fromkeys(labels), key=labels.count, default="")

    @property
    def forms(self) -> dict[str, str]:
        """A spelling of each key, the full name's first. Headlines' capitals are a last resort."""
        forms: dict[str, str] = {}
        for name in self.names:
            if name.key not in forms or forms[name.key].isupper():
                forms[name.key] = name.text
        return forms


def find_names(parse: Parse) -> list[Name]:
    """The recogniser's names, and the runs of proper nouns that it missed, in text order."""
    labels = parse.entity_type
    spans = [span for span in rows(*parse.entity_bounds) if labels[span[0]] in _NAME_LABELS]
    names = (_trimmed(parse, first, after) for first, after in sorted([*spans, *_missed(parse)]))
    found: list[Name] = []
    for name in names:
        if name and (not found or found[-1].after <= name.first):
            found.append(name)
    return found


def _missed(parse: Parse) -> Iterator[tuple[int, int]]:
    is_labelled = np.append(parse.entity != "O", False)
    is_free = (parse.upos == "PROPN") & ~is_labelled[:-1]
    edges = np.flatnonzero(np.diff(is_free, prepend=False, append=False)).reshape(-1, 2)
    for first, after in edges.tolist():
        # Beside a recognised name, such words are its title or its tail.
        is_apart = not is_labelled[after] and not is_labelled[first - 1]
        is_title = is_title_word(parse.lowered[after - 1])
        if is_apart and not is_title and parse.sentence[first] == parse.sentence[after - 1]:
            yield first, after


def _trimmed(parse: Parse, first: int, after: int) -> Name | None:
    words, label = parse.lowered, str(parse.entity_type[first])
    while after - first > 1 and (words[after - 1] in POSSESSIVE_MARKS or words[after - 1] in "-.,"):
        after -= 1
    while after - first > 1 and _precedes_name(words[first], label):
        first += 1
    suffix = after + (after < len(words) and words[after] == ",")
    if suffix < len(words) and is_legal_form(parse.words[suffix]):
        after = suffix + 1 if parse.sentence[suffix] == parse.sentence[first] else after
    text = parse.span_text(first, after)
    if after - first > _MAX_TOKENS or text.islower() or "\n\n" in text or is_legal_form(text):
        return None
    key = _cached_key(text)
    head = first if after - first == 1 else parse.span_head(first, after)
    return Name(first, after, head, " ".join(text.split()), key, label) if len(key) > 1 else None


def _precedes_name(word: str, label: str) -> bool:
    bare = word.rstrip(".")
    if bare in ("the", "") or bare in HONORIFICS or not any(map(str.isalnum, word)):
        return True
    return label in ("PERSON", "") and is_title_word(word) and not is_first_name(word)


@lru_cache(2**14)
def is_legal_form(word: str) -> bool:
    return not word.islower() and word.lower().rstrip(".") in LEGAL_FORMS


@lru_cache(2**14)
def is_title_word(word: str) -> bool:
    """Whether a lower-case word is a common noun for a person, such as `president` or `Sen.`."""
    bare = word.rstrip(".")
    if bare in HONORIFICS or bare in SHORT_TITLES or bare in TITLE_GENDERS:
        return True
    return wordnet.look_up(bare).first_sense_class == SemanticClass.PERSON


def group_names(parse: Parse, names: list[Name]) -> list[Bearer]:
    """Join each short form to its full name, if the document has just one that it could be."""
    bearers: dict[str, Bearer] = {}
    for name in names:
        bearers.setdefault(name.key, Bearer(name.key)).names.append(name)
    fuller = defaultdict(list)
    for bearer in bearers.values():
        bearer.is_personal = _is_personal(parse, bearer)
        for short in _short_forms(bearer):
            fuller[short].append(bearer)
    # Longest first, so that `Ann Lee` has joined `Ann B. Lee` when `Lee` looks for its one bearer.
    for short in sorted(fuller.keys() & bearers.keys(), key=lambda key: (-len(key), key)):
        full = [bearer for bearer in fuller[short] if bearer.key in bearers]
        if len(full) == 1 and _can_shorten(parse, full[0], bearers[short]):
            full[0].names += bearers.pop(short).names
    return list(bearers.values())


def _is_personal(parse: Parse, bearer: Bearer) -> bool:
    words = bearer.key.split()
    if not 1 < len(words) <= 4 or words[-1] in _TRADES or has_legal_form(parse, bearer):
        return False
    is_common = any(wordnet.look_up(w).senses for w in (words[-1], words[-1].removesuffix("s")))
    if bearer.label == "PERSON":
        return is_first_name(words[0]) or not is_common or _is_titled(parse, bearer)
    return is_first_name(words[0]) and not is_common and bearer.label not in PLACE_LABELS


def has_legal_form(parse: Parse, bearer: Bearer) -> bool:
    return any(is_legal_form(parse.words[name.after - 1]) for name in bearer.names)


def _is_titled(parse: Parse, bearer: Bearer) -> bool:
    return any(name.first and is_title_word(parse.lowered[name.first - 1]) for name in bearer.names)


def _short_forms(bearer: Bearer) -> set[str]:
    words = bearer.key.split()
    if bearer.is_personal:
        words = [word for word in words if word not in ("jr", "sr", "ii", "iii")] or words
        return {words[-1], " ".join(words[-2:]), f"{words[0]} {words[-1]}"} - {bearer.key}
    capitals = [word for word in bearer.names[0].text.split() if word[0].isupper()]
    initials = "".join(word[0].lower() for word in capitals if not is_legal_form(word))
    forms = {initials} if len(initials) > 1 else set()
    while len(words) > 1 and words.pop() in _TRADES:
        forms.add(" ".join(words))
    return forms - {bearer.key}


def _can_shorten(parse: Parse, full: Bearer, short: Bearer) -> bool:
    if short.key.split()[0] not in full.key.split():
        return all(name.text.split()[0].isupper() for name in short.names)
    if full.is_personal:
        if has_legal_form(parse, short):
            return False
        # Recognisers call many a surname a place, but `in Washington` is one.
        before = [parse.lowered[name.first - 1] for name in short.names if name.first]
        return short.label not in PLACE_LABELS or "in" not in before
    is_adjective = bool(wordnet.nationality_places(short.key)) or short.key in ("general", "united")
    return short.label not in PLACE_LABELS and not is_adjective and not _is_titled(parse, short)
