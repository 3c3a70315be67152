"""Representative names: a short phrase of the text that says who or what an entity is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from corefinery.entities.tokens import Tokens
from corefinery.knowledge.companies import COMPANY_SUFFIXES
from corefinery.mentions.words import POSSESSIVE_MARKS, PRONOUNS, TITLE_GENDERS

MAX_NAME_TOKENS = 12
MAX_COMPLEMENT_TOKENS = 5
MAX_TITLE_TOKENS = 3

_NOUNS = ("NOUN", "PROPN")
_FINITE_TAGS = frozenset({"VBD", "VBP", "VBZ", "MD"})
_BRACKETS = frozenset('()[]{}<>"“”')
_PAIRED_MARKS = (("(", ")"), ("[", "]"), ("{", "}"), ("<", ">"), ("“", "”"))
_NOT_PREMODIFIERS = frozenset(
    {"case", "cc", "mark", "cop", "aux", "nsubj", "expl", "advmod", "advcl", "obl", "discourse"}
)
_INDEFINITE_PRONOUNS = frozenset(
    {"none", "one", "ones", "other", "others"}
    | {a + b for a in ("any", "every", "no", "some") for b in ("body", "one", "thing")}
)
_AMOUNTS = frozenset(
    {"lot", "lots", "plenty", "dozens", "scores", "hundreds", "thousands", "millions", "billions"}
    | {"all", "both", "many", "most", "several", "some"}
)


@dataclass(frozen=True, slots=True)
class Name:
    """The tokens `[first, after)`, cut out of a mention."""

    first: int
    after: int
    head: int
    own_after: int
    """Where the name ends without its complement: after `captain` in `the captain of the guard`."""
    is_proper: bool
    is_coordination: bool
    is_plural: bool
    in_capitals: bool
    """Set in a headline's capitals, as an acronym among ordinary words is not."""
    words: frozenset[str]
    """Lower-cased nouns other than titles, by which variants of a name are recognised."""


def name_in(tokens: Tokens, first: int, after: int, head: int) -> Name | None:
    """Cut a mention down to a name, or return None if it holds none."""
    if tokens.lowered[head] in _AMOUNTS and (counted := _complement(tokens, head, head + 1, after)):
        first, head = head + 2, counted
    if tokens.upos[head] in ("VERB", "AUX", "PART", "X"):  # A parser's slip, in a noun phrase.
        head = next((t for t in range(first, after) if _is_free_noun(tokens, t)), head)
    if not _can_head_name(tokens, head):
        return None
    start, end = _start(tokens, first, head), _end(tokens, head, after)
    conjuncts = [token for token in tokens.dependents(head, "conj") if end <= token < after]
    is_coordination = bool(conjuncts and tokens.dependents(conjuncts[-1], "cc"))
    if is_coordination:
        end = _end(tokens, conjuncts[-1], after)
    elif end + 1 < after and tokens.lowered[end] in ("and", "&"):
        is_coordination, end = True, after
    if not _is_short_phrase(tokens, start, end):
        start, end = _compound_start(tokens, start, head), _own_end(tokens, head, after)
        if is_coordination or not _is_short_phrase(tokens, start, end):
            return None
    if end - start == 1 and tokens.upos[head] == "PROPN" and _is_company_suffix(tokens, head):
        return None
    nouns = (t for t in range(start, end) if tokens.upos[t] in _NOUNS)
    is_proper = _is_proper(tokens, head) and not is_coordination
    return Name(
        first=start,
        after=end,
        head=head,
        own_after=end if is_proper or is_coordination else _own_end(tokens, head, end),
        is_proper=is_proper,
        is_coordination=is_coordination,
        is_plural=is_coordination or tokens.tag[head] in ("NNS", "NNPS"),
        in_capitals="".join(tokens.words[max(start - 1, 0) : end + 2]).isupper(),
        words=frozenset(tokens.lowered[t] for t in nouns if not _is_title(tokens, t)),
    )


