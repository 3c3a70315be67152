import math
from collections import Counter
from itertools import pairwise

import pyarrow as pa
import pyarrow.compute as pc
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefinery.core.tables import table_from_rows
from corefinery.induction import thesaurus
from corefinery.induction.counting import find_triples
from corefinery.induction.thesaurus import parse_entries
from corefinery.knowledge.tables import THESAURUS, TRIPLES, merge_counts
from tests.builders import build_parse

ROWS = st.lists(
    st.tuples(
        st.sampled_from("abcdefghijklmn"),
        st.sampled_from(["amod", "obj-of"]),
        st.sampled_from("opqrstuvwxyz"),
        st.integers(1, 3),
    ),
    min_size=90,
    max_size=120,
)


def merged(*shards):
    return merge_counts((table_from_rows(shard, TRIPLES) for shard in shards), TRIPLES)


def build(*parts):
    weights = [thesaurus.weigh_contexts(part, parts) for part in parts]
    return pa.concat_tables(thesaurus.find_neighbours(part, weights) for part in weights)


def information_by_definition(rows):
    counts = Counter()
    for noun, relation, word, count in rows:
        for key in (noun, word), (noun, None), (None, word), (None, None):
            counts[relation, *key] += count
    information = {}
    for noun, r, word, _ in rows:
        expected = counts[r, noun, None] * counts[r, None, word]
        amount = math.log(counts[r, noun, word] * counts[r, None, None] / expected)
        if amount > 0:
            information.setdefault(noun, {})[r, word] = amount
    return {n: own for n, own in information.items() if len(own) >= thesaurus.MIN_CONTEXTS}


@given(ROWS)
def test_similarities_are_lins(rows):
    information = information_by_definition(rows)
    table = build(merged(rows)).to_pylist()
    for noun, own in information.items():
        expected = {
            other: sum(own[c] + theirs[c] for c in own.keys() & theirs.keys())
            / (sum(own.values()) + sum(theirs.values()))
            for other, theirs in information.items()
            if other != noun and own.keys() & theirs.keys()
        }
        found = {row["neighbour"]: row["similarity"] for row in table if row["noun"] == noun}
        best = sorted(expected.values(), reverse=True)[: thesaurus.NEIGHBOURS_KEPT]
        assert list(found.values()) == pytest.approx(best, abs=1e-5)
        assert found == pytest.approx({other: expected[other] for other in found}, abs=1e-5)


def test_shards_parts_and_blocks_change_nothing(monkeypatch):
    rows = [
        (f"noun{n}", "amod", f"word{n * w % 41}", 1 + n % 3) for n in range(60) for w in range(9)
    ]
    whole = build(merged(rows))
    monkeypatch.setattr(thesaurus, "BLOCK_PRODUCTS", 50)
    triples = merged(rows[2::3], [], rows[::3], rows[1::3][::-1])
    cuts = pairwise(["", "a", "noun2", "noun20", "noun45", "z"])
    parts = [triples.filter((pc.field("noun") >= a) & (pc.field("noun") < b)) for a, b in cuts]
    assert len(whole) > 400
    assert build(*parts).equals(whole)


@pytest.mark.parametrize("rows", [[], [("bank", "amod", "big", 1)]])
def test_a_tiny_corpus_has_an_empty_thesaurus(rows):
    assert build(merged(rows)).equals(THESAURUS.schema.empty_table())


def test_triples_undo_passives_and_name_prepositions():
    parse = build_parse(
        "Old/JJ/2/amod ships/NNS/4/nsubj:pass/O/ship were/VBD/4/aux:pass sold/VBN/0/root/O/sell "
        "at/IN/6/case auction/NN/4/obl in/IN/8/case 1990/NN/4/obl"
    )
    assert set(find_triples(parse)) == {
        ("ship", "amod", "old"),
        ("ship", "obj-of", "sell"),
        ("auction", "obl:at-of", "sell"),
    }


def test_the_published_thesaurus_keeps_one_word_common_nouns():
    lines = [
        '("cargo ship" (desc 9.5) (sims', "tanker\t0.3", "))",
        "(ship (desc 12.5) (sims", "Titanic\t0.4", "vessel\t0.3", '"cargo ship"\t0.2', "boat\t0.1",
        "))",
    ]  # fmt: skip
    assert list(parse_entries(f"{line}\n" for line in lines)) == [
        ("ship", 1, "vessel", 0.3, 12.5),
        ("ship", 2, "boat", 0.1, 12.5),
    ]
