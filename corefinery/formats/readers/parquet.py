"""One row a document: Parquet."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from corefinery.core.errors import Failure
from corefinery.formats.inputs import InputFile, MalformedError, Outcome
from corefinery.formats.readers.jsonl import outcome_of_row
from corefinery.formats.rows import find_field, missing_field
from corefinery.formats.sources.streams import seekable

_OWN_COLUMNS = (
    "status", "reason", "clusters", "appositions", "trees", "genre", "split", "layout",
    "doc_key", "sentences", "speakers", "markup",
)  # fmt: skip
_BATCH_ROWS = 64


def read_parquet(file: InputFile) -> Iterator[Outcome]:
    try:
        with seekable(file.stream) as stream:
            table = pq.ParquetFile(stream)
            own = _own_columns(table.schema_arrow.names, file)
            for number, typed in enumerate(_rows(table), start=1):
                place = f"{file.place}, row {number}"
                try:
                    row = {name: typed[name].as_py() for name in own}
                except (OverflowError, ValueError) as error:
                    yield Failure(f"{file.id}:{number}", place, f"holds a damaged value: {error}")
                else:
                    yield outcome_of_row(row, file, number, place, typed)
    except pa.ArrowException as error:
        raise MalformedError(f"is not readable Parquet: {error}") from None


def _own_columns(names: list[str], file: InputFile) -> list[str]:
    """The columns that a document is made from."""
    text = find_field(names, file.options.text_field)
    if text is None and "sentences" not in names:
        raise missing_field(names, file.options.text_field, "--text-field")
    wanted = (text, find_field(names, file.options.id_field), *_OWN_COLUMNS)
    return [name for name in names if name in wanted]


def _rows(table: pq.ParquetFile) -> Iterator[dict[str, pa.Scalar]]:
    for batch in table.iter_batches(_BATCH_ROWS, use_threads=False):
        names = batch.schema.names
        for values in zip(*map(_plain, batch.columns), strict=True):
            yield dict(zip(names, values, strict=True))


def _plain(column: pa.Array) -> pa.Array:
    """Categories as their values, since each file numbers them in its own way."""
    return column.dictionary_decode() if pa.types.is_dictionary(column.type) else column
