"""Lin's (1998) dependency thesaurus.

A context of a noun is a relation and the word at its other end. The information that noun `w`
has in context `(r, c)` is `log(|w,r,c| |*,r,*| / (|w,r,*| |*,r,c|))`, and only positive amounts
count. Two nouns are as similar as the share of their information that lies in common contexts.

The nouns may be cut into parts. Each step holds its own part and meets the others one at a time,
so memory follows the part. The result does not depend on the cuts.
"""

import io
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from corefinery.core.arrays import Floats, Ints, place_in_run
from corefinery.core.errors import CorefineryError
from corefinery.core.tables import table_from_rows
from corefinery.knowledge.tables import INFORMATION, THESAURUS

NEIGHBOURS_KEPT = 10
MIN_CONTEXTS = 5
"""A noun with fewer informative contexts gets no entry and is nobody's neighbour."""
BLOCK_PRODUCTS = 4_000_000
"""The most similarities held at once, which bounds memory whatever the vocabulary."""

_MATCHES = pa.schema({"row": pa.int64(), "neighbour": pa.string(), "similarity": pa.float32()})
_ENTRY = re.compile(r"\((.+) \(desc ([0-9.e+-]+)\) \(sims")
_COMMON_NOUN = re.compile(r"[a-z]+(-[a-z]+)*")


def weigh_contexts(own: pa.Table, parts: Iterable[pa.Table]) -> pa.Table:
    """The `INFORMATION` of one part of the merged `TRIPLES`, given all parts, itself included."""
    if not len(own):
        return INFORMATION.schema.empty_table()
    _, noun = _sorted_codes(own["noun"])
    relations, relation = _sorted_codes(own["relation"])
    contexts, context = _sorted_codes(_contexts(own))
    relation_totals, context_totals = np.zeros(len(relations)), np.zeros(len(contexts))
    for part in parts:
        counts = part["count"].to_numpy()
        relation_totals += _sum_by(relations, part["relation"], counts)
        context_totals += _sum_by(contexts, _contexts(part), counts)
    count = own["count"].to_numpy().astype(np.float64)
    _, noun_relation = np.unique(noun * len(relations) + relation, return_inverse=True)
    expected = np.bincount(noun_relation, count)[noun_relation] * context_totals[context]
    amount = np.log(count * relation_totals[relation] / expected)
    kept = (amount > 0) & (np.bincount(noun, amount > 0) >= MIN_CONTEXTS)[noun]
    columns = own["noun"].filter(kept), contexts.take(context[kept]), amount[kept].astype("f4")
    return pa.table(list(columns), schema=INFORMATION.schema)


def _contexts(triples: pa.Table) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(triples["word"], triples["relation"], "\0")


def _sorted_codes(column: pa.ChunkedArray) -> tuple[pa.Array, Ints]:
    values = pc.unique(column).sort()
    return values, _positions(column, values)


def _positions(column: pa.ChunkedArray, values: pa.Array) -> Ints:
    """Where each entry stands among the values; just past their end if it is none of them."""
    positions: Ints = pc.index_in(column, values).fill_null(len(values)).to_numpy().astype(np.int64)
    return positions


def _sum_by(values: pa.Array, column: pa.ChunkedArray, counts: Ints) -> np.ndarray:
    return np.bincount(_positions(column, values), counts, len(values) + 1)[:-1]


class _Profiles(NamedTuple):
    nouns: pa.Array
    contexts: pa.Array
    information: sparse.csr_array  # [nouns, contexts]

    @classmethod
    def of(cls, table: pa.Table) -> "_Profiles":
        (nouns, noun), (contexts, context) = map(_sorted_codes, (table["noun"], table["context"]))
        cells = table["information"].to_numpy(), (noun.astype(np.int32), context.astype(np.int32))
        return cls(nouns, contexts, sparse.csr_array(cells, shape=(len(nouns), len(contexts))))


def find_neighbours(own: pa.Table, parts: Iterable[pa.Table]) -> pa.Table:
    """The `THESAURUS` of one part's nouns, sorted by noun and rank. Parts are `INFORMATION`."""
    if not len(own):
        return THESAURUS.schema.empty_table()
    ours, best = _Profiles.of(own), _MATCHES.empty_table()
    for part in filter(len, parts):
        matches = pa.concat_tables([best, *_match(ours, _Profiles.of(part))])
        best = _keep_best(matches.filter(pc.not_equal(ours.nouns.take(matches[0]), matches[1])))
    rows = best["row"].to_numpy()
    columns = [
        ours.nouns.take(rows),
        (1 + place_in_run(rows)).astype(np.int32),
        best["neighbour"],
        np.minimum(best["similarity"].to_numpy(), 1),
        ours.information.sum(axis=1)[rows],
    ]
    return pa.table(columns, schema=THESAURUS.schema).combine_chunks()


