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
    """`surname`; `outer`, without a middle name or a country; `junior`, without `Jr.`; `initials`;
    `stem`, as `Ford` is of `Ford Motor`; or `defined`, where a document says so."""


def name_words(name: str) -> list[str]:
    """Without case, accents, punctuation and a leading article."""
    plain = _UNSPOKEN.sub("", unicodedata.normalize("NFKD", name)).casefold()
    words = _WORD.findall(plain.replace("&", " and "))
    return words[1:] if len(words) > 1 and words[0] == "the" else words


@lru_cache(maxsize=2**16)
def entity_key(name: str) -> str:
    """The key depends on nothing but the spelling, so that ids can be made from it."""
    words = name_words(name)
    while len(words) > 1 and (words[-1] in lists.LEGAL_WORDS or words[-1] == "and"):
        if " ".join(words[:-1]) in lists.STANDARD_NAMES:
            break
        words.pop()
    if words[:2] == ["united", "states"] and words[2:3] not in ([], ["of"]):
        words = ["us", *words[2:]]
    if has_personal_shape(words):
        words = _standard_person(words)
    country = words[:1] if words[:1] == ["us"] else []
    key = " ".join([*country, *_body_last(words[len(country) :])])
    return lists.STANDARD_NAMES.get(key, key) or name


def _body_last(words: list[str]) -> list[str]:
    """`Department of the Interior` becomes `interior department`."""
    if len(words) > 2 and words[0] in lists.BODIES - {"university"} and words[1] in ("of", "on"):
        return [*words[2 + (words[2] == "the") :], words[0]]
    return words


def has_personal_shape(words: list[str]) -> bool:
    """A first name, and a few more words of which none is that of a thing."""
    if not 1 < len(words) <= _LONGEST_PERSONAL_NAME:
        return False
    is_given = is_first_name(words[0]) or words[0] in lists.NICKNAMES
    is_thing = words[-1] in lists.THING_WORDS or not lists.LINKS.isdisjoint(set(words) - {"a"})
    return is_given and not is_thing


def _standard_person(words: list[str]) -> list[str]:
    """`Tom Arthur Hale Jr.` becomes `thomas a hale jr`."""
    given, middle, surname, generation = _personal_parts(words)
    initials = "".join(word if len(word) <= 2 else word[0] for word in middle)
    return [lists.NICKNAMES.get(given, given), *initials.split(), *surname, *generation]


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
    return tuple(form for form in dict.fromkeys(forms) if form.key != entity_key(name))


def _personal_forms(name: str, words: list[str]) -> list[ShortForm]:
    given, middle, surname, generation = _personal_parts(words)
    if "-" in (last := name.split()[-1]) and 1 < len(name_words(last)) < len(words):
        surname = name_words(last)
        middle = words[1 : -len(surname)]
    forms = [ShortForm(" ".join(surname), "surname")]
    if surname[0] in lists.PARTICLES:
        forms.append(ShortForm(surname[-1], "surname"))
    if middle:
        forms.append(ShortForm(entity_key(" ".join([given, *surname])), "outer"))
        if generation:
            forms.append(ShortForm(entity_key(" ".join(words[:-1])), "junior"))
        if len(middle[-1]) > 2 and not is_first_name(middle[-1]):
            forms.append(ShortForm(" ".join([middle[-1], *surname]), "surname"))
    return forms


def _other_forms(words: list[str]) -> list[ShortForm]:
    own = [word for word in words if word not in lists.LEGAL_WORDS]
    spelled = [words, own, *([w for w in each if w not in lists.LINKS] for each in (words, own))]
    forms = [ShortForm(_initials(each), "initials") for each in spelled if len(each) > 1]
    opening, _, rest = entity_key(" ".join(words)).partition(" ")
    if opening == "us" and rest.rpartition(" ")[2] in lists.ORGANS | lists.BODIES:
        forms += [ShortForm(rest, "outer"), *_other_forms(words[1 + (words[0] != "us") :])]
    if words[1:2] == ["of"] and words[0] in lists.ORGANS:
        forms.append(ShortForm(words[0], "stem"))
    if rest == "department" and opening not in lists.PORTFOLIOS:
        forms.append(ShortForm(opening, "stem"))
    if len(own) == 2 and own[-1] == "university":
        forms.append(ShortForm(own[0], "stem"))
    while len(own) > 1 and (own[-1] in lists.TRADE_WORDS or own[-1].endswith("00")):
        own = own[:-1]
        if own[-1] not in lists.LINKS:
            forms.append(ShortForm(entity_key(" ".join(own)), "stem"))
    return forms


def _initials(words: list[str]) -> str:
    return "".join(word[0] for word in words)


def is_acronym(name: str) -> bool:
    """Such as `GM`, `U.S.` or `BoA`."""
    letters = name.replace(".", "")
    capitals = sum(map(str.isupper, letters))
    return letters.isalpha() and 2 <= capitals <= 6 and capitals > len(letters) / 2
