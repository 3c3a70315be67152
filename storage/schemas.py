"""What a workspace holds: its tables, and at the end the stages that make them.

Within a format version, columns may be added but never renamed, retyped or removed.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import pyarrow as pa

from corefinery.core.tables import (
    DOCUMENT_ID,
    INTEGER,
    REAL,
    TEXT,
    Column,
    Table,
    define_table,
    list_of_structs,
)
from corefinery.entities.linking import tables as linking
from corefinery.entities.tables import EDITS, REWRITTEN
from corefinery.experiments.ng2007 import tables as ng2007
from corefinery.experiments.speech import results as speech
from corefinery.knowledge.tables import (
    APPOSITIONS,
    DUPLICATES,
    FACTS,
    NAMES,
    NOUN_CLASSES,
    NOUN_COUNTS,
    NOUN_EVIDENCE,
    THESAURUS,
    TRIPLES,
)
from corefinery.resolvers.common.labelled_tables import ANAPHORICITY, COREFERENTIALITY, PATTERNS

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

DOCUMENTS = define_table(
    "documents",
    "One row a document that could be read, in the source's order.",
    DOCUMENT_ID,
    Column("position", INTEGER, "The document's number in its source, from 0."),
    DIGEST,
    GENRE,
    Column("split", TEXT, "`train`, `dev` or `test` in an annotated source; otherwise null."),
    PLACE,
    Column("words", INTEGER, "The number of words between white space."),
    counted_as="documents",
)
METADATA = define_table(
    "metadata",
    "One row a document of the raw corpus. After `document_id` come the source's other columns, "
    "under their own names and types.",
    DOCUMENT_ID,
)
PLACEMENTS = define_table(
    "placements", "Which shard holds the parse of each distinct text of a corpus.", DIGEST, SHARD
)
TOKEN_COLUMNS = (
    Column("word", TEXT, "The token as the text has it, without any markup."),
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
_OFFSETS = pa.list_(INTEGER)
PROSE_COLUMNS = (
    Column("text", pa.large_string(), "The prose, joined from pieces."),
    Column("bounds", _OFFSETS, "Where each piece starts in the prose, and where the last ends."),
    Column("start", _OFFSETS, "Where each piece starts in the document's text."),
    Column("end", _OFFSETS, "Where it ends there."),
    Column("syntax", _OFFSETS, "How each is written: 0 never to be edited, 2 HTML, 3 Markdown."),
    Column("code_subjects", _OFFSETS, "Where in the prose a sentence opened with code."),
)
PARSES = define_table(
    "parses",
    "One row a distinct text. A shard may also hold texts that have since left the corpus.",
    DIGEST,
    SHARD,
    Column("text", pa.large_string(), "The text that all offsets point into."),
    Column("speakers", pa.list_(TEXT), "One a sentence; empty where unknown."),
    Column("tokens", list_of_structs(*TOKEN_COLUMNS), "The tokens, with the columns of `tokens`."),
    Column(
        "prose",
        pa.struct([(column.name, column.type) for column in PROSE_COLUMNS]),
        "What was parsed of Markdown or HTML, and where it lies in `text`; null for plain text.",
    ),
)
_SPAN = pa.struct([(START.name, INTEGER), (END.name, INTEGER)])
ANNOTATIONS = define_table(
    "annotations",
    "An annotated source's labels, one row a document.",
    DOCUMENT_ID,
    Column(
        "clusters",
        pa.list_(
            list_of_structs(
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
FAILURES = define_table(
    "failures",
    "Documents, records and files that were left out while the rest went on.",
    DOCUMENT_ID,
    Column("stage", TEXT, "`read`, or the stage that failed, such as `parse` or `resolve`."),
    PLACE,
    REASON,
)


def _by_text(table: Table) -> Table:
    """A shard keeps its findings by text, so they stay valid when other texts come and go."""
    columns = [column for column in table.columns if column.name != DOCUMENT_ID.name]
    description = f"One shard's share of `{table.name}`, by text."
    return define_table(f"shard_{table.name}", description, DIGEST, *columns)


SHARD_APPOSITIONS = _by_text(APPOSITIONS)
SHARD_NOUN_EVIDENCE = _by_text(NOUN_EVIDENCE)
SHARD_NAMES = _by_text(NAMES)
SHARD_TRIPLES = _by_text(TRIPLES)
SHARD_SKETCHES = define_table(
    "shard_sketches",
    "One row for each of a shard's texts that is long enough to have near-duplicates.",
    DIGEST,
    Column("sketch", pa.list_(pa.uint64()), "Texts that agree in one place are nearly the same."),
)

KNOWLEDGE_USED = define_table(
    "knowledge_used",
    "One row a resolved document. Its other rows hold while either hash would be the same.",
    DOCUMENT_ID,
    Column("knowledge", TEXT, "A hash of its text, and of what it used of the corpus and facts."),
    Column("names", pa.list_(TEXT), "The keys of the names that it looked up in the corpus."),
    Column("words", pa.list_(TEXT), "Its words that may have a class, or describe a name."),
    Column("answers", TEXT, "A hash of its text, the facts, and what the corpus says of those."),
)

_MENTION_COLUMNS = (DOCUMENT_ID, ENTITY, MENTION, START, END, MENTION_TEXT, MENTION_KIND)
_LINK_COLUMNS = (
    Column("antecedent", INTEGER, "The `mention` that it links to; null for an entity's first."),
    Column("confidence", REAL, "The probability that the link is right."),
)
MENTIONS = define_table(
    "mentions",
    "The resolved corpus's mentions.",
    *_MENTION_COLUMNS,
    *_LINK_COLUMNS,
    counted_as="mentions",
)
ENTITIES = define_table(
    "entities",
    "The resolved corpus's entities.",
    DOCUMENT_ID,
    ENTITY,
    Column("name", TEXT, "The most representative mention; null if there are only pronouns."),
    SEMANTIC_CLASS,
    Column("descriptions", pa.list_(TEXT), "What appositions say about it."),
    Column("mentions", INTEGER, "The number of its mentions."),
    counted_as="entities",
)
_PROBABILITY = pa.float32()
TEACHER_MENTIONS = define_table(
    "teacher_mentions",
    "What a teacher took for a possible mention, by text. Join it to `documents` on `digest`, "
    "which also leaves out texts that are no longer in the corpus.",
    DIGEST,
    Column("teacher_mention", INTEGER, "The row's number among its text's, from 0."),
    START,
    END,
    Column("first_token", INTEGER, "The position of its first token in the document."),
    Column("last_token", INTEGER, "The position of its last token."),
    Column("head_token", INTEGER, "The position of its head."),
    Column("probability", _PROBABILITY, "That it is a mention in the teacher's scheme."),
    Column("referring_probability", _PROBABILITY, "That it is one where singletons count."),
    Column(
        "entity_type",
        INTEGER,
        "From 0: person, organization, place, object, substance, abstract, event, time, animal.",
    ),
    Column("first_mention", INTEGER, "The `teacher_mention` that its entity begins with."),
    Column("antecedents", pa.list_(INTEGER), "The `teacher_mention`s that it may link to."),
    Column(
        "antecedent_probabilities",
        pa.list_(_PROBABILITY),
        "One for each. What their sum lacks of 1 is the probability of no link.",
    ),
    counted_as="possible mentions",
)
TEACHER_STATES = define_table(
    "teacher_states",
    "The teacher's state of each token, which a student learns to reproduce. It has no view.",
    DIGEST,
    Column("states", pa.large_binary(), "A matrix of little-endian 16-bit floats, a row a token."),
)
KEY_MENTIONS = define_table(
    "key_mentions",
    "The gold mentions that were scored.",
    *_MENTION_COLUMNS,
    counted_as="gold mentions",
)
RESPONSE_MENTIONS = define_table(
    "response_mentions",
    "The predicted mentions that were scored.",
    *_MENTION_COLUMNS,
    *_LINK_COLUMNS,
)
SCORES = define_table(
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


class Stage(NamedTuple):
    """A stage's declaration, from which `status`, `sql`, the report and the docs know it."""

    name: str
    source: Literal["corpus", "annotated"] | None
    """The kind of source that it runs on. With None, queries do not see its tables."""
    tables: tuple[Table, ...] = ()


