from hypothesis import given
from hypothesis import strategies as st

from corefinery.training.excerpts import choose_excerpts, cut_excerpt, excerpt_count
from tests.flows.helpers import stories
from tests.resolvers.ranker.test_adaptation import parse_all


@given(st.dictionaries(st.text(max_size=3), st.integers(0, 3000), max_size=9), st.integers(1, 9000))
def test_a_sample_has_the_words_wanted_and_takes_openings_first(words, wanted):
    chosen = choose_excerpts(words, wanted)

    sizes = [words[digest] / excerpt_count(words[digest]) for digest, _ in chosen]
    assert sum(sizes[:-1]) < wanted
    assert sum(sizes) > min(wanted, sum(words.values())) - 1e-6
    assert chosen == sorted(set(chosen), key=lambda each: each[::-1])


def test_excerpts_keep_every_token_once_with_its_governor():
    def arcs(parse):
        return [
            (w, h >= 0 and parse.words[h]) for w, h in zip(parse.words, parse.head, strict=True)
        ]

    [parse] = parse_all(["\n\n".join(stories(2).values())])
    for count in (1, 3, len(parse)):
        excerpts = [cut_excerpt(parse, number, count) for number in range(count)]
        assert [arc for each in excerpts for arc in arcs(each)] == arcs(parse)
        assert all(each.sentence_bounds[-1] == len(each) for each in excerpts)
