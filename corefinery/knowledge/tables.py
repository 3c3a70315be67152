"""The schemas of the tables that induction writes, and how counts from shards add up."""

from collections.abc import Iterable, Sequence

import pyarrow as pa


def described_schema(description: str, *fields: tuple[str, pa.DataType, str]) -> pa.Schema:
    return pa.schema(
        [pa.field(name, kind, metadata={"description": text}) for name, kind, text in fields],
        metadata={"description": description},
    )


_NOUN = ("noun", pa.string(), "The lower-case lemma of a common noun.")
_COUNT = ("count", pa.int64(), "How often it was seen.")

APPOSITIONS = described_schema(
    "One row an apposition, with its sentence.",
    ("document_id", pa.string(), "The document's id in its source."),
    ("head", pa.string(), "The more specific phrase, such as a name."),
    ("head_start", pa.int64(), "The head's offset in the text, in code points."),
    ("head_end", pa.int64(), "The offset after the head."),
    ("attribute", pa.string(), "The phrase that describes the head."),
    ("attribute_start", pa.int64(), "The attribute's offset in the text, in code points."),
    ("attribute_end", pa.int64(), "The offset after the attribute."),
    ("kind", pa.string(), "`apposition` if set off by punctuation, `title` if not."),
    ("confidence", pa.float32(), "The detector's probability that the pair is right."),
    ("noun", pa.string(), "The common noun that is said of a name here; null if there is none."),
    ("name_type", pa.string(), "The type of that name; null if there is none."),
    ("sentence", pa.string(), "The text of the sentence."),
)
TYPE_COUNTS = described_schema(
    "How often each common noun was said of a name of each type.",
    _NOUN,
    ("name_type", pa.string(), "One of the seven MUC name types, or OTHERS."),
    ("evidence", pa.string(), "The construction: `apposition`, `title` or `copula`."),
    _COUNT,
)
CLASSES = described_schema(
    "The semantic class of each noun that has counts, commonest first.",
    _NOUN,
    ("semantic_class", pa.string(), "The class that the resolver uses."),
    ("induced", pa.bool_(), "Whether the counts decided it, and not WordNet's first sense."),
    ("name_type", pa.string(), "The likeliest name type."),
    ("probability", pa.float32(), "The probability of that type, given the noun."),
    _COUNT,
    ("first_sense_class", pa.string(), "The class of the noun's first sense in WordNet."),
)
TRIPLES = described_schema(
    "How often each common noun stood in each dependency relation to each word.",
    _NOUN,
    ("relation", pa.string(), "The relation; it ends in `-of` where the noun is the dependent."),
    ("word", pa.string(), "The lower-case lemma at the other end."),
    _COUNT,
)
INFORMATION = described_schema(
    "The informative contexts of the nouns that have enough of them.",
    _NOUN,
    ("context", pa.string(), "The word at the other end, and the relation."),
    ("information", pa.float32(), "What the noun and the context say of each other, in nats."),
)
NEIGHBOURS = described_schema(
    "Lin's thesaurus: the nouns most similar to each noun.",
    _NOUN,
    ("rank", pa.int32(), "1 for the nearest neighbour."),
    ("neighbour", pa.string(), "The similar noun."),
    ("similarity", pa.float32(), "Lin's similarity, from 0 to 1."),
    ("information", pa.float32(), "The information in all the noun's contexts, in nats."),
)


def table_from_rows(rows: Sequence[Sequence[object]], schema: pa.Schema) -> pa.Table:
    columns = [[row[index] for row in rows] for index in range(len(schema))]
    return pa.table(columns, schema=schema)


def merge_counts(tables: Iterable[pa.Table], schema: pa.Schema) -> pa.Table:
    """Add up `TYPE_COUNTS` or `TRIPLES` tables. The result does not depend on their order.

    Tables are taken one at a time, and memory follows the number of distinct rows.
    """
    merged, waiting = schema.empty_table(), []
    for table in tables:
        waiting.append(table)
        # Waiting until the new rows outnumber the old keeps the total work linear.
        if sum(map(len, waiting)) > len(merged):
            merged, waiting = _add([merged, *waiting], schema), []
    return _add([merged, *waiting], schema).sort_by([(key, "ascending") for key in schema.names])


def _add(tables: list[pa.Table], schema: pa.Schema) -> pa.Table:
    keys = [name for name in schema.names if name != "count"]
    joined = pa.concat_tables(table.select(schema.names).cast(schema) for table in tables)
    sums = joined.group_by(keys, use_threads=False).aggregate([("count", "sum")])
    return pa.table([*(sums[key] for key in keys), sums["count_sum"]], schema=schema)
