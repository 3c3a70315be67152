"""Written tokens as a recogniser would give them: spelled out, in lower case, without marks."""

import re
import unicodedata
from collections.abc import Sequence

from num2words import num2words

from corefinery.core.speech_style import CLITICS

_CURRENCIES = {"$": "dollars", "US$": "dollars", "£": "pounds", "€": "euros", "¥": "yen"}
_SAID_AS = {
    "%": "percent", "&": "and", "+": "plus", "=": "equals", "@": "at", "°": "degrees",
    "§": "section", "Mr.": "mister", "Mr": "mister", "Mrs.": "missus", "Mrs": "missus",
    "Dr.": "doctor", "Dr": "doctor", "OK": "okay", **_CURRENCIES,
}  # fmt: skip
_SCALES = ("hundred", "thousand", "million", "billion", "trillion")
_PIECE = re.compile(
    r"(?P<number>\d{1,3}(?:,\d{3})+|\d+)(?:(?P<ending>st|nd|rd|th|'?s)\b|\.(?P<decimals>\d+))?"
    r"|(?P<letters>[^\W\d_]+(?:'[^\W\d_]+)*)|[%&+=@°§$£€¥]",
)
_MAX_NUMBER_DIGITS = 15
_MAX_ACRONYM_LETTERS = 5


def speak(tokens: Sequence[str]) -> list[tuple[str, int]]:
    """The words of one sentence in the order in which they are said, each with its token."""
    shouts = len(tokens) > 2 and " ".join(tokens).isupper()
    return [
        (word, position)
        for position in _spoken_order(tokens)
        for word in _say(tokens[position].lower() if shouts else tokens[position])
    ]


def _spoken_order(tokens: Sequence[str]) -> list[int]:
    """A currency sign is said after its amount."""
    order = list(range(len(tokens)))
    for place in range(len(tokens) - 1):
        following = tokens[order[place + 1]]
        if tokens[order[place]] in _CURRENCIES and (following[0].isdigit() or following in _SCALES):
            order[place], order[place + 1] = order[place + 1], order[place]
    return order


def _say(token: str) -> list[str]:
    token = unicodedata.normalize("NFKC", token).replace("’", "'")
    if token.lower() in CLITICS:
        return [token.lower()]
    if token in _SAID_AS:
        return [_SAID_AS[token]]
    return [word for piece in _PIECE.finditer(token) for word in _say_piece(piece)]


def _say_piece(piece: re.Match[str]) -> list[str]:
    if letters := piece["letters"]:
        is_acronym = letters.isupper() and letters.isalpha()
        is_spelled = is_acronym and len(letters) <= _MAX_ACRONYM_LETTERS
        return list(letters.lower()) if is_spelled else [letters.lower()]
    if not piece["number"]:
        return [_SAID_AS[piece[0]]]
    words = _say_number(piece["number"], piece["ending"] or "")
    return [*words, "point", *_say_digits(piece["decimals"])] if piece["decimals"] else words


def _say_number(digits: str, ending: str) -> list[str]:
    if len(digits) > _MAX_NUMBER_DIGITS or digits.startswith("0"):
        return _say_digits(digits.replace(",", ""))
    number = int(digits.replace(",", ""))
    is_year = len(digits) == 4 and 1100 <= number < 2100
    form = "ordinal" if ending in ("st", "nd", "rd", "th") else "year" if is_year else "cardinal"
    words = [word for word in re.findall("[a-z]+", num2words(number, to=form)) if word != "and"]
    if ending.endswith("s"):
        words[-1] = re.sub("y$", "ie", words[-1]) + "s"
    return words


def _say_digits(digits: str) -> list[str]:
    return [num2words(int(digit)) for digit in digits]
