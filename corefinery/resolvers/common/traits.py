"""What no entity can be at once: a `he` and a `she`, or the `I` of two speakers.

Pairs are scored one at a time, so a chain of likely links could otherwise join such mentions.
"""

from typing import NamedTuple

import numpy as np

from corefinery.core.arrays import is_among, rows
from corefinery.knowledge.classes import SemanticClass
from corefinery.mentions.attributes import Gender, Kind, Pronoun
from corefinery.mentions.known import Belief, beliefs_of, find_bearers
from corefinery.mentions.table import Mentions
from corefinery.resolvers.common.mention_features import MentionFeatures

_ANY_GENDER = sum(1 << gender for gender in Gender)
_HE, _SHE, _IT, _THEY, _OTHER_NAME, _FIRST_SPEAKER = (1 << len(Gender) + bit for bit in range(6))
_PRONOUN_BITS = {Pronoun.HE: _HE, Pronoun.SHE: _SHE, Pronoun.IT: _IT, Pronoun.THEY: _THEY}


class Traits(NamedTuple):
    """Sets of traits, a bit each: genders, pronouns, two a speaker, then one a stated name."""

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
    is_sure = is_among(mentions.pronoun, (Pronoun.HE, Pronoun.SHE, Pronoun.IT))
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

    own = [traits(*row) for row in rows(mentions.gender * is_sure, mentions.pronoun, speakers)]
    if not any(belief.is_stated for belief in beliefs_of(mentions.parse)):
        return own
    return [one.joined(other) for one, other in zip(own, stated_traits(mentions), strict=True)]


def stated_traits(mentions: Mentions) -> list[Traits]:
    """What the user's facts rule out: another's pronouns, and another's name."""
    parse, beliefs = mentions.parse, beliefs_of(mentions.parse)
    first_bit = _speaks(len(set(parse.speakers)) + 1)
    stated = [number for number, belief in enumerate(beliefs) if belief.is_stated]
    bits = {number: first_bit << place for place, number in enumerate(stated)}
    refused = {number: _refused_pronouns(beliefs[number]) for number in stated}
    every_name = sum(bits.values())
    with_aliases = sum(bits[number] for number in stated if beliefs[number].has_aliases)
    spans = (span for number in stated for span in beliefs[number].spans)
    stated_words = {word for first, after, _ in spans for word in parse.lowered[first:after]}
    of_pronouns = {
        pronoun: Traits(bit, sum(bits[number] for number in stated if refused[number] & bit))
        for pronoun, bit in _PRONOUN_BITS.items()
    }

    def traits(bearer: int, kind: int, pronoun: int, key: int) -> Traits:
        if bearer in bits:
            # An alias that the model gave to another name would drag that name along.
            rivals = every_name ^ bits[bearer] | _OTHER_NAME * beliefs[bearer].has_aliases
            return Traits(bits[bearer], refused[bearer] | rivals)
        if kind == Kind.NAME and parse.lowered[key] not in stated_words:
            return Traits(_OTHER_NAME, with_aliases)
        return of_pronouns.get(Pronoun(pronoun), Traits(0, 0))

    columns = find_bearers(mentions), mentions.kind, mentions.pronoun, mentions.key
    return [traits(*row) for row in rows(*columns)]


def _refused_pronouns(belief: Belief) -> int:
    if belief.pronouns:
        return _HE + _SHE + _IT + _THEY - _PRONOUN_BITS[Pronoun[belief.pronouns.upper()]]
    if belief.type:
        return _IT if belief.type == SemanticClass.PERSON else _HE | _SHE
    return 0


def _speaks(speaker: int) -> int:
    return _FIRST_SPEAKER << 2 * speaker
