"""The tables that linking reads and writes."""

import pyarrow as pa

from corefinery.core.tables import (
    BOOLEAN,
    DOCUMENT_ID,
    INTEGER,
    REAL,
    TEXT,
    Column,
    define_table,
    list_of_structs,
)

CORPUS_ENTITY_ID = Column(
    "corpus_entity_id", TEXT, "The entity's id in the corpus. It changes only if its name does."
)
_NAMED_ENTITY = Column("named_entity", INTEGER, "The entity's number in its document, from 0.")
_CLASS = Column("semantic_class", TEXT, "Such as `PERSON`, `ORGANIZATION` or `LOCATION`.")
_SPAN = (
    Column("start", INTEGER, "Offset of the first code point in the document's text."),
    Column("end", INTEGER, "Offset after the last code point."),
    Column("text", TEXT, "The document's text from `start` to `end`."),
    Column(
        "kind", TEXT, "As in `mentions`, or `modifier` for a place in `Greek oil` or `Ohio Bell`."
    ),
)
_KEY = Column("key", TEXT, "What spellings of the name share, such as `general motors`.")
_COUNT = Column("count", INTEGER, "How often it was seen.")

NAMED_ENTITIES = define_table(
    "named_entities",
    "What linking starts from: one row for each thing that a document names, even once.",
    DOCUMENT_ID,
    _NAMED_ENTITY,
    Column("name", TEXT, "Its fullest name in the document."),
    _KEY,
    _CLASS,
    Column("pronouns", TEXT, "`he`, `she` or `it`; null if the document does not say."),
    Column("is_stated", BOOLEAN, "Whether the facts give the name."),
    Column("is_acronym", BOOLEAN, "Whether the name is one."),
    Column(
        "aliases",
        list_of_structs(Column("name", TEXT, "A spelling."), _KEY, _COUNT),
        "Every name that the document uses for it.",
    ),
    Column(
        "short_forms",
        list_of_structs(_KEY, Column("relation", TEXT, "Such as `surname` or `initials`.")),
        "The keys of shorter names that it could go by.",
    ),
    Column("descriptions", pa.list_(TEXT), "Its titles, appositives and predicates, with repeats."),
    Column("clues", pa.list_(TEXT), "Its descriptions' words, and the document's main names."),
)
NAMED_MENTIONS = define_table(
    "named_mentions",
    "The mentions of `named_entities`.",
    DOCUMENT_ID,
    _NAMED_ENTITY,
    *_SPAN,
    Column("confidence", REAL, "That of the weakest link between the mention and a name."),
)
_QUOTE = (
    DOCUMENT_ID,
    *_SPAN[:2],
    Column("text", TEXT, "The document's text from `start` to `end`, with the marks."),
    Column(
        "speaker", TEXT, "The speaker's phrase, such as `she`; null for a title or scare quote."
    ),
    Column("speaker_start", INTEGER, "That phrase's offset in the text."),
    Column("speaker_end", INTEGER, "The offset after it."),
)
_QUOTE_CONFIDENCE = Column("confidence", REAL, "How surely the words are that phrase's.")
DOCUMENT_QUOTES = define_table(
    "document_quotes",
    "The rows of `quotes` before linking.",
    *_QUOTE,
    Column("entity", INTEGER, "The speaker's number in `entities`; null if it has none."),
    Column("named_entity", INTEGER, "The same in `named_entities`."),
    _QUOTE_CONFIDENCE,
)
BY_DOCUMENT = (NAMED_ENTITIES, NAMED_MENTIONS, DOCUMENT_QUOTES)
CORPUS_ENTITIES = define_table(
    "corpus_entities",
    "One row an entity of the whole corpus, the most mentioned first.",
    CORPUS_ENTITY_ID,
    Column("name", TEXT, "Its commonest full name, without titles."),
    _CLASS,
    Column("aliases", pa.list_(TEXT), "Every name that it goes by, `name` too, commonest first."),
    Column(
        "descriptions",
        list_of_structs(Column("description", TEXT, "Without its article."), _COUNT),
        "Its titles, appositives and predicates with their counts, commonest first.",
    ),
    Column("documents", INTEGER, "The number of documents that mention it."),
    Column("mentions", INTEGER, "The number of its mentions, pronouns and descriptions included."),
    counted_as="corpus entities",
)
CORPUS_MENTIONS = define_table(
    "corpus_mentions",
    "One row a mention of a corpus entity, even if it is a document's only one.",
    DOCUMENT_ID,
    *_SPAN,
    CORPUS_ENTITY_ID,
    Column("confidence", REAL, "That of the weakest link between the mention and the entity."),
    counted_as="mentions",
)
QUOTES = define_table(
    "quotes",
    "One row a quotation.",
    *_QUOTE,
    CORPUS_ENTITY_ID._replace(description="Who speaks; null if the document gives no name."),
    _QUOTE_CONFIDENCE,
    counted_as="quotations",
)
LINKED = (CORPUS_ENTITIES, CORPUS_MENTIONS, QUOTES)
