"""Representative names: the shortest phrase of the text that says who or what an entity is."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from corefinery.parse import Parse

NAME_PARTS = frozenset({"flat", "compound", "fixed", "goeswith", "nummod"})
NOUN_TAGS = frozenset({"NOUN", "PROPN"})
CLOSING_MARKS = {"(": ")", "[": "]", "{": "}", "“": "”", "<": ">"}
MAX_NAME_TOKENS = 12
MAX_COMPLEMENT_TOKENS = 5


@dataclass(frozen=True, slots=True)
class Name:
    """The tokens `[first, after)`, cut out of a mention."""

    first: int
    after: int
    head: int
    is_proper: bool
    is_plural: bool
    words: frozenset[str]
    """Lower-cased content words, by which variants of a name are recognised."""


def plain_text(parse: Parse, first: int, after: int) -> str:
    """The text of a span on one line."""
    return " ".join(parse.span_text(first, after).split())


def relation(parse: Parse, token: int) -> str:
    """A token's dependency relation without its subtype."""
    return str(parse.deprel[token]).partition(":")[0]


def dependents(parse: Parse, token: int, *relations: str) -> list[int]:
    return [child for child in parse.children[token] if relation(parse, child) in relations]


def name_in(parse: Parse, first: int, after: int, head: int) -> Name | None:
    """Cut a mention down to a name, or return None if no noun heads it."""
    if parse.upos[head] not in NOUN_TAGS:
        return None
    conjuncts = [token for token in dependents(parse, head, "conj") if token < after]
    core_first, core_after = _core(parse, first, after, head)
    is_coordination = bool(conjuncts) and conjuncts[-1] >= core_after
    if is_coordination:
        core_after = _core(parse, conjuncts[-1], after, conjuncts[-1])[1]
    if core_after - core_first > MAX_NAME_TOKENS or not _is_phrase(parse, core_first, core_after):
        if is_coordination:
            return None
        core_first, core_after = _bare_noun(parse, core_first, head)
    content = (t for t in range(core_first, core_after) if parse.upos[t] in NOUN_TAGS)
    return Name(
        first=core_first,
        after=core_after,
        head=head,
        is_proper=parse.upos[head] == "PROPN",
        is_plural=is_coordination or _is_plural(parse, core_after, head),
        words=frozenset(parse.lowered[token] for token in content),
    )


def choose_name(parse: Parse, names: Iterable[Name]) -> Name | None:
    """Choose the proper name that covers most of the others, or else the first description."""
    names = list(names)
    proper = [name for name in names if name.is_proper]
    if not proper:
        return min(names, key=lambda name: _is_shouted(parse, name), default=None)
    uses = Counter(word for name in proper for word in name.words)
    return max(
        proper,
        key=lambda name: (not _is_shouted(parse, name), sum(uses[word] for word in name.words)),
    )


def _core(parse: Parse, first: int, after: int, head: int) -> tuple[int, int]:
    """The head with its premodifiers, less clauses, appositions and the possessive marker."""
    core_after = head + 1
    for part in dependents(parse, head, *NAME_PARTS):
        if head < part < after:
            core_after = min(int(parse.subtree_bounds[1][part]), after)
    while core_after < after and parse.entity[core_after].startswith("I-"):
        core_after += 1
    while first < head and relation(parse, first) in ("case", "cc", "mark", "cop"):
        first += 1
    while core_after > head + 1 and parse.xpos[core_after - 1] in ("POS", ",", ":"):
        core_after -= 1
    return first, core_after


def _is_phrase(parse: Parse, first: int, after: int) -> bool:
    """Whether a span has no finite verb and closes every bracket and quotation that it opens."""
    if any(tag in ("VBD", "VBP", "VBZ", "MD") for tag in parse.xpos[first:after].tolist()):
        return False
    text = parse.span_text(first, after)
    is_closed = all(text.count(a) == text.count(b) for a, b in CLOSING_MARKS.items())
    return is_closed and text.count('"') % 2 == 0


def _bare_noun(parse: Parse, first: int, head: int) -> tuple[int, int]:
    start = head
    while start > max(first, head - 3) and parse.upos[start - 1] in NOUN_TAGS:
        start -= 1
    return start, head + 1


def _is_plural(parse: Parse, after: int, head: int) -> bool:
    return parse.xpos[head] in ("NNS", "NNPS")


def _is_shouted(parse: Parse, name: Name) -> bool:
    """Whether a name is in a headline's capitals, as an acronym among ordinary words is not."""
    return parse.span_text(max(name.first - 1, 0), min(name.after + 1, len(parse))).isupper()
