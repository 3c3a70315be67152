"""Which of the names that an entity's mentions hold stands for the entity."""

from collections import Counter
from collections.abc import Sequence

from corefinery.entities.naming import DATE_WORDS, Name, is_title
from corefinery.entities.tokens import Tokens
from corefinery.knowledge.first_names import is_first_name


def choose_name(tokens: Tokens, names: Sequence[Name]) -> Name | None:
    """The proper name that covers most of the others, or else the commonest description."""
    proper = [name for name in names if name.is_proper]
    if not proper or len(proper) <= sum(name.is_coordination for name in names):
        return _choose_description(tokens, [name for name in names if not name.is_proper])
    word_uses = Counter(word for name in proper for word in name.words)
    acronyms = {_initials(tokens, name) for name in proper if len(name.words) > 1}
    form_uses = Counter(tokens.line(name.first, name.after) for name in proper)
    order = {form: position for position, form in enumerate(form_uses)}
    return max(
        proper,
        key=lambda name: (
            not name.in_capitals,
            not _has_stray_word(tokens, name, form_uses),
            not _is_namesake(tokens, name, form_uses, order),
            tokens.words[name.head].replace(".", "") not in acronyms,
            sum(word_uses[word] for word in name.words),
            tokens.lowered[name.first : name.own_first] in ([], ["the"]),
            tokens.relation(name.head) != "compound",
            tokens.lowered[name.first] == "the",
            is_title(tokens, name.first),
            form_uses[tokens.line(name.first, name.after)],
        ),
    )


def _has_stray_word(tokens: Tokens, name: Name, form_uses: Counter[str]) -> bool:
    """Whether a date or a place stands, just once, before what is a name by itself elsewhere."""
    word, form = tokens.lowered[name.own_first], tokens.line(name.first, name.after)
    if form_uses[form] > 1 or not form_uses[tokens.line(name.own_first + 1, name.after)]:
        return False
    if is_first_name(word) and tokens.entity[name.head].endswith("PERSON"):
        return False
    is_introduced = tokens.beside(name.own_first, -1) == "in"
    return (
        word in DATE_WORDS or word in tokens.places or (is_introduced and _is_subject(tokens, name))
    )


def _is_namesake(
    tokens: Tokens, name: Name, form_uses: Counter[str], order: dict[str, int]
) -> bool:
    """`Investment Canada` is no fuller name for a `Canada` that comes sooner and more often."""
    form = tokens.line(name.first, name.after)
    endings = [tokens.line(first, name.after) for first in range(name.own_first + 1, name.after)]
    is_personal = len(endings) == 1 and is_first_name(tokens.lowered[name.own_first])
    if is_personal or tokens.entity[name.head].endswith("PERSON"):
        return False
    return any(form_uses[each] > form_uses[form] and order[each] < order[form] for each in endings)


def _is_subject(tokens: Tokens, name: Name) -> bool:
    return tokens.relation(name.head) == "nsubj"


def _initials(tokens: Tokens, name: Name) -> str:
    own = (t for t in range(name.own_first, name.after) if tokens.upos[t] == "PROPN")
    return "".join(tokens.words[token][0] for token in own)


def _choose_description(tokens: Tokens, names: Sequence[Name]) -> Name | None:
    noun_uses = Counter(tokens.lowered[name.head] for name in names)
    return max(
        names,
        key=lambda name: (
            tokens.upos[name.head] in ("NOUN", "PROPN"),
            not name.in_capitals,
            tokens.relation(name.head) not in ("compound", "vocative"),
            name.is_coordination and tokens.upos[name.head] == "PROPN",
            noun_uses[tokens.lowered[name.head]],
            not tokens.dependents(name.head, "cop"),
            tokens.tag[name.first] != "PRP$",
            bool(tokens.dependents(name.head, "det", "nummod")),
            name.after > name.own_after,
        ),
        default=None,
    )
