"""The corpus's most mentioned entities, each with what the page shows of it.

The orders are those of `storage.entities.entity_details`, but each query serves all entities.
"""

from collections.abc import Iterable, Sequence

from duckdb import DuckDBPyConnection

from corefinery.storage.entities import commonest_entities
from corefinery.storage.report.dates import Axis, add_dates, choose_axis, quote_name
from corefinery.storage.report.excerpts import Span, Texts
from corefinery.storage.report.labels import elide
from corefinery.storage.report.query import Row, group_rows, select

MOST_ENTITIES = 1_000
ALIASES, DESCRIPTIONS, COMPANIONS, QUOTES, PASSAGES = 20, 10, 10, 5, 3
"""For each entity."""
_LONGEST_NAME = 100
_CONTEXT = 80
_REACH, _MARKS_A_PASSAGE = 160, 4
"""A passage also marks the entity's next mentions, within so many characters of the name."""

_SHOWN = """
    CREATE TEMPORARY TABLE shown AS
    SELECT unnest($ids) AS corpus_entity_id, generate_subscripts($ids, 1) - 1 AS place
"""
_PRESENCE = """
    CREATE TEMPORARY TABLE presence AS
    SELECT place, document_id, count(*) AS mentions, count(*) FILTER (kind = 'name') AS names,
           min(start) FILTER (kind = 'name') AS first_name
    FROM corpus_mentions JOIN shown USING (corpus_entity_id) GROUP BY ALL
"""
_KINDS = """
    SELECT place, kind, count(*) AS mentions
    FROM corpus_mentions JOIN shown USING (corpus_entity_id)
    GROUP BY ALL ORDER BY mentions DESC, kind
"""
_COMPANIONS = """
    SELECT own.place, other.place AS entity, count(*) AS documents
    FROM presence own JOIN presence other USING (document_id)
    WHERE own.place <> other.place GROUP BY own.place, other.place
    QUALIFY row_number() OVER (PARTITION BY own.place ORDER BY documents DESC, entity) <= $most
    ORDER BY documents DESC, entity
"""
_BARS = """
    SELECT place, (month - $first) // $months_a_bar AS bar, sum(mentions) AS mentions
    FROM presence JOIN dates USING (document_id)
    WHERE month >= $first AND month < $first + $months_a_bar * $bars GROUP BY ALL
"""
_QUOTES = """
    WITH spoken AS (
        SELECT *, count(*) OVER (PARTITION BY place) AS total, row_number() OVER (
            PARTITION BY place, document_id ORDER BY confidence DESC, start - "end", start
        ) AS turn
        FROM quotes JOIN shown USING (corpus_entity_id)
    )
    SELECT *, row_number() OVER (
        PARTITION BY place ORDER BY turn, confidence DESC, start - "end", document_id
    ) AS rank
    FROM spoken QUALIFY rank <= $most ORDER BY rank
"""
_PASSAGES = """
    WITH chosen AS (
        SELECT *, row_number() OVER (PARTITION BY place ORDER BY names DESC, document_id) AS rank
        FROM presence WHERE names > 0 QUALIFY rank <= $most
    )
    SELECT place, document_id,
           list({start: start, "end": "end", text: text} ORDER BY start, "end")[:$marks] AS spans
    FROM chosen JOIN shown USING (place) JOIN corpus_mentions USING (corpus_entity_id, document_id)
    WHERE start BETWEEN first_name AND first_name + $reach
    GROUP BY place, document_id, rank ORDER BY rank
"""
_CITATIONS = """
    SELECT document_id, day::VARCHAR AS day, title
    FROM (SELECT unnest($ids) AS document_id)
    LEFT JOIN dates USING (document_id)
    LEFT JOIN (SELECT document_id, {title}::VARCHAR AS title FROM metadata) USING (document_id)
    ORDER BY document_id
"""


