"""Groups a document's names into entities, and gives each its pronouns and descriptions.

The resolver's clusters are evidence, not the answer: they miss names that stand once, split an
entity in two, and now and then join two people of one surname.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from corefinery.core.parse import Parse
from corefinery.core.result import Cluster, Mention, Phrase, Quote, Result
from corefinery.entities.linking import words as lists
from corefinery.entities.linking.keys import is_acronym, name_key, name_words, short_forms
from corefinery.entities.linking.spotting import Spot, spot_names
from corefinery.entities.tokens import Tokens
from corefinery.knowledge.classes import SemanticClass
from corefinery.knowledge.first_names import first_name_gender
from corefinery.mentions.attributes import Gender
from corefinery.mentions.words import PRONOUN_ATTRIBUTES, PRONOUNS, TITLE_GENDERS

PERSON, PLACE = SemanticClass.PERSON.value, SemanticClass.LOCATION.value
LONGEST_DESCRIPTION = 120
_SURE_VOTES = 3
_PRONOUN_OF = {Gender.MALE: "he", Gender.FEMALE: "she", Gender.NEUTER: "it"}
_PRONOUN_OF_NAME = {"male": "he", "female": "she", None: None}


class NamedMention(NamedTuple):
    start: int
    end: int
    kind: str
    confidence: float
    """That of the weakest link between the mention and a name."""


@dataclass(eq=False)
class NamedEntity:
    """What one document says of something that it names."""

    name: str
    """Its fullest name here."""
    spots: list[Spot] = field(default_factory=list)
    mentions: list[NamedMention] = field(default_factory=list)
    quotes: list[int] = field(default_factory=list)
    """The positions of what it says in the result's `quotes`."""
    descriptions: list[str] = field(default_factory=list)
    clusters: set[int] = field(default_factory=set)
    classes: Counter[str] = field(default_factory=Counter)
    pronouns: Counter[str] = field(default_factory=Counter)
    is_stated: bool = False
    """Whether the user's facts give the name."""

    @property
    def key(self) -> str:
        return name_key(self.name)

    @property
    def semantic_class(self) -> str:
        votes = self.classes + Counter({PERSON: self.pronouns["he"] + self.pronouns["she"]})
        return max(votes, key=votes.__getitem__, default=SemanticClass.UNKNOWN.value)

    @property
    def pronoun(self) -> str | None:
        """`he`, `she` or `it`, if two thirds of the evidence agree."""
        total = self.pronouns.total()
        return next((word for word, n in self.pronouns.items() if 3 * n >= 2 * total > 0), None)

    def absorb(self, other: "NamedEntity") -> None:
        self.spots += other.spots
        self.mentions += other.mentions
        self.quotes += other.quotes
        self.descriptions += other.descriptions
        self.clusters |= other.clusters
        self.classes += other.classes
        self.pronouns += other.pronouns


def find_named_entities(parse: Parse, result: Result) -> list[NamedEntity]:
    """In order of first mention, each with its mentions in text order."""
    tokens = Tokens(parse)
    uses = _Uses(tokens, spot_names(tokens))
    uses.describe(result)
    for number, cluster in enumerate(result.clusters):
        if len(cluster) > 1:
            uses.follow(number, cluster)
    uses.add_lone_names()
    uses.add_quotes(result.quotes)
    entities = _join_short_names(_gather(uses.uses))
    for entity in entities:
        entity.mentions.sort()
    return sorted(entities, key=lambda entity: entity.mentions[0])


