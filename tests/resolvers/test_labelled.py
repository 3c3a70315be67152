import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefinery.knowledge.lexicon import Lexicon
from corefinery.mentions.candidates import given_spans, noun_phrases
from corefinery.mentions.describe import describe_mentions
from corefinery.resolvers.common.labelled import WINDOW, LabelKeys, LabelKnowledge, pair_blocks
from corefinery.resolvers.common.labelled_tables import label_tables
from corefinery.resolvers.common.patterns import Segments
from tests.builders import build_parse

STUDYING = (
    "John/NNP/3/nsubj/B-PERSON is/VBZ/3/aux studying/VBG/0/root hard/RB/3/advmod for/IN/7/case "
    "the/DT/7/det exam/NN/3/obl ././3/punct"
)
SLEEPS = "He/PRP/2/nsubj sleeps/VBZ/0/root"
RAINS = "It/PRP/2/nsubj rains/VBZ/0/root"


def mentions_of(*sentences):
    parse = build_parse(*sentences)
    return describe_mentions(parse, *noun_phrases(parse), Lexicon.empty())


@pytest.fixture
def documents():
    """`He` is John in the first, and somebody else in the second."""
    mentions = mentions_of(STUDYING, SLEEPS)
    return [(mentions, np.array([0, -1, 0])), (mentions, np.array([0, -1, 1]))]


def test_the_three_patterns_of_the_papers_table_4():
    end = "{{GENDER:MALE, NUMBER:SINGULAR, SEMCLASS:PERSON, GRAMROLE:SUBJECT, NPTYPE:{}}}".format
    assert Segments(mentions_of(STUDYING, SLEEPS)).describe(0, 2) == [
        f"{end('NAME')} {middle} {end('PRONOUN')}"
        for middle in ("is studying IN NP .", "VBZ VBG IN NP .", "NP")
    ]


def test_segments_end_in_a_pronoun_fewer_than_three_sentences_away():
    segments = Segments(mentions_of(STUDYING, RAINS, RAINS, SLEEPS))
    antecedents, anaphors = segments.pairs()
    assert antecedents[anaphors == 4].tolist() == [2, 3]
    assert set(anaphors.tolist()) == {2, 3, 4}
    assert not segments.keys(np.array([0, 0]), np.array([1, 4])).any()


@given(
    st.lists(
        st.sampled_from(["it/PRP", "go/VB", "run/VB", "so/RB", "of/IN"]), min_size=14, max_size=14
    ),
    st.sets(st.tuples(st.integers(0, 13), st.integers(1, 4))),
)
def test_keys_are_equal_exactly_when_the_written_patterns_are(words, spans):
    parse = build_parse(" ".join(["it/PRP/0/root", *(f"{word}/1/dep" for word in words)]))
    pronouns = [(n, n + 1) for n, word in enumerate(parse.words) if word == "it"]
    bounds = pronouns + [(first, min(first + size, 15)) for first, size in spans]
    segments = Segments(describe_mentions(parse, *given_spans(parse, bounds), Lexicon.empty()))
    pairs = segments.pairs()
    keys = segments.keys(*pairs).T.ravel().tolist()
    written = [
        text for pair in zip(*pairs, strict=True) for text in enumerate(segments.describe(*pair))
    ]
    assert len(set(keys)) == len(set(written)) == len(set(zip(keys, written, strict=True)))


def test_counts_add_up_over_documents_and_survive_saving(documents, tmp_path):
    LabelKnowledge.sum(LabelKnowledge.count(*document) for document in documents).save(tmp_path)
    knowledge, keys = LabelKnowledge.load(tmp_path), LabelKeys(documents[0][0])
    john, he = np.array([0]), np.array([2])
    assert knowledge.patterns.look_up(keys.segments.keys(john, he)).share(0).tolist() == [[0.5]] * 3
    assert knowledge.anaphoricity.look_up(keys.phrases).share(-1).tolist() == [0, 0, 0.5]
    assert knowledge.coreferentiality.look_up(keys.phrase_pairs(john, he)).share(-1) == 0.5
    assert knowledge.coreferentiality.look_up(keys.phrase_pairs(he, john)).share(-1) == -1
    assert len(knowledge.pruned(2).anaphoricity) == 3
    assert knowledge.pruned(3).anaphoricity.look_up(keys.phrases).share(-1).tolist() == [-1] * 3


def test_the_readable_tables(documents):
    tables = label_tables(documents)
    assert tables.patterns["level"].to_pylist() == [1, 2, 3]
    assert tables.patterns["accuracy"].to_pylist() == [0.5] * 3
    assert tables.anaphoricity["phrase"].to_pylist() == ["he", "john", "the exam"]
    assert tables.coreferentiality.to_pylist() == [
        {"earlier_phrase": "john", "phrase": "he", "count": 2, "coreferent": 1, "probability": 0.5}
    ]


def test_each_mention_meets_every_earlier_one_in_the_window():
    antecedents, anaphors = map(np.concatenate, zip(*pair_blocks(2 * WINDOW), strict=True))
    assert antecedents[anaphors == 3].tolist() == [0, 1, 2]
    assert antecedents[anaphors == WINDOW + 7].tolist() == list(range(7, WINDOW + 7))
