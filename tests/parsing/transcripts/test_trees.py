import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from corefinery.parsing.transcripts.trees import best_bracketing, best_governors


def bracketings(first, after):
    if after - first == 1:
        return [[(first, after)]]
    return [
        [(first, after), *left, *right]
        for cut in range(first + 1, after)
        for left in bracketings(first, cut)
        for right in bracketings(cut, after)
    ]


@given(st.integers(1, 6), st.integers(0, 1000))
def test_cky_finds_the_best_of_all_trees(words, seed):
    chart = np.random.default_rng(seed).normal(size=(words + 1, words + 1))
    best = max(bracketings(0, words), key=lambda spans: sum(chart[span] for span in spans))
    assert set(best_bracketing(chart)) == set(best)


@given(st.integers(1, 12), st.integers(0, 1000))
def test_governors_form_one_tree(words, seed):
    governors = best_governors(np.random.default_rng(seed).random((words, words + 1)))
    assert governors.count(-1) == 1
    for word in range(words):
        for _ in range(words):
            word = governors[word] if word >= 0 else -1
        assert word == -1
