"""Finds every name in a parse, whether or not a resolver made it a mention, and cuts off titles."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from corefinery.entities.linking import words as lists
from corefinery.entities.linking.keys import entity_key, has_personal_shape, name_words
from corefinery.entities.tokens import Tokens
from corefinery.knowledge import wordnet
from corefinery.knowledge.classes import SemanticClass, name_class
from corefinery.knowledge.facts import Fact
from corefinery.knowledge.first_names import is_first_name
from corefinery.mentions.stated import Stated
from corefinery.mentions.words import POSSESSIVE_MARKS, PRONOUNS

LONGEST_NAME = 12
LONGEST_TITLE = 8

_AMOUNTS = frozenset({"DATE", "TIME", "MONEY", "PERCENT", "QUANTITY", "ORDINAL", "CARDINAL"})
_OPENING_TAGS = frozenset({"VB", "VBG", "VBZ", "VBD", "RB", "IN", "CC", "WRB", "UH"})
"""A sentence's first word is no part of a name if it has one, although it has a capital."""
_STRAY_MARKS = re.compile(r"[\"“”\[\]]|^[^\w(]+|[-–—&,:;\s]+$")
_NO_NAMES = lists.LEGAL_WORDS | lists.GENERATIONS | lists.PAGE_WORDS
_DASHES = frozenset({"–", "—", "--", "/", "|"})
_MODIFIER_TAGS = frozenset({"NN", "NNP", "NNPS", "JJ", "HYPH"})


class Spot(NamedTuple):
    """The name is the tokens `[first, after)`, and its title those from `title_first` on."""

    title_first: int
    first: int
    after: int
    name: str
    semantic_class: str
    is_sure: bool
    """Whether a title, a legal suffix or an address gives the class, not just the recogniser."""
    fact: Fact | None = None


def spot_names(tokens: Tokens, stated: Sequence[Stated]) -> list[Spot]:
    """In text order, and without overlaps, although a title may hold a name: `Apple CEO`."""
    spotter = _Spotter(tokens, stated)
    spots = [spot for piece in spotter.pieces() for spot in spotter.cut(*piece)]
    known = Counter(entity_key(spot.name) for spot in spots)
    spots = [part for spot in spots for part in spotter.separate(spot, known)]
    spots += map(spotter.as_stated, stated)
    return sorted([*spots, *spotter.missed_surnames(spots)], key=lambda spot: spot.first)


