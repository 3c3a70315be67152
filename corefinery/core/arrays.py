"""Array types and the few array idioms that several modules share."""

import hashlib
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Floats = NDArray[np.float32]
Hashes = NDArray[np.uint64]
Ints = NDArray[np.int64]
Labels = NDArray[np.str_]
"""Strings from a small closed set. The dtype is fixed-width, so open vocabulary goes in lists."""


def rows(*columns: Ints | Bools) -> Iterator[Any]:
    """Walk parallel columns as Python values, for the work on strings that arrays cannot do."""
    return zip(*(column.tolist() for column in columns), strict=True)


def is_among(values: NDArray[Any], options: Sequence[int] | Sequence[str]) -> Bools:
    """`np.isin` for a handful of options, without the set-up that costs a short text dear."""
    is_found = np.zeros(values.shape, dtype=np.bool_)
    for option in options:
        is_found |= values == (option if isinstance(option, str) else int(option))
    return is_found


def encode(values: Iterable[Hashable]) -> Ints:
    """Number values by first appearance, so that comparing values is comparing integers."""
    codes: dict[Hashable, int] = {}
    return np.array([codes.setdefault(value, len(codes)) for value in values], dtype=np.int64)


def hash_strings(strings: Iterable[str]) -> Hashes:
    """Hash strings to 64 bits, identically in every process. Stored models depend on the values."""
    return np.frombuffer(b"".join(map(_digest, strings)), dtype="<u8")


@lru_cache(2**16)
def _digest(string: str) -> bytes:
    return hashlib.blake2b(string.encode(errors="surrogatepass"), digest_size=8).digest()


def expand_ranges(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """List every value of every `range(start, end)`, as (index of the range, value)."""
    lengths = np.maximum(ends - starts, 0)
    owners = np.arange(len(starts)).repeat(lengths)
    return owners, np.arange(len(owners)) + (starts - (lengths.cumsum() - lengths))[owners]


def prefix_counts(flags: Bools) -> Ints:
    """Return `counts` such that `counts[j] - counts[i]` is the number of flags set in `[i, j)`."""
    return np.concatenate(([0], np.cumsum(flags)))


def count_between(flags: Bools, first: Ints, after: Ints) -> Ints:
    """The number of flags set in each range `[first, after)`."""
    counts = prefix_counts(flags)
    return counts[after] - counts[first]


def run_starts(groups: Ints) -> Ints:
    """For values sorted by group, the position at which each value's group starts."""
    is_start = np.ones(len(groups), dtype=np.bool_)
    is_start[1:] = groups[1:] != groups[:-1]
    return np.maximum.accumulate(np.where(is_start, np.arange(len(groups)), 0))


def place_in_run(groups: Ints) -> Ints:
    """For values sorted by group, how many earlier ones are of the same group."""
    return np.arange(len(groups)) - run_starts(groups)


def count_earlier(groups: Ints, flags: NDArray[Any]) -> Ints:
    """For values sorted by group, how many earlier ones of the same group are flagged."""
    earlier = np.cumsum(flags) - flags
    return np.asarray(earlier - earlier[run_starts(groups)], dtype=np.int64)


def find_keys(sorted_keys: Hashes, keys: Hashes) -> Ints:
    """The position of each key among the sorted ones, or -1."""
    if not len(sorted_keys):
        return np.full(len(keys), -1)
    places = np.minimum(np.searchsorted(sorted_keys, keys), len(sorted_keys) - 1)
    return np.where(sorted_keys[places] == keys, places, -1)
