from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefinery.core.document import AnnotatedMention, Span
from corefinery.scoring.counts import COUNTED, count_document
from corefinery.scoring.matching import key_entities
from corefinery.scoring.scores import METRICS, score_clusters
from corefinery.scoring.settings import ScoreSettings
from tests.scoring.letters import clusters

EXACT, HEAD, DROP = ScoreSettings(), ScoreSettings(match="head"), ScoreSettings(singletons="drop")

partitions = st.dictionaries(st.sampled_from("abcdefghi"), st.integers(0, 4)).map(
    lambda entity_of: " ".join(
        "".join(letter for letter in entity_of if entity_of[letter] == entity)
        for entity in range(5)
    )
)


def score(key, response, settings=EXACT):
    return score_clusters([(clusters(key), clusters(response))], settings)


def recall_by_definition(key, response):
    """Numerators and denominators from the metrics' set definitions, by brute force."""

    def links(entities):
        return {pair for entity in entities for pair in combinations(sorted(entity), 2)}

    def non_links(entities):
        return links([set().union(*entities)]) - links(entities)

    def best(similarity):
        padded = response + [set()] * (len(key) - len(response))
        return max(sum(map(similarity, key, chosen)) for chosen in permutations(padded, len(key)))

    def lea(k):
        return k in response if len(k) == 1 else len(links([k]) & links(response)) / len(links([k]))

    found, size = set().union(*response), sum(map(len, key))
    pieces = sum(len(k - found) + sum(bool(k & r) for r in response) for k in key)
    return {
        "muc": (size - pieces, size - len(key)),
        "b_cubed": (sum(len(k & r) ** 2 / len(k) for k in key for r in response), size),
        "ceaf_m": (best(lambda k, r: len(k & r)), size),
        "ceaf_e": (best(lambda k, r: 2 * len(k & r) / (len(k) + len(r))), len(key)),
        "lea": (sum(len(k) * lea(k) for k in key), size),
        "mentions": (len(set().union(*key) & found), size),
        "links": (len(links(key) & links(response)), len(links(key))),
        "non_links": (len(non_links(key) & non_links(response)), len(non_links(key))),
    }


@given(partitions, partitions)
def test_counts_agree_with_the_definitions(key, response):
    sides = [[set(entity) for entity in side.split()] for side in (key, response)]
    recall, precision = recall_by_definition(*sides), recall_by_definition(*reversed(sides))
    expected = [[*recall[name], *precision[name]] for name in COUNTED]
    np.testing.assert_allclose(count_document(clusters(key), clusters(response), EXACT), expected)


@given(partitions, partitions, st.sampled_from([EXACT, DROP]))
def test_the_order_of_entities_and_mentions_is_irrelevant(key, response, settings):
    assert score(key[::-1], response[::-1], settings) == score(key, response, settings)


def test_a_worked_example():
    scores = score("abc defg", "ab cd fghi")
    f1 = [round(scores.f1(metric), 2) for metric in METRICS]
    assert f1 == [40, 45.45, 53.33, 52, 27.78, 80, 36.76, 45.82]


@pytest.mark.parametrize(
    ("key", "response", "blanc"),
    [("a b", "a b", 100), ("ab", "ab c", 100), ("a b c", "ab c", 80), ("a", "a", 0)],
)
def test_blanc_leaves_out_a_class_of_pairs_that_the_key_lacks(key, response, blanc):
    assert score(key, response).f1("blanc") == pytest.approx(blanc)


def test_singletons_are_dropped_from_both_sides():
    assert score("ab c", "ab d", DROP).conll == 100
    assert score("a b", "a b", DROP).conll == 0


def test_documents_are_summed_and_not_averaged():
    documents = [(clusters("ab"), clusters("ab")), (clusters("abcde"), ())]
    assert score_clusters(documents, EXACT).metrics["muc"] == pytest.approx((20, 100, 100 / 3))


@pytest.mark.parametrize("repeating", ["abb cd", "ab bcd", "bcd ab", "ab cd b"])
def test_a_repeated_span_counts_once_in_the_entity_that_starts_first(repeating):
    assert score("ab cd", repeating).conll == 100
    assert score(repeating, "ab cd").conll == 100


def test_discontinuous_mentions_match_by_their_parts():
    whole, gapped = AnnotatedMention(0, 9), AnnotatedMention(0, 9, parts=(Span(0, 2), Span(5, 9)))
    assert key_entities(((gapped,),), [whole, gapped], "exact").tolist() == [-1, 0]


def test_head_match_pairs_one_to_one_and_prefers_the_fuller_cover():
    head = Span(4, 7)
    key = ((AnnotatedMention(0, 20, head),),)
    response = [AnnotatedMention(4, 7, head), AnnotatedMention(0, 12, head)]
    assert key_entities(key, response, "head").tolist() == [-1, 0]
    assert key_entities(key, response, "exact").tolist() == [-1, -1]


def test_head_match_refuses_an_equal_span_with_another_head():
    key, response = (((AnnotatedMention(0, 9, head),),) for head in (Span(0, 3), Span(4, 9)))
    assert score_clusters([(key, response)], HEAD).f1("mentions") == 0


def test_a_document_too_large_for_a_dense_table_is_scored():
    """Each response entity straddles two key entities, so all 20,000 form one assignment."""
    mentions = [AnnotatedMention(n, n + 1) for n in range(40_001)]
    key, response = (
        tuple(tuple(mentions[n : n + 2]) for n in range(shift, 40_000, 2)) for shift in (0, 1)
    )
    assert score_clusters([(key, response)], EXACT).f1("ceaf_e") == pytest.approx(50)
