"""BM25 search for entities' names in chunks, before and after rewriting. See `rewriting`.

A query is a gold entity's commonest proper name, and a chunk is relevant if the gold has a mention
of the entity in it. The gold joins no entities across documents, so a query searches its own
document's chunks, with word weights from all documents. Counts are summed over the queries.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from corefinery.core.arrays import Floats
from corefinery.core.document import Span
from corefinery.core.parse import Parse
from corefinery.core.result import Result
from corefinery.entities.cutting import cut_spans
from corefinery.mentions.words import PRONOUNS

CHUNK_WORDS = 100
SATURATION, LENGTH_WEIGHT = 1.2, 0.75
"""BM25's k1 and b, as Lucene sets them."""
_PROPER_NAME = re.compile(
    r"(?:[Tt]he )?(?!The )([A-Z][\w.-]*(?: (?:of )?[A-Z][\w.-]*){0,4})(?: ?['’]s?)?"
)


class Labelled(NamedTuple):
    parse: Parse
    result: Result
    clusters: Sequence[Sequence[Span]]
    """The gold entities."""


class Query(NamedTuple):
    name: str
    chunks: range
    relevant: set[int]


def report_retrieval(documents: Sequence[Labelled], recommended: float) -> None:
    variants = {
        "Unchanged": (np.inf, False),
        f"Pronouns, at {recommended}": (recommended, False),
        f"Pronouns and descriptions, at {recommended}": (recommended, True),
        "Both, with no threshold": (0.0, True),
    }
    spans = [_cut(document.parse) for document in documents]
    offsets = np.cumsum([0, *map(len, spans)]).tolist()
    queries = [q for each in zip(documents, spans, offsets, strict=False) for q in _queries(*each)]
    relevant = sum(len(query.relevant) for query in queries)
    print(f"\n{len(queries)} queries, {offsets[-1]} chunks, {relevant} relevant pairs\n")
    print("| Chunks | Precision | Recall | R-precision |\n|---|---|---|---|")
    for title, (threshold, descriptions) in variants.items():
        texts = [
            chunk.text
            for document, own in zip(documents, spans, strict=True)
            for chunk in document.result.chunks(own, threshold, descriptions=descriptions)
        ]
        found = right = right_at_top = 0
        for query, scores in zip(queries, _bm25(texts, queries), strict=True):
            order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)].tolist()
            found += len(order)
            right += len(query.relevant.intersection(order))
            right_at_top += len(query.relevant.intersection(order[: len(query.relevant)]))
        shares = right / found, right / relevant, right_at_top / relevant
        print(f"| {title} | {' | '.join(f'{100 * share:.1f}' for share in shares)} |")


def _cut(parse: Parse) -> list[Span]:
    bounds = parse.sentence_bounds
    sentences = zip(
        parse.start[bounds[:-1]].tolist(), parse.end[bounds[1:] - 1].tolist(), strict=True
    )
    return cut_spans(parse.text, list(sentences), CHUNK_WORDS)


def _queries(document: Labelled, spans: Sequence[Span], offset: int) -> Iterator[Query]:
    starts = [span.start for span in spans]
    for cluster in document.clusters:
        matches = (_PROPER_NAME.fullmatch(document.result.text, *span) for span in cluster)
        names = Counter(m[1] for m in matches if m and m[1].lower() not in PRONOUNS)
        if names:
            name = max(names, key=lambda name: (names[name], len(name)))
            places = np.searchsorted(starts, [span.start for span in cluster], "right") - 1
            yield Query(name, range(offset, offset + len(spans)), set(places.tolist()))


def _bm25(texts: Sequence[str], queries: Sequence[Query]) -> Iterator[Floats]:
    """Each query's score for each of its document's chunks."""
    vectorizer = CountVectorizer(token_pattern=r"\w[\w.]*\w", stop_words=["the", "of"])
    counts = vectorizer.fit_transform(texts)
    lengths = np.asarray(counts.sum(1))
    holders = np.asarray((counts > 0).sum(0)).ravel()
    weights = np.log1p((len(texts) - holders + 0.5) / (holders + 0.5))
    damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * lengths / lengths.mean())
    for query, row in zip(queries, vectorizer.transform(q.name for q in queries), strict=True):
        own = slice(query.chunks.start, query.chunks.stop)
        uses = counts[own][:, row.indices].toarray()
        yield (uses / (uses + damping[own])) @ weights[row.indices]
