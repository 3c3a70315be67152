"""Find the documents that repeat an earlier one, so that a story counts once however often it ran.

A text's sketch is Broder's (1997) min-hash of its runs of words, in bands. Texts that agree on a
whole band are taken for one: 99 in 100 that share 95% of their runs, 1 in 8,000 that share half.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corefinery.core.arrays import Ints, encode, hash_strings
from corefinery.core.parse import Parse
from corefinery.knowledge.tables import DUPLICATES

SHORTEST_TOKENS = 50
"""Shorter texts have no sketch: many that follow one template differ only in what matters."""
RUN_TOKENS, BANDS, BAND_HASHES = 5, 8, 16

_ODD = hash_strings(map(str, range(BANDS * BAND_HASHES))).reshape(BANDS, -1, 1) | np.uint64(1)
"""Multiplying by an odd number shuffles the 64-bit integers."""


def sketch(parse: Parse) -> list[int] | None:
    """One number a band."""
    if len(parse) < SHORTEST_TOKENS:
        return None
    words = hash_strings(dict.fromkeys(parse.lowered))[encode(parse.lowered)]
    runs = np.lib.stride_tricks.sliding_window_view(words, RUN_TOKENS) @ _ODD[0, :RUN_TOKENS, 0]
    return [int((band * runs).min(axis=1).sum()) for band in _ODD]


def find_duplicates(documents: pa.Table, sketches: pa.Table) -> pa.Table:
    """The `DUPLICATES` of documents, in the source's order. Both tables have a `digest`."""
    digests, ids = documents["digest"].combine_chunks(), documents["document_id"]
    original = pc.index_in(digests, digests).to_numpy().astype(np.int64)
    rows = pc.index_in(digests, sketches["digest"].combine_chunks())
    sketched = np.flatnonzero(rows.is_valid())
    bands = pc.list_flatten(sketches["sketch"]).to_numpy().reshape(-1, BANDS)
    for band in bands[rows.drop_null().to_numpy()].T:
        earliest = sketched[_first_equal(band)]
        original[sketched] = np.minimum(original[sketched], earliest)
    copies = np.flatnonzero(original < np.arange(len(original)))
    return pa.table([ids.take(copies), ids.take(original[copies])], schema=DUPLICATES.schema)


def _first_equal(values: np.ndarray) -> Ints:
    _, first, inverse = np.unique(values, return_index=True, return_inverse=True)
    return first[inverse]
