"""The tables of rewriting, and a result's rows of them."""

from collections.abc import Iterator

from corefinery.core.edits import choose_replacements
from corefinery.core.result import Result
from corefinery.core.tables import DOCUMENT_ID, INTEGER, REAL, TEXT, Column, Row, define_table

EDITS = define_table(
    "edits",
    "One row a possible replacement. None overlap, and `export` picks among them.",
    DOCUMENT_ID,
    Column("start", INTEGER, "Offset of the first code point to replace in the document's text."),
    Column("end", INTEGER, "Offset after the last one."),
    Column("text", TEXT, "What takes its place."),
    Column("kind", TEXT, "`pronoun` (or a verb that agrees with one), `description` or `surname`."),
    Column("confidence", REAL, "How surely the mention stands for the name."),
    Column("entity", INTEGER, "The entity's number in its document."),
    Column("mention", INTEGER, "The mention's number in its entity."),
    Column("named_before", INTEGER, "Where the name's last use before the mention starts, if any."),
    Column("named_after", INTEGER, "Where its next use ends, if any."),
    counted_as="edits",
)
REWRITTEN = define_table(
    "rewritten",
    "One row a resolved document.",
    DOCUMENT_ID,
    Column("text", TEXT, "Its text with every edit of the kind `pronoun`, as `resolve` gives it."),
    Column("digest", TEXT, "The document's `digest` when it was resolved."),
)


def edit_rows(document_id: str, result: Result) -> Iterator[Row]:
    for edit in choose_replacements((*result.replacements, *result.expansions), 0.0):
        change = edit.start, edit.end, edit.text, edit.kind, edit.confidence
        yield document_id, *change, edit.entity, edit.mention, edit.named_before, edit.named_after
