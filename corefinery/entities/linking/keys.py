"""Keys, which spellings of one name share, and the shorter names that a name may go by."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from corefinery.entities.linking import words as lists
from corefinery.knowledge.first_names import is_first_name

_UNSPOKEN = re.compile(r"[\u0300-\u036f.'’]")
_WORD = re.compile(r"\w+|\+")
_LONGEST_PERSONAL_NAME = 5


class ShortForm(NamedTuple):
    key: str
    relation: str
    """`surname`, `outer` (the first and last name), `initials` or `stem` (`Ford`, of a firm)."""


def name_words(name: str) -> list[str]:
    """Without case, accents, punctuation and a leading article."""
    plain = _UNSPOKEN.sub("", unicodedata.normalize("NFKD", name)).casefold()
    words = _WORD.findall(plain.replace("&", " and "))
    return words[1:] if len(words) > 1 and words[0] == "the" else words


@lru_cache(maxsize=2**16)
def name_key(name: str) -> str:
    """The key depends on nothing but the spelling, so that ids can be made from it."""
    words = name_words(name)
    while len(words) > 1 and (words[-1] in lists.LEGAL_WORDS or words[-1] == "and"):
        words.pop()
    if has_personal_shape(words):
        words = _standard_person(words)
    elif len(words) > 2 and words[0] in lists.BODIES - {"university"} and words[1] in ("of", "on"):
        words = [*words[2 + (words[2] == "the") :], words[0]]
    key = " ".join(words)
    return lists.PLACES.get(key, key) or name


def has_personal_shape(words: list[str]) -> bool:
    """A first name, and a few more words of which none is that of a thing."""
    if not 1 < len(words) <= _LONGEST_PERSONAL_NAME:
        return False
    is_given = is_first_name(words[0]) or words[0] in lists.NICKNAMES
    is_thing = words[-1] in lists.THING_WORDS or not lists.LINKS.isdisjoint(set(words) - {"a"})
    return is_given and not is_thing


def _standard_person(words: list[str]) -> list[str]:
    """`Joe Robinette Biden Jr.` becomes `joseph r biden`. Without a middle name, `jr` stays."""
    given, middle, surname, generation = _personal_parts(words)
    if not middle:
        return [lists.NICKNAMES.get(given, given), *surname, *generation]
    initials = "".join(word if len(word) <= 2 else word[0] for word in middle)
    return [lists.NICKNAMES.get(given, given), initials, *surname]


def _personal_parts(words: list[str]) -> tuple[str, list[str], list[str], list[str]]:
    end = len(words) - (len(words) > 2 and words[-1] in lists.GENERATIONS)
    start = next((i for i in range(1, end - 1) if words[i] in lists.PARTICLES), end - 1)
    return words[0], words[1:start], words[start:end], words[end:]


@lru_cache(maxsize=2**16)
def short_forms(name: str, is_person: bool) -> tuple[ShortForm, ...]:
    """The blocks of linking: a name is compared only with those that it may be short for."""
    words = name_words(name)
    if len(words) < 2:
        return ()
    forms = _personal_forms(name, words) if is_person else _other_forms(words)
    return tuple(form for form in dict.fromkeys(forms) if form.key != name_key(name))


def _personal_forms(name: str, words: list[str]) -> list[ShortForm]:
    given, middle, surname, _ = _personal_parts(words)
    spaced = [word for word in name.split() if name_words(word)[:1] != words[-1:] or "-" in word]
    if spaced and "-" in spaced[-1] and name.endswith(spaced[-1]):
        surname = name_words(spaced[-1])
        middle = words[1 : -len(surname)]
    forms = [ShortForm(name_key(" ".join(surname)), "surname")]
    if surname[0] in lists.PARTICLES:
        forms.append(ShortForm(surname[-1], "surname"))
    if middle:
        forms.append(ShortForm(name_key(" ".join([given, *surname])), "outer"))
        forms.append(ShortForm(name_key(" ".join([*middle[-1:], *surname])), "surname"))
    return forms


def _other_forms(words: list[str]) -> list[ShortForm]:
    own = [word for word in words if word not in lists.LEGAL_WORDS]
    spelled = [words, own, *([w for w in each if w not in lists.LINKS] for each in (words, own))]
    forms = [ShortForm(_initials(each), "initials") for each in spelled if len(each) > 1]
    while len(own) > 1 and own[-1] in lists.TRADE_WORDS:
        own = own[:-1]
        if own[-1] not in lists.LINKS:
            forms.append(ShortForm(name_key(" ".join(own)), "stem"))
    return forms


def _initials(words: list[str]) -> str:
    return "".join(word[0] for word in words)


def is_acronym(name: str) -> bool:
    """Such as `GM`, `U.S.` or `BoA`."""
    letters = name.replace(".", "")
    capitals = sum(map(str.isupper, letters))
    return letters.isalpha() and 2 <= capitals <= 6 and capitals > len(letters) / 2
