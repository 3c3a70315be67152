"""The report's lexicon and patterns."""

import re
from collections.abc import Iterable, Sequence

from duckdb import DuckDBPyConnection

from corefinery.storage.report.query import Row, cut_after, cut_before, select

MOST_NOUNS = 2_500
SENTENCES_A_NOUN = 3
PATTERNS_A_LEVEL = 12
_CONTEXT = 70
"""Characters on either side of an apposition."""
_LONGEST_EXCERPT = 280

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
    ),
    ranked AS (
        SELECT noun, name_type, head, attribute, sentence, document_id, row_number() OVER (
            PARTITION BY noun, name_type ORDER BY confidence DESC, document_id, head_start
        ) AS turn
        FROM appositions SEMI JOIN nouns USING (noun)
        QUALIFY turn <= $sentences
    ),
    -- The commonest name type gives the first sentence; a rival gets one unless it is rare.
    evidence AS (
        SELECT noun, list(ranked ORDER BY n / turn ^ 3 DESC, name_type, turn)[:$sentences]
            AS evidence
        FROM ranked LEFT JOIN type_counts USING (noun, name_type) GROUP BY noun
    )
    SELECT noun, semantic_class, induced, first_sense_class, count, counts, neighbours, evidence
    FROM nouns LEFT JOIN distributions USING (noun) LEFT JOIN neighbours USING (noun)
        LEFT JOIN evidence USING (noun)
    ORDER BY count DESC, noun
"""
_PATTERNS = """
    FROM patterns
    QUALIFY row_number() OVER (PARTITION BY level ORDER BY coreferent DESC, count, pattern) <= $most
    ORDER BY level, coreferent DESC, count, pattern
"""
_PATTERN_ENDS = re.compile(r"\{(.*?)\}(.*)\{(.*)\}", re.DOTALL)


def read_lexicon(database: DuckDBPyConnection, evidence: Sequence[str]) -> list[Row]:
    """The commonest nouns. `evidence` names the constructions that were counted."""
    nouns = select(database, _NOUNS, most=MOST_NOUNS, sentences=SENTENCES_A_NOUN, evidence=evidence)
    return [noun | {"evidence": list(map(_excerpt, noun["evidence"] or ()))} for noun in nouns]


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


def _excerpt(apposition: Row) -> tuple[str, str, list[str]]:
    """The name type, the document, and text in which every second piece is one of the phrases."""
    sentence, *phrases = (
        " ".join(apposition[k].split()) for k in ("sentence", "head", "attribute")
    )
    longest_first = sorted(phrases, key=len, reverse=True)
    pieces = re.split(f"({'|'.join(map(re.escape, longest_first))})", sentence)
    if len(pieces[0]) > _CONTEXT:
        pieces[0] = cut_before(pieces[0][-_CONTEXT:])
    if len(pieces[-1]) > _CONTEXT:
        pieces[-1] = cut_after(pieces[-1][:_CONTEXT])
    return apposition["name_type"], apposition["document_id"], _limit_length(pieces)


def _limit_length(pieces: Iterable[str]) -> list[str]:
    kept: list[str] = []
    room = _LONGEST_EXCERPT
    for piece in pieces:
        if len(piece) > room:
            return [*kept, cut_after(piece[:room])]
        kept.append(piece)
        room -= len(piece)
    return kept