def _match(ours: _Profiles, theirs: _Profiles) -> Iterator[pa.Table]:
    """For each of our nouns, the nearest of theirs, with one to spare for the noun itself."""
    our_totals, their_totals = ours.information.sum(axis=1), theirs.information.sum(axis=1)
    by_context = theirs.information.T.tocsr()
    by_context.resize(len(theirs.contexts) + 1, len(theirs.nouns))
    by_context = by_context[_positions(pa.chunked_array([ours.contexts]), theirs.contexts)]
    # One product gives both halves of the numerator: [I, B] @ [B, I].T, with B = (I > 0).
    left = sparse.hstack([ours.information, ours.information.sign()], format="csr")
    right = sparse.vstack([by_context.sign(), by_context], format="csr")
    for block in _blocks(ours.information, by_context):
        shared, found = left[block.start : block.stop] @ right, []
        for noun, start, end in zip(block, shared.indptr, shared.indptr[1:], strict=False):
            others = shared.indices[start:end]
            similarities = shared.data[start:end] / (our_totals[noun] + their_totals[others])
            found.append(_nearest(others, similarities))
        neighbours, nearness = map(np.concatenate, zip(*found, strict=True))
        rows = np.repeat(block, [len(others) for others, _ in found])
        yield pa.table([rows, theirs.nouns.take(neighbours), nearness], schema=_MATCHES)


def _blocks(information: sparse.csr_array, by_context: sparse.csr_array) -> Iterator[range]:
    """Cut rows into runs whose products have at most about `BLOCK_PRODUCTS` entries."""
    products = np.minimum(information.sign() @ np.diff(by_context.indptr), by_context.shape[1])
    block_numbers = np.cumsum(products, dtype=np.float64) // BLOCK_PRODUCTS
    starts = np.flatnonzero(np.diff(block_numbers, prepend=-1)).tolist()
    return map(range, starts, [*starts[1:], len(products)])


def _nearest(others: Ints, similarities: Floats) -> tuple[Ints, Floats]:
    """Among equals, the first in the alphabet."""
    count = NEIGHBOURS_KEPT + 1
    if len(others) > count:
        eligible = similarities >= np.partition(similarities, -count)[-count]
        others, similarities = others[eligible], similarities[eligible]
    order = np.lexsort((others, -similarities))[:count]
    return others[order], similarities[order]


def _keep_best(matches: pa.Table) -> pa.Table:
    order = [("row", "ascending"), ("similarity", "descending"), ("neighbour", "ascending")]
    matches = matches.sort_by(order)
    return matches.filter(place_in_run(matches["row"].to_numpy()) < NEIGHBOURS_KEPT)


def read_published_thesaurus() -> pa.Table:
    """Lin's own thesaurus, from NLTK's `lin_thesaurus` corpus, as a `THESAURUS` table.

    Only one-word common nouns are read, which are all that a mention's head can be.
    """
    import nltk

    # NLTK's own reader would hold the entries of all parts of speech, over a gigabyte.
    try:
        pointer = nltk.data.find("corpora/lin_thesaurus/simN.lsp")
    except LookupError:
        raise CorefineryError(
            "NLTK has no readable copy of Lin's thesaurus. "
            "Run `python -m nltk.downloader lin_thesaurus`, or set NLTK_DATA to where it lies."
        ) from None
    with io.TextIOWrapper(pointer.open(), encoding="latin-1") as lines:
        return table_from_rows(sorted(parse_entries(lines)), THESAURUS)


def parse_entries(lines: Iterable[str]) -> Iterator[tuple[str, int, str, float, float]]:
    """Yield the rows of a file that lists each noun's neighbours, nearest first."""
    noun, information, wanted = "", 0.0, 0
    for line in lines:
        if line.startswith("(") and (entry := _ENTRY.match(line)):
            noun, information = entry[1], float(entry[2])
            wanted = NEIGHBOURS_KEPT if _COMMON_NOUN.fullmatch(noun) else 0
        elif wanted:
            neighbour, _, similarity = line.partition("\t")
            if neighbour != noun and _COMMON_NOUN.fullmatch(neighbour):
                wanted -= 1
                yield noun, NEIGHBOURS_KEPT - wanted, neighbour, float(similarity), information
