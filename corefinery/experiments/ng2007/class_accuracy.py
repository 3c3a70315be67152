"""Are induced classes better than first senses? Both, measured against gold entity types.

Corpora and the paper divide the world differently, so classes are compared in the five groups that
they share: person, organization, place, time and everything else.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from corefinery.core.document import Annotation
from corefinery.core.parse import Parse
from corefinery.knowledge import wordnet
from corefinery.knowledge.classes import SemanticClass
from corefinery.knowledge.lexicon import Lexicon

_GROUP_OF_GOLD_TYPE = {
    "person": "person", "per": "person", "organization": "organization", "org": "organization",
    "place": "place", "gpe": "place", "loc": "place", "fac": "place", "time": "time",
}  # fmt: skip
_GROUP_OF_CLASS = {
    SemanticClass.PERSON: "person",
    SemanticClass.ORGANIZATION: "organization",
    SemanticClass.LOCATION: "place",
    SemanticClass.DATE: "time",
    SemanticClass.TIME: "time",
}

GoldNouns = Mapping[tuple[str, str], int]
"""The number of mentions with each head noun and gold group."""


class ClassAccuracy(NamedTuple):
    method: str
    mentions: int
    """The number that the method gives a class."""
    coverage: float
    """Their share of all common-noun mentions, in percent."""
    accuracy: float
    """The share of them that it gets right, in percent; 0 if there are none."""


def count_gold_nouns(examples: Iterable[tuple[Parse, Annotation]]) -> GoldNouns:
    """Count the typed gold mentions whose head the parser tags as a common noun."""
    counts: Counter[tuple[str, str]] = Counter()
    for parse, annotation in examples:
        for mention in (m for cluster in annotation.clusters for m in cluster if m.entity_type):
            start, end = mention.head or (mention.start, mention.end)
            first, after = parse.token_span(start, end)
            if first < after and parse.upos[head := parse.span_head(first, after)] == "NOUN":
                group = _GROUP_OF_GOLD_TYPE.get(mention.entity_type.lower(), "other")
                counts[parse.lemma[head].lower(), group] += 1
    return counts


def compare_classes(gold: GoldNouns, lexicon: Lexicon) -> list[ClassAccuracy]:
    """Measure each source of classes on everything, and on just the nouns that were induced."""

    def first_sense(noun: str) -> SemanticClass:
        return wordnet.look_up(noun).first_sense_class

    methods: dict[str, Callable[[str], SemanticClass | None]] = {
        "first sense": first_sense,
        "induced, else first sense": lexicon.semantic_class,
        "induced": lexicon.induced_class,
        "first sense, on induced nouns": lambda noun: (
            first_sense(noun) if lexicon.induced_class(noun) else None
        ),
    }
    return [_measure(name, classify, gold) for name, classify in methods.items()]


def _measure(
    method: str, classify: Callable[[str], SemanticClass | None], gold: GoldNouns
) -> ClassAccuracy:
    covered = right = 0
    for (noun, group), count in gold.items():
        found = classify(noun)
        if found is not None and found != SemanticClass.UNKNOWN:
            covered += count
            right += count * (_GROUP_OF_CLASS.get(found, "other") == group)
    coverage = 100 * covered / max(sum(gold.values()), 1)
    return ClassAccuracy(method, covered, coverage, 100 * right / max(covered, 1))
