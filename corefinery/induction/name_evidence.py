"""What one document says of its names, taken only from constructions that are seldom wrong."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from corefinery.appositions.detect import bundled_detector
from corefinery.core.apposition import Apposition
from corefinery.core.parse import Parse
from corefinery.induction.evidence import find_predicates
from corefinery.induction.pronoun_evidence import bound_pronouns, following_pronouns
from corefinery.knowledge import wordnet
from corefinery.knowledge.classes import SemanticClass, name_class
from corefinery.knowledge.first_names import first_name_gender, is_first_name
from corefinery.knowledge.names import Attribute, Pronouns, name_key
from corefinery.mentions.attributes import Gender
from corefinery.mentions.names import (
    HONORIFICS,
    PLACE_LABELS,
    SHORT_TITLES,
    Bearer,
    Name,
    find_names,
    group_names,
    has_legal_form,
    is_title_word,
)
from corefinery.mentions.words import TITLE_GENDERS

_PERSON, _ORGANIZATION = SemanticClass.PERSON, SemanticClass.ORGANIZATION
_NAMED_CLASSES = (_PERSON, _ORGANIZATION, SemanticClass.LOCATION)
_PRONOUNS: dict[Gender, Pronouns] = {Gender.MALE: "he", Gender.FEMALE: "she"}
_EMPTY_NOUNS = frozenset(
    {"more", "one", "part", "kind", "sort", "type", "thing", "way", "reason", "name"}
)
_PLACE_NOUNS = frozenset(
    {"city", "town", "village", "port", "state", "province", "island", "mainland", "republic"}
)
"""Those that `of` joins to their own name, as in `the port of Xiamen`."""
_DEFINING_WORDS = frozenset({"the", "or", "hereinafter", "hereafter", '"', "“", "”", "'", "‘", "’"})
_DEFINITION_TOKENS = 10
_ACTING = ("nsubj", "nmod:poss", "obl:agent")
_BY_GENDER: dict[str, Pronouns] = {"male": "he", "female": "she"}


@dataclass
class Account:
    """What a document says of one bearer."""

    bearer: Bearer
    types: Counter[SemanticClass] = field(default_factory=Counter)
    """By the document's own words. The recogniser's guess is not among them."""
    pronouns: Counter[Pronouns] = field(default_factory=Counter)
    descriptions: set[str] = field(default_factory=set)
    aliases: set[str] = field(default_factory=set)
    """Those that brackets give."""

    @property
    def stated_type(self) -> SemanticClass | None:
        return max(self.types, key=self.types.__getitem__, default=None)

    @property
    def guessed_type(self) -> SemanticClass | None:
        """The recogniser's, unless it is `PERSON` for a name that is not worded like a person's."""
        label = self.bearer.label
        if self.bearer.is_personal:
            return _PERSON
        return name_class(label) if label not in ("", "PERSON") else None


def count_names(
    parse: Parse, appositions: Iterable[Apposition]
) -> Iterator[tuple[str, str, Attribute, str]]:
    """Yield the rows of `NAMES`, less the count. A document says each thing once."""
    accounts = read_accounts(parse, appositions)
    _add_following_pronouns(parse, accounts)
    for account in accounts:
        kind = account.stated_type or _credible_guess(parse, account)
        said: list[tuple[Attribute, str]] = [("type", kind.value)] if kind else []
        if account.pronouns:
            said.append(("pronouns", account.pronouns.most_common(1)[0][0]))
        said += [("description", description) for description in sorted(account.descriptions)]
        forms = account.bearer.forms
        aliases = {name_key(alias): alias for alias in sorted(account.aliases)} | forms
        for key, name in aliases.items():
            if key in forms:
                yield from ((name, key, *each) for each in said)
            others = aliases.keys() - {key} if key == account.bearer.key else [account.bearer.key]
            yield from ((name, key, "alias", aliases[other]) for other in sorted(others))


def _credible_guess(parse: Parse, account: Account) -> SemanticClass | None:
    """Recognisers call unknown names organisations or products, so those guesses need support."""
    guess, bearer = account.guessed_type, account.bearer
    if bearer.label == "PRODUCT" and guess == SemanticClass.OTHERS:
        has_article = any(parse.deprel[name.first - 1] == "det" for name in bearer.names)
        return guess if has_article or account.descriptions else None
    if guess != _ORGANIZATION:
        return guess
    nouns = (description.rpartition(" ")[2] for description in account.descriptions)
    senses = [wordnet.look_up(noun).sense_classes for noun in nouns]
    if senses and all(classes == {SemanticClass.OTHERS} for classes in senses):
        return SemanticClass.OTHERS
    acts = any(parse.deprel[name.head] in _ACTING for name in bearer.names)
    is_worded_so = any(
        _ORGANIZATION in wordnet.look_up(w).sense_classes for w in bearer.key.split()
    )
    return guess if acts or senses or is_worded_so or bearer.names[0].text.isupper() else None


def _add_following_pronouns(parse: Parse, accounts: list[Account]) -> None:
    """For people with no bound pronoun. This evidence is too weak to contradict a first name."""
    people = [each for each in accounts if (each.stated_type or each.guessed_type) == _PERSON]
    owners = {name.head: account for account in people for name in account.bearer.names}
    lacking = {head for head, account in owners.items() if not account.pronouns}
    for head, pronouns in following_pronouns(parse, sorted(owners)):
        gender = first_name_gender(owners[head].bearer.key.split()[0])
        is_likely = _BY_GENDER[gender] == pronouns if gender else parse.deprel[head] == "nsubj"
        if head in lacking and is_likely:
            owners[head].pronouns[pronouns] += 1


def read_accounts(parse: Parse, appositions: Iterable[Apposition] = ()) -> list[Account]:
    names = find_names(parse)
    accounts = [Account(bearer) for bearer in group_names(parse, names)]
    accounts = _join_bracketed(parse, names, accounts)
    owners: dict[int, Account] = {}
    for account in accounts:
        if has_legal_form(parse, account.bearer):
            account.types[_ORGANIZATION] += 3
        for name in account.bearer.names:
            _read_title(parse, name, account)
            # What is said of `Ann Lee, D-NY` is not said of NY.
            if not _has_conjunct(parse, name) and parse.words[name.first - 1] != "-":
                owners[name.head] = account
    for token, noun in _descriptions(parse, appositions):
        if token in owners and noun not in owners:
            _read_description(parse, noun, owners[token])
    for token, pronouns in bound_pronouns(parse):
        if token in owners:
            owners[token].pronouns[pronouns] += 1
    for account in accounts:
        if account.pronouns:
            _weigh_pronouns(account)
    return accounts


def _has_conjunct(parse: Parse, name: Name) -> bool:
    children = parse.children[name.head]
    return any(child >= name.after and parse.deprel[child] == "conj" for child in children)


def _descriptions(parse: Parse, appositions: Iterable[Apposition]) -> Iterator[tuple[int, int]]:
    """(name, noun), and for an apposition both ways round."""
    for apposition in appositions:
        yield apposition.head_token, apposition.attribute_token
        yield apposition.attribute_token, apposition.head_token
    yield from ((name, noun) for name, noun, _ in find_predicates(parse))
    for name in np.flatnonzero((parse.deprel == "nmod") & (parse.upos == "PROPN")).tolist():
        noun = int(parse.head[name])
        if parse.words[noun] in _PLACE_NOUNS and parse.lowered[noun + 1 : noun + 2] == ["of"]:
            yield name, noun


def _read_title(parse: Parse, name: Name, account: Account) -> None:
    title = name.first - 1
    title -= title > 0 and parse.words[title] == "."
    if title < 0 or parse.sentence[title] < parse.sentence[name.first] - (title < name.first - 1):
        return
    word = parse.lowered[title].rstrip(".")
    is_honorific = word in HONORIFICS and parse.words[title].istitle()
    is_joined = name.first <= parse.head[title] < name.after or parse.head[name.head] == title
    is_noun = is_joined and title == name.first - 1 and parse.xpos[title] in ("NN", "NNP")
    if is_noun and name.label in PLACE_LABELS and word in _PLACE_NOUNS:
        account.descriptions.add(word)
    if not is_honorific and not (is_noun and _is_title(word)):
        return
    if word in HONORIFICS or word in SHORT_TITLES or parse.words[title][0].isupper():
        # In lower case, `leader`, `maker` and `rival` are said of firms too.
        account.types[_PERSON] += 2 if is_honorific else name.label in ("PERSON", "")
        account.types += Counter()
    if word in TITLE_GENDERS:
        account.pronouns[_PRONOUNS[TITLE_GENDERS[word]]] += 2
    if word in SHORT_TITLES:
        account.descriptions.add(SHORT_TITLES[word])
    elif word not in HONORIFICS:
        account.descriptions.add(_description(parse, title))


def _is_title(word: str) -> bool:
    """WordNet also lists people by name, as it does `Charles` and `More`."""
    is_name = is_first_name(word) and word not in TITLE_GENDERS
    return is_title_word(word) and not is_name and word not in _EMPTY_NOUNS


def _read_description(parse: Parse, noun: int, account: Account) -> None:
    lemma = parse.lemma[noun].lower()
    is_common = parse.upos[noun] == "NOUN" or (parse.upos[noun] == "PROPN" and _is_title(lemma))
    is_plural = parse.xpos[noun] in ("NNS", "NNPS")
    if not is_common or is_plural or lemma in _EMPTY_NOUNS or not lemma.replace("-", "").isalpha():
        return
    account.descriptions.add(_description(parse, noun))
    kind = bundled_detector().lexicon.semantic_class(lemma)
    label = account.bearer.label
    # `ally`, `producer` and `rival` are people to WordNet, so they overrule no firm or place.
    is_figurative = kind == _PERSON and label in ("ORG", *PLACE_LABELS)
    if kind in _NAMED_CLASSES and not is_figurative and not account.bearer.is_personal:
        account.types[kind] += 1
    if kind == _PERSON and wordnet.look_up(lemma).gender == "female":
        account.pronouns["she"] += 1


def _description(parse: Parse, noun: int) -> str:
    """The noun, after the word that it forms a compound with: `rebel group`, `prime minister`."""
    before = noun - 1
    is_part = before >= 0 and parse.deprel[before] == "compound" and parse.entity[before] == "O"
    is_part = is_part and parse.words[before].isalpha() and parse.head[before] == noun
    return " ".join(parse.lowered[before if is_part else noun : noun + 1])


def _weigh_pronouns(account: Account) -> None:
    """Pronouns show the type too. Those that the type rules out were bound wrongly."""
    counts, bearer = account.pronouns, account.bearer
    personal, neuter = counts["he"] + counts["she"], counts["it"]
    if personal > neuter and (personal > 1 or bearer.label not in PLACE_LABELS):
        account.types[_PERSON] += 1
    elif neuter > personal and not bearer.is_personal and bearer.label in ("PERSON", ""):
        account.types[_ORGANIZATION] += 1
    kind = account.stated_type or account.guessed_type
    wrong: tuple[Pronouns, ...] = ("it", "they") if kind == _PERSON else ("he", "she")
    for pronouns in wrong:
        del counts[pronouns]


def _join_bracketed(parse: Parse, names: list[Name], accounts: list[Account]) -> list[Account]:
    """Read `Bank of Japan (BOJ)`, `BOJ (Bank of Japan)` and `Acme Holdings ("the Buyer")`."""
    if "(" not in parse.text:
        return accounts
    account_of = {name: account for account in accounts for name in account.bearer.names}
    ending_at, starting_at = ({name[edge]: name for name in names} for edge in (1, 0))
    for bracket in np.flatnonzero(np.array(parse.words) == "(").tolist():
        inside = parse.words[bracket + 1 : bracket + 1 + _DEFINITION_TOKENS]
        if bracket not in ending_at or ")" not in inside:
            continue
        outer, closing = ending_at[bracket], bracket + 1 + inside.index(")")
        inner = starting_at.get(bracket + 1)
        if inner and inner.after == closing:
            full, short = sorted((outer, inner), key=lambda name: -len(name.key))
            keeper, joiner = account_of[full], account_of[short]
            if keeper is not joiner and _abbreviates(short.text, full.text):
                keeper.bearer.names += joiner.bearer.names
                account_of.update(dict.fromkeys(joiner.bearer.names, keeper))
                joiner.bearer.names = []
        elif term := _defined_term(parse, bracket + 1, closing):
            account_of[outer].aliases.add(term)
    return [account for account in accounts if account.bearer.names]


def _abbreviates(short: str, full: str) -> bool:
    """An acronym may come from another language, so most of its letters among the initials do."""
    letters = set(short.replace(".", ""))
    initials = {word[0] for word in full.split()}
    is_acronym = short.isupper() and " " not in short and " " in full
    return is_acronym and 2 * len(letters & initials) >= len(letters)


def _defined_term(parse: Parse, first: int, after: int) -> str | None:
    words = parse.lowered[first:after]
    term = [token for token in range(first, after) if parse.lowered[token] not in _DEFINING_WORDS]
    is_quoted = any(not word.isalpha() and word in _DEFINING_WORDS for word in words)
    if (
        not is_quoted
        or not 0 < len(term) <= 3
        or not all(parse.words[t][0].isupper() for t in term)
    ):
        return None
    return "the " * ("the" in words) + " ".join(parse.words[token] for token in term)
