import subprocess
import sys

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from corefinery.core.document import AnnotatedMention, Annotation
from corefinery.core.errors import CorefineryError
from corefinery.core.resolution import Example
from corefinery.knowledge.lexicon import Lexicon
from corefinery.resolvers.tree.growing import grow_tree, prune_tree
from corefinery.resolvers.tree.instances import Instances
from corefinery.resolvers.tree.resolver import TreeResolver
from corefinery.resolvers.tree.training import halve
from corefinery.resolvers.tree.tree import DecisionTree, Node
from tests.builders import build_parse

NAMES = ("HEAD_MATCH", "GENDER_AGREEMENT", "ANAPHORICITY")
LEXICON = Lexicon.empty()


def story(*subjects):
    tags = {"she": "PRP/2/nsubj", "he": "PRP/2/nsubj"}
    return build_parse(
        *(f"{word}/{tags.get(word, 'NNP/2/nsubj/B-PERSON')} won/VBD/0/root" for word in subjects)
    )


def example(id, genre=""):
    parse = story("Mary", "John", "she", "he", "she")
    spans = [AnnotatedMention(int(s), int(e)) for s, e in zip(parse.start, parse.end, strict=True)]
    return Example(id, genre, parse, Annotation((tuple(spans[0::4]), tuple(spans[2::4]))))


@pytest.fixture(scope="module")
def resolver():
    return TreeResolver.train([example(str(n)) for n in range(12)], [example("dev")], LEXICON)


def test_merged_instances_give_the_tree_that_all_the_pairs_would():
    random = np.random.default_rng(0)
    values = random.integers([[0], [0], [-1]], [[2], [3], [4]], (3, 3000)).astype(np.int8)
    labels = random.random(3000) < 0.1 + 0.4 * values[0] * (values[1] == 1) + 0.1 * values[2]
    parts = [
        Instances(NAMES, values[:, part], labels[part].astype(np.int64), np.ones(1000, np.int64))
        for part in np.split(np.arange(3000), 3)
    ]
    merged = Instances.merge(parts, NAMES)
    assert (len(merged.totals), merged.totals.sum()) == (30, 3000)
    plain = DecisionTreeClassifier(criterion="entropy").fit(values.T, labels)
    found = grow_tree(merged).probability(values, NAMES)
    np.testing.assert_allclose(found, plain.predict_proba(values.T)[:, 1], atol=0.02)


def test_pruning_cuts_a_split_that_chance_explains():
    tree = DecisionTree((
        Node(210, 129, "HEAD_MATCH", 1, yes=1, no=2),
        Node(100, 99),
        Node(110, 30, "ANAPHORICITY", 40, yes=3, no=4),
        Node(105, 27),
        Node(5, 3),
    ))  # fmt: skip
    lenient, strict = prune_tree(tree, [0.75, 0.01])
    assert lenient.first_depths() == {"HEAD_MATCH": 1, "ANAPHORICITY": 2}
    assert strict.describe(levels=5).splitlines() == [
        "HEAD_MATCH?  (129 of 210 corefer)",
        "  yes: link  (99 of 100 corefer)",
        "  no: no link  (30 of 110 corefer)",
    ]


def test_the_halves_share_no_document_and_every_genre():
    halves = halve([example(f"{genre}{n}", genre) for n in range(2) for genre in "ab"])
    assert [[one.id for one in half] for half in halves] == [["a0", "b0"], ["a1", "b1"]]


def test_each_mention_links_to_the_closest_accepted_one(resolver, tmp_path):
    resolver.save(tmp_path)
    resolution = TreeResolver.load(tmp_path).resolve(example("new").parse, LEXICON)
    assert resolution.antecedent.tolist() == [-1, -1, 0, 1, 2]
    assert np.isnan(resolution.confidence[:2]).all()
    assert (resolution.confidence[2:] > 0.5).all()


def test_a_tree_that_tests_an_unknown_feature_is_refused_on_loading(resolver, tmp_path):
    resolver.save(tmp_path)
    tree = DecisionTree((Node(2, 1, "RHYMES", 1, yes=1, no=2), Node(1, 1), Node(1, 0)))
    tree.save(tmp_path / "tree.json")
    with pytest.raises(CorefineryError, match="does not compute: 'RHYMES'"):
        TreeResolver.load(tmp_path)


def test_given_mentions_replace_the_found_ones(resolver):
    resolution = resolver.resolve(example("new").parse, LEXICON, given=[(4, 5), (0, 1)])
    assert resolution.first.tolist() == [0, 4]


def test_a_chain_runs_through_a_document_longer_than_the_window(resolver):
    resolution = resolver.resolve(story(*["she", "he"] * 450), LEXICON)
    assert list(range(0, 900, 2)) in resolution.groups


@pytest.mark.parametrize("sentences", [(), ("Go/VB/0/root",), ("she/PRP/0/root",)])
def test_documents_without_pairs(resolver, sentences):
    assert (resolver.resolve(build_parse(*sentences), LEXICON).antecedent == -1).all()


def test_training_on_one_document_without_dev():
    trained = TreeResolver.train([example("only")], [], LEXICON)
    assert trained.tree.nodes[0][:2] == (10, 4)


def test_resolving_imports_no_learner():
    check = "import sys, corefinery.resolvers.tree.resolver; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", check], text=True).split()
    assert not {"sklearn", "scipy", "pandas"} & set(modules)
