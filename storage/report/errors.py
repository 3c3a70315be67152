"""Error analysis: what became of each gold anaphor, and what each predicted link was worth."""

from duckdb import DuckDBPyConnection

from corefinery.storage.report.excerpts import Span, Texts
from corefinery.storage.report.query import Row, group_rows, select

EXAMPLES_A_CELL = 3
_CONTEXT = 80

OUTCOMES = {
    "recall": {
        "correct": "linked correctly",
        "edge": "linked to the right entity, with a wrong edge",
        "wrong": "linked to another entity",
        "unlinked": "taken for a first mention",
        "missed": "in no predicted entity",
    },
    "precision": {
        "correct": "correct",
        "edge": "to the right entity, with a wrong edge",
        "wrong": "to another entity",
        "unlinked": "from a first mention",
        "missed": "from no gold mention",
    },
}

# A predicted mention stands for the gold one with its span, or else the nearest with its head.
# Overlap is not enough: `his` is not `his mother`. Any part of a name or an apposition is a head.
_ALIGN = """
    CREATE TEMPORARY TABLE aligned AS
    WITH overlapping AS (
        SELECT r.document_id, r.start, r."end", k.start AS key_start, k."end" AS key_end,
               abs(r.start - k.start) + abs(r."end" - k."end") AS distance
        FROM response_mentions r JOIN key_mentions k
            ON k.document_id = r.document_id AND k.start < r."end" AND r.start < k."end"
        QUALIFY distance = 0
            OR min(distance) OVER (PARTITION BY r.document_id, r.start, r."end") > 0
    ),
    spans AS (
        SELECT document_id, start, "end" FROM overlapping WHERE distance > 0
        UNION SELECT document_id, key_start, key_end FROM overlapping WHERE distance > 0
    ),
    words AS (
        SELECT s.*, token, head, deprel, upos,
               head NOT BETWEEN min(token) OVER own AND max(token) OVER own AS is_root
        FROM spans s JOIN annotated_tokens t
            ON t.document_id = s.document_id AND t.start < s."end" AND s.start < t."end"
        WINDOW own AS (PARTITION BY s.document_id, s.start, s."end")
    ),
    heads AS (
        SELECT document_id, start, "end", list(token) AS tokens
        FROM (
            FROM words WHERE upos NOT IN ('PUNCT', 'ADP')
            QUALIFY is_root OR deprel IN ('flat', 'appos') AND list_contains(
                list(token) FILTER (is_root) OVER (PARTITION BY document_id, start, "end"), head
            )
        )
        GROUP BY ALL
    )
    SELECT o.* FROM overlapping o
    LEFT JOIN heads r USING (document_id, start, "end")
    LEFT JOIN heads k ON (k.document_id, k.start, k."end") = (o.document_id, key_start, key_end)
    WHERE distance = 0 OR list_has_any(r.tokens, k.tokens)
    QUALIFY row_number() OVER (
        PARTITION BY o.document_id, o.start, o."end" ORDER BY distance, key_start, key_end
    ) = 1
"""
# `gold` is a gold antecedent, `chosen` the predicted one, and `twin` the other side's anaphor.
_JUDGE = """
    CREATE TEMPORARY TABLE judged AS
    WITH key AS (
        SELECT *, {start: start, "end": "end", text: text} AS span,
               lag(span) OVER (PARTITION BY document_id, entity ORDER BY mention) AS gold
        FROM key_mentions
    ),
    response AS (
        SELECT r.*, {start: r.start, "end": r."end", text: r.text} AS span, distance,
               k.entity AS key_entity, k.mention AS key_mention, k.span AS key_span, gold
        FROM response_mentions r LEFT JOIN aligned USING (document_id, start, "end")
        LEFT JOIN key k ON (k.document_id, k.start, k."end") = (r.document_id, key_start, key_end)
    ),
    links AS (
        SELECT r.* EXCLUDE (gold), a.span AS chosen,
            CASE WHEN r.key_entity = a.key_entity AND r.key_mention <> a.key_mention
                     THEN if(r.distance + a.distance = 0, 'correct', 'edge')
                 WHEN r.key_entity IS NULL THEN 'missed'
                 WHEN r.gold IS NULL OR a.span IS NULL THEN 'unlinked' ELSE 'wrong' END AS outcome,
            if(outcome = 'edge', a.key_span, r.gold) AS gold
        FROM response r LEFT JOIN response a
            ON a.document_id = r.document_id AND a.entity = r.entity AND a.mention = r.antecedent
        -- A span that the key has in two entities counts once, for the better.
        QUALIFY row_number() OVER (
            PARTITION BY r.document_id, r.entity, r.mention ORDER BY outcome
        ) = 1
    )
    SELECT 'precision' AS side, kind, document_id, span AS anaphor, gold, chosen, outcome,
           if(distance > 0, key_span, NULL) AS twin
    FROM links WHERE chosen IS NOT NULL
    UNION ALL (
        SELECT 'recall', k.kind, k.document_id, k.span, coalesce(l.gold, k.gold), chosen,
               coalesce(outcome, 'missed'), if(distance > 0, l.span, NULL)
        FROM key k LEFT JOIN links l
            ON (l.document_id, key_entity, key_mention) = (k.document_id, k.entity, k.mention)
        WHERE k.gold IS NOT NULL
        QUALIFY row_number() OVER (
            PARTITION BY k.document_id, k.entity, k.mention ORDER BY distance, l.start, l."end"
        ) = 1
    )
"""
_COUNTS = """
    SELECT side, kind, count(*) AS total, histogram(outcome) AS outcomes
    FROM judged GROUP BY side, kind ORDER BY side DESC, kind = 'event', kind
"""
_EXAMPLES = """
    SELECT *, (side, kind) AS cell FROM judged WHERE outcome <> 'correct'
    QUALIFY row_number() OVER (
        PARTITION BY side, kind, outcome ORDER BY md5(document_id || ' ' || anaphor.start), anaphor
    ) <= $most
    ORDER BY document_id, anaphor
"""


def analyse_errors(database: DuckDBPyConnection, texts: Texts) -> list[Row]:
    """One row for each side and kind of mention, with counts and examples by outcome."""
    database.execute(_ALIGN)
    database.execute(_JUDGE)
    rows = select(database, _EXAMPLES, most=EXAMPLES_A_CELL)
    wanted = [
        (row["document_id"], [Span.of(row[r], r) for r in ("anaphor", "gold", "chosen") if row[r]])
        for row in rows
    ]
    excerpts = zip(rows, texts.excerpts(wanted, _CONTEXT), strict=True)
    examples = group_rows((row | {"pieces": pieces} for row, pieces in excerpts if pieces), "cell")
    return [
        row | {"examples": examples[row["side"], row["kind"]]} for row in select(database, _COUNTS)
    ]
