"""Every stored table. One definition drives writing, checking and the docs.

Within a format version, columns may be added but never renamed, retyped or removed.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pyarrow as pa

from corefinery.experiments.ng2007 import tables as ng2007
from corefinery.knowledge import tables as induced
from corefinery.resolvers.common import labelled_tables as labelled

TEXT, INTEGER, REAL = pa.string(), pa.int64(), pa.float64()


class Column(NamedTuple):
    name: str
    type: pa.DataType
    description: str


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    columns: tuple[Column, ...]

    @cached_property
    def schema(self) -> pa.Schema:
        return pa.schema([(column.name, column.type) for column in self.columns])


TABLES: dict[str, Table] = {}


def _table(name: str, description: str, *columns: Column) -> Table:
    TABLES[name] = Table(name, description, columns)
    return TABLES[name]


def _described(name: str, schema: pa.Schema) -> Table:
    """A table that the library defines, with its descriptions in the schema's metadata."""
    columns = tuple(Column(f.name, f.type, f.metadata[b"description"].decode()) for f in schema)
    return Table(name, schema.metadata[b"description"].decode(), columns)


def _adopt(name: str, schema: pa.Schema) -> Table:
    return TABLES.setdefault(name, _described(name, schema))


def _structs(*columns: Column) -> pa.DataType:
    return pa.list_(pa.struct([(column.name, column.type) for column in columns]))


DOCUMENT_ID = Column("document_id", TEXT, "The document's id in its source.")
DIGEST = Column("digest", TEXT, "Hash of the parser's input. Duplicate texts share it.")
SHARD = Column("shard", TEXT, "The key of the shard that holds the parse.")
GENRE = Column("genre", TEXT, "The genre that the source gives; empty if it gives none.")
PLACE = Column("place", TEXT, "The file, and the line or archive member, that it was read from.")
START = Column("start", INTEGER, "Offset of the first code point in the document's text.")
END = Column("end", INTEGER, "Offset after the last code point.")
ENTITY = Column("entity", INTEGER, "The entity's number in its document, from 0.")
MENTION = Column("mention", INTEGER, "The mention's number in its entity, from 0 in text order.")
MENTION_TEXT = Column("text", TEXT, "The document's text from `start` to `end`.")
MENTION_KIND = Column("kind", TEXT, "`name`, `nominal`, `pronoun` or `event`.")
SEMANTIC_CLASS = Column("semantic_class", TEXT, "Such as `PERSON` or `ORGANIZATION`.")
REASON = Column("reason", TEXT, "What went wrong.")

DOCUMENTS = _table(
    "documents",
    "One row a document that could be read, in the source's order.",
    DOCUMENT_ID,
    Column("position", INTEGER, "The document's number in its source, from 0."),
    DIGEST,
    GENRE,
    Column("split", TEXT, "`train`, `dev` or `test` in an annotated source; otherwise null."),
    PLACE,
    Column("words", INTEGER, "The number of words between white space."),
)
PLACEMENTS = _table(
    "placements", "Which shard holds the parse of each distinct text of a corpus.", DIGEST, SHARD
)
TOKEN_COLUMNS = (
    Column("word", TEXT, "The token as the text has it."),
    START,
    END,
    Column("sentence", INTEGER, "The sentence's number in its document, from 0."),
    Column("lemma", TEXT, "The dictionary form."),
    Column("upos", TEXT, "Universal part of speech."),
    Column("xpos", TEXT, "Penn Treebank tag."),
    Column("head", INTEGER, "The governor's position in the document, from 0; -1 for a root."),
    Column("deprel", TEXT, "Universal Dependencies relation to the governor."),
    Column("name_tag", TEXT, "OntoNotes name type in IOB2: `B-PERSON`, `I-ORG`, `O`."),
)
PARSES = _table(
    "parses",
    "One row a distinct text. A shard may also hold texts that have since left the corpus.",
    DIGEST,
    SHARD,
    Column("text", pa.large_string(), "The text that all offsets point into."),
    Column("speakers", pa.list_(TEXT), "One a sentence; empty where unknown."),
    Column("tokens", _structs(*TOKEN_COLUMNS), "The tokens, with the columns of `tokens`."),
)
_SPAN = pa.struct([(START.name, INTEGER), (END.name, INTEGER)])
ANNOTATIONS = _table(
    "annotations",
    "An annotated source's labels, one row a document.",
    DOCUMENT_ID,
    Column(
        "clusters",
        pa.list_(
            _structs(
                START,
                END,
                Column("head", _SPAN, "The head word, where the source marks it."),
                Column("entity_type", TEXT, "As the source writes it."),
                Column("parts", pa.list_(_SPAN), "The pieces of a discontinuous mention."),
            )
        ),
        "The entities, each a list of mentions.",
    ),
    Column(
        "appositions",
        pa.list_(pa.struct([("head", _SPAN), ("attribute", _SPAN)])),
        "The appositions that the source marks.",
    ),
    Column("trees", pa.list_(TEXT), "Penn brackets, one a sentence, where the source has them."),
)
FAILURES = _table(
    "failures",
    "Documents, records and files that were left out while the rest went on.",
    DOCUMENT_ID,
    Column("stage", TEXT, "`read`, `parse`, `induce`, `resolve` or `evaluate`."),
    PLACE,
    REASON,
)

