"""Labels, from an annotation or from a teacher, restated for a document's candidates."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefinery.core.arrays import Floats, Ints
from corefinery.core.document import Annotation
from corefinery.core.parse import Parse
from corefinery.mentions.attributes import ENTITY_TYPES
from corefinery.ml.columns import rank_in_group
from corefinery.resolvers.common.pairs import Pairs
from corefinery.resolvers.neural.candidates import Candidates

_ENTITIES_AN_ANAPHOR = 3


class Targets(NamedTuple):
    """One entry a candidate. Integers are -1 for a candidate that stands for no mention."""

    entity: Ints
    entity_type: Ints
    first: Ints
    last: Ints
    is_mention: Floats
    link_entities: Ints  # [candidates, options]
    link_weights: Floats  # [candidates, options]
    """The probability of linking to each of those entities. The rest is that of no link."""


@dataclass(frozen=True, eq=False)
class TeacherLabels:
    """What a model makes of a document. The first fields have one entry a mention."""

    head: Ints
    first: Ints
    after: Ints
    detected: Floats  # [mentions, 2]
    """The probability of being a mention in the main scheme, and in one with singletons."""
    entity_type: Ints
    entity: Ints
    pairs: Pairs
    probabilities: Floats
    states: NDArray[np.float16]  # [tokens, width]


def gold_targets(candidates: Candidates, annotation: Annotation, parse: Parse) -> Targets:
    """`parse` is of the annotated text. The candidates may be of an altered copy of it."""
    token_span = parse.token_span
    gold = [
        (entity, ENTITY_TYPES.get(each.entity_type.lower(), -1), *token_span(each.start, each.end))
        for entity, cluster in enumerate(annotation.clusters)
        for each in cluster
    ]
    entity, entity_type, first, after = np.array(gold, dtype=np.int64).reshape(-1, 4).T
    label = _match(candidates, first, after, np.argsort(after - first, kind="stable"))
    entity, entity_type, first, last = (
        np.append(column, -1)[label] for column in (entity, entity_type, first, after - 1)
    )
    is_mention = (label >= 0).astype(np.float32)
    links = entity[:, None], is_mention[:, None]
    return Targets(entity, entity_type, first, last, is_mention, *links)


def teacher_targets(candidates: Candidates, labels: TeacherLabels) -> list[Targets]:
    """The main and the auxiliary targets. The candidates may come from another parse."""
    has_candidate = np.isin(labels.head, candidates.mentions.head)
    order = np.lexsort((labels.after - labels.first, ~has_candidate))
    order = order[(has_candidate | (labels.detected[:, 0] > 0.5))[order]]
    label = _match(candidates, labels.first, labels.after, order, labels.head)

    # Which mention of an entity a teacher picks is arbitrary, so its probabilities are summed.
    count = len(labels.head)
    keys = labels.pairs.anaphor * count + labels.entity[labels.pairs.antecedent]
    keys, owners = np.unique(keys, return_inverse=True)
    sums = np.bincount(owners, labels.probabilities, len(keys)).astype(np.float32)
    anaphor, option = np.divmod(keys, max(count, 1))
    rank = rank_in_group(anaphor, sums)
    kept = rank < _ENTITIES_AN_ANAPHOR
    link_entities = np.full((count + 1, _ENTITIES_AN_ANAPHOR), -1)
    link_weights = np.zeros(link_entities.shape, dtype=np.float32)
    link_entities[anaphor[kept], rank[kept]] = option[kept]
    link_weights[anaphor[kept], rank[kept]] = sums[kept]

    entity, entity_type, first, last = (
        np.append(column, -1)[label]
        for column in (labels.entity, labels.entity_type, labels.first, labels.after - 1)
    )
    links = link_entities[label], link_weights[label]
    return [
        Targets(entity, entity_type, first, last, np.append(detected, np.float32(0))[label], *links)
        for detected in labels.detected.T
    ]


def _match(
    candidates: Candidates, first: Ints, after: Ints, order: Ints, head: Ints | None = None
) -> Ints:
    """Give each span, in order, the best candidate inside it that is still free.

    That is one with its head, then one with its extent, then the highest in the tree. Returns each
    candidate's span, or -1.
    """
    mentions, depth = candidates.mentions, candidates.parse.depth
    by_head = np.argsort(mentions.head, kind="stable")
    lows, highs = np.searchsorted(mentions.head[by_head], (first, after))
    matched = np.full(len(candidates), -1)
    for span in order.tolist():
        rows = by_head[lows[span] : highs[span]]
        if len(rows := rows[matched[rows] < 0]):
            heads = mentions.head[rows]
            misfit = abs(mentions.first[rows] - first[span])
            misfit += abs(mentions.after[rows] - after[span])
            is_other = heads != (-1 if head is None else head[span])
            matched[rows[np.lexsort((misfit, depth[heads], misfit > 0, is_other))[0]]] = span
    return matched
