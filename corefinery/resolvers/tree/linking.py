"""Closest-first linking (Soon et al., 2001)."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from corefinery.core.arrays import Floats
from corefinery.core.resolution import Resolution
from corefinery.mentions.table import Mentions

Rows = NDArray[np.integer]


def link_closest(mentions: Mentions, blocks: Iterable[tuple[Rows, Rows, Floats]]) -> Resolution:
    """Link each mention to the nearest one before it that more likely corefers than not.

    A block is (antecedents, anaphors, probabilities), ordered by anaphor and then antecedent.
    """
    antecedent = np.full(len(mentions), -1)
    confidence = np.full(len(mentions), np.nan, dtype=np.float32)
    for i, j, probability in blocks:
        accepted = np.flatnonzero(probability > 0.5)
        closest = accepted[np.diff(j[accepted], append=-1) != 0]
        antecedent[j[closest]] = i[closest]
        confidence[j[closest]] = probability[closest]
    return mentions.resolution(antecedent, confidence)
