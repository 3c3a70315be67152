"""The notation for a stored table. One definition drives writing, checking and the docs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pyarrow as pa

TEXT, BOOLEAN, INTEGER, REAL = pa.string(), pa.bool_(), pa.int64(), pa.float64()

Row = tuple[object, ...]
"""A value for each of a table's columns, in their order."""


class Column(NamedTuple):
    name: str
    type: pa.DataType
    description: str


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    columns: tuple[Column, ...]
    counted_as: str = ""
    """What summaries call its rows, as in `57 nouns`. They leave out a table that has none."""

    @cached_property
    def schema(self) -> pa.Schema:
        return pa.schema([(column.name, column.type) for column in self.columns])


DOCUMENT_ID = Column("document_id", TEXT, "The document's id in its source.")


def define_table(name: str, description: str, *columns: Column, counted_as: str = "") -> Table:
    return Table(name, description, columns, counted_as)


def list_of_structs(*columns: Column) -> pa.DataType:
    return pa.list_(pa.struct([(column.name, column.type) for column in columns]))


def table_from_rows(rows: Sequence[Sequence[object]], table: Table) -> pa.Table:
    columns = [[row[index] for row in rows] for index in range(len(table.columns))]
    return pa.table(columns, schema=table.schema)
