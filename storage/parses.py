"""Parses to and from rows of the `parses` table."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corefinery.core.arrays import Labels
from corefinery.core.parse import Parse
from corefinery.core.prose import Prose
from corefinery.storage.schemas import PARSES, PROSE_COLUMNS, TOKEN_COLUMNS

_ATTRIBUTES = {"word": "words", "name_tag": "entity"}
"""The token columns that `Parse` calls something else."""


def encode_parses(shard: str, parses: Mapping[str, Parse]) -> pa.Table:
    """One row for each parse, given by digest."""
    token_columns = []
    for name, kind, _ in TOKEN_COLUMNS:
        values = (getattr(parse, _ATTRIBUTES.get(name, name)) for parse in parses.values())
        chunks = [pa.array(each, kind) for each in values]
        token_columns.append(pa.chunked_array(chunks, kind).combine_chunks())
    tokens = pa.StructArray.from_arrays(token_columns, [column.name for column in TOKEN_COLUMNS])
    bounds = np.cumsum([0, *map(len, parses.values())], dtype=np.int32)
    columns = {
        "digest": list(parses),
        "shard": [shard] * len(parses),
        "text": [parse.text for parse in parses.values()],
        "speakers": [parse.speakers for parse in parses.values()],
        "tokens": pa.ListArray.from_arrays(bounds, tokens),
        "prose": [parse.prose and vars(parse.prose) for parse in parses.values()],
    }
    return pa.table(columns, schema=PARSES.schema)


def decode_parses(
    rows: pa.Table, wanted: Collection[str] | None = None
) -> Iterator[tuple[str, Parse]]:
    """Yield (digest, parse) for the wanted digests, or for all."""
    tokens = rows["tokens"].combine_chunks()
    flat = tokens.flatten()
    bounds = np.cumsum([0, *pc.list_value_length(tokens).to_pylist()]).tolist()
    numbers = {name: flat.field(name).to_numpy() for name in ("start", "end", "sentence", "head")}
    labels = {name: _labels(flat.field(name)) for name in ("upos", "xpos", "deprel")}
    arrays: dict[str, Any] = numbers | labels | {"entity": _labels(flat.field("name_tag"))}
    lemmas = flat.field("lemma")
    for row, digest in enumerate(rows["digest"].to_pylist()):
        if wanted is None or digest in wanted:
            own = slice(bounds[row], bounds[row + 1])
            parse = Parse(
                text=rows["text"][row].as_py(),
                speakers=rows["speakers"][row].as_py(),
                prose=decode_prose(rows, row),
                lemma=lemmas[own].to_pylist(),
                **{name: values[own].copy() for name, values in arrays.items()},
            )
            yield digest, parse


def decode_prose(rows: pa.Table, row: int) -> Prose | None:
    # Shards of earlier releases have no such column.
    if "prose" not in rows.column_names or not (stored := rows["prose"][row]).is_valid:
        return None
    arrays = {column.name: stored[column.name].values.to_numpy() for column in PROSE_COLUMNS[1:]}
    return Prose(stored["text"].as_py(), **arrays)


def _labels(column: pa.Array) -> Labels:
    encoded = column.dictionary_encode()
    labels: Labels = np.array(encoded.dictionary.to_pylist(), np.str_)[encoded.indices.to_numpy()]
    return labels
