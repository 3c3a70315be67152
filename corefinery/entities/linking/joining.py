"""Joins the documents' named entities into the corpus's, in DuckDB, which spills to disk.

Names with one key are one. A key is compared only with the longer keys that it may be short for,
which a join finds. If one of those is clearly meant, the two merge in the whole corpus. If several
share it, as Bill and Hillary share `Clinton`, each document's pronouns and other names decide.
Sums are of integers and ties go by the alphabet, so that no answer depends on the order of rows.
"""

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from corefinery.core.tables import Table
from corefinery.entities.linking.tables import CORPUS_ENTITIES, CORPUS_MENTIONS, QUOTES

SEEN_AS_ALIAS = 10
"""The weight of a document that uses both names for one entity. One that only could, weighs 1."""
UNKNOWN_BEARER = 1
"""The weight of someone whom the corpus never names in full."""
OWN_USE = 0.5
"""What each document with the short name alone adds to that: `CNN` needs no longer name."""
CLEAR_SHARE = 0.9
LEAST_SHARE = 0.02
LEAST_PROBABILITY = 0.6
MOST_CANDIDATES = 5
CLUE_WEIGHT = 0.5
"""Clues are far from independent, so each counts for less than its likelihood ratio."""

_KEYS = """
    CREATE TEMP MACRO commonest(value, n) AS first(value ORDER BY n DESC, value);

    CREATE TEMP TABLE keys AS
    WITH classes AS (
        SELECT key, commonest(semantic_class, n) AS semantic_class
        FROM (SELECT key, semantic_class, count(*) AS n FROM named_entities
              WHERE semantic_class <> 'UNKNOWN' GROUP BY ALL)
        GROUP BY key
    ), counts AS (
        SELECT key, count(*) AS documents, bool_or(is_stated) AS is_stated,
               2 * count(*) FILTER (is_acronym) > count(*) AS is_acronym,
               count(*) FILTER (pronouns = 'he') AS he, count(*) FILTER (pronouns = 'she') AS she
        FROM named_entities GROUP BY key
    )
    SELECT key, documents, is_stated, is_acronym,
           coalesce(semantic_class, 'UNKNOWN') AS semantic_class,
           CASE WHEN he > 3 * she THEN 'he' WHEN she > 3 * he THEN 'she' END AS pronouns
    FROM counts LEFT JOIN classes USING (key)
"""

_CANDIDATES = f"""
    CREATE TEMP TABLE candidates AS
    WITH evidence AS (
        SELECT form.key AS short, e.key AS long, form.relation, 0 AS seen
        FROM (SELECT key, unnest(short_forms) AS form FROM named_entities) e
        UNION ALL
        SELECT short, long, NULL, 1
        FROM (SELECT DISTINCT document_id, key AS long, unnest(aliases).key AS short
              FROM named_entities)
    ), pairs AS (
        SELECT short, long, min(relation) AS relation, sum(seen) AS seen,
               count(relation) AS possible
        FROM evidence WHERE short <> long GROUP BY short, long
    ), weighed AS (
        SELECT short, long, l.pronouns, l.documents, s.documents AS short_documents,
               l.semantic_class = 'PERSON' AS is_person,
               relation = 'outer' OR relation = 'initials' AND seen > 0 AS is_sure,
               s.semantic_class IN ('PERSON', 'UNKNOWN') OR seen >= s.documents AS is_personal,
               {SEEN_AS_ALIAS} * seen + possible AS weight
        FROM pairs JOIN keys s ON s.key = short JOIN keys l ON l.key = long
        WHERE CASE
            WHEN relation = 'initials' THEN s.is_acronym AND (seen > 0 OR length(short) > 2)
            WHEN l.semantic_class = 'PERSON' THEN relation IS NOT NULL
            WHEN (s.semantic_class = 'LOCATION') <> (l.semantic_class = 'LOCATION') THEN false
            ELSE relation IS NOT NULL OR 4 * seen >= l.documents
        END
    )
    SELECT *, weight / sum(weight) OVER (PARTITION BY short) AS share,
           {UNKNOWN_BEARER} + {OWN_USE} * short_documents AS own_weight
    FROM weighed
    QUALIFY share >= {LEAST_SHARE}
        AND row_number() OVER (PARTITION BY short ORDER BY weight DESC, long) <= {MOST_CANDIDATES}
"""

