"""Gives each use of a name its mentions, descriptions and quotations."""

import re
from collections.abc import Sequence
from itertools import pairwise

from corefinery.core.result import Cluster, Mention, Phrase, Quote, Result
from corefinery.entities.linking import words as lists
from corefinery.entities.linking.keys import is_acronym
from corefinery.entities.linking.named_entity import NamedEntity, NamedMention
from corefinery.entities.linking.phrases import phrase_of
from corefinery.entities.linking.spotting import Spot
from corefinery.entities.tokens import Tokens
from corefinery.knowledge.classes import SemanticClass
from corefinery.mentions.attributes import Gender
from corefinery.mentions.known import Belief
from corefinery.mentions.names import is_title_word
from corefinery.mentions.words import PRONOUN_ATTRIBUTES, PRONOUNS, TITLE_GENDERS

LONGEST_DESCRIPTION = 120
_TITLE_VOTES = 3
"""As how many pronouns `Mr.` or `Mrs.` counts."""
_PRONOUN_OF = {Gender.MALE: "he", Gender.FEMALE: "she", Gender.NEUTER: "it"}
_DEFINING = re.compile(r"[,(—–-]*\s*(\w+ ){0,2}(known as|aka|a\.k\.a\.) (the )?[\"“‘']?")
_LONGEST_DEFINITION = 40
_PARTY_TAG = re.compile(r"[DRI](\.,|\s*-)")
"""As in `Ann Lee (R., Utah)`."""


