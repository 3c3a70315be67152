"""Candidate antecedents: the nearest mentions, and distant ones with a reason to be considered.

Each mention gets a bounded number, so the work grows linearly with the document.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from corefinery.core.arrays import Bools, Floats, Ints, expand_ranges, is_among
from corefinery.knowledge.classes import CLASS_CODES, SemanticClass
from corefinery.mentions.attributes import DEFINITES, Kind, Pronoun
from corefinery.ml.columns import Timeline
from corefinery.resolvers.common.mention_features import MentionFeatures

_PERSONAL = (Pronoun.FIRST_SINGULAR, Pronoun.SECOND, Pronoun.HE, Pronoun.SHE)
_PARTICIPANTS = (Pronoun.FIRST_SINGULAR, Pronoun.FIRST_PLURAL, Pronoun.SECOND)


class Pairs(NamedTuple):
    """Rows of mentions, sorted by anaphor and then from the nearest antecedent back."""

    antecedent: Ints
    anaphor: Ints

    def take(self, rows: Ints | Bools | slice) -> "Pairs":
        return Pairs(self.antecedent[rows], self.anaphor[rows])

    def blocks(self, size: int = 40_000) -> Iterator[slice]:
        """Slices of about `size` pairs that split no anaphor's, to bound feature matrices."""
        starts = np.searchsorted(self.anaphor, self.anaphor[size::size]).tolist()
        for start, end in zip([0, *starts], [*starts, len(self.anaphor)], strict=True):
            yield slice(start, end)

    def softmax(self, scores: Floats, mention_count: int) -> tuple[Floats, Floats]:
        """The probability of each pair, and of each mention having no antecedent (score 0)."""
        weights = np.exp(scores.astype(np.float64))
        totals = 1 + np.bincount(self.anaphor, weights, mention_count)
        return (weights / totals[self.anaphor]).astype(np.float32), (1 / totals).astype(np.float32)

    def reweigh(self, probabilities: Floats, odds: Floats) -> Floats:
        """Multiply each pair's odds against its anaphor's other choices, having none included."""
        added = np.bincount(self.anaphor, probabilities * (odds - 1))
        return (probabilities * odds / (1 + added[self.anaphor])).astype(np.float32)


def candidate_pairs(features: MentionFeatures) -> Pairs:
    mentions = features.mentions
    count = len(mentions)
    found = [anaphor * count + count - 1 - antecedent for anaphor, antecedent in _sources(features)]
    anaphor, reversed_antecedent = np.divmod(np.unique(np.concatenate(found)), max(count, 1))
    pairs = Pairs(count - 1 - reversed_antecedent, anaphor)
    i, j = pairs
    # Only a pronoun can refer to a phrase that holds it, as in `a firm proud of its past`.
    is_inside = (mentions.after[i] >= mentions.after[j]) & (mentions.kind[j] != Kind.PRONOUN)
    return pairs.take((mentions.head[i] != mentions.head[j]) & ~is_inside)


def _sources(features: MentionFeatures) -> Iterator[tuple[Ints, Ints]]:
    """(anaphor rows, antecedent rows) for each reason to consider a pair."""
    mentions = features.mentions
    row = np.arange(len(mentions))
    is_pronoun, is_name = mentions.kind == Kind.PRONOUN, mentions.kind == Kind.NAME
    is_participant = is_among(mentions.pronoun, _PARTICIPANTS)
    is_personal = is_among(mentions.pronoun, _PERSONAL)
    is_definite = is_among(mentions.determiner, DEFINITES)
    is_person = mentions.semantic_class == CLASS_CODES[SemanticClass.PERSON]
    speaker = features.tokens.speaker[mentions.head]
    anything = np.zeros_like(row)

    def latest(
        asks: Bools, key: Ints, offers: Bools, offered: Ints, limit: int
    ) -> tuple[Ints, Ints]:
        timeline = Timeline(offered[offers], row[offers])
        queries, events = timeline.latest(key[asks], row[asks], limit)
        return row[asks][queries], row[offers][events]

    def alike(among: Bools, key: Ints, limit: int) -> tuple[Ints, Ints]:
        return latest(among, key, among, key, limit)

    window = np.select([is_participant, is_pronoun, is_definite], [8, 22, 16], 7)
    yield expand_ranges(np.maximum(row - window, 0), row)
    if (row <= window).all():
        return
    yield alike(~is_pronoun, mentions.key_code, 6)
    yield alike(~is_pronoun, features.wording.bare_code, 2)
    yield alike(is_name, mentions.key_code, 2)
    yield alike(is_pronoun, mentions.pronoun, 3)
    yield alike(is_participant, speaker * len(Pronoun) + mentions.pronoun, 2)
    yield latest(is_personal, anything, is_person & ~is_pronoun, anything, 5)
    yield latest(is_personal, mentions.gender, is_name & is_person, mentions.gender, 2)
    yield latest(is_person, anything, is_personal, anything, 4)
    yield latest(is_name, features.named_speaker, is_participant, speaker, 2)
    yield latest(is_participant, speaker, is_name, features.named_speaker, 1)
    yield latest(is_definite, mentions.semantic_class, is_name, mentions.semantic_class, 3)
    yield latest(is_definite, mentions.semantic_class, ~is_pronoun, mentions.semantic_class, 4)
    initials, letters = features.wording.aliases
    yield latest(letters >= 0, letters, initials >= 0, initials, 1)
    yield latest(initials >= 0, initials, letters >= 0, letters, 1)

    owner, slot = np.nonzero(features.wording.core_words >= 0)
    word = features.wording.core_words[owner, slot]
    queries, events = Timeline(word, owner).latest(word, owner, 3)
    yield owner[queries], owner[events]
