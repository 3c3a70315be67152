"""The schemas of the tables that induction writes, and how counts from shards add up."""

from collections.abc import Iterable

import pyarrow as pa

from corefinery.core.tables import BOOLEAN, DOCUMENT_ID, INTEGER, TEXT, Column, Table, define_table

_NOUN = Column("noun", TEXT, "The lower-case lemma of a common noun.")
_COUNT = Column("count", INTEGER, "How often it was seen.")

APPOSITIONS = define_table(
    "appositions",
    "One row an apposition, with its sentence.",
    DOCUMENT_ID,
    Column("head", TEXT, "The more specific phrase, such as a name."),
    Column("head_start", INTEGER, "The head's offset in the text, in code points."),
    Column("head_end", INTEGER, "The offset after the head."),
    Column("attribute", TEXT, "The phrase that describes the head."),
    Column("attribute_start", INTEGER, "The attribute's offset in the text, in code points."),
    Column("attribute_end", INTEGER, "The offset after the attribute."),
    Column("kind", TEXT, "`apposition` if set off by punctuation, `title` if not."),
    Column("confidence", pa.float32(), "The detector's probability that the pair is right."),
    Column("noun", TEXT, "The common noun that is said of a name here; null if there is none."),
    Column("name_type", TEXT, "The type of that name; null if there is none."),
    Column("sentence", TEXT, "The text of the sentence."),
    counted_as="appositions",
)
DUPLICATES = define_table(
    "duplicates",
    "One row a document that repeats an earlier one, exactly or nearly. It adds to no counts.",
    DOCUMENT_ID,
    Column("original_id", TEXT, "The earlier document."),
)
_SIGHTING = (
    _NOUN,
    Column("name_type", TEXT, "One of the seven MUC name types, or OTHERS."),
    Column("evidence", TEXT, "The construction: `apposition`, `title` or `copula`."),
)
NOUN_EVIDENCE = define_table(
    "noun_evidence",
    "One row for each time that a common noun was said of a name. `noun_counts` adds them up.",
    DOCUMENT_ID,
    *_SIGHTING,
    Column("noun_text", TEXT, "The document's text from `noun_start` to `noun_end`."),
    Column("noun_start", INTEGER, "The noun's offset in the text, in code points."),
    Column("noun_end", INTEGER, "The offset after the noun."),
    Column("name_text", TEXT, "The document's text from `name_start` to `name_end`."),
    Column("name_start", INTEGER, "The name's offset in the text, in code points."),
    Column("name_end", INTEGER, "The offset after the name."),
)
NOUN_COUNTS = define_table(
    "noun_counts",
    "How often each common noun was said of a name of each type.",
    *_SIGHTING,
    _COUNT,
)
NOUN_USES = define_table("noun_uses", "Each noun's `triples`, added up.", _NOUN, _COUNT)
NOUN_CLASSES = define_table(
    "semantic_classes",
    "The semantic class of each noun that has counts, commonest first.",
    _NOUN,
    Column("semantic_class", TEXT, "The class that the resolver uses."),
    Column("induced", BOOLEAN, "Whether the counts decided it, and not WordNet's first sense."),
    Column("name_type", TEXT, "The likeliest name type."),
    Column("probability", pa.float32(), "The probability of that type, given the noun."),
    _COUNT,
    Column("first_sense_class", TEXT, "The class of the noun's first sense in WordNet."),
    Column("uses", INTEGER, "The sum of its counts in `triples`, which shows how common it is."),
    counted_as="nouns",
)
NAMES = define_table(
    "names",
    "What the corpus says of each proper name.",
    Column("name", TEXT, "As documents write it, without a title or an article."),
    Column("name_key", TEXT, "The same for all its spellings: lower case, no `Inc` or marks."),
    Column("attribute", TEXT, "`type`, `pronouns`, `description` or `alias`."),
    Column("value", TEXT, "Such as `ORGANIZATION`, `she`, `carmaker` or `GM`."),
    Column("count", INTEGER, "The number of distinct texts that say so."),
)
FACTS = define_table(
    "facts",
    "What the user has stated with `--facts`, one row a name.",
    Column("name", TEXT, "As the user wrote it."),
    Column("aliases", pa.list_(TEXT), "Its other names."),
    Column("type", TEXT, "`PERSON`, `ORGANIZATION`, `LOCATION` or `OTHERS`; null if not stated."),
    Column("pronouns", TEXT, "`he`, `she`, `they` or `it`; null if not stated."),
    Column("descriptions", pa.list_(TEXT), "What it may be called, such as `carmaker`."),
)
TRIPLES = define_table(
    "triples",
    "How often each common noun stood in each dependency relation to each word.",
    _NOUN,
    Column("relation", TEXT, "The relation; it ends in `-of` where the noun is the dependent."),
    Column("word", TEXT, "The lower-case lemma at the other end."),
    _COUNT,
)
INFORMATION = define_table(
    "information",
    "The informative contexts of the nouns that have enough of them.",
    _NOUN,
    Column("context", TEXT, "The word at the other end, and the relation."),
    Column(
        "information", pa.float32(), "What the noun and the context say of each other, in nats."
    ),
)
THESAURUS = define_table(
    "thesaurus",
    "Lin's thesaurus: the nouns most similar to each noun.",
    _NOUN,
    Column("rank", pa.int32(), "1 for the nearest neighbour."),
    Column("neighbour", TEXT, "The similar noun."),
    Column("similarity", pa.float32(), "Lin's similarity, from 0 to 1."),
    Column("information", pa.float32(), "The information in all the noun's contexts, in nats."),
)


def merge_counts(parts: Iterable[pa.Table], table: Table) -> pa.Table:
    """Add up tables of counts, by the columns of `table`. Their order does not matter.

    Tables are taken one at a time, and memory follows the number of distinct rows.
    """
    schema = table.schema
    merged, waiting = schema.empty_table(), []
    for part in parts:
        waiting.append(part)
        # Waiting until the new rows outnumber the old keeps the total work linear.
        if sum(map(len, waiting)) > len(merged):
            merged, waiting = _add([merged, *waiting], schema), []
    return _add([merged, *waiting], schema).sort_by([(key, "ascending") for key in schema.names])


def _add(tables: list[pa.Table], schema: pa.Schema) -> pa.Table:
    keys = [name for name in schema.names if name != "count"]
    joined = pa.concat_tables(table.select(schema.names).cast(schema) for table in tables)
    sums = joined.group_by(keys, use_threads=False).aggregate([("count", "sum")])
    return pa.table([*(sums[key] for key in keys), sums["count_sum"]], schema=schema)
