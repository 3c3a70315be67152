"""A document's rows of the tables that linking starts from."""

from collections import Counter
from collections.abc import Iterator, Sequence

from corefinery.core.result import Result
from corefinery.core.tables import Row, Table
from corefinery.entities.linking.keys import entity_key, is_acronym, name_words
from corefinery.entities.linking.named_entity import NamedEntity
from corefinery.entities.linking.tables import DOCUMENT_QUOTES, NAMED_ENTITIES, NAMED_MENTIONS

NEIGHBOURS = 8
"""How many of a document's most mentioned entities are clues to who its others are."""


def document_rows(
    document_id: str, result: Result, entities: Sequence[NamedEntity]
) -> dict[Table, list[Row]]:
    return {
        NAMED_ENTITIES: list(_entity_rows(document_id, entities)),
        NAMED_MENTIONS: list(_mention_rows(document_id, result.text, entities)),
        DOCUMENT_QUOTES: list(_quote_rows(document_id, result, entities)),
    }


def _entity_rows(document_id: str, entities: Sequence[NamedEntity]) -> Iterator[Row]:
    main = sorted(entities, key=lambda entity: -len(entity.mentions))[:NEIGHBOURS]
    for number, entity in enumerate(entities):
        name, semantic_class = entity.name, entity.semantic_class
        spellings = Counter(spot.name for spot in entity.spots)
        spellings.update(dict.fromkeys([name, *(entity.fact.aliases if entity.fact else ())], 0))
        aliases = [(each, entity_key(each), count) for each, count in spellings.items()]
        words = {f"is {word}" for each in entity.descriptions for word in name_words(each)[-2:]}
        clues = sorted(words | {other.key for other in main if other.key != entity.key})
        yield (
            *(document_id, number, name, entity.key, semantic_class, entity.pronoun),
            *(entity.fact is not None, is_acronym(name), aliases),
            *(entity.short_forms, entity.descriptions, clues),
        )


def _mention_rows(document_id: str, text: str, entities: Sequence[NamedEntity]) -> Iterator[Row]:
    for number, entity in enumerate(entities):
        for start, end, kind, confidence in entity.mentions:
            yield document_id, number, start, end, text[start:end], kind, confidence


def _quote_rows(document_id: str, result: Result, entities: Sequence[NamedEntity]) -> Iterator[Row]:
    speakers = {quote: number for number, entity in enumerate(entities) for quote in entity.quotes}
    for number, quote in enumerate(result.quotes):
        span = quote.start, quote.end, result.text[quote.start : quote.end]
        speaker = quote.speaker
        phrase = (speaker.text, speaker.start, speaker.end) if speaker else (None, None, None)
        yield document_id, *span, *phrase, quote.entity, speakers.get(number), quote.confidence
