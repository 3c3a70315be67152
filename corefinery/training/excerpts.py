"""A sample of a corpus for a student: excerpts that are short enough to learn from."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from corefinery.core.parse import Parse

EXCERPT_WORDS = 500


def excerpt_count(words: int) -> int:
    return max(round(words / EXCERPT_WORDS), 1)


def choose_excerpts(words: Mapping[str, int], wanted: int) -> list[tuple[str, int]]:
    """(digest, excerpt's number) for about `wanted` words, from each text's number of words.

    Openings come first, in the order of the digests. That order is as good as random, and keeps
    most of the sample when the corpus grows.
    """
    chosen: list[tuple[str, int]] = []
    total, number = 0.0, 0
    left = sorted(digest for digest, count in words.items() if count)
    while left:
        for digest in left:
            if total >= wanted:
                return chosen
            chosen.append((digest, number))
            total += words[digest] / excerpt_count(words[digest])
        number += 1
        left = [digest for digest in left if number < excerpt_count(words[digest])]
    return chosen


def cut_excerpt(parse: Parse, number: int, count: int) -> Parse:
    """One of `count` runs of whole sentences. A very long sentence leaves the next ones empty."""
    if count == 1:
        return parse
    bounds = parse.sentence_bounds
    low, high = np.searchsorted(bounds, np.array([number, number + 1]) * len(parse) / count)
    if low == high:
        return Parse.empty()
    own = slice(bounds[low], bounds[high])
    start, end, head = parse.start[own], parse.end[own], parse.head[own]
    return replace(
        parse,
        text=parse.text[start[0] : end[-1]],
        start=start - start[0],
        end=end - start[0],
        sentence=parse.sentence[own] - low,
        head=np.where(head < 0, -1, head - own.start),
        speakers=parse.speakers[low:high],
        **{
            name: getattr(parse, name)[own]
            for name in ("lemma", "upos", "xpos", "deprel", "entity")
        },
    )
