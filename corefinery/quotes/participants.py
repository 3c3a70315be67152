"""Joins each quoted `I` to its speaker and each `you` to the person addressed.

A resolver's link that touches such a pronoun stays unless it would now merge two people. Its other
links stay unless they join two people of different names who talk to each other.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from corefinery.core.arrays import Ints
from corefinery.core.resolution import Resolution
from corefinery.mentions.attributes import Kind, Pronoun
from corefinery.mentions.words import PRONOUNS
from corefinery.quotes.cast import Cast, Figure
from corefinery.quotes.people import People
from corefinery.quotes.story import Passage, Story

MIN_CONFIDENCE = 0.6
"""Below this, a resolver's own guess at a pronoun is as good as the attribution."""
_STATED = 0.8
"""Only parties this sure are kept apart: one wrong guess would split a character in two."""

Owners = dict[int, tuple[int, float]]
"""By the row of a quoted pronoun, the row of its person and the confidence."""


class _Voice(NamedTuple):
    """A quoted pronoun or vocative, and the person whom it stands for."""

    pronoun: Figure
    person: Figure
    confidence: float


def join_participants(story: Story, cast: Cast, *, are_given: bool) -> Resolution:
    """It adds the mentions that it needs, unless they `are_given`."""
    voices = [v for v in _voices(story, cast) if not are_given or v.pronoun.row is not None]
    if not voices:
        return cast.resolution
    figures = [figure for voice in voices for figure in (voice.pronoun, voice.person)]
    resolution = _with_mentions(cast.resolution, figures)
    rows = mention_rows(resolution)

    def row(figure: Figure) -> int:
        return rows[figure.first, figure.after]

    owners = {row(voice.pronoun): (row(voice.person), voice.confidence) for voice in voices}
    touched = {row(figure) for figure in figures}
    groups = [group for group in resolution.groups if not touched.isdisjoint(group)]
    people = People(cast, resolution, [each for group in groups for each in group])
    for parties in _opposites(story, cast):
        people.keep_apart(*(rows.get((each.first, each.after), -1) for each in parties))
    _regroup(people, resolution, groups, owners)
    given = mention_rows(cast.resolution) if are_given else rows
    barred = {rows[span] for span in rows.keys() - given.keys()}
    return _relinked(resolution, people.groups(), owners, barred)


def mention_rows(resolution: Resolution) -> dict[tuple[int, int], int]:
    spans = zip(resolution.first.tolist(), resolution.after.tolist(), strict=True)
    return {span: row for row, span in enumerate(spans)}


def _voices(story: Story, cast: Cast) -> Iterator[_Voice]:
    for passage in story.passages:
        speaking, listening = _pronouns(story, cast, passage)
        if passage.vocative is not None and passage.vocative != passage.addressee:
            listening.append(passage.vocative)
        for tokens, party, confidence in (
            (speaking, passage.speaker, passage.confidence),
            (listening, passage.addressee, passage.addressee_confidence),
        ):
            is_sure = bool(tokens) and confidence >= MIN_CONFIDENCE
            if is_sure and party is not None and cast.may_be_person(party):
                yield from (_Voice(cast.figure(t), cast.figure(party), confidence) for t in tokens)


def _opposites(story: Story, cast: Cast) -> Iterator[tuple[Figure, Figure]]:
    """Each passage's speaker and addressee; or its `I` and `you`, where nothing names them."""
    for passage in story.passages:
        if any(0 < each < _STATED for each in (passage.confidence, passage.addressee_confidence)):
            continue
        speaking, listening = _pronouns(story, cast, passage)
        for speaker, addressee in product(
            [passage.speaker, *speaking[:1]], [passage.addressee, *listening[:1]]
        ):
            if speaker is not None and addressee is not None:
                yield cast.figure(speaker), cast.figure(addressee)


def _pronouns(story: Story, cast: Cast, passage: Passage) -> tuple[list[int], list[int]]:
    """The tokens that stand for a passage's own speaker, and those for its addressee."""
    found: dict[int, list[int]] = {Pronoun.FIRST_SINGULAR: [], Pronoun.SECOND: []}
    for token in range(passage.first, passage.after):
        paradigm = PRONOUNS.get(story.lowered[token], Pronoun.NONE)
        if paradigm in found and story.tag[token].startswith("PRP"):
            is_own = not story.is_inner(passage, token) and not _is_filler(story, token)
            if is_own and cast.figure(token).attributes.pronoun == paradigm:
                found[paradigm].append(token)
    return found[Pronoun.FIRST_SINGULAR], found[Pronoun.SECOND]


