"""Groups the uses of names in one document: `Lee` goes to `Ann Lee`, and `GM` to its firm."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from corefinery.entities.linking import words as lists
from corefinery.entities.linking.keys import entity_key, has_personal_shape, is_acronym, name_words
from corefinery.entities.linking.named_entity import (
    ORGANIZATION,
    PERSON,
    PLACE,
    NamedEntity,
    is_bare_word,
)
from corefinery.entities.linking.spotting import Spot
from corefinery.knowledge.facts import Fact
from corefinery.knowledge.first_names import first_name_gender, is_first_name

_PRONOUN_OF_NAME = {"male": "he", "female": "she", None: None}


def group_uses(uses: Iterable[NamedEntity]) -> list[NamedEntity]:
    """Take the longest names first, and give each shorter one to a name that it stands for."""
    entities: list[NamedEntity] = []
    longer: dict[str, list[NamedEntity]] = defaultdict(list)
    for chains in sorted(_gather(uses), key=_length, reverse=True):
        key, rest = chains[0].key, list[NamedEntity]()
        candidates = list(dict.fromkeys([*longer[key], *longer[key.partition(" ")[0]]]))
        first_use = chains[0].spots[0]
        for chain in chains:
            if full := _choose(chain, candidates, first_use):
                full.absorb(chain)
            elif same := next((each for each in rest if not _differ(each, chain)), None):
                same.absorb(chain)
            else:
                rest.append(chain)
        for entity in rest:
            entity.name = _commonest_spelling(entity)
            words = name_words(entity.name)
            for block in {*(form.key for form in entity.short_forms), *words, entity.key[:3]}:
                longer[block].append(entity)
        entities += rest
    return [entity for entity in entities if entity.fact or entity.key not in lists.KINDS]


def _gather(uses: Iterable[NamedEntity]) -> list[list[NamedEntity]]:
    """For each key, its uses by cluster. `Mr.` and `Mrs.` stay apart even within one."""
    by_key: dict[object, dict[object, NamedEntity]] = defaultdict(dict)
    for use in uses:
        spot = use.spots[0]
        titled = use.pronoun if spot.title_first < spot.first else None
        chain = min(use.clusters, default=spot.semantic_class), titled, use.sure_class == PLACE
        if (known := by_key[use.key, use.fact].setdefault(chain, use)) is not use:
            known.absorb(use)
    return [list(chains.values()) for chains in by_key.values()]


def _length(chains: list[NamedEntity]) -> tuple[int, int]:
    return len(chains[0].key.split()), len(chains[0].key)


def _commonest_spelling(entity: NamedEntity) -> str:
    uses = Counter(spot.name for spot in entity.spots)
    name = max(uses, key=lambda name: (not name.isupper(), uses[name]))
    is_person = entity.semantic_class == PERSON or has_personal_shape(name_words(name))
    return name.title() if is_person and name.isupper() and " " in name else name


def _differ(one: NamedEntity, other: NamedEntity) -> bool:
    """Whether their titles make two uses of a surname a man's and a woman's."""
    is_titled = one.sure_class == other.sure_class == PERSON
    return is_titled and " " not in one.key and {one.pronoun, other.pronoun} == {"he", "she"}


def _choose(
    short: NamedEntity, candidates: Sequence[NamedEntity], first_use: Spot
) -> NamedEntity | None:
    fitting = [full for full in candidates if _stands_for(short, full, first_use)]
    return max(
        fitting,
        key=lambda full: (
            short.pronoun is not None and short.pronoun == _pronoun_of(full),
            not short.clusters.isdisjoint(full.clusters),
            short.semantic_class == full.semantic_class,
            -full.spots[0].first,
        ),
        default=None,
    )


def _pronoun_of(full: NamedEntity) -> str | None:
    is_person = full.semantic_class == PERSON
    by_name = _PRONOUN_OF_NAME[first_name_gender(full.name.split()[0])] if is_person else None
    return by_name or full.pronoun


def _stands_for(short: NamedEntity, full: NamedEntity, first_use: Spot) -> bool:
    is_linked = not short.clusters.isdisjoint(full.clusters)
    is_person = full.semantic_class == PERSON
    relation = dict(full.short_forms).get(short.key)
    if short.fact and not _facts_allow(short.fact, short, full, relation):
        return False
    if is_person and {short.pronoun, _pronoun_of(full)} == {"he", "she"}:
        return False
    # In "President Hale ... his son Tom Hale", the corpus knows better who is meant.
    is_introduced = full.spots[0].first < first_use.first
    is_whole = short.sure_class == ORGANIZATION != full.sure_class
    if relation == "surname":
        is_thing = short.pronoun == "it" or set(short.classes) == {PLACE}
        is_other = is_whole or short.sure_class == PLACE
        return is_introduced and not is_other and (is_linked or not is_thing)
    if relation == "initials":
        return is_acronym(short.name)
    if relation in ("outer", "defined"):
        return True
    if relation == "junior":
        return is_linked and is_introduced
    is_place = short.semantic_class == PLACE
    if relation == "stem":
        is_firm = is_linked or (is_introduced and short.semantic_class != PERSON)
        return is_firm and not is_place and not is_whole
    words, own = name_words(full.name), name_words(short.name)
    if is_person:
        is_titled = short.sure_class == PERSON and not is_first_name(words[0])
        is_given = is_first_name(short.name) or ((is_linked or is_titled) and is_introduced)
        is_personal = is_linked or short.semantic_class == PERSON
        return own == words[:1] and is_given and is_personal and not is_place
    if short.key in lists.KINDS:
        return is_introduced and not is_whole and _is_part(own, words)
    # `Florida`, `Christmas` and `House` are names in their own right, whatever may precede them.
    if words[-len(own) :] == own and (is_place or short.key in lists.FEASTS | lists.ORGANS):
        return False
    is_alike = is_place == (full.semantic_class == PLACE)
    return is_linked and is_alike and not is_whole and _is_part(own, words)


def _facts_allow(fact: Fact, short: NamedEntity, full: NamedEntity, relation: str | None) -> bool:
    """A stated name may take in a longer form of itself, but no other entity."""
    if fact.type and fact.type != full.semantic_class:
        return False
    if relation == "surname":
        return is_bare_word(fact)
    is_own_name = short.key == entity_key(fact.name)
    return not full.fact and relation is not None and (is_own_name or relation == "defined")


def _is_part(short: list[str], full: list[str]) -> bool:
    """`Times` of `New York Times`, or `Yale` of `Yale University`; not `Acme` of `Acme Maps`."""
    if len(short) == 1 and len(full) > 1 and full[0].startswith(short[0]) and full[0] != short[0]:
        return True
    if not set(short) < set(full):
        return False
    if "of" in full and "of" not in short:
        return short[-1] == full[full.index("of") - 1]
    return short[-1] == full[-1] or lists.INSTITUTIONS.issuperset(full[len(short) :])
