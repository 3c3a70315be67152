"""One shard's share of inducing semantic classes. `tables.merge_counts` adds the shares up."""

from collections import Counter
from collections.abc import Iterable, Sequence

import pyarrow as pa

from corefinery.appositions.apposition import Apposition
from corefinery.core.parse import Parse
from corefinery.core.tables import table_from_rows
from corefinery.induction.evidence import apposition_sighting, find_sightings
from corefinery.knowledge.tables import APPOSITIONS, NOUN_COUNTS


def count_name_types(documents: Iterable[tuple[Parse, Sequence[Apposition]]]) -> pa.Table:
    """The `NOUN_COUNTS` of parses, each given with its appositions."""
    counts = Counter(seen for parse, found in documents for seen in find_sightings(parse, found))
    rows = [(*sighting, count) for sighting, count in sorted(counts.items())]
    return table_from_rows(rows, NOUN_COUNTS)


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
        apposition.kind,
        apposition.confidence,
        *((sighting.noun, sighting.name_type) if sighting else (None, None)),
        parse.span_text(*parse.sentence_bounds[sentence : sentence + 2]),
    )
