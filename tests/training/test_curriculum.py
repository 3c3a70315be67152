from collections import Counter
from itertools import groupby

from hypothesis import given
from hypothesis import strategies as st

from corefinery.training.curriculum import GOLD, LabelledShard, plan_steps

LENGTHS = st.lists(st.integers(1, 9), min_size=1, max_size=6)


@given(st.lists(LENGTHS, min_size=1, max_size=5), LENGTHS, st.integers(1, 3))
def test_each_pass_meets_every_document_and_reads_a_shard_once(shards, gold, passes):
    steps = plan_steps([LabelledShard(each, list) for each in shards], gold, passes)

    expected = {(s, d, n): passes for s, own in enumerate(shards) for d, n in enumerate(own)}
    expected |= {(GOLD, d, n): 1 for d, n in enumerate(gold)}
    assert Counter(steps) == Counter(expected)
    assert steps[0].shard != GOLD
    reads = list(groupby(step.shard for step in steps if step.shard != GOLD))
    assert len(reads) <= passes * len(shards)
