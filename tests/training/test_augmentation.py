from dataclasses import replace
from random import Random

import numpy as np
import pytest

from corefinery.knowledge.first_names import first_name_gender
from corefinery.parsing.registry import load_parser
from corefinery.parsing.settings import ParserSettings
from corefinery.training.augmentation import swap_genders, swap_names, use_singular_they, vary
from corefinery.training.examples import read_passages
from tests.builders import build_parse

STORY = build_parse(
    "Mary/NNP/3/nsubj/B-PERSON Lowell/NNP/1/flat/I-PERSON sold/VBD/0/root her/PRP$/5/nmod:poss "
    "van/NN/3/obj",
    "She/PRP/2/nsubj thinks/VBZ/0/root/O/think Lowell/NNP/5/nmod:poss/B-PERSON 's/POS/3/case "
    "son/NN/6/nsubj misses/VBZ/2/ccomp her/PRP/6/obj",
)
MARY = np.array([0, -1, -1, 0, -1, 0, -1, 0, -1, -1, -1, 0])


@pytest.fixture(scope="module")
def parser():
    return load_parser(ParserSettings())


def test_genders_change_together():
    first, surname, *rest = swap_genders(STORY, MARY, Random(0))
    assert first_name_gender(first) != "female"
    assert surname != "Lowell"
    assert " ".join(rest) == f"sold his van He thinks {surname} 's daughter misses him"


def test_a_new_name_stands_wherever_the_old_one_did():
    words = swap_names(STORY, MARY, Random(0))
    changed = [token for token, word in enumerate(words) if word != STORY.words[token]]
    assert (changed, words[1]) == ([0, 1, 7], words[7])


def test_they_takes_a_plural_verb():
    words = use_singular_they(STORY, MARY, Random(0))
    assert " ".join(words) == "Mary Lowell sold their van They think Lowell 's son misses them"


@pytest.mark.parametrize("speakers", [["", ""], ["Ann", ""]])
def test_every_copy_keeps_the_tokens_sentences_and_speakers(parser, speakers):
    story = replace(STORY, speakers=speakers)
    copies = [vary(story, MARY, parser, Random(seed)) for seed in range(40)]
    assert len({copy.text for copy in copies}) > 3
    assert all(copy.lowered[0] == "mary" for copy in copies) == any(speakers)
    for copy in copies:
        assert (copy.sentence.tolist(), copy.speakers) == (story.sentence.tolist(), speakers)


def test_the_bundled_passages_are_distinct_and_their_mentions_lie_on_tokens(parser):
    passages = read_passages(parser)
    assert len({each.parse.text for each in passages}) == len(passages) > 600
    is_aligned = [
        mention.start in each.parse.start and mention.end in each.parse.end
        for each in passages
        for cluster in each.annotation.clusters
        for mention in cluster
    ]
    assert np.mean(is_aligned) > 0.99
