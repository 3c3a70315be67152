"""Makes a document's named entities obey the user's facts."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from corefinery.entities.linking.keys import entity_key
from corefinery.entities.linking.named_entity import PERSON, NamedEntity
from corefinery.knowledge.facts import Fact, Facts, spelling


def obey_facts(entities: Iterable[NamedEntity], facts: Facts) -> list[NamedEntity]:
    """Join the entities of one fact, and give each its stated name, type and pronouns."""
    kept: list[NamedEntity] = []
    bearers: dict[Fact, NamedEntity] = {}
    for entity in entities:
        if entity.fact and (bearer := bearers.setdefault(entity.fact, entity)) is not entity:
            bearer.absorb(entity)
        else:
            kept.append(entity)
    for fact, bearer in bearers.items():
        bearer.name = fact.name
        if shares_key(fact, facts):
            bearer.distinction = spelling(fact.name)
        if fact.pronouns:
            bearer.pronouns = Counter([fact.pronouns])
        if fact.type or fact.pronouns in ("he", "she"):
            bearer.sure_class = str(fact.type or PERSON)
    return kept


def shares_key(fact: Fact, facts: Facts) -> bool:
    """Whether another stated name would be linked with this one, were they not told apart."""
    return _stated_keys(facts)[entity_key(fact.name)] > 1


@lru_cache(maxsize=1)
def _stated_keys(facts: Facts) -> Counter[str]:
    return Counter(entity_key(fact.name) for fact in facts.all)
