"""Decoding: from the probabilities of pairs to a document's entities."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from corefinery.core.arrays import Floats, Ints, rows
from corefinery.core.resolution import Resolution
from corefinery.mentions.attributes import Kind, Pronoun
from corefinery.mentions.table import Mentions
from corefinery.ml.columns import roots
from corefinery.resolvers.common.decoding import Decoding, link
from corefinery.resolvers.common.known_links import weigh_pairs
from corefinery.resolvers.common.pairs import Pairs
from corefinery.resolvers.common.traits import Traits, mention_traits
from corefinery.resolvers.ranker.detection import Detection

_MIN_SUPPORT = 0.05
"""The least total probability with which an entity of pronouns is joined to a named one."""


def decode(
    detection: Detection, pairs: Pairs, probabilities: Floats, decoding: Decoding
) -> Resolution:
    """Link the mentions, and keep the candidates that are linked or are likely singletons."""
    traits = mention_traits(detection.features)
    probabilities = weigh_pairs(detection.features.mentions, pairs, probabilities)
    links, support = link(pairs, probabilities, traits, decoding.link_threshold)
    adopt_orphans(detection.features.mentions, pairs, probabilities, traits, (links, support))

    # Links are between linkable mentions, but any candidate may be a singleton.
    candidates, linkable = detection.candidates, np.flatnonzero(detection.is_linkable)
    antecedent = np.full(len(candidates.features), -1)
    antecedent[linkable] = np.where(links >= 0, linkable[links], -1)
    raw_confidence = np.full(len(antecedent), np.nan, dtype=np.float32)
    raw_confidence[linkable] = support
    is_mention = detection.detected if decoding.detector_knows_singletons else candidates.referring
    is_mention = np.maximum(is_mention, candidates.are_given)
    return decoding.resolution(candidates.features.mentions, antecedent, raw_confidence, is_mention)


def adopt_orphans(
    mentions: Mentions,
    pairs: Pairs,
    probabilities: Floats,
    traits: Sequence[Traits],
    links: tuple[Ints, Floats],
) -> None:
    """Join each entity of nothing but `he` or `she` to the named one that its pronouns favour.

    In an excerpt, or after an opening pronoun, each pronoun links to the one before it and none to
    the name that comes later. Such an entity is hardly ever complete, so a weak link will do.
    `links` is changed in place.
    """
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
