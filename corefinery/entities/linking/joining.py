"""Joins the documents' named entities into the corpus's, in DuckDB, which spills to disk.

Names with one key are one. A key is compared only with the longer keys that it may be short for,
which a join finds. If one of those is clearly meant, the two merge in the whole corpus. If several
share it, as Bill and Hillary share `Clinton`, each document's pronouns and other names decide.
Sums are of integers and ties go by the alphabet, so that no answer depends on the order of rows.
"""

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from corefinery.core.tables import Table
from corefinery.entities.linking.tables import CORPUS_ENTITIES, CORPUS_MENTIONS, QUOTES

MEMORY_LIMIT = "1GB"
"""DuckDB spills to disk beyond it."""
SEEN_AS_ALIAS = 10
"""The weight of a document that uses both names for one entity. One that only could, weighs 1."""
SEEN_AS_PART = 3
"""The same where no rule leads from one name to the other: `Times`, of `New York Times`."""
OWN_USE = 0.5
"""What each document with the short name alone weighs against them: `CNN` needs no longer name."""
OWN_USE_OF_SURNAME = 0.2
CHANCE_INITIALS = 1
"""What weighs against initials that no document uses beside the full name."""
CLEAR_SHARE = 0.9
"""Of the candidates' weight. A candidate with as much takes the short name in every document."""
PERSONAL_SHARE = 0.6
"""If so many uses of a surname are known to be a person's, the others count as that too."""
LEAST_SHARE = 0.02
MOST_CANDIDATES = 5
LEAST_PROBABILITY = 0.6
CLUE_WEIGHT = 0.5
"""Clues are far from independent, so each counts for less than its likelihood ratio."""
ROUNDS = 3
"""Of merging. `Dow` has one candidate only once its longer names have merged with each other."""

_PAIRS = """
    CREATE TEMP MACRO commonest(value, n) AS first(value ORDER BY n DESC, value);

    CREATE TEMP TABLE uses AS
    SELECT key, semantic_class, count(*) AS n, bool_or(is_stated) AS is_stated,
           count(*) FILTER (is_acronym) AS acronyms,
           count(*) FILTER (pronouns = 'he') AS he, count(*) FILTER (pronouns = 'she') AS she
    FROM named_entities GROUP BY key, semantic_class;

    CREATE TEMP TABLE roots AS SELECT DISTINCT key, key AS root, 1::DOUBLE AS confidence FROM uses;

    CREATE TEMP TABLE pairs AS
    SELECT short, long, min(relation) AS relation, sum(seen) AS seen, count(relation) AS possible
    FROM (
        SELECT form.key AS short, e.key AS long, form.relation, 0 AS seen
        FROM (SELECT key, unnest(short_forms) AS form FROM named_entities) e
        UNION ALL
        SELECT short, long, NULL, 1
        FROM (SELECT DISTINCT document_id, key AS long, unnest(aliases).key AS short
              FROM named_entities)
    )
    WHERE short <> long AND short IN (SELECT key FROM uses) GROUP BY short, long;

    -- `Ann B. Lee` may be `Ann B. Lee Jr.`, but not if some document has both.
    DELETE FROM pairs WHERE relation = 'junior' AND EXISTS (
        FROM named_entities a JOIN named_entities b USING (document_id)
        WHERE a.key = short AND b.key = long
    )
"""