class Uses:
    """An entity for each use of a name, with the mentions whose antecedents lead to that use."""

    def __init__(self, tokens: Tokens, spots: Sequence[Spot]) -> None:
        self.tokens = tokens
        self.all = [self._use(spot) for spot in spots]
        self.at = {t: use for use in self.all for t in range(*use.spots[0][:2])}
        self.at |= {t: use for use in self.all for t in range(*use.spots[0][1:3])}
        self.mentioned: set[NamedEntity] = set()

    def _use(self, spot: Spot) -> NamedEntity:
        tokens, use = self.tokens, NamedEntity(spot.name, [spot], fact=spot.fact)
        if spot.semantic_class != SemanticClass.UNKNOWN:
            use.classes[str(spot.semantic_class)] = 1
            use.sure_class = str(spot.semantic_class) if spot.is_sure else None
        if spot.title_first < spot.first:
            title = tokens.lowered[spot.first - 1].rstrip(".")
            if title in TITLE_GENDERS:
                use.pronouns[_PRONOUN_OF[TITLE_GENDERS[title]]] = _TITLE_VOTES
            if title not in lists.HONORIFICS:
                use.descriptions.append(tokens.line(spot.title_first, spot.first))
        return use

    def _head(self, phrase: Phrase) -> int:
        return self.tokens.parse.span_head(*self.tokens.parse.token_span(phrase.start, phrase.end))

    def describe(self, result: Result) -> None:
        """Take descriptions from appositions, and from predicates: `Acme is a bank`."""
        tokens = self.tokens
        for apposition in (each for each in result.appositions if each.kind != "title"):
            use, attribute = self.at.get(self._head(apposition.head)), apposition.attribute
            noun = self._head(attribute)
            if use and noun not in self.at:
                self.at[noun] = use
                is_amount = tokens.dependents(noun, "nummod") or "DATE" in tokens.entity[noun]
                if tokens.upos[noun] in ("NOUN", "PROPN") and not is_amount:
                    self._add_description(use, attribute.text)
        for use in self.all:
            if (role := self._role_before(use.spots[0])) is not None:
                self.at.setdefault(role, use)
            if (kind := self._kind_before(use.spots[0])) is not None:
                self.at.setdefault(kind, use)
        for copula in (t for t, relation in enumerate(tokens.deprel) if relation == "cop"):
            noun = tokens.head[copula]
            subjects = [self.at[t] for t in tokens.dependents(noun, "nsubj") if t in self.at]
            if subjects and (span := self._predicate(copula, noun)):
                self._add_description(subjects[0], tokens.line(*span))

    def _role_before(self, name: Spot) -> int | None:
        """`director` in `The director, Ann Lee said`, which lacks an apposition's second comma."""
        tokens, noun = self.tokens, name.title_first - 2
        if (
            name.semantic_class != SemanticClass.PERSON
            or tokens.beside(name.title_first, -1) != ","
        ):
            return None
        head = tokens.parse.span_head(name.first, name.after)
        is_twin = tokens.head[noun] == tokens.head[head] and tokens.deprel[noun] == "nsubj"
        is_apposed = tokens.head[head] == noun and tokens.deprel[head] == "appos"
        return noun if (is_twin or is_apposed) and is_title_word(tokens.lowered[noun]) else None

    def _kind_before(self, name: Spot) -> int | None:
        """`town` in `the town of Hale`."""
        is_of = (
            name.semantic_class == SemanticClass.LOCATION
            and self.tokens.beside(name.first, -1) == "of"
        )
        return (
            name.first - 2
            if is_of and self.tokens.beside(name.first, -2) in lists.PLACE_NOUNS
            else None
        )

    def _predicate(self, copula: int, noun: int) -> tuple[int, int] | None:
        tokens, first = self.tokens, copula + 1
        is_noun_phrase = noun > first and tokens.lowered[first] in ("a", "an", "the")
        is_telling = tokens.upos[noun] == "NOUN" and tokens.lowered[noun] not in lists.EMPTY_NOUNS
        if not is_noun_phrase or not is_telling or tokens.dependents(noun, "aux"):
            return None
        complements = [t for t in tokens.dependents(noun, "nmod") if t > noun]
        return first, max([noun, *complements[:1]]) + 1

    @staticmethod
    def _add_description(use: NamedEntity, text: str) -> None:
        line = " ".join(text.split())
        is_wordy = any(map(str.islower, line)) and not _PARTY_TAG.match(line)
        if len(line) <= LONGEST_DESCRIPTION and is_wordy:
            use.descriptions.append(line)

    def follow(self, number: int, cluster: Cluster) -> None:
        """Give each of a cluster's mentions to the name that its antecedents lead to."""
        owners: list[tuple[NamedEntity, float] | None] = []
        named = [self._named_by(mention) for mention in cluster]
        opening = next((row for row, use in enumerate(named) if use), None)
        if opening is None:
            return
        for row, (mention, use) in enumerate(zip(cluster, named, strict=True)):
            link = mention.confidence or 1.0
            if use:
                owners.append((use, 1.0))
            elif mention.antecedent is not None and (earlier := owners[mention.antecedent]):
                owners.append((earlier[0], min(earlier[1], link)))
            elif (first := named[opening]) and row < opening:
                owners.append((first, cluster[opening].confidence or 1.0))
            else:
                owners.append(None)
        for mention, use, owned in zip(cluster, named, owners, strict=True):
            if owned is None or use in self.mentioned:
                continue
            owner, confidence = owned
            if use:
                self.mentioned.add(use)
                use.clusters.add(number)
            elif self._is_other_name(mention) or self._is_role(mention):
                continue
            kind = "name" if use else "nominal" if mention.kind == "name" else mention.kind
            owner.mentions.append(NamedMention(mention.start, mention.end, kind, confidence))
            pronoun = PRONOUNS.get(mention.text.lower())
            if pronoun and (word := _PRONOUN_OF.get(PRONOUN_ATTRIBUTES[pronoun][0])):
                owner.pronouns[word] += 1

    def _named_by(self, mention: Mention) -> NamedEntity | None:
        """The use of a name that a mention holds whole, and is headed by."""
        tokens = self.tokens
        first, after = tokens.parse.token_span(mention.start, mention.end)
        token = tokens.parse.token_span(mention.head.start, mention.head.end)[0]
        if not (use := self.at.get(token)):
            return None
        spot = use.spots[0]
        conjuncts = [t for t in tokens.dependents(token, "conj") if spot.after <= t < after]
        is_last_conjunct = first < spot.first - 1 and tokens.lowered[spot.first - 1] == "and"
        is_whole = first <= spot.first and spot.after <= after
        return use if is_whole and not conjuncts and not is_last_conjunct else None

    def _is_other_name(self, mention: Mention) -> bool:
        """A piece of a name, or a list of names."""
        token = self.tokens.parse.token_span(mention.head.start, mention.head.end)[0]
        use = self.at.get(token)
        return bool(use and use.spots[0].first <= token < use.spots[0].after)

    def _is_role(self, mention: Mention) -> bool:
        """`chairman` in `resigned as chairman` refers to nobody."""
        first, _ = self.tokens.parse.token_span(mention.start, mention.end)
        is_bare = self.tokens.upos[first] in ("NOUN", "PROPN", "ADJ")
        return is_bare and self.tokens.beside(first, -1) == "as"

    def add_lone_names(self) -> None:
        """A name that no cluster holds is a mention too."""
        for use in self.all:
            if use not in self.mentioned:
                first, after = phrase_of(self.tokens, use.spots[0])
                span = self.tokens.start[first], self.tokens.end[after - 1]
                use.mentions.append(NamedMention(*span, "name", 1.0))

    def add_beliefs(self, beliefs: Sequence[Belief]) -> None:
        """Count the pronouns that the corpus's other documents use for a name as one vote."""
        for belief in beliefs:
            use = self.at.get(belief.spans[0][2])
            if use and belief.pronouns in ("he", "she") and not use.pronouns:
                use.pronouns[belief.pronouns] = 1

    def add_definitions(self) -> None:
        """Read `the Bank of Japan (BOJ)` and `the Care Act, also known as Medicap`."""
        tokens, plain = self.tokens, self.tokens.parse.plain
        for full, short in pairwise(self.all):
            start, end = plain.end[full.spots[0].after - 1], plain.start[short.spots[0].first]
            if end - start > _LONGEST_DEFINITION:
                continue
            between = plain.text[start:end]
            is_closed = tokens.beside(short.spots[0].after - 1, 1) == ")"
            is_bracketed = between.strip() == "(" and is_closed and is_acronym(short.name)
            is_abbreviation = is_bracketed and " " in full.name and short.name[0] == full.name[0]
            if is_abbreviation or _DEFINING.fullmatch(between.lstrip()):
                full.defined.add(short.key)

    def add_quotes(self, quotes: Sequence[Quote]) -> None:
        owners = {mention[:2]: use for use in self.all for mention in use.mentions}
        for number, speaker in enumerate(quote.speaker for quote in quotes):
            if speaker:
                owner = owners.get((speaker.start, speaker.end)) or self.at.get(self._head(speaker))
                if owner:
                    owner.quotes.append(number)
