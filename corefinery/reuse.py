"""Whether a document's answers outlive a change to the corpus or the facts.

There are two tests, and passing either is enough. `answers` needs no parse, so it clears most of a
corpus quickly. `knowledge_used` clears a document whose own words made the change irrelevant.
"""

from collections.abc import Sequence
from typing import NamedTuple

from corefinery.entities.linking.document import facts_met
from corefinery.mentions.known import InformedParse, beliefs_of
from corefinery.resolvers.common.informing import place_nouns
from corefinery.resolvers.model import Model
from corefinery.resolving import Prepared, over_source


class Questions(NamedTuple):
    """What a document asks of a corpus. It depends on the text and the facts alone."""

    names: Sequence[str]
    words: Sequence[str]


def questions(document: Prepared) -> Questions:
    parse = document.informed
    names = parse.names_asked if isinstance(parse, InformedParse) else ()
    return Questions(names, sorted({*map(str.lower, parse.lemma), *place_nouns(parse)}))


def answers(model: Model, asked: Questions) -> list[object]:
    """What the corpus replies, as JSON. If it and the facts are unchanged, so are the results."""
    words, verdicts = set(asked.words), []
    for verdict in map(model.names.verdict, asked.names) if model.names else ():
        met = {n: verdict.descriptions[n] for n in sorted(verdict.descriptions.keys() & words)}
        verdicts.append(verdict._replace(descriptions=met))
    return [bool(model.names), verdicts, _corrections(model, words)]


def knowledge_used(model: Model, document: Prepared) -> list[object]:
    """All that a document's answers take from names, facts and corrected classes, as JSON."""
    parse, facts = document.informed, model.facts
    return [
        beliefs_of(parse),
        [each.tolist() for each in (parse.entity, parse.head, parse.deprel, parse.xpos)],
        _corrections(model, set(map(str.lower, parse.lemma))),
        facts_met(over_source(document.plain, document.source), facts) if facts else [],
    ]


def _corrections(model: Model, words: set[str]) -> list[object]:
    corrections = model.lexicon.corrections
    return [(noun, corrections[noun]) for noun in sorted(corrections.keys() & words)]
