"""The report's lexicon and patterns."""

import re

from duckdb import DuckDBPyConnection

from corefinery.knowledge.classes import SemanticClass
from corefinery.knowledge.lexicon import smoothing
from corefinery.knowledge.settings import ClassSettings
from corefinery.storage.report.excerpts import Span, Texts
from corefinery.storage.report.labels import elide
from corefinery.storage.report.query import Row, group_rows, select

MOST_NOUNS = 2_500
SENTENCES_A_NOUN = 3
PATTERNS_A_LEVEL = 12
_CONTEXT = 70
"""Characters on either side of a noun and its name."""

_NOUNS = """
    WITH nouns AS (FROM semantic_classes ORDER BY count DESC, noun LIMIT $most),
    type_counts AS (
        SELECT noun, name_type, sum(count) AS n
        FROM noun_counts SEMI JOIN nouns USING (noun)
        WHERE list_contains($evidence, evidence)
        GROUP BY ALL
    ),
    distributions AS (
        SELECT noun, list((name_type, n) ORDER BY n DESC, name_type) AS counts
        FROM type_counts GROUP BY noun
    ),
    neighbours AS (
        SELECT noun, min_by(neighbour, rank, 6) AS neighbours
        FROM thesaurus SEMI JOIN nouns USING (noun) GROUP BY noun
    )
    SELECT noun, semantic_class, induced, first_sense_class, name_type, count, uses, counts,
           neighbours
    FROM nouns LEFT JOIN distributions USING (noun) LEFT JOIN neighbours USING (noun)
    ORDER BY count DESC, noun
"""
# The commonest name type gives the first sentence, and a rival gets one unless it is rare. Within
# a type, the constructions take turns.
_EVIDENCE = """
    WITH counted AS (
        SELECT *, count(*) OVER (PARTITION BY noun, name_type) AS n, row_number() OVER (
            PARTITION BY noun, name_type, evidence ORDER BY md5(document_id), noun_start, name_start
        ) AS repeat
        FROM noun_evidence
        WHERE noun IN (SELECT unnest($nouns)) AND list_contains($evidence, evidence)
    ),
    ranked AS (
        SELECT *, row_number() OVER (PARTITION BY noun, name_type ORDER BY repeat, evidence) AS turn
        FROM counted WHERE repeat <= $most
    )
    SELECT *, row_number() OVER (
        PARTITION BY noun ORDER BY n / turn ^ 3 DESC, name_type, turn
    ) AS place
    FROM ranked QUALIFY place <= $most ORDER BY noun, place
"""
_PATTERNS = """
    FROM patterns
    QUALIFY row_number() OVER (PARTITION BY level ORDER BY coreferent DESC, count, pattern) <= $most
    ORDER BY level, coreferent DESC, count, pattern
"""
_PATTERN_ENDS = re.compile(r"\{(.*?)\}(.*)\{(.*)\}", re.DOTALL)


def read_lexicon(database: DuckDBPyConnection, texts: Texts, settings: ClassSettings) -> list[Row]:
    """The commonest nouns, each with its verdict and some of the evidence that was counted."""
    counted = list(settings.evidence)
    nouns = select(database, _NOUNS, most=MOST_NOUNS, evidence=counted)
    if not nouns:
        return []
    words = [each["noun"] for each in nouns]
    rows = select(database, _EVIDENCE, nouns=words, evidence=counted, most=SENTENCES_A_NOUN)
    wanted = [
        (row["document_id"], [Span.of(row, "name", "name_"), Span.of(row, "noun", "noun_")])
        for row in rows
    ]
    shown = (
        {name: row[name] for name in ("noun", "name_type", "evidence")}
        | {"document_id": elide(row["document_id"]), "pieces": pieces}
        for row, pieces in zip(rows, texts.excerpts(wanted, _CONTEXT), strict=True)
        if pieces
    )
    evidence = group_rows(shown, "noun")
    return [
        noun | {"verdict": explain_class(noun, settings), "evidence": evidence[noun["noun"]]}
        for noun in nouns
    ]


def explain_class(noun: Row, settings: ClassSettings) -> str:
    """Why a noun has its class, by the rule of `Lexicon.induced_class`."""
    used, first_sense, winner = (
        noun[column].lower().replace("_", " ")
        for column in ("semantic_class", "first_sense_class", "name_type")
    )
    if noun["induced"]:
        return f"Class from the corpus: {used}. From WordNet: {first_sense}."
    total, most = noun["count"], max(count for _, count in noun["counts"])
    needed = f"more than {100 * settings.threshold:g}% is needed"
    if noun["name_type"] == SemanticClass.OTHERS:
        reason = "its names are mostly of other types, such as products or events, which give none"
    elif total < settings.min_count:
        times = "once" if total == 1 else f"{total:,} times"
        reason = f"it was seen {times}, and the minimum count is {settings.min_count:,}"
    elif most / total <= settings.threshold:
        reason = f"{winner} has {most / total:.0%} of the sightings, and {needed}"
    else:
        against = smoothing(noun["noun"], noun["name_type"], noun["uses"] or 0, settings)
        reason = (
            f"{winner} is not its first sense in WordNet, so the sightings count as {most:,} of "
            f"{total:,} + {round(against, 1):g}. That is {most / (total + against):.0%}, "
            f"and {needed}"
        )
    fallback = "WordNet gives none either" if used == "unknown" else f"Class from WordNet: {used}"
    return f"The counts give no class: {reason}. {fallback}."


def read_patterns(database: DuckDBPyConnection) -> list[Row]:
    """Each level's patterns that corefer most often, with their two ends set apart."""
    patterns = select(database, _PATTERNS, most=PATTERNS_A_LEVEL)
    return [pattern | split_pattern(pattern["pattern"]) for pattern in patterns]


def split_pattern(pattern: str) -> Row:
    parts = _PATTERN_ENDS.fullmatch(pattern)
    first, between, last = parts.groups() if parts else ("", pattern, "")
    return {"first": _feature_words(first), "between": between, "last": _feature_words(last)}


def _feature_words(features: str) -> str:
    """`GENDER:UNKNOWN, NUMBER:PLURAL, NPTYPE:NAME` reads `plural name`."""
    values = re.findall(r":(\w+)", features)
    return " ".join(value.lower() for value in values if value != "UNKNOWN")
