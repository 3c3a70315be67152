"""What no entity can be at once: a `he` and a `she`, or the `I` of two speakers.

Pairs are scored one at a time, so a chain of likely links could otherwise join such mentions.
"""

from typing import NamedTuple

import numpy as np

from corefinery.core.arrays import rows
from corefinery.mentions.attributes import Gender, Kind, Pronoun
from corefinery.resolvers.common.mention_features import MentionFeatures

_ANY_GENDER = sum(1 << gender for gender in Gender)


class Traits(NamedTuple):
    """Sets of traits, a bit each: the genders, then two for each speaker."""

    held: int
    excluded: int

    def allows(self, other: "Traits") -> bool:
        return not self.excluded & other.held

    def joined(self, other: "Traits") -> "Traits":
        return Traits(self.held | other.held, self.excluded | other.excluded)


def mention_traits(features: MentionFeatures) -> list[Traits]:
    mentions, tokens = features.mentions, features.tokens
    # One word is weak evidence of a name's gender, and any name may be mistaken for a thing's.
    is_full_name = (mentions.kind == Kind.NAME) & (mentions.core_after - mentions.core_first > 1)
    is_sure = np.isin(mentions.pronoun, (Pronoun.HE, Pronoun.SHE, Pronoun.IT))
    is_sure |= is_full_name & (mentions.gender != Gender.NEUTER)
    speakers = tokens.speaker[mentions.head] * ~tokens.is_quoted[mentions.head]
    anyone_speaking = sum(_speaks(speaker) for speaker in np.unique(speakers).tolist())

    def traits(gender: int, pronoun: int, speaker: int) -> Traits:
        if gender:
            return Traits(1 << gender, _ANY_GENDER ^ 1 << gender)
        speaks, is_addressed = _speaks(speaker), _speaks(speaker) << 1
        if speaker and pronoun == Pronoun.FIRST_SINGULAR:
            return Traits(speaks, anyone_speaking ^ speaks | is_addressed)
        if speaker and pronoun == Pronoun.SECOND:
            return Traits(is_addressed, speaks)
        return Traits(0, 0)

    return [traits(*row) for row in rows(mentions.gender * is_sure, mentions.pronoun, speakers)]


def _speaks(speaker: int) -> int:
    return 1 << len(Gender) + 2 * speaker
