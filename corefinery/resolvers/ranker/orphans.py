"""Finding the person behind a cluster of nothing but `he` or `she`.

In an excerpt, or after an opening pronoun, each pronoun links to the one before it and none to the
name that comes later. Yet such a cluster is hardly ever complete, so a weak link will do.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from corefinery.core.arrays import Floats, Ints, rows
from corefinery.mentions.attributes import Kind, Pronoun
from corefinery.mentions.table import Mentions
from corefinery.ml.columns import roots
from corefinery.resolvers.common.pairs import Pairs
from corefinery.resolvers.common.traits import Traits

_MIN_SUPPORT = 0.05


def adopt_orphans(
    mentions: Mentions,
    pairs: Pairs,
    probabilities: Floats,
    traits: Sequence[Traits],
    links: tuple[Ints, Floats],
) -> None:
    """Join each such cluster to the named entity that its pronouns favour, changing `links`."""
    antecedents, support = links
    entity = roots(antecedents)
    is_other = ~np.isin(mentions.pronoun, (Pronoun.HE, Pronoun.SHE))
    is_orphan = np.bincount(entity, is_other, len(entity)) == 0
    is_named = np.bincount(entity, mentions.kind != Kind.PRONOUN, len(entity)) > 0
    orphans, named = entity[pairs.anaphor], entity[pairs.antecedent]
    useful = np.flatnonzero(is_orphan[orphans] & is_named[named])
    totals: defaultdict[tuple[int, int], float] = defaultdict(float)
    for pair, orphan, person in rows(useful, orphans[useful], named[useful]):
        totals[orphan, person] += float(probabilities[pair])

    joint: dict[int, Traits] = {}
    for row, root in enumerate(entity.tolist()):
        joint[root] = joint.get(root, traits[row]).joined(traits[row])
    for (orphan, person), total in sorted(totals.items(), key=lambda item: -item[1]):
        # An entity is a tree of backward links, so the later of the two roots takes the new link.
        earlier, later = sorted((orphan, person))
        is_free = is_orphan[orphan] and antecedents[later] < 0
        if total > _MIN_SUPPORT and is_free and joint[orphan].allows(joint[person]):
            antecedents[later], support[later] = earlier, min(total, 1.0)
            joint[person] = joint[person].joined(joint[orphan])
            is_orphan[orphan] = False