def choose_name(tokens: Tokens, names: Sequence[Name]) -> Name | None:
    """The proper name that covers most of the others, or else the commonest description."""
    proper = [name for name in names if name.is_proper]
    if not proper or len(proper) <= sum(name.is_coordination for name in names):
        return _choose_description(tokens, [name for name in names if not name.is_proper])
    word_uses = Counter(word for name in proper for word in name.words)
    acronyms = {_initials(tokens, name) for name in proper if len(name.words) > 1}
    form_uses = Counter(tokens.line(name.first, name.after) for name in proper)
    return max(
        proper,
        key=lambda name: (
            not name.in_capitals,
            tokens.words[name.head].replace(".", "") not in acronyms,
            sum(word_uses[word] for word in name.words),
            tokens.relation(name.head) != "compound",
            _is_title(tokens, name.first),
            form_uses[tokens.line(name.first, name.after)],
        ),
    )


def _initials(tokens: Tokens, name: Name) -> str:
    own = (t for t in range(name.first, name.after) if tokens.upos[t] == "PROPN")
    return "".join(tokens.words[token][0] for token in own)


def _choose_description(tokens: Tokens, names: Sequence[Name]) -> Name | None:
    noun_uses = Counter(tokens.lowered[name.head] for name in names)
    return max(
        names,
        key=lambda name: (
            tokens.upos[name.head] in _NOUNS,
            not name.in_capitals,
            tokens.relation(name.head) not in ("compound", "vocative"),
            name.is_coordination and tokens.upos[name.head] == "PROPN",
            noun_uses[tokens.lowered[name.head]],
            not tokens.dependents(name.head, "cop"),
            tokens.tag[name.first] != "PRP$",
            bool(tokens.dependents(name.head, "det", "nummod")),
        ),
        default=None,
    )


def _is_proper(tokens: Tokens, head: int) -> bool:
    """A tagger's word is not enough: it takes `sir`, or `Food` opening a sentence, for a name."""
    is_capitalised = tokens.words[head][0].isupper() and bool(tokens.beside(head, -1))
    is_recognised = tokens.entity[head] != "O" or bool(tokens.dependents(head, "flat"))
    return tokens.upos[head] == "PROPN" and (is_capitalised or is_recognised)


def _is_free_noun(tokens: Tokens, token: int) -> bool:
    return tokens.upos[token] in _NOUNS and tokens.deprel[token] not in ("compound", "nmod:poss")


def _can_head_name(tokens: Tokens, head: int) -> bool:
    word = tokens.lowered[head]
    if word in _INDEFINITE_PRONOUNS or (word in PRONOUNS and not _is_acronym(tokens, head)):
        return False
    if tokens.upos[head] in _NOUNS:
        return any(character.isalpha() for character in word)
    is_used_as_noun = tokens.tag[head] not in ("JJR", "JJS") and tokens.dependents(head, "det")
    return bool(is_used_as_noun) or tokens.entity[head][2:] in ("DATE", "MONEY")


def _is_acronym(tokens: Tokens, token: int) -> bool:
    """Tells `US` the country from `us` the pronoun."""
    return tokens.upos[token] == "PROPN" and tokens.words[token].isupper()


def _is_company_suffix(tokens: Tokens, token: int) -> bool:
    return tokens.lowered[token].replace(".", "") in COMPANY_SUFFIXES


def _is_title(tokens: Tokens, token: int) -> bool:
    is_honorific = tokens.lowered[token].rstrip(".") in TITLE_GENDERS
    return is_honorific or tokens.deprel[token] == "nmod:desc"


