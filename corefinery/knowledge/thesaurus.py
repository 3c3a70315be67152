"""Lin's (1998) dependency thesaurus.

A context of a noun is a relation and the word at its other end. The information that noun `w`
has in context `(r, c)` is `log(|w,r,c| |*,r,*| / (|w,r,*| |*,r,c|))`, and only positive amounts
count. Two nouns are as similar as the share of their information that lies in common contexts.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from corefinery.arrays import Floats, Ints
from corefinery.knowledge.tables import NEIGHBOURS

NEIGHBOURS_KEPT = 10
MIN_CONTEXTS = 5
"""A noun with fewer informative contexts gets no entry and is nobody's neighbour."""
BLOCK_PRODUCTS = 4_000_000
"""The most similarities held at once, which bounds memory whatever the vocabulary."""


def build_thesaurus(triples: pa.Table, part: int = 0, parts: int = 1) -> pa.Table:
    """The `NEIGHBOURS` of the nouns in merged `TRIPLES`, sorted by noun and rank.

    Args:
        triples: The whole corpus's counts, as `merge_counts` returns them.
        part: Which slice of the vocabulary to find neighbours for, from 0.
        parts: The number of slices. Joined in order, they equal the whole thesaurus.
    """
    if not len(triples):
        return NEIGHBOURS.empty_table()
    nouns, information = _information_matrix(triples)
    totals = information.sum(axis=1)
    # One product gives both halves of the numerator: [I, B] @ [B, I].T, with B = (I > 0).
    left = sparse.hstack([information, information.sign()], format="csr")
    right = sparse.hstack([information.sign(), information], format="csr").T.tocsr()
    found: list[tuple[int, Ints, Floats]] = []
    first, after = len(nouns) * part // parts, len(nouns) * (part + 1) // parts
    for block in _blocks(information, first, after):
        shared = left[block.start : block.stop] @ right
        for noun, start, end in zip(block, shared.indptr, shared.indptr[1:], strict=False):
            others = shared.indices[start:end]
            similarities = shared.data[start:end] / (totals[noun] + totals[others])
            found.append((noun, *_nearest(noun, others, similarities)))
    return _neighbour_table(nouns, totals, found)


def _sorted_codes(column: pa.ChunkedArray) -> tuple[pa.Array, Ints]:
    values = pc.unique(column).sort()
    return values, pc.index_in(column, values).to_numpy().astype(np.int64)


def _information_matrix(triples: pa.Table) -> tuple[pa.Array, sparse.csr_array]:
    """The nouns in order, and their information in each context: [nouns, contexts]."""
    nouns, noun = _sorted_codes(triples["noun"])
    relations, relation = _sorted_codes(triples["relation"])
    _, word = _sorted_codes(triples["word"])
    count = triples["count"].to_numpy().astype(np.float64)
    _, context = np.unique(word * len(relations) + relation, return_inverse=True)
    _, noun_relation = np.unique(noun * len(relations) + relation, return_inverse=True)

    def total(group: Ints) -> np.ndarray[tuple[int], np.dtype[np.float64]]:
        return np.bincount(group, count)[group].astype(np.float64, copy=False)

    amount = np.log(count * total(relation) / (total(noun_relation) * total(context)))
    positive = amount > 0
    matrix = sparse.csr_array(
        (amount[positive].astype(np.float32), (noun[positive], context[positive])),
        shape=(len(nouns), context.max() + 1),
    )
    kept = np.flatnonzero(np.diff(matrix.indptr) >= MIN_CONTEXTS)
    return nouns.take(kept), matrix[kept]


def _blocks(information: sparse.csr_array, first: int, after: int) -> Iterator[range]:
    """Cut rows into runs whose products have at most about `BLOCK_PRODUCTS` entries."""
    present = information.sign()
    products = np.minimum(present[first:after] @ present.sum(axis=0), information.shape[0])
    block_numbers = np.cumsum(products, dtype=np.float64) // BLOCK_PRODUCTS
    starts = (first + np.flatnonzero(np.diff(block_numbers, prepend=-1))).tolist()
    return map(range, starts, [*starts[1:], after])


def _nearest(noun: int, others: Ints, similarities: Floats) -> tuple[Ints, Floats]:
    """The best of a noun's neighbours, nearest first, and in alphabetical order among equals."""
    eligible = others != noun
    if len(others) > NEIGHBOURS_KEPT:
        cut = -NEIGHBOURS_KEPT - 1
        eligible &= similarities >= np.partition(similarities, cut)[cut]
    others, similarities = others[eligible], similarities[eligible]
    order = np.lexsort((others, -similarities))[:NEIGHBOURS_KEPT]
    return others[order], similarities[order]


def _neighbour_table(
    nouns: pa.Array, totals: Floats, found: list[tuple[int, Ints, Floats]]
) -> pa.Table:
    if not found:
        return NEIGHBOURS.empty_table()
    rows, neighbours, similarities = zip(*found, strict=True)
    lengths = [len(entry) for entry in neighbours]
    owners = np.repeat(rows, lengths)
    columns = [
        nouns.take(owners),
        np.concatenate([np.arange(1, length + 1, dtype=np.int32) for length in lengths]),
        nouns.take(np.concatenate(neighbours)),
        np.minimum(np.concatenate(similarities), 1),
        totals[owners],
    ]
    return pa.table(columns, schema=NEIGHBOURS)
