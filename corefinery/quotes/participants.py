"""Joins each quoted `I` to its speaker and each `you` to the person addressed.

A resolver's links that touch neither stay as they are. One that touches such a pronoun stays
unless it would now merge two people.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corefinery.core.arrays import Floats, Ints, rows
from corefinery.mentions.attributes import Gender, Kind, Pronoun
from corefinery.quotes.cast import Cast
from corefinery.quotes.story import Story

MIN_CONFIDENCE = 0.6
"""Below this, a resolver's own guess at a pronoun is as good as the attribution."""


class _Link(NamedTuple):
    row: int
    other: int
    confidence: float


@dataclass(slots=True)
class _Entity:
    rows: list[int]
    names: set[str]
    nouns: set[str]
    genders: set[int]
    apart: set[int]
    """The rows of those whom it speaks to, or who speak to it."""


def join_participants(story: Story, cast: Cast) -> tuple[list[int], list[_Link]]:
    """Each row's entity, and the links that hold the entities together."""
    ruled = list(_ruled_links(story, cast))
    bound = {link.row for link in ruled}
    linked = np.flatnonzero(cast.antecedent >= 0)
    found = [_Link(*row) for row in rows(linked, cast.antecedent[linked], cast.confidence[linked])]
    entities = _Entities(cast)
    for passage in story.passages:
        if passage.speaker in cast.row_of and passage.addressee in cast.row_of:
            entities.keep_apart(cast.row_of[passage.speaker], cast.row_of[passage.addressee])
    for link in (*ruled, *(link for link in found if not bound & {link.row, link.other})):
        entities.join(link.row, link.other)
    doubtful = [link for link in found if bound & {link.row, link.other}]
    for link in sorted(doubtful, key=lambda link: -link.confidence):
        if entities.can_join(link.row, link.other, by_voice=bound >= {link.row, link.other}):
            entities.join(link.row, link.other)
    return entities.numbers(), ruled


def restate_links(
    cast: Cast, entity: list[int], ruled: list[_Link], kept: Ints
) -> tuple[Ints, Floats]:
    """An earlier antecedent among the kept rows for all but the first of each entity."""
    position = {row: number for number, row in enumerate(kept.tolist())}
    strength: dict[int, float] = {}
    for link in ruled:
        strength[link.row] = strength[link.other] = link.confidence
    owner = {link.row: link.other for link in ruled}
    antecedents, confidences = np.full(len(kept), -1), np.full(len(kept), np.nan, dtype=np.float32)
    latest: dict[int, int] = {}
    for row, own, confidence in rows(kept, cast.antecedent[kept], cast.confidence[kept]):
        if own >= 0 and entity[own] == entity[row]:
            antecedents[position[row]], confidences[position[row]] = position[own], confidence
        elif entity[row] in latest:
            is_owner_earlier = owner.get(row, row) < row and owner[row] in position
            antecedents[position[row]] = position[
                owner[row] if is_owner_earlier else latest[entity[row]]
            ]
            confidences[position[row]] = strength.get(row, MIN_CONFIDENCE)
        latest[entity[row]] = row
    return antecedents, confidences


def _ruled_links(story: Story, cast: Cast) -> Iterator[_Link]:
    pronouns: list[int] = cast.mentions.pronoun.tolist()
    for passage in story.passages:
        parties = {
            Pronoun.FIRST_SINGULAR: (passage.speaker, passage.confidence),
            Pronoun.SECOND: (passage.addressee, passage.addressee_confidence),
        }
        for paradigm, (party, confidence) in parties.items():
            if party is None or confidence < MIN_CONFIDENCE or not cast.may_be_person(party):
                continue
            for token in range(passage.first, passage.after):
                row = cast.row_of.get(token)
                if (
                    row is not None
                    and pronouns[row] == paradigm
                    and not story.is_inner(passage, token)
                    and not _is_filler(story, token)
                ):
                    yield _Link(row, cast.row_of[party], confidence)


def _is_filler(story: Story, token: int) -> bool:
    """As in `well, you know, it rained`."""
    following = story.lowered[token : token + 3]
    return following in (["you", "know", ","], ["you", "see", ","]) and not story.is_word(token - 1)


class _Entities:
    """Disjoint sets of a cast's rows, each with what is known of it."""

    def __init__(self, cast: Cast) -> None:
        mentions = cast.mentions
        self._of: list[_Entity] = []
        is_sure = (mentions.kind == Kind.PRONOUN) | (mentions.core_after - mentions.core_first > 1)
        genders = mentions.gender * (is_sure & (mentions.gender != Gender.NEUTER))
        for row, (kind, gender) in enumerate(rows(mentions.kind, genders)):
            words = set(cast.name_words(row))
            names = set(words) if kind == Kind.NAME else set()
            self._of.append(_Entity([row], names, words, {gender} - {0}, set()))

    def keep_apart(self, one: int, other: int) -> None:
        self._of[one].apart.add(other)
        self._of[other].apart.add(one)

    def can_join(self, one: int, other: int, *, by_voice: bool) -> bool:
        """`by_voice` if only two quoted pronouns suggest it, which any two speakers share."""
        small, large = sorted((self._of[one], self._of[other]), key=lambda each: len(each.rows))
        words = (small.nouns, large.nouns) if by_voice else (small.names, large.names)
        return not (
            any(
                all(each) and each[0].isdisjoint(each[1])
                for each in (words, (small.names, large.names), (small.genders, large.genders))
            )
            or any(self._of[row] is large for row in small.apart)
        )

    def join(self, one: int, other: int) -> None:
        small, large = sorted((self._of[one], self._of[other]), key=lambda each: len(each.rows))
        if small is not large:
            for row in small.rows:
                self._of[row] = large
            large.rows += small.rows
            large.names |= small.names
            large.nouns |= small.nouns
            large.genders |= small.genders
            large.apart |= small.apart

    def numbers(self) -> list[int]:
        return [entity.rows[0] for entity in self._of]
