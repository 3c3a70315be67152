"""Error analysis: what became of each gold anaphor, and what each predicted link was worth."""

from itertools import groupby

from duckdb import DuckDBPyConnection

from corefinery.storage.report.query import Mark, Row, cut_after, cut_before, mark_up, select

EXAMPLES_A_CELL = 3
_CONTEXT = 80
_REACH = 250
"""An example shows the text back to an antecedent that is this many characters away or fewer."""

OUTCOMES = {
    "recall": {
        "correct": "linked correctly",
        "wrong": "linked to another entity",
        "unlinked": "taken for a first mention",
        "missed": "in no predicted entity",
    },
    "precision": {
        "correct": "correct",
        "wrong": "to another entity",
        "unlinked": "from a first mention",
        "missed": "from no gold mention",
    },
}

# `gold` is the entity's mention before this one; `chosen` is the antecedent that was predicted.
_JUDGE = """
    CREATE TEMPORARY TABLE judged AS
    WITH key AS (
        SELECT *, lag({start: start, "end": "end", text: text})
            OVER (PARTITION BY document_id, entity ORDER BY mention) AS gold
        FROM key_mentions
    ),
    response AS (
        SELECT r.*,
            if(a.start IS NULL, NULL, {start: a.start, "end": a."end", text: a.text}) AS chosen
        FROM response_mentions r LEFT JOIN response_mentions a
            ON a.document_id = r.document_id AND a.entity = r.entity AND a.mention = r.antecedent
    ),
    paired AS (
        SELECT document_id, start, "end", k.kind AS key_kind, r.kind AS response_kind, gold, chosen,
            EXISTS (
                FROM key_mentions o
                WHERE o.document_id = k.document_id AND o.entity = k.entity
                    AND o.start = r.chosen.start AND o."end" = r.chosen."end"
            ) AS is_correct
        FROM key k FULL JOIN response r USING (document_id, start, "end")
    )
    SELECT 'recall' AS side, key_kind AS kind, document_id, start, "end", gold, chosen,
        CASE WHEN is_correct THEN 'correct' WHEN response_kind IS NULL THEN 'missed'
             WHEN chosen IS NULL THEN 'unlinked' ELSE 'wrong' END AS outcome
    FROM paired WHERE gold IS NOT NULL
    UNION ALL
    SELECT 'precision', response_kind, document_id, start, "end", gold, chosen,
        CASE WHEN is_correct THEN 'correct' WHEN key_kind IS NULL THEN 'missed'
             WHEN gold IS NULL THEN 'unlinked' ELSE 'wrong' END
    FROM paired WHERE chosen IS NOT NULL
"""
_COUNTS = """
    SELECT side, kind, count(*) AS total, histogram(outcome) AS outcomes
    FROM judged GROUP BY side, kind ORDER BY side DESC, kind = 'event', kind
"""
_EXAMPLES = """
    WITH examples AS (
        SELECT *, greatest(0, least(
            start,
            if(start - gold.start <= $reach, gold.start, NULL),
            if(start - chosen.start <= $reach, chosen.start, NULL)
        ) - $context) AS origin
        FROM judged WHERE outcome <> 'correct'
        QUALIFY row_number() OVER (
            PARTITION BY side, kind, outcome ORDER BY md5(document_id || ' ' || start), "end"
        ) <= $most
    )
    SELECT examples.*, text[origin + 1 : least("end", start + $reach) + $context] AS excerpt
    FROM examples JOIN annotated_documents USING (document_id)
    WHERE length(text) >= "end"
    ORDER BY side, kind, outcome, document_id, start
"""


def analyse_errors(database: DuckDBPyConnection, *, with_examples: bool) -> list[Row]:
    """One row for each side and kind of mention, with counts and examples by outcome."""
    database.execute(_JUDGE)
    most = EXAMPLES_A_CELL if with_examples else 0
    rows = select(database, _EXAMPLES, most=most, reach=_REACH, context=_CONTEXT)
    cells = groupby(rows, lambda row: (row["side"], row["kind"]))
    examples = {cell: list(map(_example, group)) for cell, group in cells}
    return [
        row | {"examples": examples.get((row["side"], row["kind"]), [])}
        for row in select(database, _COUNTS)
    ]


def _example(row: Row) -> Row:
    spans = {"anaphor": row, "gold": row["gold"], "chosen": row["chosen"]}
    origin = row["origin"]
    marks = (Mark(s["start"] - origin, s["end"] - origin, role) for role, s in spans.items() if s)
    pieces = mark_up(row["excerpt"], marks)
    if isinstance(pieces[0], str) and origin:
        pieces[0] = cut_before(pieces[0])
    if isinstance(pieces[-1], str) and len(pieces[-1]) >= _CONTEXT:
        pieces[-1] = cut_after(pieces[-1])
    return row | {"pieces": pieces}