def _start(tokens: Tokens, first: int, head: int) -> int:
    """Where the name starts: a proper name drops the descriptions that stand before it."""
    start = head
    for child in reversed(
        [child for child in tokens.parse.children[head] if first <= child < head]
    ):
        if tokens.relation(child) in _NOT_PREMODIFIERS or tokens.deprel[child] == "det:predet":
            break
        if tokens.upos[child] != "PUNCT":
            start = max(int(tokens.parse.subtree_bounds[0][child]), first)
    while start < head and tokens.upos[start] == "PUNCT" and tokens.words[start] not in _BRACKETS:
        start += 1
    if tokens.upos[head] != "PROPN":
        return start
    if tokens.entity[head].endswith("PERSON") and tokens.tag[head] != "NNPS":
        return _person_start(tokens, start, head)
    own_start = _compound_start(tokens, start, head)
    if _is_company_suffix(tokens, head) and tokens.lowered[start] != "the":
        return own_start
    has_determiner = any(tokens.deprel[t] in ("det", "nmod:poss") for t in range(start, own_start))
    return start if has_determiner and own_start - start <= MAX_TITLE_TOKENS else own_start


def _person_start(tokens: Tokens, first: int, head: int) -> int:
    """Keep a title only where it tells people apart: `Mrs. John Hale`, `Captain Hale`."""
    start = head
    while start > first and tokens.entity[start].startswith("I-"):
        start -= 1
    if start > first and tokens.lowered[start - 1].rstrip(".") in TITLE_GENDERS:
        return start - 1 if tokens.words[start - 1][0].isupper() else start
    is_one_word = start == head and not tokens.dependents(head, "flat")
    titled = _compound_start(tokens, first, start)
    return titled if is_one_word and start - titled <= MAX_TITLE_TOKENS else start


def _compound_start(tokens: Tokens, first: int, head: int) -> int:
    """The start of the head's named entity, or of the run of like nouns that it ends."""
    start = head
    while start > first and (
        tokens.entity[start].startswith("I-")
        or tokens.upos[start - 1] in ("PROPN", tokens.upos[head])
        or (tokens.is_joined(start) and "-" in tokens.words[start - 1 : start + 1])
    ):
        if tokens.words[start - 1] in _BRACKETS:
            break
        start -= 1
    return start


def _own_end(tokens: Tokens, head: int, after: int) -> int:
    """The end of the head's own words, before any bracket or possessive marker."""
    parts = tokens.dependents(head, "flat", "compound", "fixed", "goeswith", "nummod")
    last = max([head, *(part for part in parts if part < after)])
    end = head + 1
    while end < after and (end <= last or tokens.entity[end].startswith("I-")):
        if tokens.words[end] in _BRACKETS and end > last:
            break
        end += 1
    while end > head + 1 and (
        tokens.upos[end - 1] in ("PUNCT", "ADP", "CCONJ", "DET")
        or tokens.lowered[end - 1] in POSSESSIVE_MARKS
    ):
        end -= 1
    return end


def _end(tokens: Tokens, head: int, after: int) -> int:
    """Go on over a short complement, without which `the head of Acme` says too little."""
    end = _own_end(tokens, head, after)
    complement = _complement(tokens, head, end, after)
    if complement is None or tokens.entity[head].endswith("PERSON"):
        return end
    if tokens.upos[head] == "PROPN" and tokens.upos[complement] != "PROPN":
        return end
    longer = _own_end(tokens, complement, after)
    is_whole = not tokens.dependents(complement, "conj")
    return longer if is_whole and longer - end - 1 <= MAX_COMPLEMENT_TOKENS else end


def _complement(tokens: Tokens, head: int, end: int, after: int) -> int | None:
    """The noun of an `of` phrase that begins at `end`."""
    if end >= after or tokens.lowered[end] != "of":
        return None
    noun = tokens.head[end]
    is_attached = end < noun < after and tokens.head[noun] == head
    return noun if is_attached and tokens.upos[noun] in _NOUNS else None


def _is_short_phrase(tokens: Tokens, first: int, after: int) -> bool:
    """Whether a span is short, is no clause, and closes every bracket or quotation it opens."""
    if after - first > MAX_NAME_TOKENS or not _FINITE_TAGS.isdisjoint(tokens.tag[first:after]):
        return False
    text = tokens.line(first, after)
    is_closed = all(text.count(left) == text.count(right) for left, right in _PAIRED_MARKS)
    return is_closed and text.count('"') % 2 == 0
