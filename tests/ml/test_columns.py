import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from corefinery.core.arrays import count_earlier
from corefinery.ml.columns import FAR, Timeline, gaps, rank_in_group

CODES = st.lists(st.integers(0, 3), max_size=25).map(lambda codes: np.array(codes, dtype=np.int64))


@given(CODES, st.integers(1, 3))
def test_a_timeline_gives_the_latest_events_of_a_key(keys, limit):
    positions = np.arange(len(keys))
    queries, events = Timeline(keys, positions).latest(keys, positions, limit)

    for query, key in enumerate(keys):
        earlier = [event for event in range(query) if keys[event] == key]
        assert events[queries == query].tolist() == earlier[-limit:]


@given(CODES)
def test_gaps_reach_the_nearest_equal_code(codes):
    back, ahead = gaps(codes, np.arange(len(codes)) * 2)

    for item, code in enumerate(codes):
        steps = [2 * (other - item) for other in range(len(codes)) if codes[other] == code]
        assert back[item] == min((-step for step in steps if step < 0), default=FAR)
        assert ahead[item] == min((step for step in steps if step > 0), default=FAR)


def test_counts_and_ranks_stay_within_their_group():
    groups = np.array([0, 0, 0, 4, 4])

    assert count_earlier(groups, np.array([True, False, True, True, True])).tolist() == [
        0,
        1,
        1,
        0,
        1,
    ]
    assert rank_in_group(groups, np.array([0.1, 0.5, 0.5, 0.9, 1.0])).tolist() == [2, 0, 1, 1, 0]
