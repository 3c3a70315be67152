"""What a crawl leaves in plain text that is not its prose: mangled characters and page furniture.

Each rule knows a shape, not a site, and looks at one document alone, so parses can be reused.
"""

import html
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple


class Repair(NamedTuple):
    start: int
    end: int
    text: str
    """What a model reads in its place: one character, or none."""


class _Rule(NamedTuple):
    clues: tuple[str, ...]
    """Every match holds one. They are many times quicker to look for than the pattern."""
    pattern: re.Pattern[str]
    """If it has a named group, only that is repaired."""
    read: Callable[[str], str]


def _as_windows(encoded: bytes) -> str:
    return "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in encoded)


_MISREAD = {
    **{
        misread: meant
        for meant in (*map(chr, range(0xA0, 0x100)), *"‘’“”–—…•")
        for misread in (meant.encode().decode("latin-1"), _as_windows(meant.encode()))
    },
    **{meant.encode("cp1252").decode("latin-1"): meant for meant in "‘’“”–—"},
    "\xad": "",
}
"""UTF-8 or Windows-1252 that was decoded as something else, and the soft hyphen."""

_AGENCY = r"(?:Getty(?: Images)?+|AP(?: Photo| Images)?+|AFP|EPA|NPR|Reuters|REUTERS|Bloomberg)"
_NAME = r"(?:[A-Z]\.|[A-Z][\w’'-]*+)(?: (?:[A-Z]\.|[A-Z][\w’'-]*+)){0,4}"
_CREDIT = (
    # Those who took the picture, and then the agency; or the other way round.
    rf"(?:Photo(?:graph)?(?: by|:) )?(?:(?:{_NAME}(?: ?/ ?| via )){{1,5}}{_AGENCY}(?:/{_NAME})*+"
    rf"|{_AGENCY}(?:/{_NAME})++|Getty(?: Images)?+)(?:, (?:File|Pool))?"
)
_CALL = (
    r"(?:advertisement:? ?)++(?:continue reading.*)?|story continue[sd] below.{0,20}"
    # No more than a sentence, since a manual too may say "Click here".
    r"|(?:read more|click here|sign up for|subscribe to our|follow @)(?:(?![.?!] ).){0,150}"
    r"|copyright ©.{0,200}"
)
_DOUBLED_TITLE = re.compile(r"Photos: (.{5,100}?) (?:Photos: )?\1 ")
_MOST_GALLERIES = 20
_SIGN_UP = r"By signing up,? you agree to (?:our Privacy|receive)|verify you['’]re not a robot"


def _left_out(clues: str, pattern: str) -> _Rule:
    return _Rule(tuple(clues.split("|")), re.compile(pattern), lambda _: " ")


def _paragraph(pattern: str) -> str:
    """A whole line with no other line next to it."""
    return rf"(?m)(?<!.\n)^{pattern}$(?!\n.)"


_RULES = (
    _Rule(
        tuple({each[0] for each in _MISREAD}),
        re.compile("|".join(sorted(_MISREAD, key=len, reverse=True))),
        _MISREAD.__getitem__,
    ),
    _Rule(("&",), re.compile(r"&(?:amp|quot|nbsp|[lr][sd]quo|[mn]dash|#39);"), html.unescape),
    _left_out(
        "Getty|AP Photo|/AP|/AFP|/EPA|/NPR|Reuters/|/Reuters|REUTERS|/Bloomberg",
        rf"(?m)\({_CREDIT}\)|\| {_CREDIT}\b|(?:^|(?<=[.!?”\"] )|(?<=caption )){_CREDIT}(?=\s*?$)",
    ),
    _left_out(
        "toggle caption|hide caption|Image c|Media c",
        rf"(?:Enlarge this image )?(?:toggle|hide) caption|Image copyright {_NAME}(?= Image|\n)"
        r"|(?:Image|Media) caption",
    ),
    _left_out(
        "dvertisement|DVERTISEMENT|tory Continue|tory continue|READ MORE|Read more|Read More"
        "|CLICK HERE|Click here|Sign up|Subscribe to|Follow @|©",
        _paragraph(rf"(?=[A-Z])(?i:{_CALL})"),
    ),
    _left_out(
        "By signing up|not a robot",
        _paragraph(rf"(?=.{{0,300}}?(?:{_SIGN_UP})).{{1,800}}"),
    ),
    _left_out(
        "contributed to this",
        _paragraph(r"[^\n“\"]{1,150} contributed to this (?:report|story|article)\.?"),
    ),
    _left_out(
        "Hide Caption|JUST WATCHED",
        r"Hide Caption \d+ of \d+|JUST WATCHED (.{1,200}?) Replay .{0,40}?\1(?: \d+:\d\d)?",
    ),
    # A card that pops up over a surname: the full name, run into headlines, and a link.
    _left_out(
        " MORE",
        r"\b([A-Z][\w'’-]++)"
        r"(?P<only> (?:[A-Z(][\w.()'’-]*+ ){1,4}\1[A-Z0-9'\"].{20,600}? MORE\b)",
    ),
    # An embedded post's links, and the handle that follows its author's name.
    _left_out(
        "/t.co/|pic.twitter|(@", r"(?:https?://t\.co|pic\.twitter\.com)/\w+|(?<=\S) \(@\w+\)"
    ),
)


def find_repairs(text: str) -> Iterator[Repair]:
    """In no order, and they may overlap."""
    if "Photos: " in text:
        yield from _gallery_titles(text)
    for clues, pattern, read in _RULES:
        if any(clue in text for clue in clues):
            for found in pattern.finditer(text):
                yield Repair(*found.span(found.lastgroup or 0), read(found[0]))


def _gallery_titles(text: str) -> Iterator[Repair]:
    """A gallery opens with its title twice, and runs it into each caption."""
    titles = dict.fromkeys(_DOUBLED_TITLE.findall(text))
    for title in map(re.escape, islice(titles, _MOST_GALLERIES)):
        for found in re.finditer(rf"Photos: {title} (?:(?:Photos: )?{title} )*+(?:– )?", text):
            yield Repair(*found.span(), " ")
