"""Representative names: a short phrase of the text that says who or what an entity is."""

from dataclasses import dataclass

from corefinery.entities.tokens import Tokens
from corefinery.knowledge import wordnet
from corefinery.knowledge.classes import SemanticClass
from corefinery.knowledge.companies import COMPANY_SUFFIXES
from corefinery.knowledge.first_names import is_first_name
from corefinery.mentions.words import POSSESSIVE_MARKS, PRONOUNS, TITLE_GENDERS

MAX_NAME_TOKENS = 12
MAX_COMPLEMENT_TOKENS = 5
MAX_TITLE_TOKENS = 3
MAX_DATELINE_TOKENS = 10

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

_CALENDAR = (
    "january february march april may june july august september october november december "
    "monday tuesday wednesday thursday friday saturday sunday today yesterday"
)
DATE_WORDS = frozenset(_CALENDAR.split())
_DASHES = frozenset({"-", "--", "–", "—"})
_BEFORE_DATES = frozenset({"in", "on", "last", "next", "since", "until", "early", "late"})


@dataclass(frozen=True, slots=True)
class Name:
    """The tokens `[first, after)`, cut out of a mention."""

    first: int
    after: int
    head: int
    own_first: int
    """Where a proper name starts without its article, owner or adjectives."""
    own_after: int
    """Where the name ends without its complement: after `captain` in `the captain of the guard`."""
    is_proper: bool
    is_coordination: bool
    is_plural: bool
    in_capitals: bool
    """Set in a headline's or dateline's capitals, as an acronym among ordinary words is not."""
    words: frozenset[str]
    """Lower-cased nouns other than titles, by which variants of a name are recognised."""


def name_in(tokens: Tokens, first: int, after: int, head: int) -> Name | None:
    """Cut a mention down to a name, or return None if it holds none."""
    if tokens.lowered[head] in _AMOUNTS and (counted := _complement(tokens, head, head + 1, after)):
        first, head = head + 2, counted
    if tokens.upos[head] in ("VERB", "AUX", "PART", "X"):  # A parser's slip, in a noun phrase.
        head = next((t for t in range(first, after) if _is_free_noun(tokens, t)), head)
    if not _can_head_name(tokens, head):
        return _apposed_name(tokens, head, after)
    start, end = _start(tokens, first, head), _end(tokens, head, after)
    conjuncts = [token for token in tokens.dependents(head, "conj") if end <= token < after]
    is_coordination = bool(conjuncts and tokens.dependents(conjuncts[-1], "cc"))
    if is_coordination:
        end = _end(tokens, conjuncts[-1], after)
    elif end + 1 < after and tokens.lowered[end] in ("and", "&"):
        is_coordination, end = True, after
    elif not _is_proper(tokens, head) and (apposed := _apposed_name(tokens, head, after)):
        return apposed
    if is_coordination and "appos" in tokens.deprel[head + 1 : end]:
        return None
    if not _is_short_phrase(tokens, start, end):
        start, end = _compound_start(tokens, start, head), _own_end(tokens, head, after)
        if is_coordination or not _is_short_phrase(tokens, start, end):
            return None
    if end - start == 1 and tokens.upos[head] == "PROPN" and _is_company_suffix(tokens, head):
        return None
    is_proper = _is_proper(tokens, head) and not is_coordination
    own_first = _compound_start(tokens, start, head) if is_proper else start
    if is_proper and (bare := _after_strays(tokens, own_first, end)) > own_first:
        start, own_first, head = bare, bare, max(head, bare)
    nouns = (
        t
        for t in range(own_first, end)
        if tokens.upos[t] in _NOUNS or (is_proper and t > head and tokens.upos[t] == "NUM")
    )
    return Name(
        first=start,
        after=end,
        head=head,
        own_first=own_first,
        own_after=end if is_proper or is_coordination else _own_end(tokens, head, end),
        is_proper=is_proper,
        is_coordination=is_coordination,
        is_plural=is_coordination or tokens.tag[head] in ("NNS", "NNPS"),
        in_capitals="".join(tokens.words[max(start - 1, 0) : end + 2]).isupper()
        or _is_dateline(tokens, start, end),
        words=frozenset(tokens.lowered[t] for t in nouns if not is_title(tokens, t)),
    )


