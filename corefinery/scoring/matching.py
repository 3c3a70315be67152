"""Decide which mentions count, and which response mention stands for which key mention."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corefinery.core.arrays import Ints
from corefinery.core.document import AnnotatedMention, Clusters, Span
from corefinery.scoring.assignment import best_assignment
from corefinery.scoring.settings import Match, Singletons

Extent = tuple[tuple[int, int], ...]


@dataclass(frozen=True, eq=False)
class Side:
    """The mentions of a key or a response that are scored."""

    extents: list[Extent]
    heads: list[Span | None]
    entity: Ints


def extent(mention: AnnotatedMention) -> Extent:
    return mention.parts or ((mention.start, mention.end),)


def repeated_spans(clusters: Clusters) -> list[Extent]:
    """Each span once for every time that it comes again, in its own entity or in another."""
    uses = Counter(extent(mention) for cluster in clusters for mention in cluster)
    return sorted((uses - Counter(uses.keys())).elements())


def without_repeats(clusters: Clusters) -> Clusters:
    """Keep each span once, in the entity that starts first, as scoring does."""
    seen: set[Extent] = set()
    kept = {}
    for number in sorted(range(len(clusters)), key=lambda n: sorted({*map(extent, clusters[n])})):
        fresh = {extent(m): m for m in clusters[number] if extent(m) not in seen}
        seen.update(fresh)
        kept[number] = tuple(fresh.values())
    return tuple(kept[number] for number in sorted(kept) if kept[number])


def select_mentions(clusters: Clusters, singletons: Singletons) -> Side:
    """Keep each span once, in the entity that starts first; then apply the singleton policy."""
    extents = [{extent(mention): mention.head for mention in cluster} for cluster in clusters]
    smallest = 1 if singletons == "keep" else 2
    seen: set[Extent] = set()
    entities = []
    for heads in sorted(extents, key=sorted):
        fresh = sorted(heads.keys() - seen)
        if len(fresh) >= smallest:
            seen.update(fresh)
            entities.append({span: heads[span] for span in fresh})
    return Side(
        extents=[span for entity in entities for span in entity],
        heads=[head for entity in entities for head in entity.values()],
        entity=np.repeat(np.arange(len(entities)), [len(entity) for entity in entities]),
    )


def match_mentions(key: Side, response: Side, match: Match) -> tuple[Ints, Ints]:
    """Pair mentions one to one, as (rows of the key, rows of the response)."""
    rows = {span: row for row, span in enumerate(response.extents)}
    pairs = [(row, rows[span]) for row, span in enumerate(key.extents) if span in rows]
    if match == "head":
        pairs = [(k, r) for k, r in pairs if _heads_allow(key.heads[k], response.heads[r])]
        pairs += _match_by_head(key, response, pairs)
    key_rows, response_rows = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
    return key_rows, response_rows


def key_entities(key: Clusters, mentions: Sequence[AnnotatedMention], match: Match) -> Ints:
    """Number the key entity that each mention would be credited to; -1 where there is none."""
    gold = select_mentions(key, "keep")
    found = Side(
        [extent(m) for m in mentions], [m.head for m in mentions], np.full(len(mentions), -1)
    )
    key_rows, rows = match_mentions(gold, found, match)
    found.entity[rows] = gold.entity[key_rows]
    return found.entity


def _heads_allow(one: Span | None, other: Span | None) -> bool:
    return one is None or other is None or _same_word(one, other)


def _same_word(one: Span, other: Span) -> bool:
    """Whether two heads are one word.

    Overlap is enough, because the two sides may split a word such as `U.S.` differently.
    """
    return one.start < other.end and other.start < one.end


def _match_by_head(key: Side, response: Side, done: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Among the mentions left that share a head, cover as much of the key's as possible."""
    key_done, response_done = {k for k, _ in done}, {r for _, r in done}
    rows_by_offset = defaultdict(list)
    for row, head in enumerate(response.heads):
        if head and row not in response_done:
            for offset in range(*head):
                rows_by_offset[offset].append(row)
    candidates = [
        (row, other)
        for row, head in enumerate(key.heads)
        if head and row not in key_done
        for other in sorted({r for offset in range(*head) for r in rows_by_offset.get(offset, ())})
    ]
    key_rows, response_rows = np.array(candidates, dtype=np.int64).reshape(-1, 2).T
    weights = np.array([_coverage(key.extents[k], response.extents[r]) for k, r in candidates])
    chosen = best_assignment(key_rows, response_rows, weights)
    return [candidates[index] for index in np.flatnonzero(chosen)]


def _coverage(key: Extent, response: Extent) -> float:
    shared = sum(max(0, min(b, d) - max(a, c)) for a, b in key for c, d in response)
    return shared / sum(end - start for start, end in key)
