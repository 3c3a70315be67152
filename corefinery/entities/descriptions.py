"""Decides which descriptions and bare surnames become full names in a rewritten text."""

from collections import Counter
from collections.abc import Iterable, Sequence

from corefinery.core.apposition import Apposition
from corefinery.core.edits import DESCRIPTION, SURNAME, Replacement
from corefinery.entities.binding import is_misbound
from corefinery.entities.naming import Name, is_title
from corefinery.entities.namings import with_namings
from corefinery.entities.referents import Reference
from corefinery.entities.tokens import Tokens
from corefinery.entities.wording import in_case_of, possessive, referring_words
from corefinery.knowledge.first_names import is_first_name
from corefinery.mentions.words import POSSESSIVE_MARKS

MAX_MODIFIERS = 3
"""Tokens between the article and the noun. A longer description says too much to be dropped."""

_SELECTIVE_WORDS = frozenset({"other", "same", "only", "next", "last", "whole", "entire", "first"})
_UNNAMED_TYPES = frozenset({"DATE", "TIME", "MONEY", "PERCENT", "QUANTITY", "NORP", "CARDINAL"})
_LINKING_VERBS = frozenset({"be", "become", "remain", "name", "call", "dub", "elect", "appoint"})
_ARGUMENTS = frozenset({"nsubj", "obj", "iobj", "obl", "nmod", "conj"})


def expand_mentions(
    tokens: Tokens, references: Sequence[Reference], appositions: Iterable[Apposition]
) -> tuple[Replacement, ...]:
    """In text order. They overlap neither each other nor any pronoun."""
    apposed = {token for each in appositions for token in (each.head_token, each.attribute_token)}
    bearers = _count_bearers(tokens)
    names = {each.head: each.name for each in reversed(references)}
    found: dict[int, Replacement] = {}
    for reference in with_namings(tokens, references):
        name, own, head = reference.name, reference.own, reference.head
        if not (own and own.head == head and _can_stand_in(tokens, name)):
            continue
        is_coordination = any(each < reference.after for each in tokens.dependents(head, "conj"))
        if is_coordination or is_misbound(tokens, head, names):
            continue
        if _is_bare_surname(tokens, own, name):
            # Where two people share the surname, only the link says which one is meant.
            is_shared = bearers[tokens.lowered[head]] > 1
            kind, confidence = SURNAME, reference.link if is_shared else reference.confidence
        elif head not in apposed and _only_refers(tokens, reference, own):
            kind, confidence = DESCRIPTION, reference.confidence
        else:
            continue
        found[head] = _replace(tokens, reference, own, kind, confidence)
    return tuple(found[head] for head in sorted(found))


def _count_bearers(tokens: Tokens) -> Counter[str]:
    """How many different full names in the text have each word."""
    bounds = zip(*(each.tolist() for each in tokens.parse.entity_bounds), strict=True)
    names = {
        (tokens.lowered[first], tokens.lowered[last])
        for first, after in bounds
        if (last := after - 1 - (tokens.tag[after - 1] == "POS")) > first
        and (tokens.entity[first] == "B-PERSON" or is_first_name(tokens.words[first]))
    }
    return Counter(word for name in names for word in name)


def _replace(
    tokens: Tokens, reference: Reference, own: Name, kind: str, confidence: float
) -> Replacement:
    name, last = reference.name, own.head
    phrase = tokens.join(name.first, referring_words(tokens, name, needs_article=False))
    if tokens.beside(last, 1) in POSSESSIVE_MARKS and tokens.tag[last + 1] == "POS":
        if kind == DESCRIPTION and tokens.is_joined(last + 1):
            phrase, last = possessive(phrase, name, tokens.words[last + 1][0]), last + 1
    elif phrase.endswith(".") and tokens.beside(last, 1) == ".":
        phrase = phrase[:-1]
    text = in_case_of(tokens.words[own.first], phrase)
    return reference.replacement(tokens.start[own.first], tokens.end[last], text, kind, confidence)