def _is_dateline(tokens: Tokens, first: int, after: int) -> bool:
    """As in `LIMA (Reuters) -` and `NEW YORK, May 5 -`."""
    if not "".join(tokens.words[first:after]).isupper():
        return False
    gap = tokens.parse.text[tokens.end[first - 1] : tokens.start[first]] if first else "\n"
    if tokens.beside(first, -1) and "\n" not in gap:
        return False
    following = tokens.words[after : min(after + MAX_DATELINE_TOKENS, len(tokens.words) - 1)]
    dash = next((index for index, word in enumerate(following) if word in _DASHES), None)
    if dash is None or (following[dash] == "-" and tokens.is_joined(after + dash + 1)):
        return False
    return not any(word.islower() for word in following[:dash])


def _is_proper(tokens: Tokens, head: int) -> bool:
    """A tagger's word is not enough: it takes `sir`, or `Food` opening a sentence, for a name."""
    is_capitalised = tokens.words[head][0].isupper() and bool(tokens.beside(head, -1))
    is_recognised = tokens.entity[head] != "O" or bool(tokens.dependents(head, "flat"))
    if tokens.upos[head] != "PROPN" or _is_office(tokens, head):
        return False
    return is_capitalised or is_recognised


def _is_office(tokens: Tokens, head: int) -> bool:
    """`The President of the United States` describes someone, for all its capitals."""
    if tokens.entity[head] != "O" or tokens.dependents(head, "flat"):
        return False
    has_article = any(tokens.lowered[t] == "the" for t in tokens.dependents(head, "det"))
    if not (has_article or tokens.beside(head, 1) == "of" or tokens.dependents(head, "appos")):
        return False
    return _is_person_noun(tokens.lowered[head])


def _is_person_noun(word: str) -> bool:
    return wordnet.look_up(word).first_sense_class == SemanticClass.PERSON


def _apposed_name(tokens: Tokens, head: int, after: int) -> Name | None:
    """The name in `the bank's chief, Ken Hale`."""
    for apposed in tokens.dependents(head, "appos"):
        is_named = tokens.entity[apposed][2:] in ("PERSON", "ORG") and _is_proper(tokens, apposed)
        if head < apposed < after and is_named:
            first, last = (int(bounds[apposed]) for bounds in tokens.parse.subtree_bounds)
            if "(" not in tokens.words[first - 1 : apposed]:
                name = name_in(tokens, first, min(last, after), apposed)
                return name if name and name.is_proper else None
    return None


def _after_strays(tokens: Tokens, first: int, after: int) -> int:
    """Skip what the parser ran into a name: `Jockey Ann Hale`, `in December Acme said`."""
    words = tokens.lowered
    if after - first > 1 and tokens.words[first + 1][0].isupper():
        if words[first] == "dear":
            return first + 1
        is_apart = tokens.entity[first + 1].startswith("B-")
        if words[first] in DATE_WORDS and (is_apart or tokens.beside(first, -1) in _BEFORE_DATES):
            is_date = not is_first_name(words[first]) or tokens.beside(first, -1) in ("in", "last")
            return first + is_date
        if is_apart and tokens.entity[first] == "B-GPE" and tokens.beside(first, -1) == "in":
            return first + (tokens.relation(tokens.parse.span_head(first, after)) == "nsubj")
    if after - first < 3 or not is_first_name(words[first + 1]) or is_first_name(words[first]):
        return first
    is_personal = tokens.entity[after - 1].endswith("PERSON") or tokens.entity[first] == "O"
    is_honorific = words[first].rstrip(".") in TITLE_GENDERS or words[first] == "pope"
    return first + (is_personal and not is_honorific and _is_person_noun(words[first]))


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


def is_title(tokens: Tokens, token: int) -> bool:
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
        if tokens.lowered[child] == "the":  # Whatever stands before it is a parser's slip.
            break
    while start < head and tokens.upos[start] == "PUNCT" and tokens.words[start] not in _BRACKETS:
        start += 1
    if tokens.upos[head] != "PROPN":
        return start
    if tokens.entity[head].endswith("PERSON") and tokens.tag[head] != "NNPS":
        return _person_start(tokens, start, head)
    own_start = _compound_start(tokens, start, head)
    if _is_company_suffix(tokens, head) and tokens.lowered[start] != "the":
        return own_start
    if start < own_start and tokens.upos[own_start - 1] == "NOUN":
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
    if tokens.upos[head] == "PROPN" and not _is_office(tokens, head):
        # `The Bank of Japan`, but not `Acme Corp of Japan`.
        is_common = bool(wordnet.look_up(tokens.lowered[end - 1].removesuffix("s")).senses)
        if (
            tokens.upos[complement] != "PROPN"
            or not is_common
            or _is_company_suffix(tokens, end - 1)
        ):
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
