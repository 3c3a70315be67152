"""A resolved document's named entities.

The resolver's clusters are evidence, not the answer: they miss names that stand once, split an
entity in two, and now and then join two people of one surname.
"""

from collections import Counter
from collections.abc import Iterable

from corefinery.core.parse import Parse
from corefinery.core.result import Result
from corefinery.entities.linking.grouping import group_uses
from corefinery.entities.linking.keys import entity_key
from corefinery.entities.linking.modifiers import spot_modifiers
from corefinery.entities.linking.named_entity import PERSON, NamedEntity, NamedMention
from corefinery.entities.linking.spotting import Spot, spot_names
from corefinery.entities.linking.stated import obey_facts, shares_key
from corefinery.entities.linking.uses import Uses
from corefinery.entities.tokens import Tokens
from corefinery.knowledge.facts import Fact, Facts
from corefinery.mentions.known import beliefs_of
from corefinery.mentions.stated import find_stated


def find_named_entities(
    parse: Parse, result: Result, facts: Facts | None = None
) -> list[NamedEntity]:
    """In order of first mention, each with its mentions in text order.

    `parse` is the informed one, whose name types the corpus has corrected.
    """
    tokens = Tokens(parse)
    names = spot_names(tokens, list(find_stated(parse, facts)) if facts else [])
    uses = Uses(tokens, names)
    uses.describe(result)
    for number, cluster in enumerate(result.clusters):
        if len(cluster) > 1:
            uses.follow(number, cluster)
    uses.add_lone_names()
    uses.add_beliefs(beliefs_of(parse))
    uses.add_definitions()
    uses.add_quotes(result.quotes)
    entities = group_uses(uses.all)
    _add_modifiers(tokens, spot_modifiers(tokens, names), entities, facts)
    entities = obey_facts(entities, facts) if facts else entities
    for entity in entities:
        entity.mentions.sort()
    return sorted(entities, key=lambda entity: entity.mentions[0])


def facts_met(parse: Parse, facts: Facts) -> list[tuple[int, int, Fact, bool]]:
    """All that `find_named_entities` takes from the facts, with the tokens that it is for."""
    tokens, stated = Tokens(parse), list(find_stated(parse, facts))
    modifiers = spot_modifiers(tokens, spot_names(tokens, stated))
    met = [*stated, *((each.first, each.after, facts.look_up(each.name)) for each in modifiers)]
    return [(first, after, fact, shares_key(fact, facts)) for first, after, fact in met if fact]


def _add_modifiers(
    tokens: Tokens, spots: Iterable[Spot], entities: list[NamedEntity], facts: Facts | None
) -> None:
    things = [entity for entity in entities if entity.semantic_class != PERSON]
    by_key = {entity_key(spot.name): entity for entity in things for spot in entity.spots}
    for spot in spots:
        if (key := entity_key(spot.name)) not in by_key:
            by_key[key] = NamedEntity(spot.name, classes=Counter([str(spot.semantic_class)]))
            by_key[key].fact = facts.look_up(spot.name) if facts else None
            entities.append(by_key[key])
        if not any(own.first <= spot.first < own.after for own in by_key[key].spots):
            span = tokens.start[spot.first], tokens.end[spot.after - 1]
            by_key[key].mentions.append(NamedMention(*span, "modifier", 1.0))