_MERGES = f"""
    CREATE TEMP TABLE merges AS
    SELECT short, long, CASE WHEN is_sure THEN share ELSE share * weight / (weight + own_weight) END
           AS confidence
    FROM candidates
    WHERE share >= {CLEAR_SHARE} AND (is_sure OR NOT is_person AND weight > own_weight);

    -- A name that the user states joins no other, so two such names never meet.
    CREATE TEMP TABLE roots AS
    WITH RECURSIVE parents AS (
        SELECT if(s.is_stated, long, short) AS key, if(s.is_stated, short, long) AS parent,
               confidence
        FROM merges JOIN keys s ON s.key = short JOIN keys l ON l.key = long
        WHERE NOT (s.is_stated AND l.is_stated)
        QUALIFY row_number() OVER (PARTITION BY if(s.is_stated, long, short)
                                   ORDER BY s.is_stated DESC, confidence DESC, short) = 1
    ), paths AS (
        SELECT key, key AS root, 1::DOUBLE AS confidence, [key] AS visited FROM keys
        UNION ALL
        SELECT p.key, parent, least(p.confidence, parents.confidence), list_append(visited, parent)
        FROM paths p JOIN parents ON parents.key = p.root
        WHERE NOT list_contains(visited, parent)
    )
    SELECT key, arg_max(root, len(visited)) AS root, min(confidence) AS confidence
    FROM paths GROUP BY key
"""

_CHOICES = f"""
    CREATE TEMP TABLE open_candidates AS
    SELECT c.* FROM candidates c JOIN keys s ON s.key = short
    WHERE short NOT IN (SELECT short FROM merges) AND NOT s.is_stated;

    CREATE TEMP TABLE choices AS
    WITH options AS (
        SELECT document_id, named_entity, clues, c.*
        FROM named_entities e JOIN open_candidates c ON c.short = e.key
        WHERE coalesce(e.pronouns = c.pronouns OR e.pronouns = 'it', true) AND CASE
            WHEN is_person THEN is_personal OR e.semantic_class = 'PERSON'
            ELSE coalesce(e.pronouns = 'it', true)
        END
    ), profiles AS (
        SELECT long, clue, count(*) AS n
        FROM (SELECT key AS long, unnest(list_append(clues, key)) AS clue FROM named_entities
              WHERE key IN (SELECT long FROM open_candidates))
        GROUP BY ALL
    ), rates AS (
        SELECT document_id, named_entity, long, clue, coalesce(n, 0) AS n, documents,
               avg(coalesce(n, 0) / documents) OVER (PARTITION BY document_id, named_entity, clue)
               AS usual
        FROM (SELECT document_id, named_entity, long, documents, unnest(clues) AS clue FROM options)
        LEFT JOIN profiles USING (long, clue)
    ), support AS (
        SELECT document_id, named_entity, long,
               sum(round(1000 * ln((n + usual) / (documents + 1) / usual))::INTEGER) / 1000
               AS ratio,
               count(*) FILTER (n > 0) AS shared
        FROM rates WHERE usual > 0 GROUP BY ALL
    ), scored AS (
        SELECT document_id, named_entity, long, own_weight, weight,
               round(1000 * weight * exp({CLUE_WEIGHT} * coalesce(ratio, 0)))::HUGEINT AS score,
               coalesce(shared, 0) AS shared
        FROM options LEFT JOIN support USING (document_id, named_entity, long)
    )
    SELECT document_id, named_entity, long,
           score / sum(score) OVER own
           * (sum(weight) OVER own * (1 + shared))
           / (sum(weight) OVER own * (1 + shared) + own_weight) AS confidence
    FROM scored
    WINDOW own AS (PARTITION BY document_id, named_entity)
    QUALIFY confidence >= {LEAST_PROBABILITY}
"""

