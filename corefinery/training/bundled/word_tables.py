"""Rebuild `corefinery/data/words` from NLTK's `wordnet` and `names` corpora.

Run as `python -m corefinery.training.bundled.word_tables`. The same corpora give the same bytes.
"""

import json
import re
from functools import cache
from pathlib import Path

import numpy as np
from nltk.corpus import names, wordnet
from nltk.corpus.reader.wordnet import Synset

from corefinery.knowledge.classes import CLASS_CODES, AceClass, Gender, SemanticClass
from corefinery.knowledge.wordnet import GENDERS, LEXICOGRAPHER_FILES, WORD_TABLES

KEPT_SENSES = 3
LEMMA = re.compile(r"[a-z][a-z-]{1,23}")

CLASS_ROOTS = {
    SemanticClass.PERSON: "person.n.01",
    SemanticClass.ORGANIZATION: "organization.n.01",
    SemanticClass.LOCATION: "location.n.01 land.n.04 body_of_water.n.01 geological_formation.n.01",
    SemanticClass.DATE: "time_period.n.01 date.n.01 day.n.01",
    SemanticClass.TIME: "time_unit.n.01 clock_time.n.01 time.n.05",
    SemanticClass.MONEY: "money.n.01 monetary_unit.n.01 currency.n.01 sum.n.01",
    SemanticClass.PERCENT: "percentage.n.01",
    SemanticClass.MEASURE: "measure.n.02",
    SemanticClass.PSYCHOLOGICAL_FEATURE: "psychological_feature.n.01",
    SemanticClass.PHENOMENON: "phenomenon.n.01",
    SemanticClass.STATE: "state.n.02",
    SemanticClass.GROUP: "group.n.01",
    SemanticClass.OBJECT: "object.n.01 physical_entity.n.01",
    SemanticClass.ABSTRACTION: "abstraction.n.06",
}
ACE_KEYWORDS = {
    AceClass.PERSON: "person.n.01",
    AceClass.ORGANIZATION: "social_group.n.01",
    AceClass.FACILITY: "establishment.n.04 structure.n.01 building.n.01 facility.n.01 "
    "workplace.n.01",
    AceClass.GSP: "state.n.04 country.n.02 state.n.01 government.n.01 town.n.01 city.n.01 "
    "administration.n.02 society.n.01 island.n.01 community.n.01",
    AceClass.LOCATION: "land.n.04 region.n.01 region.n.03 landmass.n.01 body_of_water.n.01 "
    "geographical_area.n.01 geological_formation.n.01",
}

# WordNet files few people under `male` or `female`; most have their gender only in the gloss.
GENDER_WORDS: dict[Gender, str] = {
    "male": "male|man|boy|husband|father|son|brother|nobleman|gentleman|guy|lord|duke|sir|mr",
    "female": "female|woman|girl|wife|mother|daughter|sister|lady|queen|madam|miss|mrs|ms",
}
GLOSS_OPENING = (
    r"(\(.*?\) )?((an )?informal terms? for )?((?!(of|who|whose|that|to|for|in|with|or) )\w+ ){0,3}"
)


@cache
def lineage(synset: Synset) -> dict[str, int]:
    """The synset and all above it, instance links included, with their distances."""
    distances = {synset.name(): 0}
    for parent in parents(synset):
        for name, distance in lineage(parent).items():
            distances[name] = min(distance + 1, distances.get(name, distance + 1))
    return distances


def parents(synset: Synset) -> list[Synset]:
    return sorted(synset.hypernyms() + synset.instance_hypernyms())


@cache
def semantic_class(synset: Synset) -> SemanticClass:
    """The class whose root is nearest; of two as near, the one listed first."""
    above = lineage(synset)
    # People also descend from `causal agent`, a short way to `physical entity`.
    if "person.n.01" in above:
        return SemanticClass.PERSON
    distances = {
        label: min(above[root] for root in roots.split() if root in above)
        for label, roots in CLASS_ROOTS.items()
        if not above.keys().isdisjoint(roots.split())
    }
    return min(distances, key=distances.__getitem__, default=SemanticClass.UNKNOWN)


def ace_bits(senses: list[Synset]) -> int:
    above = {name for sense in senses for name in lineage(sense)}
    return sum(label.value for label, roots in ACE_KEYWORDS.items() if above & set(roots.split()))


