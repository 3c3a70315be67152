"""What is counted in parses: nouns by the types of names that they describe, and their contexts.

Each shard counts its own share, and `knowledge.tables.merge_counts` adds the shares up.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa

from corefinery.core.apposition import Apposition
from corefinery.core.arrays import is_among
from corefinery.core.parse import Parse
from corefinery.core.tables import Row, table_from_rows
from corefinery.induction.evidence import apposition_sighting, find_sightings, name_span
from corefinery.knowledge.tables import APPOSITIONS, NOUN_COUNTS, NOUN_EVIDENCE, merge_counts

_CONTENT_TAGS = ("NOUN", "PROPN", "VERB", "ADJ")
_RELATIONS = {
    "nsubj": "nsubj", "obl:agent": "nsubj", "obj": "obj", "nsubj:pass": "obj", "iobj": "iobj",
    "amod": "amod", "compound": "compound", "nmod:poss": "poss", "appos": "appos", "conj": "conj",
    "nmod": "nmod", "obl": "obl", "acl": "acl",
}  # fmt: skip
"""The relations that count. A passive's arguments count as those of the active verb."""
_SYMMETRIC = ("conj", "appos")


def count_name_types(documents: Iterable[tuple[Parse, Sequence[Apposition]]]) -> pa.Table:
    """The `NOUN_COUNTS` of parses, each given with its appositions."""
    rows = [("", *row) for parse, found in documents for row in evidence_rows(parse, found)]
    return count_evidence(table_from_rows(rows, NOUN_EVIDENCE))


def count_evidence(evidence: pa.Table) -> pa.Table:
    """The `NOUN_COUNTS` that rows of `NOUN_EVIDENCE` add up to."""
    ones = pa.array(np.ones(len(evidence), np.int64))
    return merge_counts([evidence.append_column("count", ones)], NOUN_COUNTS)


def evidence_rows(parse: Parse, appositions: Iterable[Apposition]) -> Iterator[Row]:
    """One document's rows of `NOUN_EVIDENCE`, without its id."""

    def located(first: int, after: int) -> tuple[str, int, int]:
        start, end = int(parse.start[first]), int(parse.end[after - 1])
        return parse.text[start:end], start, end

    for noun, name_type, evidence, name, token in find_sightings(parse, appositions):
        spans = *located(token, token + 1), *located(*name_span(parse, name))
        yield noun, name_type, evidence, *spans


def apposition_table(documents: Iterable[tuple[str, Parse, Sequence[Apposition]]]) -> pa.Table:
    """The `APPOSITIONS` of documents, each given as its id, parse and appositions."""
    rows = [
        (document_id, *_describe(parse, apposition))
        for document_id, parse, appositions in documents
        for apposition in appositions
    ]
    return table_from_rows(rows, APPOSITIONS)


def _describe(parse: Parse, apposition: Apposition) -> tuple[object, ...]:
    def phrase(first: int, after: int) -> tuple[str, int, int]:
        return parse.span_text(first, after), int(parse.start[first]), int(parse.end[after - 1])

    sighting = apposition_sighting(parse, apposition)
    sentence = parse.sentence[apposition.head_token]
    return (
        *phrase(apposition.head_first, apposition.head_after),
        *phrase(apposition.attribute_first, apposition.attribute_after),
        apposition.evidence,
        apposition.confidence,
        *((sighting.noun, sighting.name_type) if sighting else (None, None)),
        parse.span_text(*parse.sentence_bounds[sentence : sentence + 2]),
    )


def find_triples(parse: Parse) -> Iterator[tuple[str, str, str]]:
    """Yield (noun, relation, word) for each arc between a common noun and a content word.

    Lin's thesaurus is built from these.
    """
    lemmas = [lemma.lower() for lemma in parse.lemma]
    is_word = np.array([lemma.replace("-", "").isalpha() for lemma in lemmas], dtype=np.bool_)
    is_content = is_word & is_among(parse.upos, _CONTENT_TAGS)
    is_noun = parse.upos == "NOUN"
    arcs = is_content & is_content[parse.head] & (is_noun | is_noun[parse.head]) & (parse.head >= 0)
    markers = np.flatnonzero(parse.deprel == "case")
    prepositions = dict(zip(parse.head[markers].tolist(), markers.tolist(), strict=True))
    for dependent in np.flatnonzero(arcs).tolist():
        governor, relation = parse.head[dependent], _RELATIONS.get(parse.deprel[dependent])
        if relation is None:
            continue
        if relation in ("nmod", "obl") and dependent in prepositions:
            relation = f"{relation}:{lemmas[prepositions[dependent]]}"
        if is_noun[governor]:
            yield lemmas[governor], relation, lemmas[dependent]
        if is_noun[dependent]:
            inverse = relation if relation in _SYMMETRIC else f"{relation}-of"
            yield lemmas[dependent], inverse, lemmas[governor]