class _Uses:
    """An entity for each use of a name, with the mentions whose antecedents lead to that use."""

    def __init__(self, tokens: Tokens, spots: Sequence[Spot]) -> None:
        self.tokens = tokens
        self.uses = [self._use(spot) for spot in spots]
        self.at = {t: use for use in self.uses for t in range(*use.spots[0][:2])}
        self.at |= {t: use for use in self.uses for t in range(*use.spots[0][1:3])}
        self.mentioned: set[NamedEntity] = set()

    def _use(self, spot: Spot) -> NamedEntity:
        tokens, use = self.tokens, NamedEntity(spot.name, [spot])
        if spot.semantic_class != SemanticClass.UNKNOWN:
            use.classes[str(spot.semantic_class)] = _SURE_VOTES if spot.is_sure else 1
        if spot.title_first < spot.first:
            title = tokens.lowered[spot.first - 1].rstrip(".")
            if title in TITLE_GENDERS:
                use.pronouns[_PRONOUN_OF[TITLE_GENDERS[title]]] = _SURE_VOTES
            if title not in lists.HONORIFICS:
                use.descriptions.append(tokens.line(spot.title_first, spot.first))
        return use

    def _head(self, phrase: Phrase) -> int:
        return self.tokens.parse.span_head(*self.tokens.parse.token_span(phrase.start, phrase.end))

    def describe(self, result: Result) -> None:
        """Take descriptions from appositions, and from predicates: `Acme is a bank`."""
        tokens = self.tokens
        for apposition in result.appositions:
            use, attribute = self.at.get(self._head(apposition.head)), apposition.attribute
            noun = self._head(attribute)
            if use and noun not in self.at:
                self.at[noun] = use
                self._add_description(use, attribute.text)
        for copula in (t for t, relation in enumerate(tokens.deprel) if relation == "cop"):
            noun = tokens.head[copula]
            subjects = [self.at[t] for t in tokens.dependents(noun, "nsubj") if t in self.at]
            if subjects and (span := self._predicate(copula, noun)):
                self._add_description(subjects[0], tokens.line(*span))

    def _predicate(self, copula: int, noun: int) -> tuple[int, int] | None:
        tokens, first = self.tokens, copula + 1
        is_noun_phrase = noun > first and tokens.lowered[first] in ("a", "an", "the")
        if not is_noun_phrase or tokens.upos[noun] != "NOUN" or tokens.dependents(noun, "aux"):
            return None
        complements = [t for t in tokens.dependents(noun, "nmod") if t > noun]
        return first, max([noun, *complements[:1]]) + 1

    @staticmethod
    def _add_description(use: NamedEntity, text: str) -> None:
        line = " ".join(text.split())
        if len(line) <= LONGEST_DESCRIPTION and any(map(str.islower, line)):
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
            elif self._is_other_name(mention):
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
        return use if first <= spot.first and spot.after <= after and not conjuncts else None

    def _is_other_name(self, mention: Mention) -> bool:
        """A piece of a name, or a list of names."""
        token = self.tokens.parse.token_span(mention.head.start, mention.head.end)[0]
        use = self.at.get(token)
        return bool(use and use.spots[0].first <= token < use.spots[0].after)

    def add_lone_names(self) -> None:
        """A name that no cluster holds is a mention too, with its title or article."""
        tokens = self.tokens
        for use in self.uses:
            if use not in self.mentioned:
                first, _, after, *_ = use.spots[0]
                is_article = tokens.beside(first, -1) == "the" and tokens.head[first - 1] < after
                start = tokens.start[first - is_article]
                use.mentions.append(NamedMention(start, tokens.end[after - 1], "name", 1.0))

    def add_quotes(self, quotes: Sequence[Quote]) -> None:
        owners = {mention[:2]: use for use in self.uses for mention in use.mentions}
        for number, speaker in enumerate(quote.speaker for quote in quotes):
            if speaker:
                owner = owners.get((speaker.start, speaker.end)) or self.at.get(self._head(speaker))
                if owner:
                    owner.quotes.append(number)


def _gather(uses: Iterable[NamedEntity]) -> list[list[NamedEntity]]:
    """For each key, its uses by cluster. `Mr.` and `Mrs.` stay apart even within one."""
    by_key: dict[str, dict[object, NamedEntity]] = defaultdict(dict)
    for use in uses:
        spot = use.spots[0]
        titled = use.pronoun if spot.title_first < spot.first else None
        chain = min(use.clusters, default=spot.semantic_class), titled
        if (known := by_key[use.key].setdefault(chain, use)) is not use:
            known.absorb(use)
    return [list(chains.values()) for chains in by_key.values()]


