"""How a name reads when it stands in for a pronoun somewhere else in the text."""

from corefinery.entities.naming import Name
from corefinery.entities.tokens import Tokens
from corefinery.mentions.words import POSSESSIVE_MARKS

_DEFINITE_FORMS = {"another": "the other", "much": "the"} | dict.fromkeys(
    ("a", "an", "some", "several", "many", "one", "this", "that", "these", "those", "all", "both"),
    "the",
)
_BINDERS = frozenset(
    {"any", "each", "either", "every", "few", "most", "neither", "no", "what", "which", "whose"}
)
_ESTIMATE_OPENERS = frozenset(
    {"about", "around", "roughly", "approximately", "nearly", "almost", "over", "more", "fewer"}
    | {"less", "at", "up", "only", "just", "as", "between"}
)
_NAMES_WITH_ARTICLE = frozenset(
    {"US", "USA", "UK", "EU", "UN", "UAE", "United States", "United Kingdom", "United Nations"}
    | {"European Union", "Soviet Union", "White House", "Pentagon", "Kremlin", "Senate", "FBI"}
)
"""They often lack it in the text, as in `US officials`."""
_CAPITALISED_TYPES = frozenset({"NORP", "GPE", "LOC", "ORG", "PERSON", "LANGUAGE"})


def is_quantified(tokens: Tokens, name: Name) -> bool:
    """In `no pilot lost his job`, the pronoun is a variable that no phrase can replace."""
    return not name.is_proper and tokens.lowered[name.first] in _BINDERS


def referring_words(tokens: Tokens, name: Name, *, needs_article: bool) -> list[str]:
    """The name's words, one a token, made definite and cased for the middle of a sentence."""
    words = tokens.words[name.first : name.after]
    if not name.is_proper and name.in_capitals:
        words = tokens.lowered[name.first : name.after]
    elif _is_capitalised_by_position(tokens, name.first):
        words[0] = words[0].lower()
    if estimate := _estimate_length(tokens, name):
        words[:estimate] = ["the", *[""] * (estimate - 1)]
    elif words[0] in _DEFINITE_FORMS and name.first != name.head:
        words[0] = _DEFINITE_FORMS[words[0]]
    elif _lacks_article(tokens, name, needs_article):
        words[0] = "the " + words[0]
    return words


def possessive(phrase: str, name: Name, apostrophe: str) -> str:
    if phrase[-2:] in POSSESSIVE_MARKS:
        return phrase
    takes_bare_mark = name.is_plural and not name.is_coordination and phrase[-1] in "sS"
    return phrase + apostrophe + ("" if takes_bare_mark else "s")


def in_case_of(pronoun: str, phrase: str) -> str:
    """Capitalise as the pronoun was, but leave a name such as `eBay` as its owner writes it."""
    if pronoun.isupper():
        return phrase.upper()
    if pronoun[0].isupper() and phrase.partition(" ")[0].islower():
        return phrase[0].upper() + phrase[1:]
    return phrase


def _is_capitalised_by_position(tokens: Tokens, token: int) -> bool:
    if tokens.words[token][1:] != tokens.lowered[token][1:] or tokens.upos[token] == "PROPN":
        return False
    if tokens.upos[token] != "DET" and tokens.entity[token][2:] in _CAPITALISED_TYPES:
        return False
    is_first = not tokens.beside(token, -1) or tokens.upos[token - 1] == "PUNCT"
    return is_first or (tokens.upos[token] in ("DET", "PRON") and tokens.entity[token] == "O")


def _estimate_length(tokens: Tokens, name: Name) -> int:
    """The tokens of `about 500` or `more than 20` at the start of a name, which no `the` suits."""
    numbers = [t for t in range(name.first, name.head) if tokens.upos[t] == "NUM"]
    if not numbers or name.is_proper or tokens.lowered[name.first] not in _ESTIMATE_OPENERS:
        return 0
    return 0 if tokens.is_joined(numbers[-1] + 1) else numbers[-1] + 1 - name.first


def _lacks_article(tokens: Tokens, name: Name, needs_article: bool) -> bool:
    if tokens.line(name.first, name.after).replace(".", "") in _NAMES_WITH_ARTICLE:
        return True
    return _is_bare(tokens, name) and (needs_article or _is_counted(tokens, name))


def _is_bare(tokens: Tokens, name: Name) -> bool:
    before_head = range(name.first, name.head)
    has_determiner = any(tokens.deprel[t] in ("det", "nmod:poss") for t in before_head)
    return tokens.upos[name.head] == "NOUN" and not has_determiner


def _is_counted(tokens: Tokens, name: Name) -> bool:
    return tokens.upos[name.first] == "NUM" and tokens.entity[name.head] == "O"
