"""Works out each mention's kind, gender, number, role and semantic class."""

from itertools import chain, starmap
from typing import NamedTuple

import numpy as np

from corefinery.core.arrays import Ints, rows
from corefinery.core.parse import Parse
from corefinery.knowledge import wordnet
from corefinery.knowledge.classes import CLASS_CODES, SemanticClass, name_class
from corefinery.knowledge.companies import COMPANY_SUFFIXES, LEGAL_SUFFIXES
from corefinery.knowledge.first_names import first_name_gender, is_first_name
from corefinery.knowledge.lexicon import Lexicon
from corefinery.mentions.attributes import Animacy, Determiner, Gender, Kind, Number, Pronoun, Role
from corefinery.mentions.known import correct_attributes
from corefinery.mentions.table import Mentions
from corefinery.mentions.words import DETERMINERS, PRONOUN_ATTRIBUTES, PRONOUNS, TITLE_GENDERS

_ROLES = {
    "nsubj": Role.SUBJECT,
    "nsubj:pass": Role.SUBJECT,
    "nsubj:outer": Role.SUBJECT,
    "obj": Role.OBJECT,
    "iobj": Role.OBJECT,
    "obl": Role.OBLIQUE,
    "nmod:poss": Role.POSSESSOR,
    "nmod": Role.MODIFIER,
    "appos": Role.APPOSITIVE,
    "compound": Role.COMPOUND,
    "nmod:desc": Role.COMPOUND,
    "vocative": Role.VOCATIVE,
}
_GENDERS = {"male": Gender.MALE, "female": Gender.FEMALE, None: Gender.UNKNOWN}
_VAGUE_CLASSES = (SemanticClass.UNKNOWN, SemanticClass.OTHERS)
_PLACES = ("GPE", "LOC", "FAC")
_ANIMAL = wordnet.LEXICOGRAPHER_FILES.index("animal")


class Attributes(NamedTuple):
    """One row of `Mentions`, without its span."""

    core_first: int
    core_after: int
    key: int
    kind: int
    pronoun: int
    gender: int
    number: int
    animacy: int
    role: int
    determiner: int
    semantic_class: int
    is_coordination: bool


def describe_mentions(
    parse: Parse, first: Ints, after: Ints, head: Ints, lexicon: Lexicon
) -> Mentions:
    """Describe token spans, which must be in text order with longer ones first."""
    table = Describer(parse, lexicon).describe_each(first, after, head)
    return as_mentions(parse, first, after, head, table)


def as_mentions(parse: Parse, first: Ints, after: Ints, head: Ints, table: Ints) -> Mentions:
    """From what `Describer.describe_each` gives, adding what other mentions and beliefs say."""
    columns = dict(zip(Attributes._fields, table.T.copy(), strict=True))
    is_coordination = columns.pop("is_coordination").astype(np.bool_)
    mentions = Mentions(parse, first, after, head, **columns, is_coordination=is_coordination)
    _share_between_names(mentions)
    correct_attributes(mentions)
    return mentions


def _share_between_names(mentions: Mentions) -> None:
    """Give a one-word name the gender and class of a person's fuller name that holds it.

    That is the last such name before it, or else the first after it.
    """
    words = mentions.parse.lowered
    names = np.flatnonzero((mentions.kind == Kind.NAME) & ~mentions.is_coordination)
    is_full = mentions.core_after - mentions.core_first > 1
    is_person = mentions.semantic_class == CLASS_CODES[SemanticClass.PERSON]
    in_order = list(rows(names, mentions.head[names], mentions.key[names]))
    people = [name for name in in_order if is_full[name[0]] and is_person[name[0]]]
    known = {words[token]: row for row, *tokens in reversed(people) for token in tokens}
    for row, head, key in in_order:
        if is_full[row] and is_person[row]:
            known[words[head]] = known[words[key]] = row
        elif not is_full[row] and words[key] in known:
            for column in (mentions.gender, mentions.animacy, mentions.semantic_class):
                column[row] = column[known[words[key]]]


