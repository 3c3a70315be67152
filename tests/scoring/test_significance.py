from itertools import product

import pytest

from corefinery.scoring.counts import count_document
from corefinery.scoring.scores import score_counts
from corefinery.scoring.settings import ScoreSettings
from corefinery.scoring.significance import bootstrap_intervals, paired_p_values
from tests.scoring.letters import clusters


def counts(*responses):
    return [count_document(clusters("abcd ef"), clusters(r), ScoreSettings()) for r in responses]


def test_randomization_approaches_the_exact_permutation_test():
    one = counts("abcd ef", "abc ef", "abcd", "ab cd ef", "abcdef", "abcd ef")
    other = counts("ab ef", "abcd ef", "ab", "ae bf", "abc", "ac bd")

    def gap(swaps):
        pairs = [(b, a) if swap else (a, b) for a, b, swap in zip(one, other, swaps, strict=True)]
        first, second = (score_counts(side).conll for side in zip(*pairs, strict=True))
        return abs(first - second)

    gaps = [gap(swaps) for swaps in product((False, True), repeat=len(one))]
    exact = sum(found >= gaps[0] - 1e-9 for found in gaps) / len(gaps)
    assert 0.02 < exact < 0.5
    assert paired_p_values(one, other)["conll"] == pytest.approx(exact, abs=0.015)


def test_equal_responses_are_not_significantly_different():
    same = counts("ab ef", "abc", "abcd ef")
    assert set(paired_p_values(same, same).values()) == {1}


def test_an_interval_holds_the_score_and_narrows_with_more_documents():
    few = counts("abcd ef", "ab", "abc ef", "ae bf", "abcdef")
    wide, narrow = (bootstrap_intervals(documents)["muc"] for documents in (few, few * 30))
    assert wide[0] < narrow[0] < score_counts(few).f1("muc") < narrow[1] < wide[1]


def test_the_seed_decides_the_result():
    few = counts("abcd ef", "ab", "abc ef", "ae bf", "abcdef")
    runs = [bootstrap_intervals(few, samples=50, seed=seed) for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]