_CANDIDATES = f"""
    CREATE OR REPLACE TEMP TABLE groups AS
    SELECT root, sum(n) AS documents,
           coalesce(sum(n) FILTER (semantic_class = 'PERSON'), 0) AS people,
           bool_or(is_stated) AS is_stated,
           2 * sum(acronyms) > sum(n) AS is_acronym,
           commonest(semantic_class, n * (semantic_class <> 'UNKNOWN')::INTEGER) AS semantic_class,
           CASE WHEN sum(he) > 3 * sum(she) THEN 'he' WHEN sum(she) > 3 * sum(he) THEN 'she' END
           AS pronouns
    FROM uses JOIN roots USING (key) GROUP BY root;

    CREATE OR REPLACE TEMP TABLE candidates AS
    WITH grouped AS (
        SELECT short, root AS long, min(relation) AS relation, sum(seen) AS seen,
               sum(possible) AS possible
        FROM pairs JOIN roots ON key = pairs.long WHERE short <> root GROUP BY short, root
    ), weighed AS (
        SELECT short, long, l.pronouns, l.documents, s.is_stated, s.semantic_class AS short_class,
               s.is_stated AND l.is_stated AS are_both_stated,
               l.semantic_class = 'PERSON' AS is_person,
               relation IN ('outer', 'junior')
                   OR relation = 'initials' AND seen > 0 AS is_sure,
               seen + s.people >= {PERSONAL_SHARE} * (seen + s.documents) AS is_personal,
               if(relation IS NULL, {SEEN_AS_PART}, {SEEN_AS_ALIAS}) * seen + possible AS weight,
               if(is_person, {OWN_USE_OF_SURNAME}, {OWN_USE}) * s.documents
                   + if(relation = 'initials' AND seen = 0, {CHANCE_INITIALS}, 0) AS own_weight
        FROM grouped JOIN groups s ON s.root = short JOIN groups l ON l.root = long
        WHERE CASE
            WHEN s.is_stated AND s.semantic_class <> l.semantic_class THEN false
            WHEN relation = 'initials' THEN s.is_acronym AND (
                seen > 0 OR length(short) > 2
                OR s.semantic_class = 'ORGANIZATION' AND l.semantic_class = 'ORGANIZATION'
            )
            WHEN relation = 'defined' THEN true
            WHEN l.semantic_class = 'PERSON' THEN relation IS NOT NULL
            WHEN (s.semantic_class = 'LOCATION') <> (l.semantic_class = 'LOCATION') THEN false
            ELSE relation IS NOT NULL OR 4 * seen >= l.documents AND seen > 1
        END
    )
    SELECT *, weight / sum(weight) OVER (PARTITION BY short) AS share FROM weighed
    QUALIFY share >= {LEAST_SHARE}
        AND row_number() OVER (PARTITION BY short ORDER BY weight DESC, long) <= {MOST_CANDIDATES}
"""

# A group that others join waits for the next round. So no chain can loop, or join two stated names.
_MERGE = f"""
    CREATE OR REPLACE TEMP TABLE roots AS
    WITH wanted AS (
        SELECT short, long, is_stated,
               share * if(is_sure, 1, weight / (weight + own_weight)) AS confidence
        FROM candidates
        WHERE share >= {CLEAR_SHARE} AND (is_sure OR NOT is_person AND weight > own_weight)
          AND NOT are_both_stated
    ), merges AS (
        FROM wanted WHERE long NOT IN (SELECT short FROM wanted)
        QUALIFY NOT is_stated OR short = min(short) FILTER (is_stated) OVER (PARTITION BY long)
    )
    SELECT key, coalesce(long, root) AS root, least(r.confidence, m.confidence) AS confidence
    FROM roots r LEFT JOIN merges m ON short = root
"""

