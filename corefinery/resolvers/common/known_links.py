"""Applies what is known of a document's names to a model's links, whatever its weights."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corefinery.core.arrays import Bools, Floats, Ints, is_among, rows
from corefinery.knowledge.classes import SemanticClass
from corefinery.knowledge.lexicon import Lexicon
from corefinery.mentions.attributes import DEFINITES, GENDERED, Kind, Pronoun, Role
from corefinery.mentions.describe import describe_mentions
from corefinery.mentions.known import Belief, InformedParse, beliefs_of, find_bearers
from corefinery.mentions.table import Mentions
from corefinery.ml.columns import roots
from corefinery.resolvers.common import priors
from corefinery.resolvers.common.pairs import Pairs
from corefinery.resolvers.common.traits import Traits, stated_traits

_AGENTS = SemanticClass.PERSON, SemanticClass.ORGANIZATION


class Links(NamedTuple):
    """One row a mention, in text order."""

    mentions: Mentions
    antecedent: Ints
    support: Floats
    is_mention: Floats


def weigh_pairs(mentions: Mentions, pairs: Pairs, probabilities: Floats) -> Floats:
    """Favour the links between a name and its own pronouns and descriptions."""
    if not (beliefs := beliefs_of(mentions.parse)):
        return probabilities
    bearers, odds = find_bearers(mentions), np.ones_like(probabilities)
    nouns, words = _described_nouns(mentions), mentions.parse.lowered
    asks = (mentions.kind == Kind.PRONOUN) | np.array([bool(noun) for noun in nouns], np.bool_)
    chosen = np.flatnonzero((bearers[pairs.antecedent] >= 0) & asks[pairs.anaphor])
    for pair, bearer, row in rows(chosen, bearers[pairs.antecedent[chosen]], pairs.anaphor[chosen]):
        belief = beliefs[bearer]
        if nouns[row]:
            odds[pair] = priors.DESCRIPTION_ODDS ** belief.descriptions.get(nouns[row], 0)
        elif _is_stated_pronoun(belief, mentions.pronoun[row]):
            odds[pair] = priors.PRONOUN_ODDS
        elif belief.is_stated and belief.pronouns and mentions.pronoun[row] in GENDERED:
            odds[pair] = priors.MISMATCH_ODDS

    # News describes before it names: `A hijacker gave up. Liu Shan-chung had ...`.
    named, first_rows = np.unique(bearers, return_index=True)
    introduces = np.isin(pairs.anaphor, first_rows[named >= 0])
    is_nominal = (mentions.kind == Kind.NOMINAL) & (bearers < 0)
    chosen = np.flatnonzero(introduces & is_nominal[pairs.antecedent])
    keys = mentions.key[pairs.antecedent[chosen]]
    for pair, bearer, key in rows(chosen, bearers[pairs.anaphor[chosen]], keys):
        odds[pair] = priors.DESCRIPTION_ODDS ** beliefs[bearer].descriptions.get(words[key], 0)

    return pairs.reweigh(probabilities, odds)


def _is_stated_pronoun(belief: Belief, pronoun: int) -> bool:
    return belief.is_stated and belief.pronouns == Pronoun(pronoun).name.lower()


def _described_nouns(mentions: Mentions) -> list[str]:
    """The noun of each phrase like `the carmaker`, which may stand for a name; else empty."""
    is_definite = is_among(mentions.determiner, DEFINITES)
    is_short = mentions.after - mentions.core_after <= 1
    stands_alone = ~is_among(mentions.role, (Role.APPOSITIVE, Role.PREDICATE, Role.COMPOUND))
    is_description = (mentions.kind == Kind.NOMINAL) & is_definite & is_short & stands_alone
    words = mentions.parse.lowered
    return [words[key] if chosen else "" for key, chosen in rows(mentions.key, is_description)]


def complete_links(links: Links) -> Links:
    """Join the entities that the model left apart, and that knowledge shows to be one."""
    parse = links.mentions.parse
    if not isinstance(parse, InformedParse):
        return links
    if not parse.are_mentions_given:
        links = _with_stated_mentions(links, parse.beliefs)
    entities = _Entities(links, parse.beliefs)
    entities.join_names()
    entities.join_unnamed()
    return links._replace(antecedent=entities.antecedent, support=entities.support)


def _with_stated_mentions(links: Links, beliefs: Sequence[Belief]) -> Links:
    """Make each stated name a mention: widen the one that has its head, or else add one."""
    mentions = links.mentions
    found = set(mentions.key[find_bearers(mentions) >= 0].tolist())
    stated = (span for belief in beliefs if belief.is_stated for span in belief.spans)
    missing = [span for span in stated if found.isdisjoint(range(*span[:2]))]
    if not missing:
        return links
    spans = [list(span) for span in rows(mentions.first, mentions.after, mentions.head)]
    row_of_head = {span[2]: row for row, span in enumerate(spans)}
    extents = {(first, after) for first, after, _ in spans}
    for first, after, head in missing:
        own = spans[row_of_head[head]] if head in row_of_head else None
        if (first, after) in extents:
            continue
        if own and first <= own[0] and own[1] <= after:
            own[:2] = first, after
        else:
            spans.append([first, after, head])
    first, after, head = np.array(spans).T
    order, added = np.lexsort((-after, first)), (0, len(spans) - len(mentions))
    described = describe_mentions(
        mentions.parse, first[order], after[order], head[order], Lexicon.empty()
    )
    is_old = order < len(mentions)
    described.semantic_class[is_old] = mentions.semantic_class[order[is_old]]
    antecedent = np.pad(links.antecedent, added, constant_values=-1)
    support = np.pad(links.support, added, constant_values=np.nan)
    is_mention = np.pad(links.is_mention, added, constant_values=1)[order]
    return Links(described, *reorder_links(antecedent, support, order), is_mention)


class _Entities:
    """A document's entities, as they are joined. Each is numbered by its first mention's row."""

    def __init__(self, links: Links, beliefs: Sequence[Belief]) -> None:
        self.mentions, self.beliefs = links.mentions, beliefs
        self.antecedent, self.support = links.antecedent.copy(), links.support.copy()
        self.is_mention = links.is_mention
        self.bearers: list[int] = find_bearers(self.mentions).tolist()
        self.parent: list[int] = roots(self.antecedent).tolist()
        self.traits: dict[int, Traits] = defaultdict(lambda: Traits(0, 0))
        for root, own in zip(self.parent, stated_traits(self.mentions), strict=True):
            self.traits[root] = self.traits[root].joined(own)

    def find(self, row: int) -> int:
        while (parent := self.parent[row]) != row:
            self.parent[row] = row = self.parent[parent]
        return row

    def join(self, earlier: int, later: int, support: float) -> None:
        """An entity is a tree of backward links, so the later of the two roots takes the link."""
        first, second = sorted((self.find(earlier), self.find(later)))
        if first != second:
            is_behind = earlier < second and self.find(earlier) == first
            self.antecedent[second], self.support[second] = earlier if is_behind else first, support
            self.parent[second] = first
            self.traits[first] = self.traits[first].joined(self.traits[second])

    def join_names(self) -> None:
        latest: dict[int, int] = {}
        # Whether `Taiwan` in `a Taiwan airliner` is a mention, or `BOJ` in `Bank of Japan (BOJ)`,
        # is for the model's scheme to say.
        is_left = is_among(self.mentions.role, (Role.COMPOUND, Role.APPOSITIVE))
        is_left |= (self.is_mention < priors.MIN_REFERRING) | self._is_narrowed()
        for row, bearer in enumerate(self.bearers):
            if bearer < 0:
                continue
            is_stated = self.beliefs[bearer].is_stated
            if is_left[row] and not is_stated:
                continue
            if bearer in latest and (is_stated or self._can_join(latest[bearer], row)):
                self.join(latest[bearer], row, 1.0 if is_stated else priors.NAME_SUPPORT)
            latest[bearer] = row

    def _is_narrowed(self) -> Bools:
        """`northern Canada` and `the 1988 Olympics` are not their names; `rival Ford` is."""
        mentions, parse = self.mentions, self.mentions.parse
        starts = [span[0] for belief in self.beliefs for span in belief.spans]
        word = mentions.first + is_among(parse.upos[mentions.first], ("DET", "PUNCT"))
        is_agent: Bools = np.array([*(belief.type in _AGENTS for belief in self.beliefs), False])
        is_bare = np.isin(mentions.first, starts) | np.isin(word, starts)
        return ~is_bare & ~is_agent[self.bearers]

    def _can_join(self, earlier: int, later: int) -> bool:
        one, other = (self.traits[self.find(row)] for row in (earlier, later))
        return one.allows(other) and other.allows(one)

    def join_unnamed(self) -> None:
        """Give a nameless entity to the latest bearer whose description or pronoun it has."""
        mentions, nouns = self.mentions, _described_nouns(self.mentions)
        is_name = (mentions.kind == Kind.NAME) | (np.array(self.bearers) >= 0)
        named = {self.find(row) for row in np.flatnonzero(is_name).tolist()}
        bearer_of = {
            self.find(row): bearer for row, bearer in enumerate(self.bearers) if bearer >= 0
        }
        latest: dict[str, int] = {}
        """For each pronoun and noun, the last mention of an entity that is known by it."""
        for row, (pronoun, noun) in enumerate(zip(mentions.pronoun.tolist(), nouns, strict=True)):
            word, root = noun or Pronoun(pronoun).name, self.find(row)
            # A pronoun that has an antecedent says too little about it.
            if root not in named and (noun or root == row) and word in latest:
                earlier = latest[word]
                bearer = bearer_of[self.find(earlier)]
                if self._may_mean(row, earlier):
                    sureness = self.beliefs[bearer].descriptions.get(noun, 0.5)
                    self.join(earlier, row, float(np.interp(sureness, (0, 1), priors.WORD_SUPPORT)))
                    root = self.find(row)
                    bearer_of[root] = bearer
                    named.add(root)
            if root in bearer_of and mentions.role[row] != Role.COMPOUND:
                belief = self.beliefs[bearer_of[root]]
                latest.update(dict.fromkeys(belief.descriptions, row))
                if belief.is_stated and belief.pronouns:
                    latest[belief.pronouns.upper()] = row

    def _may_mean(self, row: int, earlier: int) -> bool:
        mentions, pronoun = self.mentions, self.mentions.pronoun[row]
        reach = priors.PRONOUN_REACH if pronoun else priors.DESCRIPTION_REACH
        is_near = mentions.sentence[row] - mentions.sentence[earlier] <= reach
        refers = pronoun != Pronoun.IT or self.is_mention[row] > priors.MIN_REFERRING
        return bool(is_near and refers) and self._can_join(earlier, row)


def reorder_links(antecedent: Ints, support: Floats, order: Ints) -> tuple[Ints, Floats]:
    """Restate links for rows in a new order, keeping the entities.

    A predicted extent can put a mention before its antecedent. It then links to the latest earlier
    mention of its entity, if there is one.
    """
    entity, antecedent, support = roots(antecedent)[order], antecedent[order], support[order]
    antecedent = np.where(antecedent >= 0, np.argsort(order)[antecedent], -1)

    by_entity = np.argsort(entity, kind="stable")
    follows = np.flatnonzero(np.diff(entity[by_entity]) == 0)
    previous = np.full(len(order), -1)
    previous[by_entity[follows + 1]] = by_entity[follows]
    is_backward = (antecedent >= 0) & (antecedent < np.arange(len(order)))
    support = np.where(antecedent >= 0, support, support[previous])
    support[previous < 0] = np.nan
    return np.where(is_backward, antecedent, previous), support