def gender(lemma: str, sense: Synset) -> Gender | None:
    """The gender of a word for a person, by its ending or the opening of its gloss."""
    for candidate, words in GENDER_WORDS.items():
        if re.fullmatch(words, lemma):
            return candidate
    if semantic_class(sense) != SemanticClass.PERSON or sense.instance_hypernyms():
        return None
    if lemma.endswith(("woman", "girl", "lady")):
        return "female"
    if lemma.endswith(("man", "boy")) and wordnet.morphy(lemma[:-3], "n") and len(lemma) > 5:
        return "male"
    gloss = sense.definition().lower()
    found = [
        candidate
        for candidate, words in GENDER_WORDS.items()
        if re.match(
            rf"{GLOSS_OPENING}({words})\b(?!'| or (an? )?({GENDER_WORDS['female']}))", gloss
        )
    ]
    return found[0] if len(found) == 1 else None


def write_nouns(path: Path) -> None:
    lemmas = sorted(filter(LEMMA.fullmatch, wordnet.all_lemma_names("n")))
    senses = [[entry.synset() for entry in wordnet.lemmas(lemma, "n")] for lemma in lemmas]
    synset_ids: dict[Synset, int] = {}
    synset_parents: list[int] = []

    def number(synset: Synset) -> int:
        if synset not in synset_ids:
            # Of two parents the deeper says more: a car is a vehicle before it is a container.
            parent = max(parents(synset), key=Synset.max_depth, default=None)
            synset_parents.append(number(parent) if parent else -1)
            synset_ids[synset] = len(synset_ids)
        return synset_ids[synset]

    kept = np.full((KEPT_SENSES, len(lemmas)), -1, dtype=np.int32)
    for row, own in enumerate(senses):
        kept[: len(own), row] = [number(sense) for sense in own[:KEPT_SENSES]]
    classes = [[CLASS_CODES[semantic_class(sense)] for sense in own] for own in senses]
    files = [LEXICOGRAPHER_FILES.index(own[0].lexname().removeprefix("noun.")) for own in senses]
    genders = [gender(lemma, own[0]) for lemma, own in zip(lemmas, senses, strict=True)]
    np.savez_compressed(
        path,
        lemma=np.array(lemmas, dtype=np.bytes_),
        first_sense_class=np.array([own[0] for own in classes], dtype=np.uint8),
        sense_classes=np.array([sum(1 << c for c in set(own)) for own in classes], dtype=np.uint16),
        ace_classes=np.array([ace_bits(own) for own in senses], dtype=np.uint8),
        lexicographer_file=np.array(files, dtype=np.uint8),
        gender=np.array([GENDERS.index(value) for value in genders], dtype=np.uint8),
        senses=kept,
        synset_parent=np.array(synset_parents, dtype=np.int32),
    )


def write_nationalities(path: Path) -> None:
    places: dict[str, set[str]] = {}
    adjectives = (lemma for synset in wordnet.all_synsets("a") for lemma in synset.lemmas())
    for adjective in adjectives:
        for place in (pertainym.synset() for pertainym in adjective.pertainyms()):
            if place.instance_hypernyms() and semantic_class(place) == SemanticClass.LOCATION:
                places.setdefault(spell(adjective.name()), set()).update(
                    map(spell, place.lemma_names())
                )
    lines = (f"{json.dumps(word)}: {json.dumps(sorted(places[word]))}" for word in sorted(places))
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


def spell(lemma_name: str) -> str:
    return lemma_name.lower().replace("_", " ")


def build_word_tables(folder: Path) -> None:
    write_nouns(folder / "wordnet.npz")
    write_nationalities(folder / "nationalities.json")
    (folder / "WORDNET-LICENSE").write_text(wordnet.license(), "utf-8")
    for kind in ("male", "female"):
        listed = sorted({name.strip().lower() for name in names.words(f"{kind}.txt")})
        (folder / f"{kind}-names.txt").write_text("\n".join(listed) + "\n", "utf-8")
    (folder / "NAMES-README").write_text(names.readme(), "utf-8")


if __name__ == "__main__":
    build_word_tables(WORD_TABLES)
