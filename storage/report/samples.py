"""A few resolved documents, with their mentions marked."""

from duckdb import DuckDBPyConnection

from corefinery.storage.report.marks import Mark, mark_up
from corefinery.storage.report.query import Row, select

SAMPLES = 5
MOST_CHARACTERS = 2_500

# A hash picks among the documents that have something to show and fit on a screen.
_CHOICE = """
    SELECT document_id
    FROM (SELECT document_id, count(*) AS entities FROM {mentions} WHERE mention = 2 GROUP BY ALL)
        FULL JOIN (SELECT DISTINCT document_id FROM {mentions}) USING (document_id)
        JOIN {documents} USING (document_id)
    ORDER BY least(coalesce(entities, 0), 3) DESC, words > 350, md5(document_id)
    LIMIT $most
"""
_TEXTS = """
    SELECT document_id, genre, left(text, $characters) AS text, length(text) AS length
    FROM {documents} WHERE document_id IN $chosen AND text IS NOT NULL ORDER BY position
"""
_MENTIONS = """
    SELECT document_id, entity, start, "end", text FROM {mentions}
    WHERE document_id IN $chosen AND "end" <= $characters ORDER BY start, entity
"""
_ENTITIES = "FROM entities WHERE document_id IN $chosen"


def read_samples(database: DuckDBPyConnection, *, from_corpus: bool) -> list[Row]:
    """From the resolved corpus, or from the documents that were evaluated."""
    views = {"documents": "documents", "mentions": "mentions"}
    if not from_corpus:
        views = {"documents": "annotated_documents", "mentions": "response_mentions"}
    choice = select(database, _CHOICE.format(**views), most=SAMPLES)
    chosen = [row["document_id"] for row in choice]
    if not chosen:
        return []
    documents, mentions = (
        select(database, query.format(**views), chosen=chosen, characters=MOST_CHARACTERS)
        for query in (_TEXTS, _MENTIONS)
    )
    entities = select(database, _ENTITIES, chosen=chosen) if from_corpus else []
    samples = (_sample(each, _of(each, mentions), _of(each, entities)) for each in documents)
    return list(filter(None, samples))


def _of(document: Row, rows: list[Row]) -> list[Row]:
    return [row for row in rows if row["document_id"] == document["document_id"]]


def _sample(document: Row, mentions: list[Row], entities: list[Row]) -> Row | None:
    text = document["text"]
    if any(text[each["start"] : each["end"]] != each["text"] for each in mentions):
        return None  # It has been edited since it was resolved.
    described = {entity["entity"]: entity for entity in entities}
    legend: dict[int, Row] = {}
    for mention in mentions:
        entity = described.get(mention["entity"], {})
        entry = {"number": len(legend) + 1, "name": entity.get("name") or mention["text"]}
        legend.setdefault(mention["entity"], entity | entry | {"shown": 0})["shown"] += 1
    marks = (Mark(m["start"], m["end"], legend[m["entity"]]["number"]) for m in mentions)
    return document | {
        "pieces": mark_up(text, marks),
        "is_cut": document["length"] > len(text),
        "entities": sorted(legend.values(), key=lambda each: -each["shown"]),
    }