class Describer:
    """Describes one span at a time, with no regard to the others."""

    def __init__(self, parse: Parse, lexicon: Lexicon) -> None:
        self.parse = parse
        self.lexicon = lexicon
        self.lowered = parse.lowered
        self.tag: list[str] = parse.xpos.tolist()
        self.deprel: list[str] = parse.deprel.tolist()
        self.governor: list[int] = parse.head.tolist()
        self.entity_type: list[str] = parse.entity_type.tolist()
        names_begun = np.cumsum(np.char.startswith(parse.entity, "B-"))
        self.name_number: list[int] = (names_begun * (parse.entity != "O")).tolist()

    def describe_each(self, first: Ints, after: Ints, head: Ints) -> Ints:
        """[spans, fields of `Attributes`]"""
        described = chain.from_iterable(starmap(self.describe, rows(first, after, head)))
        return np.fromiter(described, np.int64).reshape(-1, len(Attributes._fields))

    def describe(self, first: int, after: int, head: int) -> Attributes:
        inside = [child for child in self.parse.children[head] if first <= child < after]
        core = [head, *(c for c in inside if self.deprel[c] in ("compound", "flat", "nmod:desc"))]
        pronoun = PRONOUNS.get(self.lowered[head], Pronoun.NONE)
        if self.tag[head].startswith("NN") and (inside or self.lowered[head] == "mine"):
            pronoun = Pronoun.NONE
        is_coordination = any(self.deprel[child] == "conj" for child in inside)
        kind = self._kind(head, pronoun, is_coordination, inside)
        key = self._last_name_word(core) if kind == Kind.NAME else head
        if kind == Kind.PRONOUN:
            gender, number, animacy = PRONOUN_ATTRIBUTES[pronoun]
            is_person = animacy == Animacy.ANIMATE
            semantic_class = SemanticClass.PERSON if is_person else SemanticClass.UNKNOWN
        else:
            pronoun = Pronoun.NONE
            semantic_class = self._semantic_class(kind, key, core, self._is_fragment(head))
            animacy = self._animacy(key, semantic_class)
            gender = self._gender(kind, sorted(core), animacy)
            is_firm = kind == Kind.NAME and self._has_legal_suffix(core)
            number = Number.SINGULAR if is_firm else self._number(key)
            number = Number.PLURAL if is_coordination else number
        return Attributes(
            core_first=min(core),
            core_after=max(core) + 1,
            key=key,
            kind=kind,
            pronoun=pronoun,
            gender=Gender.UNKNOWN if is_coordination else gender,
            number=number,
            animacy=animacy,
            role=self._role(head),
            determiner=self._determiner(first, inside),
            semantic_class=CLASS_CODES[semantic_class],
            is_coordination=is_coordination,
        )

    def _kind(self, head: int, pronoun: Pronoun, is_coordination: bool, inside: list[int]) -> Kind:
        if self.tag[head].startswith("NNP") and self.parse.words[head] != "I":
            return Kind.NAME
        if pronoun and not is_coordination:
            return Kind.PRONOUN
        return Kind.EVENT if self.tag[head].startswith("VB") and not inside else Kind.NOMINAL

    def _last_name_word(self, core: list[int]) -> int:
        words = [
            token
            for token in core
            if self.lowered[token].rstrip(".") not in COMPANY_SUFFIXES
            and self.lowered[token].rstrip(".") not in ("jr", "sr")
            and self.lowered[token][0].isalpha()
        ]
        return max(words, default=core[0])

    def _is_personal_name(self, core: list[int]) -> bool:
        """Recognisers take many people for firms: a first name, and no common noun to end it."""
        opening, ending = self.lowered[min(core)], self.parse.lemma[max(core)].lower()
        return is_first_name(opening) and len(core) <= 3 and not wordnet.look_up(ending).senses

    def _has_legal_suffix(self, core: list[int]) -> bool:
        return len(core) > 1 and self.lowered[max(core)].rstrip(".") in LEGAL_SUFFIXES

    def _is_fragment(self, head: int) -> bool:
        """Whether a name is part of a longer one, as `Japan` is in `Bank of Japan`."""
        governor = self.governor[head]
        return governor >= 0 and self.name_number[head] == self.name_number[governor] > 0

    def _semantic_class(
        self, kind: Kind, key: int, core: list[int], is_fragment: bool
    ) -> SemanticClass:
        entity_type = self.entity_type[key]
        if kind == Kind.NAME:
            if self._has_legal_suffix(core):
                return SemanticClass.ORGANIZATION
            if entity_type not in _PLACES and not is_fragment and self._is_personal_name(core):
                return SemanticClass.PERSON
            if entity_type and not is_fragment:
                return name_class(entity_type)
            opening = self.lowered[min(core)]
            is_person = opening.rstrip(".") in TITLE_GENDERS or is_first_name(opening)
            is_person &= not is_fragment
            return SemanticClass.PERSON if is_person else SemanticClass.OTHERS
        if entity_type in ("DATE", "TIME", "MONEY", "PERCENT"):
            return name_class(entity_type)
        return self.lexicon.semantic_class(self.parse.lemma[key].lower())

    def _animacy(self, key: int, semantic_class: SemanticClass) -> Animacy:
        if semantic_class == SemanticClass.PERSON:
            return Animacy.ANIMATE
        noun = wordnet.look_up(self.parse.lemma[key].lower())
        if semantic_class in _VAGUE_CLASSES or noun.lexicographer_file == _ANIMAL:
            return Animacy.UNKNOWN
        return Animacy.INANIMATE

    def _gender(self, kind: Kind, core: list[int], animacy: Animacy) -> Gender:
        if animacy == Animacy.INANIMATE:
            return Gender.NEUTER
        if kind != Kind.NAME:
            return _GENDERS[wordnet.look_up(self.parse.lemma[core[-1]].lower()).gender]
        words = [self.lowered[token].rstrip(".") for token in core]
        clues = [
            *(TITLE_GENDERS.get(word, Gender.UNKNOWN) for word in words[:2]),
            *(_GENDERS[first_name_gender(word)] for word in self._given_names(core, words)),
        ]
        return next((clue for clue in clues if clue), Gender.UNKNOWN)

    def _given_names(self, core: list[int], words: list[str]) -> list[str]:
        """The first word that is a first name, unless it is the surname of a longer name."""
        candidates = words[:-1] if len(core) > 1 else words
        return [word for word in candidates if is_first_name(word)][:1]

    def _number(self, key: int) -> Number:
        if self.tag[key] in ("NNS", "NNPS"):
            return Number.PLURAL
        return Number.SINGULAR if self.tag[key] in ("NN", "NNP") else Number.UNKNOWN

    def _role(self, head: int) -> Role:
        if any(self.deprel[child] == "cop" for child in self.parse.children[head]):
            return Role.PREDICATE
        if self.deprel[head] == "conj":
            head = self.governor[head]
        deprel = self.deprel[head]
        return _ROLES.get(deprel) or _ROLES.get(deprel.partition(":")[0], Role.OTHER)

    def _determiner(self, first: int, inside: list[int]) -> Determiner:
        for child in inside:
            if self.deprel[child] == "nmod:poss":
                return Determiner.POSSESSIVE
            if self.deprel[child] == "det":
                return DETERMINERS.get(self.lowered[child], Determiner.QUANTIFIER)
        return DETERMINERS.get(self.lowered[first], Determiner.NONE) if inside else Determiner.NONE
