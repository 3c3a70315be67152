import numpy as np
import pytest

from corefinery.resolvers.common.decoding import link
from corefinery.resolvers.common.pairs import Pairs
from corefinery.resolvers.common.traits import Traits


def test_an_entitys_mentions_outvote_one_likelier_mention():
    pairs = Pairs(antecedent=np.array([0, 2, 1, 0]), anaphor=np.array([1, 3, 3, 3]))

    antecedents, support = link(pairs, np.array([0.9, 0.4, 0.3, 0.25]), [Traits(0, 0)] * 4, 0.5)

    assert antecedents.tolist() == [-1, 0, -1, 1]
    assert support[3] == pytest.approx(0.55)
    assert np.isnan(support[2])


def test_a_chain_of_likely_links_cannot_join_what_contradicts():
    anyone, he, she = Traits(0, 0), Traits(held=1, excluded=2), Traits(held=2, excluded=1)
    pairs = Pairs(antecedent=np.array([1, 1, 0]), anaphor=np.array([2, 3, 3]))

    antecedents, _ = link(pairs, np.array([0.9, 0.6, 0.3]), [anyone, anyone, he, she], 0.5)

    assert antecedents.tolist() == [-1, -1, 1, 0]


def test_blocks_cover_all_pairs_and_split_no_anaphor():
    anaphor = np.repeat(np.arange(1, 30), 7)
    blocks = [anaphor[block] for block in Pairs(anaphor - 1, anaphor).blocks(size=20)]

    assert np.array_equal(np.concatenate(blocks), anaphor)
    assert sum(len(set(block)) for block in blocks) == 29
    assert len(blocks) > 5
