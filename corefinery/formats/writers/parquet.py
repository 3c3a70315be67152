"""Write Parquet: one row a document, with the fields of JSONL."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

import pyarrow as pa

from corefinery.core.document import Record
from corefinery.core.tables import (
    REAL,
    TEXT,
    Column,
    define_table,
)
from corefinery.formats.rows import row_from_record
from corefinery.formats.writers.parquet_file import open_parquet

_OFFSETS = [("start", pa.int32()), ("end", pa.int32())]
_PHRASE = pa.struct([*_OFFSETS, ("text", TEXT)])
_MENTION = pa.struct(
    [*_PHRASE, ("head", _PHRASE), ("entity_type", TEXT), ("parts", pa.list_(_PHRASE))]
)
_APPOSITION = pa.struct({"head": _PHRASE, "attribute": _PHRASE})
_TURN = pa.struct([*_OFFSETS, ("speaker", TEXT)])
_LABELS = [(name, TEXT) for name in ("lemma", "upos", "xpos", "deprel")]
_LAYOUT = pa.struct(
    {
        "sentences": pa.list_(pa.list_(pa.list_(pa.int32()))),
        "breaks": pa.list_(pa.int32()),
        "syntax": pa.list_(pa.struct([*_LABELS, ("head", pa.int32())])),
    }
)
RECORDS = define_table(
    "records",
    "One row a document, with the fields of JSONL.",
    Column("id", TEXT, "The document's id."),
    Column("status", TEXT, "`ok`."),
    Column("text", TEXT, "What all offsets point into."),
    Column("clusters", pa.list_(pa.list_(_MENTION)), "The entities, each a list of mentions."),
    Column("appositions", pa.list_(_APPOSITION), "Pairs of a head and its attribute."),
    Column("trees", pa.list_(TEXT), "Penn brackets, one a sentence."),
    Column("speakers", pa.list_(_TURN), "Who says each stretch of the text."),
    Column("genre", TEXT, "The genre that the source gives."),
    Column("split", TEXT, "`train`, `dev` or `test`."),
    Column("layout", _LAYOUT, "Given tokens, sentence breaks and dependency trees."),
    Column("markup", TEXT, "`markdown`, `mdx` or `html`; null for plain text."),
)

_NUMBER, _CONFIDENCE = pa.int32(), ("confidence", REAL)
_LINKED_MENTION = pa.struct([*_MENTION, ("kind", TEXT), ("antecedent", _NUMBER), _CONFIDENCE])
_ENTITY = pa.struct({"name": TEXT, "semantic_class": TEXT, "descriptions": pa.list_(TEXT)})
_QUOTE = pa.struct([*_OFFSETS, ("speaker", _PHRASE), ("entity", _NUMBER), _CONFIDENCE])
_POSITIONS = [(name, _NUMBER) for name in ("entity", "mention", "named_before", "named_after")]
_REPLACEMENT = pa.struct([*_PHRASE, _CONFIDENCE, ("kind", TEXT), *_POSITIONS])
RESULTS = pa.schema(
    {field.name: field.type for field in RECORDS.schema}
    | {
        "clusters": pa.list_(pa.list_(_LINKED_MENTION)),
        "appositions": pa.list_(pa.struct([*_APPOSITION, _CONFIDENCE, ("kind", TEXT)])),
        "reason": TEXT,
        "entities": pa.list_(_ENTITY),
        "quotes": pa.list_(_QUOTE),
        "replacements": pa.list_(_REPLACEMENT),
        "expansions": pa.list_(_REPLACEMENT),
        "rewritten": TEXT,
    }
)
"""A record's columns, with all that `Result.to_dict` holds."""


@contextmanager
def parquet_rows(output: IO[bytes]) -> Iterator[Callable[[Record], None]]:
    with open_parquet(output, RECORDS.schema) as write:
        yield lambda record: write(row_from_record(record), record.metadata)
