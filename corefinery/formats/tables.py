"""One row a document: CSV, TSV and Parquet."""

import csv
from collections.abc import Iterator
from itertools import chain, islice

from corefinery import limits
from corefinery.errors import Failure
from corefinery.formats.inputs import InputFile, MalformedError, Outcome, check_decoded
from corefinery.formats.jsonl import outcome_of_row
from corefinery.formats.rows import find_field, missing_field
from corefinery.formats.streams import seekable

_DELIMITERS = ",\t;|"
_LINES_ABOVE_HEADER = 20
_OWN_COLUMNS = (
    "status", "reason", "clusters", "appositions", "trees", "genre", "split", "layout",
    "doc_key", "sentences", "speakers",
)  # fmt: skip
_PARQUET_BATCH_ROWS = 64


def read_csv(file: InputFile) -> Iterator[Outcome]:
    yield from _read_delimited(file, ",")


def read_tsv(file: InputFile) -> Iterator[Outcome]:
    yield from _read_delimited(file, "\t")


def _read_delimited(file: InputFile, usual_delimiter: str) -> Iterator[Outcome]:
    csv.field_size_limit(limits.MAX_RECORD_BYTES)
    lines = (line for _, line in file.lines())
    header_line, names, delimiter = _find_header(lines, file.options.text_field, usual_delimiter)
    rows = (_tab_rows if delimiter == "\t" else _quoted_rows)(lines, delimiter)
    count = 0
    for offset, cells in rows:
        if isinstance(cells, list) and not any(cell.strip() for cell in cells):
            continue
        count, line = count + 1, header_line + offset
        try:
            row = _named_cells(names, cells, line, delimiter)
        except MalformedError as error:
            yield Failure(f"{file.id}:{count}", file.at(line), str(error))
        else:
            yield outcome_of_row(row, file, count, file.at(line))


def _find_header(lines: Iterator[str], text_field: str, usual: str) -> tuple[int, list[str], str]:
    """The header is the first line that names the text column, and it shows the delimiter."""
    widest: list[str] = []
    for number, line in enumerate(islice(lines, _LINES_ABOVE_HEADER), start=1):
        for delimiter in dict.fromkeys(usual + _DELIMITERS):
            names = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            if find_field(names, text_field) is not None:
                return number, names, delimiter
            widest = widest or (names if len(names) > 1 else [])
        check_decoded(line, number)
    raise missing_field(widest, text_field, "--text-field")


def _quoted_rows(lines: Iterator[str], delimiter: str) -> Iterator[tuple[int, list[str] | str]]:
    """Each row's first line, with its cells or with what is wrong with its quotes."""
    reader = csv.reader(lines, delimiter=delimiter, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            yield line, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            lost = f"lines {line} to {reader.line_num} below the header"
            yield line, f'broken quoting in {lost} ({error}); write "" for a quote inside quotes'


def _tab_rows(lines: Iterator[str], delimiter: str) -> Iterator[tuple[int, list[str] | str]]:
    """Spreadsheets quote TSV cells, but most programs do not, and then a quote is just text."""
    number = 0
    for line in lines:
        number += 1
        if not line.startswith('"') and '\t"' not in line:
            yield number, line.rstrip("\r\n").split(delimiter)
            continue
        taken = [line]
        reader = csv.reader(chain([line], _noting(lines, taken)), delimiter=delimiter, strict=True)
        try:
            yield number, next(reader)
        except csv.Error:
            for offset, plain in enumerate(taken):
                yield number + offset, plain.rstrip("\r\n").split(delimiter)
        number += len(taken) - 1


def _noting(lines: Iterator[str], taken: list[str]) -> Iterator[str]:
    for line in lines:
        taken.append(line)
        yield line


def _named_cells(
    names: list[str], cells: list[str] | str, line: int, delimiter: str
) -> dict[str, str]:
    if isinstance(cells, str):
        raise MalformedError(cells)
    check_decoded("".join(cells), line)
    if any(cell.strip() for cell in cells[len(names) :]):
        raise MalformedError(
            f"has {len(cells)} cells under {len(names)} headings; "
            f"put quotes around text that contains {delimiter!r}"
        )
    return dict(zip(names, cells, strict=False))


def read_parquet(file: InputFile) -> Iterator[Outcome]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with seekable(file.stream) as stream:
            table = pq.ParquetFile(stream)
            columns = _wanted_columns(table.schema_arrow.names, file)
            batches = table.iter_batches(_PARQUET_BATCH_ROWS, columns=columns, use_threads=False)
            rows = chain.from_iterable(batch.to_pylist() for batch in batches)
            for number, row in enumerate(rows, start=1):
                yield outcome_of_row(row, file, number, f"{file.place}, row {number}")
    except pa.ArrowException as error:
        raise MalformedError(f"is not readable Parquet: {error}") from None


def _wanted_columns(names: list[str], file: InputFile) -> list[str]:
    text = find_field(names, file.options.text_field)
    if text is None and "sentences" not in names:
        raise missing_field(names, file.options.text_field, "--text-field")
    wanted = (text, find_field(names, file.options.id_field), *_OWN_COLUMNS)
    return [name for name in names if name in wanted]