_NAMES = """
    CREATE TEMP TABLE members AS
    SELECT document_id, named_entity, root, c.long IS NULL AS is_own,
           least(coalesce(c.confidence, 1), r.confidence) AS confidence
    FROM named_entities e
    LEFT JOIN choices c USING (document_id, named_entity)
    JOIN roots r ON r.key = coalesce(c.long, e.key);

    CREATE TEMP TABLE entity_names AS
    WITH spellings AS (
        SELECT root, key, name, count(*) AS n, bool_or(is_stated) AS is_stated,
               bool_or(is_acronym) AS is_acronym
        FROM members JOIN named_entities USING (document_id, named_entity)
        WHERE is_own GROUP BY root, key, name
    ), ranked AS (
        SELECT *, sum(n) OVER (PARTITION BY key) AS key_uses FROM spellings
    )
    SELECT root, name, 'e' || left(md5(key), 15) AS corpus_entity_id FROM ranked
    QUALIFY row_number() OVER (
        PARTITION BY root ORDER BY is_stated DESC, is_acronym, key_uses DESC, n DESC, name
    ) = 1;

    CREATE TEMP VIEW assignments AS
    SELECT document_id, named_entity, corpus_entity_id, confidence
    FROM members JOIN entity_names USING (root)
"""

_ENTITIES = """
    WITH linked AS NOT MATERIALIZED (
        FROM assignments JOIN named_entities USING (document_id, named_entity)
    ), classes AS (
        SELECT corpus_entity_id, commonest(semantic_class, n) AS semantic_class
        FROM (SELECT corpus_entity_id, semantic_class, count(*) AS n FROM linked
              WHERE semantic_class <> 'UNKNOWN' GROUP BY ALL)
        GROUP BY corpus_entity_id
    ), aliases AS (
        SELECT corpus_entity_id, list(name ORDER BY n DESC, name) AS aliases
        FROM (SELECT corpus_entity_id, alias.name AS name, sum(alias.count) AS n
              FROM (SELECT corpus_entity_id, unnest(aliases) AS alias FROM linked) GROUP BY ALL)
        GROUP BY corpus_entity_id
    ), wordings AS (
        SELECT corpus_entity_id, regexp_replace(text, '^(the|an?) ', '', 'i') AS wording,
               count(*) AS n
        FROM (SELECT corpus_entity_id, unnest(descriptions) AS text FROM linked) GROUP BY ALL
    ), descriptions AS (
        SELECT corpus_entity_id,
               list({'description': description, 'count': n} ORDER BY n DESC, description)
               AS descriptions
        FROM (SELECT corpus_entity_id, commonest(wording, n) AS description, sum(n)::BIGINT AS n
              FROM wordings GROUP BY corpus_entity_id, lower(wording))
        GROUP BY corpus_entity_id
    ), counts AS (
        SELECT corpus_entity_id, count(DISTINCT document_id) AS documents, count(*) AS mentions
        FROM assignments JOIN named_mentions USING (document_id, named_entity)
        GROUP BY corpus_entity_id
    )
    SELECT corpus_entity_id, name, coalesce(semantic_class, 'UNKNOWN') AS semantic_class, aliases,
           coalesce(descriptions, []) AS descriptions, documents, mentions
    FROM entity_names JOIN counts USING (corpus_entity_id) JOIN aliases USING (corpus_entity_id)
    LEFT JOIN classes USING (corpus_entity_id) LEFT JOIN descriptions USING (corpus_entity_id)
    ORDER BY mentions DESC, name
"""
_MENTIONS = """
    SELECT document_id, start, "end", text, kind, corpus_entity_id,
           round(least(m.confidence, a.confidence), 4) AS confidence
    FROM named_mentions m JOIN assignments a USING (document_id, named_entity)
    ORDER BY document_id, start, "end" DESC, corpus_entity_id
"""
_QUOTES = """
    SELECT q.* EXCLUDE (entity, named_entity), corpus_entity_id
    FROM document_quotes q LEFT JOIN assignments USING (document_id, named_entity)
    ORDER BY document_id, start, "end" DESC
"""


def join_entities(database: DuckDBPyConnection) -> dict[Table, DuckDBPyRelation]:
    """Given the tables `BY_DOCUMENT`, return a query for each of the `LINKED` ones."""
    for step in (_KEYS, _CANDIDATES, _MERGES, _CHOICES, _NAMES):
        database.execute(step)
    queries = {CORPUS_ENTITIES: _ENTITIES, CORPUS_MENTIONS: _MENTIONS, QUOTES: _QUOTES}
    return {table: database.sql(query) for table, query in queries.items()}
