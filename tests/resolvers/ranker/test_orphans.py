import numpy as np
import pytest

from corefinery.knowledge.lexicon import Lexicon
from corefinery.mentions.candidates import noun_phrases
from corefinery.mentions.describe import describe_mentions
from corefinery.ml.columns import roots
from corefinery.resolvers.common.pairs import Pairs
from corefinery.resolvers.common.traits import Traits
from corefinery.resolvers.ranker.decoding import adopt_orphans
from tests.builders import build_parse

SHE = Traits(held=2, excluded=1)


@pytest.mark.parametrize(
    ("name", "probability", "entities"),
    [
        (Traits(0, 0), 0.1, [0, 0, 0]),
        (Traits(0, 0), 0.01, [0, 1, 0]),
        (Traits(1, 2), 0.1, [0, 1, 0]),
    ],
)
def test_pronouns_alone_join_a_later_name_that_has_some_support_and_agrees(
    name, probability, entities
):
    parse = build_parse("She/PRP/0/root", "Voss/NNP/0/root/B-PERSON", "her/PRP/0/root")
    mentions = describe_mentions(parse, *noun_phrases(parse), Lexicon.empty())
    pairs = Pairs(antecedent=np.array([1, 0]), anaphor=np.array([2, 2]))
    links = np.array([-1, -1, 0]), np.array([np.nan, np.nan, 0.9])

    adopt_orphans(mentions, pairs, np.array([probability, 0.9]), [SHE, name, SHE], links)

    assert roots(links[0]).tolist() == entities
