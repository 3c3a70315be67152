"""Which name each mention stands for, and how surely the links lead from one to the other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from corefinery.core.edits import Replacement
from corefinery.core.resolution import Resolution
from corefinery.entities.naming import Name

MIN_NAME_CONFIDENCE = 0.5
"""Below this, a description more likely than not means something else than the name."""
EARLIER_LINKS_WEIGHT = 0.25
"""The power to which the links beyond a pronoun's own count. They tend to be right together, so
their plain product ranks sure pronouns too low. Chosen on NP4E and WikiCoref."""
_CONFIDENCE_DIGITS = 4


@dataclass(frozen=True, slots=True)
class Reference:
    """A mention, as the tokens `[first, after)`, with the name that it stands for."""

    first: int
    after: int
    head: int
    kind: str
    entity: int
    mention: int
    own: Name | None
    """The name that the mention itself holds."""
    name: Name
    confidence: float
    """That of the whole chain of links from the mention to one that bears the name."""
    antecedent: int | None
    link: float
    """That of the mention's own link, and 0 if it has none."""
    named_before: int | None = None
    named_after: int | None = None
    """As in `Replacement`."""

    @property
    def pronoun_confidence(self) -> float:
        if self.confidence >= self.link:
            return self.confidence
        return float(self.link * (self.confidence / self.link) ** EARLIER_LINKS_WEIGHT)

    def replacement(
        self, start: int, end: int, text: str, kind: str, confidence: float
    ) -> Replacement:
        return Replacement(
            start=start,
            end=end,
            text=text,
            confidence=round(confidence, _CONFIDENCE_DIGITS),
            kind=kind,
            entity=self.entity,
            mention=self.mention,
            named_before=self.named_before,
            named_after=self.named_after,
        )


def find_references(
    resolution: Resolution,
    entity: int,
    rows: Sequence[int],
    names: Sequence[Name | None],
    chosen: Name,
) -> list[Reference]:
    """One for each of an entity's rows, given each row's own name and the entity's `chosen` one.

    One wrong link merges two people. So a mention whose links lead back to a different proper
    name keeps that name, and the mistake does not spread through the rewritten text.
    """
    position_of = {row: position for position, row in enumerate(rows)}
    links = {
        position: (position_of[antecedent], float(resolution.confidence[row]))
        for position, row in enumerate(rows)
        if (antecedent := int(resolution.antecedent[row])) in position_of
    }
    bears_name = [name is not None and _is_form_of(name, chosen) for name in names]
    strengths = _path_strengths(links, bears_name)
    rivals = [
        name if name and name.is_proper and not (name.in_capitals or bears) else None
        for name, bears in zip(names, bears_name, strict=True)
    ]
    by_length = sorted(filter(None, rivals), key=lambda name: len(name.words))
    fullest = {word: name for name in by_length for word in name.words}
    references: list[Reference] = []
    for position, row in enumerate(rows):
        name, confidence = chosen, strengths[position]
        if rival := rivals[position]:
            variants = (fullest[word] for word in sorted(rival.words))
            name, confidence = next((v for v in variants if rival.words <= v.words), rival), 1.0
        elif position in links and not bears_name[position]:
            earlier = references[links[position][0]]
            if earlier.name is not chosen:
                name, confidence = earlier.name, earlier.confidence * links[position][1]
        references.append(
            Reference(
                first=int(resolution.first[row]),
                after=int(resolution.after[row]),
                head=int(resolution.head[row]),
                kind=str(resolution.kind[row]),
                entity=entity,
                mention=position,
                own=names[position],
                name=name,
                confidence=confidence,
                antecedent=links[position][0] if position in links else None,
                link=links[position][1] if position in links else 0.0,
            )
        )
    return references


def prefer_sure_phrases(references: Sequence[Reference]) -> list[Reference]:
    """Give a pronoun the description that it links to, where that one's own name is doubtful.

    In `Acme ... The firm ... it`, a weak link from `The firm` to `Acme` makes `it` `the firm`.
    """
    chosen: dict[tuple[int, int | None], Reference] = {}
    for each in references:
        earlier = chosen.get((each.entity, each.antecedent))
        if each.own and each.confidence < MIN_NAME_CONFIDENCE:
            each = replace(each, name=each.own, confidence=1.0)
        elif earlier and not each.own and earlier.confidence * each.link > each.confidence:
            each = replace(each, name=earlier.name, confidence=earlier.confidence * each.link)
        chosen[each.entity, each.mention] = each
    return list(chosen.values())


def _is_form_of(name: Name, chosen: Name) -> bool:
    """`Hale` is a form of `Ann Hale`, but `the bank` is none of `Bank of Japan`."""
    is_described = not name.is_proper and name.first < name.head
    return name.words <= chosen.words and not (is_described and chosen.is_proper)


def _path_strengths(links: dict[int, tuple[int, float]], bears_name: list[bool]) -> list[float]:
    """For each mention, the product of the links on its surest path to one that bears the name."""
    strength = [float(flag) for flag in bears_name]
    # The links form a tree, so one pass up and one pass down find every path.
    for later, (earlier, confidence) in reversed(links.items()):
        strength[earlier] = max(strength[earlier], strength[later] * confidence)
    for later, (earlier, confidence) in links.items():
        strength[later] = max(strength[later], strength[earlier] * confidence)
    return strength