def _is_filler(story: Story, token: int) -> bool:
    """As in `well, you know, it rained`."""
    following = story.lowered[token : token + 3]
    return following in (["you", "know", ","], ["you", "see", ","]) and not story.is_word(token - 1)


def _with_mentions(resolution: Resolution, figures: list[Figure]) -> Resolution:
    """Add the figures that it lacks, unlinked."""
    known = mention_rows(resolution)
    added = {(f.first, f.after): f for f in figures if (f.first, f.after) not in known}.values()
    if not added:
        return resolution
    columns: dict[str, ArrayLike] = {
        "first": [figure.first for figure in added],
        "after": [figure.after for figure in added],
        "head": [figure.head for figure in added],
        "kind": [Kind(figure.attributes.kind).name.lower() for figure in added],
        "semantic_class": [figure.semantic_class for figure in added],
        "antecedent": np.full(len(added), -1),
        "confidence": np.full(len(added), np.nan, dtype=np.float32),
    }
    longer: dict[str, Any] = {
        name: np.append(getattr(resolution, name), new) for name, new in columns.items()
    }
    both = Resolution(**longer)
    return _take(both, np.lexsort((-both.after, both.first)))


def _take(resolution: Resolution, rows: Ints) -> Resolution:
    """These rows, in this order. They must hold all their antecedents."""
    position = np.full(len(resolution) + 1, -1)
    position[rows] = np.arange(len(rows))
    return Resolution(
        first=resolution.first[rows],
        after=resolution.after[rows],
        head=resolution.head[rows],
        kind=resolution.kind[rows],
        semantic_class=resolution.semantic_class[rows],
        antecedent=position[resolution.antecedent[rows]],
        confidence=resolution.confidence[rows],
    )


def _regroup(
    people: People, resolution: Resolution, groups: list[list[int]], owners: Owners
) -> None:
    antecedents: list[int] = resolution.antecedent.tolist()
    doubtful = []
    for pronoun, (person, _) in owners.items():
        people.join(pronoun, person)
    for row in (row for group in groups for row in group[1:]):
        if row in owners or antecedents[row] in owners:
            doubtful.append(row)
        elif not people.are_interlocutors(row, antecedents[row]):
            people.join(row, antecedents[row])
    for row in sorted(doubtful, key=lambda row: -resolution.confidence[row]):
        # Any two speakers say `I`, and `a nurse` is someone new.
        is_weak = antecedents[row] in owners and (row in owners or people.is_indefinite(row))
        if people.can_join(row, antecedents[row], strictly=is_weak):
            people.join(row, antecedents[row])
    # Close the gaps that pronouns which went to someone else have left.
    for group in groups:
        for earlier, later in pairwise(row for row in group if row not in owners):
            if people.can_join(earlier, later, strictly=True):
                people.join(earlier, later)


def _relinked(
    resolution: Resolution, groups: list[list[int]], owners: Owners, barred: set[int]
) -> Resolution:
    """Make these groups entities. A link that stays within one is left as it is."""
    antecedent, confidence = resolution.antecedent.copy(), resolution.confidence.copy()
    strength = {
        row: sure for pronoun, (person, sure) in owners.items() for row in (pronoun, person)
    }
    for group in groups:
        members = sorted(set(group) - barred)
        earlier = set(members[:1])
        antecedent[members[:1]], confidence[members[:1]] = -1, np.nan
        for latest, row in pairwise(members):
            if antecedent[row] not in earlier:
                person = owners[row][0] if row in owners else latest
                antecedent[row] = person if person in earlier else latest
                confidence[row] = strength.get(row, MIN_CONFIDENCE)
            earlier.add(row)
    relinked = replace(resolution, antecedent=antecedent, confidence=confidence)
    return _take(relinked, np.delete(np.arange(len(resolution)), list(barred)))