def _join_short_names(keys: Iterable[list[NamedEntity]]) -> list[NamedEntity]:
    """Take the longest names first, and give each shorter one to a name that it stands for."""
    entities: list[NamedEntity] = []
    longer: dict[str, list[NamedEntity]] = defaultdict(list)
    for chains in sorted(keys, key=_length, reverse=True):
        key, rest = chains[0].key, list[NamedEntity]()
        candidates = list(dict.fromkeys([*longer[key], *longer[name_words(key)[0]]]))
        first_use = chains[0].spots[0]
        for chain in chains:
            if full := _choose(chain, candidates, first_use):
                full.absorb(chain)
            elif same := next((each for each in rest if not _differ(each, chain)), None):
                same.absorb(chain)
            else:
                rest.append(chain)
        for entity in rest:
            entity.name = _commonest_spelling(entity)
            forms = short_forms(entity.name, entity.semantic_class == PERSON)
            words = name_words(entity.name)
            for block in {*(form.key for form in forms), *words, *(word[:3] for word in words)}:
                longer[block].append(entity)
        entities += rest
    return entities


def _length(chains: list[NamedEntity]) -> tuple[int, int]:
    return len(chains[0].key.split()), len(chains[0].key)


def _commonest_spelling(entity: NamedEntity) -> str:
    uses = Counter(spot.name for spot in entity.spots)
    return max(uses, key=lambda name: (not name.isupper(), uses[name]))


def _differ(one: NamedEntity, other: NamedEntity) -> bool:
    """Whether their titles make two uses of a surname a man's and a woman's."""
    is_titled = all(any(spot.is_sure for spot in each.spots) for each in (one, other))
    return is_titled and " " not in one.key and {one.pronoun, other.pronoun} == {"he", "she"}


def _choose(
    short: NamedEntity, candidates: Sequence[NamedEntity], first_use: Spot
) -> NamedEntity | None:
    fitting = [full for full in candidates if _stands_for(short, full, first_use)]
    return max(
        fitting,
        key=lambda full: (
            short.pronoun is not None and short.pronoun == _pronoun_of(full),
            not short.clusters.isdisjoint(full.clusters),
            short.semantic_class == full.semantic_class,
            -full.spots[0].first,
        ),
        default=None,
    )


def _pronoun_of(full: NamedEntity) -> str | None:
    is_person = full.semantic_class == PERSON
    by_name = _PRONOUN_OF_NAME[first_name_gender(full.name.split()[0])] if is_person else None
    return by_name or full.pronoun


def _stands_for(short: NamedEntity, full: NamedEntity, first_use: Spot) -> bool:
    is_linked = not short.clusters.isdisjoint(full.clusters)
    is_person = full.semantic_class == PERSON
    relation = dict(short_forms(full.name, is_person)).get(short.key)
    if is_person and {short.pronoun, _pronoun_of(full)} == {"he", "she"}:
        return False
    if relation == "surname":
        is_thing = short.pronoun == "it" or set(short.classes) == {PLACE}
        # In "President Hale ... his son Tom Hale", the corpus knows better who is meant.
        is_introduced = full.spots[0].first < first_use.first
        return is_introduced and (is_linked or not is_thing)
    if relation == "initials":
        return is_acronym(short.name)
    if relation == "outer":
        return True
    is_place = short.semantic_class == PLACE
    if relation == "stem":
        return not is_place and (is_linked or short.semantic_class != PERSON)
    words, own = name_words(full.name), name_words(short.name)
    if is_person:
        return own == words[:1] and not is_place and (is_linked or short.semantic_class == PERSON)
    is_alike = is_place == (full.semantic_class == PLACE)
    return is_linked and is_alike and _is_part(own, words)


def _is_part(short: list[str], full: list[str]) -> bool:
    """`Times` of `New York Times`, and `Fed` of `Federal Reserve`."""
    if len(short) == 1 and len(full) > 1 and full[0].startswith(short[0]):
        return True
    return set(short) < set(full)