_CHOICES = f"""
    CREATE TEMP TABLE choices AS
    WITH options AS (
        SELECT document_id, named_entity, clues, c.*
        FROM named_entities e JOIN candidates c ON c.short = e.key
        WHERE NOT c.is_stated AND CASE
            WHEN NOT is_person THEN coalesce(e.pronouns = 'it', true)
            WHEN e.pronouns IN ('he', 'she') THEN coalesce(e.pronouns = c.pronouns, true)
            WHEN e.semantic_class = 'LOCATION' THEN short_class <> 'LOCATION' AND is_personal
            ELSE is_personal OR e.semantic_class = 'PERSON'
        END
    ), profiles AS (
        SELECT root AS long, clue, count(*) AS n
        FROM (SELECT root, unnest(list_append(clues, key)) AS clue
              FROM named_entities JOIN roots USING (key)
              WHERE root IN (SELECT long FROM candidates))
        GROUP BY ALL
    ), rates AS (
        SELECT document_id, named_entity, long, coalesce(n, 0) AS n, documents,
               avg((1000000 * coalesce(n, 0)) // documents) OVER own / 1000000 AS usual
        FROM (SELECT document_id, named_entity, long, documents, unnest(clues) AS clue FROM options)
        LEFT JOIN profiles USING (long, clue)
        WINDOW own AS (PARTITION BY document_id, named_entity, clue)
    ), support AS (
        SELECT document_id, named_entity, long, count(*) FILTER (n > 0) AS shared,
               sum((1000 * ln((n + usual) / (documents + 1) / usual))::INTEGER) / 1000 AS log_ratio
        FROM rates WHERE usual > 0 GROUP BY document_id, named_entity, long
    ), scored AS (
        SELECT document_id, named_entity, long, own_weight,
               weight * (1 + coalesce(shared, 0)) AS evidence,
               (1000 * weight * exp({CLUE_WEIGHT} * coalesce(log_ratio, 0)))::HUGEINT AS score
        FROM options LEFT JOIN support USING (document_id, named_entity, long)
    )
    SELECT document_id, named_entity, long,
           score / sum(score) OVER (PARTITION BY document_id, named_entity)
           * evidence / (evidence + own_weight) AS confidence
    FROM scored QUALIFY confidence >= {LEAST_PROBABILITY}
"""

_NAMES = """
    CREATE TEMP TABLE members AS
    SELECT document_id, named_entity, c.long IS NULL AS is_own,
           -- An unknown `Ms. Jordan` is not the country.
           if(is_own AND g.semantic_class = 'LOCATION' AND e.semantic_class = 'PERSON'
              AND e.pronouns IN ('he', 'she'), ' (person)', '') AS namesake,
           root || namesake AS root,
           least(coalesce(c.confidence, 1), r.confidence) AS confidence
    FROM named_entities e
    LEFT JOIN choices c USING (document_id, named_entity)
    JOIN roots r ON r.key = coalesce(c.long, e.key)
    JOIN groups g USING (root);

    CREATE TEMP TABLE entity_names AS
    WITH spellings AS (
        SELECT root, key || namesake AS key, name, count(*) AS n, bool_or(is_stated) AS is_stated,
               bool_or(is_acronym) AS is_acronym
        FROM members JOIN named_entities USING (document_id, named_entity)
        WHERE is_own GROUP BY ALL
    ), ranked AS (
        SELECT *, sum(n) OVER (PARTITION BY key) AS key_uses FROM spellings
    )
    SELECT root, name, 'e' || left(md5(key), 15) AS corpus_entity_id FROM ranked
    QUALIFY row_number() OVER (
        PARTITION BY root ORDER BY is_stated DESC, is_acronym, key_uses DESC, name = upper(name),
                                   n DESC, name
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
        -- Recognisers take many a lone word for a person, so that vote counts for little.
        FROM (SELECT corpus_entity_id, semantic_class,
                     sum(CASE WHEN is_stated THEN 1000000
                              WHEN semantic_class <> 'PERSON' OR ' ' IN key THEN 10
                              WHEN pronouns IN ('he', 'she') THEN 10 ELSE 1 END) AS n
              FROM linked WHERE semantic_class <> 'UNKNOWN' GROUP BY ALL)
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
    database.execute(f"SET threads = 1; SET memory_limit = '{MEMORY_LIMIT}'")
    for step in (_PAIRS, *[_CANDIDATES, _MERGE] * ROUNDS, _CANDIDATES, _CHOICES, _NAMES):
        database.execute(step)
    queries = {CORPUS_ENTITIES: _ENTITIES, CORPUS_MENTIONS: _MENTIONS, QUOTES: _QUOTES}
    return {table: database.sql(query) for table, query in queries.items()}