class _Spotter:
    def __init__(self, tokens: Tokens, stated: Sequence[Stated]) -> None:
        self.tokens = tokens
        self.stated = {token for name in stated for token in range(name.first, name.after)}
        self.plain = [word.rstrip(".") for word in tokens.lowered]
        self.type = [tag[2:] for tag in tokens.entity]

    def pieces(self) -> Iterator[tuple[int, int]]:
        """Runs of proper nouns and recognised names, cut where another name begins."""
        first = after = 0
        for token in filter(self._is_name_word, range(len(self.plain))):
            if token == after + 1 and after > first and self._is_inner_word(after):
                after = token + 1
                continue
            if token > after or self._begins_name(token):
                if after > first:
                    yield first, after
                first = token
            after = token + 1
        if after > first:
            yield first, after

    def _is_name_word(self, token: int) -> bool:
        kind, tokens = self.type[token], self.tokens
        if token in self.stated:
            return False
        is_proper = tokens.upos[token] == "PROPN" and not tokens.words[token].islower()
        if self.plain[token] in lists.TIMES or kind in _AMOUNTS:
            return is_proper and self.plain[token] in lists.FEASTS
        if kind == "NORP":
            # `Democrats` are a group, but `a Democrat` only describes someone.
            is_plural = tokens.tag[token] in ("NNPS", "NNS") or self._opens_plural(token)
            return is_plural or self._is_language(token)
        if kind:
            return tokens.tag[token] not in _OPENING_TAGS or bool(tokens.beside(token, -1))
        if is_proper or token == 0 or not tokens.words[token][0].isupper():
            return is_proper
        # `the Internet`, and the end of `Mac OS X`.
        is_placed = tokens.words[token - 1] == "the" or tokens.upos[token - 1] == "PROPN"
        is_placed |= bool(self.type[token - 1]) and tokens.words[token - 1].isupper()
        return is_placed and tokens.upos[token] in ("NOUN", "NUM", "SYM", "X")

    def _is_language(self, token: int) -> bool:
        """`French` in `speaks French`."""
        tokens = self.tokens
        noun = tokens.head[token] if tokens.deprel[token] == "conj" else token
        is_bare = not tokens.dependents(noun, "det", "amod", "nummod", "compound")
        return is_bare and tokens.deprel[noun] in ("nsubj", "obj", "obl", "nmod")

    def _opens_plural(self, token: int) -> bool:
        """`Native` in `Native Americans`."""
        return self.tokens.entity[token + 1 : token + 2] == ["I-NORP"] and self._is_name_word(
            token + 1
        )

    def _is_inner_word(self, token: int) -> bool:
        """The middle of `Coca-Cola`, `Standard & Poor` and `FTSE 100 Index`."""
        tokens, word = self.tokens, self.plain[token]
        if tokens.sentence[token - 1] != tokens.sentence[token + 1] or token in self.stated:
            return False
        if word == "-":
            is_two = self.type[token - 1] and self.type[token + 1]
            return tokens.is_joined(token) and tokens.is_joined(token + 1) and not is_two
        return word == "&" or (word.isdigit() and self.plain[token + 1] in lists.TRADE_WORDS)

    def _begins_name(self, token: int) -> bool:
        tokens = self.tokens
        if not tokens.beside(token, -1) or self._follows_break(token):
            return True
        if self.type[token - 1] in ("GPE", "NORP") and not self.type[token]:
            return self.plain[token] not in lists.THING_WORDS | lists.ORGANS | lists.GENERATIONS
        if not tokens.entity[token].startswith("B-") or self.plain[token] in lists.LEGAL_WORDS:
            return False
        if self.type[token] != "PERSON":
            return bool(self.type[token - 1])
        before = self.plain[token - 1]
        is_given = is_first_name(before) or len(before) == 1 or tokens.is_joined(token)
        is_given |= tokens.words[token - 1][0].islower()  # `iTunes` is no title.
        return not is_given or before in lists.TITLES or self.type[token - 1] not in ("", "PERSON")

    def _follows_break(self, token: int) -> bool:
        tokens = self.tokens
        plain = tokens.parse.plain
        return plain.text.count("\n", plain.end[token - 1], plain.start[token]) > 1

    def cut(self, first: int, after: int) -> Iterator[Spot]:
        """The names in a run: `Apple` and `Steve Jobs` in `Apple CEO Steve Jobs`."""
        first, after = self._trim(first, after)
        titles = [token for token in range(first, after) if self._is_title(token, first, after)]
        if titles:
            own_after = titles[0]
            while own_after > first and not self.type[own_after - 1]:
                if not self._is_common(own_after - 1):
                    break
                own_after -= 1
            if own_after > first and not self._is_common_run(first, own_after):
                yield from self.cut(first, own_after)
            first, after = self._trim(titles[-1] + 1, after)
        if first < after <= first + LONGEST_NAME and self._is_name(first, after):
            yield self._spot(first, after)

    def separate(self, spot: Spot, known: Counter[str]) -> list[Spot]:
        """Cut `Acme's Widget` and `Acme and Apex` in two, if the first is a name elsewhere too."""
        if self._opens_with_common_word(spot, known):
            return list(self.cut(spot.first + 1, spot.after))
        for token in range(spot.first + 1, spot.after - 1):
            word = self.plain[token]
            is_dash = word in _DASHES or (word == "-" and not self.tokens.is_joined(token))
            is_joint = word in POSSESSIVE_MARKS or word == "and"
            if is_dash or (is_joint and entity_key(self.tokens.line(spot.first, token)) in known):
                parts = (*self.cut(spot.first, token), *self.cut(token + 1, spot.after))
                return [each for part in parts for each in self.separate(part, known)]
        return [spot]

    def _opens_with_common_word(self, spot: Spot, known: Counter[str]) -> bool:
        """`Ask Acme` at the start of a sentence, in a text that has both `ask` and `Acme`."""
        word = self.plain[spot.first]
        if self.tokens.beside(spot.first, -1) or known[entity_key(spot.name)] > 1:
            return False
        is_rest_known = known[entity_key(self.tokens.line(spot.first + 1, spot.after))] > 0
        return is_rest_known and not is_first_name(word) and word in self._small_words

    @cached_property
    def _small_words(self) -> set[str]:
        return {word for word in self.tokens.words if word.islower()}

    def _trim(self, first: int, after: int) -> tuple[int, int]:
        while first < after and not self._can_be_edge(first, digits=self._is_inner(first, after)):
            first += 1
        while first < after and not self._can_be_edge(after - 1, digits=True):
            after -= 1
        if after - first > 1 and self.plain[after - 1] == "government":
            after -= 1
        return first, after

    def _is_inner(self, token: int, after: int) -> bool:
        return token + 1 < after and bool(self.type[token])

    def _can_be_edge(self, token: int, *, digits: bool) -> bool:
        word, plain = self.tokens.words[token], self.plain[token]
        if word.isdigit():
            return digits
        if (plain in ("the", "a", "an") and not word.endswith(".")) or plain in POSSESSIVE_MARKS:
            return False
        return any(map(str.isupper, word)) or plain in lists.PARTICLES

    def _is_title(self, token: int, first: int, after: int) -> bool:
        word = self.plain[token]
        if word not in lists.TITLES:
            return False
        if token + 1 < after and self.plain[token + 1] in lists.LINKS | POSSESSIVE_MARKS:
            return False
        if token + 1 < after and self.plain[after - 1] in lists.THING_WORDS | {"order", "branch"}:
            return False
        if word in lists.OFFICES or not self.type[token]:
            return word in lists.OFFICES or token == first or not self._ends_person(token, after)
        follows_title = token == first or self.plain[token - 1] in lists.TITLES
        is_next_person = token + 1 < len(self.type) and self.type[token + 1] == "PERSON"
        return follows_title and (is_next_person or (token > first and token + 1 == after))

    def _ends_person(self, token: int, after: int) -> bool:
        return token + 1 == after and is_first_name(self.plain[token - 1])

    def _is_common(self, token: int) -> bool:
        return bool(wordnet.look_up(self.plain[token]).senses) or self.plain[token] == "-"

    def _is_common_run(self, first: int, after: int) -> bool:
        """`Defense` in `Defense Secretary`, which is no name although a recogniser may say so."""
        return after - first == 1 and self.plain[first] in lists.PORTFOLIOS

    def _is_name(self, first: int, after: int) -> bool:
        tokens = self.tokens
        if not any(map(str.isalpha, tokens.words[after - 1] + tokens.words[first])):
            return False
        if after - first > 1:
            return True
        word = self.plain[first]
        if len(word) < 2 or word in _NO_NAMES:
            return False
        if word in PRONOUNS and not tokens.words[first].isupper():
            return False
        if word in lists.PARTICLES and tokens.words[first].islower():
            return False
        if word in lists.PORTFOLIOS and first > 1 and self.plain[first - 2] in lists.TITLES:
            return False
        opens = not tokens.beside(first, -1)
        return bool(self.type[first]) or not (opens and self._is_common(first))

    def _spot(self, first: int, after: int) -> Spot:
        name = _STRAY_MARKS.sub("", self.tokens.line(first, after))
        words, title_first = name_words(name), self._title_first(first)
        kind = next(filter(None, reversed(self.type[first:after])), "")
        found = name_class(kind) if kind else SemanticClass.UNKNOWN
        if found == SemanticClass.PERSON and any(map(str.isdigit, name)):
            found = SemanticClass.OTHERS
        if len(words) > 1 and words[-1] in lists.LEGAL_WORDS:
            return Spot(first, first, after, name, SemanticClass.ORGANIZATION, True)
        if words and words[-1] in lists.THING_WORDS:
            found = SemanticClass.UNKNOWN if found == SemanticClass.PERSON else found
            return Spot(first, first, after, name, found, False)
        is_title = title_first < first and self.plain[first - 1] in lists.TITLES
        if is_title and self.tokens.words[first - 1][0].isupper():
            return Spot(title_first, first, after, name, SemanticClass.PERSON, True)
        is_place = found == SemanticClass.LOCATION
        if is_place and self._is_address(first, after):
            return Spot(first, first, after, name, found, True)
        is_surname = len(self.plain[after - 1]) > 1 and not self._is_common(after - 1)
        if has_personal_shape(words) and not is_place and is_surname:
            found = SemanticClass.PERSON
        is_person = found == SemanticClass.PERSON
        return Spot(title_first if is_person else first, first, after, name, found, False)

    def _is_address(self, first: int, after: int) -> bool:
        """`in Washington` and `Washington, D.C.` are not George."""
        tokens = self.tokens
        next_types = self.type[after + 1 : after + 2]
        is_placed = tokens.beside(after - 1, 1) == "," and next_types == ["GPE"]
        is_owner = (
            tokens.relation(after - 1) == "compound" or tokens.deprel[after - 1] == "nmod:poss"
        )
        return is_placed or (tokens.beside(first, -1) == "in" and not is_owner)

    def as_stated(self, name: Stated) -> Spot:
        spot = self._spot(name.first, name.after)._replace(fact=name.fact)
        if kind := name.fact.type:
            title_first = (
                self._title_first(name.first) if kind == SemanticClass.PERSON else name.first
            )
            return spot._replace(title_first=title_first, semantic_class=kind, is_sure=True)
        return spot

    def _title_first(self, name: int) -> int:
        """Where the words that describe a person begin: `former Secretary of State Ann Lee`."""
        tokens = self.tokens
        if not tokens.beside(name, -1) or self._follows_break(name):
            return name
        noun = next((t for t in range(name - 1, max(name - 6, -1), -1) if self._heads(t, name)), -1)
        if noun < 0:
            return name
        first = noun
        while first > name - LONGEST_TITLE and tokens.beside(first, -1):
            is_modifier = tokens.tag[first - 1] in _MODIFIER_TAGS and self.type[first - 1] != "DATE"
            if not (is_modifier or (tokens.is_joined(first) and self.plain[first] == "-")):
                break
            if self._follows_break(first) or self.plain[noun] in lists.HONORIFICS:
                break
            first -= 1
        return first + (self.plain[first] == "-")

    def _heads(self, noun: int, name: int) -> bool:
        """Whether a word is the noun of a title that ends where a name begins."""
        word, between = self.plain[noun], self.tokens.words[noun + 1 : name]
        if between:
            is_complement = len(between) > 1 and between[0] == "of" and between[-1].istitle()
            return is_complement and word in lists.TITLES and all(map(str.isalpha, between))
        if word in lists.TITLES:
            return self.tokens.tag[noun] != "JJ" or self.tokens.words[noun].istitle()
        is_person = SemanticClass.PERSON in wordnet.look_up(word).sense_classes
        return is_person and self.tokens.tag[noun] in ("NN", "NNP") and self.type[noun] != "PERSON"

    def missed_surnames(self, spots: list[Spot]) -> Iterator[Spot]:
        """Taggers take `Jobs` for a common noun, even after `Steve Jobs`."""
        people = (spot for spot in spots if spot.semantic_class == SemanticClass.PERSON)
        words = self.tokens.words
        surnames = {words[spot.after - 1] for spot in people if spot.after - spot.first > 1}
        taken = {token for spot in spots for token in range(spot.title_first, spot.after)}
        for token, word in enumerate(words):
            if word in surnames and token not in taken and word.istitle() and len(word) > 2:
                yield self._spot(token, token + 1)._replace(semantic_class=SemanticClass.PERSON)
