"""Which name each pronoun stands for, and how surely the links lead from one to the other."""

from collections.abc import Sequence
from dataclasses import dataclass

from corefinery.core.result import Mention
from corefinery.entities.naming import Name


@dataclass(frozen=True, slots=True)
class Referent:
    name: Name
    confidence: float


def find_referents(
    mentions: Sequence[Mention], names: Sequence[Name | None], chosen: Name
) -> list[Referent]:
    """One referent a mention, given each mention's own name and the entity's `chosen` one.

    One wrong link merges two people. So a mention whose links lead back to a different proper
    name keeps that name, and the mistake does not spread through the rewritten text.
    """
    bears_name = [name is not None and name.words <= chosen.words for name in names]
    strengths = _weakest_links(mentions, bears_name)
    rivals = [
        name if name and name.is_proper and not (name.in_capitals or bears) else None
        for name, bears in zip(names, bears_name, strict=True)
    ]
    by_length = sorted(filter(None, rivals), key=lambda name: len(name.words))
    fullest = {word: name for name in by_length for word in name.words}
    referents: list[Referent] = []
    for position, mention in enumerate(mentions):
        earlier = None if mention.antecedent is None else referents[mention.antecedent]
        if rival := rivals[position]:
            variants = (fullest[word] for word in sorted(rival.words))
            referent = Referent(next((v for v in variants if rival.words <= v.words), rival), 1.0)
        elif earlier and earlier.name is not chosen and not bears_name[position]:
            referent = Referent(earlier.name, min(earlier.confidence, mention.confidence or 0.0))
        else:
            referent = Referent(chosen, strengths[position])
        referents.append(referent)
    return referents


def _weakest_links(mentions: Sequence[Mention], bears_name: list[bool]) -> list[float]:
    """For each mention, the weakest link on its surest path to a mention that bears the name."""
    strength = [float(flag) for flag in bears_name]
    links = [
        (position, mention.antecedent, mention.confidence or 0.0)
        for position, mention in enumerate(mentions)
        if mention.antecedent is not None
    ]
    # The links form a tree, so one pass up and one pass down find every path.
    for later, earlier, confidence in reversed(links):
        strength[earlier] = max(strength[earlier], min(strength[later], confidence))
    for later, earlier, confidence in links:
        strength[later] = max(strength[later], min(strength[earlier], confidence))
    return strength