def _can_stand_in(tokens: Tokens, name: Name) -> bool:
    """Whether a name is a proper one, of something that a description can be swapped for."""
    if not name.is_proper or name.in_capitals or tokens.entity[name.head][2:] in _UNNAMED_TYPES:
        return False
    return "PRP$" not in tokens.tag[name.first : name.after]


def _is_bare_surname(tokens: Tokens, own: Name, name: Name) -> bool:
    """`Hale` for `Ann Hale`, but not `Dr. Hale`, `the Hale report` or `his name is Hale`."""
    head = own.head
    if own.after - own.first > 1 or own.in_capitals:
        return False
    if head == name.after + 1 and tokens.upos[head - 1] in ("PROPN", "NOUN", "X"):
        return False  # The rest of the name itself, after a particle: `Kamanda wa Kamanda`.
    parts = [tokens.words[t] for t in range(name.first, name.after) if not is_title(tokens, t)]
    parts = [word for word in parts if word.rstrip(".") not in ("Jr", "Sr", "II", "III", ",")]
    if len(parts) < 2:
        return False
    is_person = tokens.entity[name.after - 1].endswith("PERSON")
    if not (is_person or (is_first_name(parts[0]) and tokens.entity[head] != "B-GPE")):
        return False
    # The family name comes first in Chinese and Korean.
    if tokens.words[head] not in (parts[0], parts[-1]) or _is_given_name(tokens, head, parts):
        return False
    is_modified = tokens.dependents(head, "det", "compound", "flat", "amod")
    has_title = tokens.beside(head, -1) and tokens.upos[head - 1] == "PROPN"
    return not (is_modified or has_title) and _is_argument(tokens, head)


def _is_given_name(tokens: Tokens, token: int, parts: Sequence[str]) -> bool:
    return tokens.words[token] != parts[-1] and is_first_name(tokens.words[token])


def _only_refers(tokens: Tokens, reference: Reference, own: Name) -> bool:
    """Whether a mention is a short definite description, which does nothing but point back."""
    head, modifiers = own.head, range(own.first + 1, own.head)
    if tokens.lowered[own.first] not in ("the", "this") or own.first != reference.first:
        return False
    if own.is_proper or own.is_plural or own.in_capitals or own.after != head + 1:
        return False
    if not tokens.words[head].islower() or reference.name.words <= {
        *tokens.lowered[own.first : head + 1]
    }:
        return False
    if len(modifiers) > MAX_MODIFIERS or not all(_can_drop(tokens, token) for token in modifiers):
        return False
    # What follows the noun without a comma tells which one is meant: `the firm that made it`.
    is_whole = reference.after == head + 1 or tokens.lowered[head + 1] in (",", *POSSESSIVE_MARKS)
    if not is_whole or tokens.beside(head, 1) in ("of", "-") or tokens.dependents(head, "appos"):
        return False
    name = reference.name
    return _is_argument(tokens, head) and not own.first <= name.head < reference.after


def _can_drop(tokens: Tokens, token: int) -> bool:
    """Numbers, superlatives and other names are facts that a search should still find."""
    if tokens.lowered[token] in _SELECTIVE_WORDS or tokens.tag[token] in ("JJS", "JJR", "RBS"):
        return False
    is_plain = tokens.upos[token] in ("ADJ", "NOUN", "VERB") or tokens.words[token] == "-"
    return is_plain and tokens.entity[token][2:] in ("", "NORP")


def _is_argument(tokens: Tokens, head: int) -> bool:
    """Not a predicate, as in `is the chief`, `became the chief` and `served as the chief`."""
    while True:
        marks = {tokens.lowered[mark] for mark in tokens.dependents(head, "case", "mark")}
        if tokens.relation(head) not in _ARGUMENTS or "as" in marks:
            return False
        if tokens.dependents(head, "cop"):
            return False
        if tokens.relation(head) != "conj":
            governor = tokens.parse.lemma[tokens.head[head]].lower()
            return tokens.relation(head) != "obj" or governor not in _LINKING_VERBS
        head = tokens.head[head]
