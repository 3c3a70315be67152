"""Look-ups among a corpus's entities, for a connection to the workspace's views."""

from typing import Any

from duckdb import DuckDBPyConnection

from corefinery.entities.linking.keys import name_words

Record = dict[str, Any]

_PLAIN_ALIASES = r"""
    list_transform(aliases, lambda alias: trim(regexp_replace(
        regexp_replace(replace(lower(strip_accents(alias)), '&', ' and '), '[.''’]', '', 'g'),
        '[^\pL\pN+]+', ' ', 'g')))
"""
"""The SQL form of `name_words`."""


def commonest_entities(database: DuckDBPyConnection, limit: int) -> list[Record]:
    return _records(database, "FROM corpus_entities ORDER BY mentions DESC, name LIMIT ?", limit)


def find_entities(database: DuckDBPyConnection, name: str, limit: int) -> list[Record]:
    """Those with this id or name, however it is capitalised or punctuated; the likeliest first."""
    query = f"""
        FROM corpus_entities
        WHERE $1 IN (corpus_entity_id, name) OR list_contains(aliases, $1)
           OR list_contains({_PLAIN_ALIASES}, $2)
        ORDER BY corpus_entity_id = $1 DESC, mentions DESC, name LIMIT $3
    """
    return _records(database, query, name, " ".join(name_words(name)), limit)


def suggest_names(database: DuckDBPyConnection, name: str, limit: int) -> list[str]:
    """The entities with a name that holds this one, or is spelled nearly like it."""
    query = """
        FROM corpus_entities
        WHERE list_bool_or(list_transform(aliases, lambda alias:
            contains(lower(alias), $1) OR jaro_winkler_similarity(lower(alias), $1) > 0.9))
        ORDER BY mentions DESC, name LIMIT $2
    """
    return [entity["name"] for entity in _records(database, query, name.lower(), limit)]


def entity_details(database: DuckDBPyConnection, entity_id: str, limit: int) -> Record:
    """Its mentions by kind, the entities that share its documents, its quotations and passages."""
    queries = {
        "kinds": """
            SELECT kind, count(*) AS mentions FROM corpus_mentions WHERE corpus_entity_id = $1
            GROUP BY kind ORDER BY mentions DESC, kind LIMIT greatest($2, 4)
        """,
        "appears_with": """
            SELECT name, shared AS documents
            FROM (SELECT corpus_entity_id, count(DISTINCT document_id) AS shared
                  FROM corpus_mentions
                  WHERE corpus_entity_id <> $1 AND document_id IN
                      (SELECT document_id FROM corpus_mentions WHERE corpus_entity_id = $1)
                  GROUP BY ALL)
            JOIN corpus_entities USING (corpus_entity_id)
            ORDER BY shared DESC, mentions DESC, name LIMIT $2
        """,
        "quotes": """
            SELECT document_id, start, "end", text, confidence FROM quotes
            WHERE corpus_entity_id = $1
            ORDER BY row_number() OVER (PARTITION BY document_id
                                        ORDER BY confidence DESC, start - "end", start),
                     confidence DESC, start - "end", document_id
            LIMIT $2
        """,
        "passages": """
            SELECT document_id, start, "end",
                   d.text[greatest(start - 79, 1):"end" + 80] AS text
            FROM (SELECT document_id, min(start) AS start, arg_min("end", start) AS "end",
                         count(*) AS mentions
                  FROM corpus_mentions WHERE corpus_entity_id = $1 AND kind = 'name'
                  GROUP BY document_id ORDER BY mentions DESC, document_id LIMIT $2)
            JOIN documents d USING (document_id) ORDER BY mentions DESC, document_id
        """,
    }
    return {name: _records(database, query, entity_id, limit) for name, query in queries.items()}


def _records(database: DuckDBPyConnection, query: str, *parameters: object) -> list[Record]:
    records: list[Record] = database.sql(query, params=parameters).to_arrow_table().to_pylist()
    return records
