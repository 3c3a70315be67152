"""An annotation, restated for a document's candidates."""

from typing import NamedTuple

import numpy as np

from corefinery.core.arrays import Ints
from corefinery.core.document import Annotation
from corefinery.mentions.attributes import ENTITY_TYPES
from corefinery.resolvers.neural.candidates import Candidates


class Targets(NamedTuple):
    """One entry a candidate, each -1 for a candidate that stands for no mention."""

    entity: Ints
    entity_type: Ints
    first: Ints
    last: Ints


def find_targets(candidates: Candidates, annotation: Annotation) -> Targets:
    """Give each mention, shortest first, the highest candidate inside it that is still free."""
    parse, mentions = candidates.parse, candidates.mentions
    by_head = np.argsort(mentions.head, kind="stable")
    head_starts = parse.start[mentions.head[by_head]]
    targets = np.full((len(candidates), len(Targets._fields)), -1)
    gold = [(m, entity) for entity, cluster in enumerate(annotation.clusters) for m in cluster]
    for mention, entity in sorted(gold, key=lambda item: item[0].end - item[0].start):
        rows = by_head[slice(*np.searchsorted(head_starts, (mention.start, mention.end)))]
        rows = rows[targets[rows, 0] < 0]
        if len(rows):
            first, after = np.searchsorted(parse.start, (mention.start, mention.end))
            misfit = abs(mentions.first[rows] - first) + abs(mentions.after[rows] - after)
            row = rows[np.lexsort((misfit, parse.depth[mentions.head[rows]], misfit > 0))[0]]
            entity_type = ENTITY_TYPES.get(mention.entity_type.lower(), -1)
            targets[row] = entity, entity_type, first, after - 1
    return Targets(*targets.T.copy())