STAGES = {
    stage.name: stage
    for stage in (
        Stage("parse", "corpus", (DOCUMENTS, METADATA, PLACEMENTS, PARSES, FAILURES)),
        Stage(
            "induce",
            "corpus",
            (
                APPOSITIONS,
                NOUN_EVIDENCE,
                NOUN_COUNTS,
                TRIPLES,
                NOUN_CLASSES,
                THESAURUS,
                NAMES,
                DUPLICATES,
                FACTS,
            ),
        ),
        Stage("resolve", "corpus", (MENTIONS, ENTITIES, EDITS, REWRITTEN, *linking.BY_DOCUMENT)),
        Stage("link", "corpus", linking.LINKED),
        Stage("label", "corpus", (TEACHER_MENTIONS,)),
        Stage("adapt", "corpus"),
        Stage("annotated", "annotated", (DOCUMENTS, PLACEMENTS, PARSES, ANNOTATIONS)),
        Stage("auxiliary", None),
        Stage("supplement", None),
        Stage("appositions", None),
        Stage("learn", "annotated", (PATTERNS, ANAPHORICITY, COREFERENTIALITY)),
        Stage("train", "annotated"),
        Stage("distil", "annotated"),
        Stage("evaluate", "annotated", (KEY_MENTIONS, RESPONSE_MENTIONS, SCORES)),
        Stage("experiment", "annotated", ng2007.ALL),
        Stage("speech", "annotated", (speech.SCORES,)),
    )
}
"""In the order in which they are shown. Any of them may add rows to `failures`."""
TABLES = {table.name: table for stage in STAGES.values() for table in stage.tables}


def describe_rows(rows: Mapping[str, int]) -> list[str]:
    """Such as `57 nouns`, from an artifact's number of rows by table."""
    counted = (table for table in TABLES.values() if table.counted_as and table.name in rows)
    return [f"{rows[table.name]:,} {table.counted_as}" for table in counted]