APPOSITIONS = _adopt("appositions", induced.APPOSITIONS)
NOUN_COUNTS = _adopt("noun_counts", induced.TYPE_COUNTS)
TRIPLES = _adopt("triples", induced.TRIPLES)
SEMANTIC_CLASSES = _adopt("semantic_classes", induced.CLASSES)
THESAURUS = _adopt("thesaurus", induced.NEIGHBOURS)
INFORMATION = _described("information", induced.INFORMATION)
"""Stored only while the thesaurus is built."""


def _by_text(table: Table) -> Table:
    """A shard keeps its findings by text, so they stay valid when other texts come and go."""
    columns = [column for column in table.columns if column.name != DOCUMENT_ID.name]
    description = f"One shard's share of `{table.name}`, by text."
    return _table(f"shard_{table.name}", description, DIGEST, *columns)


SHARD_APPOSITIONS = _by_text(APPOSITIONS)
SHARD_NOUN_COUNTS = _by_text(NOUN_COUNTS)
SHARD_TRIPLES = _by_text(TRIPLES)

PATTERNS = _adopt("patterns", labelled.PATTERNS)
ANAPHORICITY = _adopt("anaphoricity", labelled.ANAPHORICITY)
COREFERENTIALITY = _adopt("coreferentiality", labelled.COREFERENTIALITY)

_MENTION_COLUMNS = (DOCUMENT_ID, ENTITY, MENTION, START, END, MENTION_TEXT, MENTION_KIND)
_LINK_COLUMNS = (
    Column("antecedent", INTEGER, "The `mention` that it links to; null for an entity's first."),
    Column("confidence", REAL, "The probability that the link is right."),
)
MENTIONS = _table("mentions", "The resolved corpus's mentions.", *_MENTION_COLUMNS, *_LINK_COLUMNS)
ENTITIES = _table(
    "entities",
    "The resolved corpus's entities.",
    DOCUMENT_ID,
    ENTITY,
    Column("name", TEXT, "The most representative mention; null if there are only pronouns."),
    SEMANTIC_CLASS,
    Column("descriptions", pa.list_(TEXT), "What appositions say about it."),
    Column("mentions", INTEGER, "The number of its mentions."),
)
KEY_MENTIONS = _table("key_mentions", "The gold mentions that were scored.", *_MENTION_COLUMNS)
RESPONSE_MENTIONS = _table(
    "response_mentions",
    "The predicted mentions that were scored.",
    *_MENTION_COLUMNS,
    *_LINK_COLUMNS,
)
SCORES = _table(
    "scores",
    "An evaluation's scores in percent, overall and by genre, each with its settings.",
    Column("genre", TEXT, "A genre, or `all`."),
    Column(
        "metric",
        TEXT,
        "`muc`, `b_cubed`, `ceaf_m`, `ceaf_e`, `lea`, `blanc`, `mentions` or `conll`.",
    ),
    Column("recall", REAL, "Null for `conll`."),
    Column("precision", REAL, "Null for `conll`."),
    Column("f1", REAL, "For `conll`, the mean of MUC, B-cubed and CEAF-e."),
    Column("documents", INTEGER, "The number of documents scored."),
    Column("data", TEXT, "The name of the annotated source."),
    Column("split", TEXT, "`train`, `dev`, `test` or `all`."),
    Column("match", TEXT, "Whether mentions match by `exact` span or by `head`."),
    Column("singletons", TEXT, "`keep` or `drop`."),
    Column("given", TEXT, "What the resolver was given besides the text."),
    Column("resolver", TEXT, "The kind of resolver."),
    Column("caveat", TEXT, "Why the score is no claim of quality; null if it is one."),
)

NG2007_SCORES = _adopt("ng2007_scores", ng2007.SCORES)
NG2007_TREES = _adopt("ng2007_trees", ng2007.TREES)
NG2007_DEPTHS = _adopt("ng2007_depths", ng2007.DEPTHS)
NG2007_CLASSES = _adopt("ng2007_classes", ng2007.CLASSES)
NG2007_SPOT_CHECKS = _adopt("ng2007_spot_checks", ng2007.SPOT_CHECKS)
SPEECH_SCORES = _table(
    "speech_scores",
    "The speech experiment's scores in percent.",
    Column("system", TEXT, "The row of the experiment's tables."),
    Column("condition", TEXT, "`REF-manual`, `REF-auto` or `ASR-auto`: whose words and parses."),
    Column("unit", TEXT, "Exact labelled `spans`, or exact `pairs` in either order."),
    Column("recall", REAL, "Micro-averaged."),
    Column("precision", REAL, "Micro-averaged."),
    Column("f1", REAL, "Their harmonic mean."),
    Column("low", REAL, "The lower end of F's 95% interval, from resampling documents."),
    Column("high", REAL, "Its upper end."),
    Column("data", TEXT, "The name of the annotated source."),
    Column("split", TEXT, "`dev` or `test`."),
)