def read_entities(database: DuckDBPyConnection, texts: Texts) -> Row | None:
    """Entities refer to each other, and to the documents that they cite, by place in the lists."""
    entities = commonest_entities(database, MOST_ENTITIES)
    if not entities:
        return None
    database.execute(_SHOWN, {"ids": [entity["corpus_entity_id"] for entity in entities]})
    database.execute(_PRESENCE)
    date_column, axis = add_dates(database), choose_axis(database)
    quotes, passages = _read_quotes(database, texts), _read_passages(database, texts)
    documents = _cite(database, [*quotes, *passages])
    details = {
        "kinds": select(database, _KINDS),
        "appears_with": select(database, _COMPANIONS, most=COMPANIONS),
        "quotes": quotes,
        "passages": passages,
    }
    by_place = {name: group_rows(rows, "place") for name, rows in details.items()}
    bars = group_rows(select(database, _BARS, **axis._asdict()) if axis else (), "place")
    listed = [
        _summary(entity)
        | {name: rows[place] for name, rows in by_place.items()}
        | {"bars": _heights(bars[place], axis)}
        for place, entity in enumerate(entities)
    ]
    plot = axis._asdict() | {"column": elide(date_column or "")} if axis else None
    return {"entities": listed, "documents": documents, "plot": plot}


def _summary(entity: Row) -> Row:
    aliases = [alias for alias in entity["aliases"] if alias != entity["name"]]
    descriptions = entity["descriptions"]
    return entity | {
        "name": elide(entity["name"], _LONGEST_NAME),
        "aliases": [elide(alias, _LONGEST_NAME) for alias in aliases[:ALIASES]],
        "all_aliases": len(aliases),
        "descriptions": [
            (elide(each["description"], _LONGEST_NAME), each["count"])
            for each in descriptions[:DESCRIPTIONS]
        ],
        "all_descriptions": len(descriptions),
    }


def _heights(rows: Iterable[Row], axis: Axis | None) -> list[int]:
    mentions = {row["bar"]: row["mentions"] for row in rows}
    return [mentions.get(bar, 0) for bar in range(axis.bars if axis else 0)]


def _read_quotes(database: DuckDBPyConnection, texts: Texts) -> list[Row]:
    rows = select(database, _QUOTES, most=QUOTES)
    wanted = [(row["document_id"], [Span.of(row, "said")]) for row in rows]
    return [
        {name: row[name] for name in ("place", "document_id", "total")}
        | {"speaker": elide(row["speaker"] or "", _LONGEST_NAME), "pieces": pieces}
        | {"confidence": round(row["confidence"], 2)}
        for row, pieces in zip(rows, texts.excerpts(wanted, 0), strict=True)
        if pieces
    ]


def _read_passages(database: DuckDBPyConnection, texts: Texts) -> list[Row]:
    rows = select(database, _PASSAGES, most=PASSAGES, marks=_MARKS_A_PASSAGE, reach=_REACH)
    wanted = [
        (row["document_id"], [Span.of(span, "name") for span in row.pop("spans")]) for row in rows
    ]
    excerpts = zip(rows, texts.excerpts(wanted, _CONTEXT), strict=True)
    return [row | {"pieces": pieces} for row, pieces in excerpts if pieces]


def _cite(database: DuckDBPyConnection, rows: Sequence[Row]) -> list[Row]:
    """The documents that the rows are from. Each row's id gives way to a place among them."""
    if not rows:
        return []
    columns = database.table("metadata").columns
    title = next((quote_name(c) for c in columns if c.lower() in ("title", "headline")), "NULL")
    ids = list({row["document_id"] for row in rows})
    cited = select(database, _CITATIONS.format(title=title), ids=ids)
    places = {document["document_id"]: place for place, document in enumerate(cited)}
    for row in rows:
        row["document"] = places[row.pop("document_id")]
    return [{name: value and elide(value) for name, value in each.items()} for each in cited]
