# ruff: noqa: E402
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.builders import build_parse
from tests.resolvers.neural import tiny

tiny.skip_without_extra()

from corefinery.knowledge.lexicon import Lexicon
from corefinery.knowledge.vectors import SHIPPED_VECTORS, WordVectors
from corefinery.ml.encoders.registry import load_encoder, prepare_encoder
from corefinery.ml.encoders.settings import EncoderSettings
from corefinery.resolvers.model import load_model
from corefinery.resolvers.neural.candidates import Candidates
from corefinery.resolvers.neural.decoding import reorder_links
from corefinery.resolvers.neural.encoders import Frozen, StoredEncodings
from corefinery.resolvers.neural.targets import gold_targets
from corefinery.training.from_labels import train_model
from tests.resolvers.neural.stories import annotate, story


def spans(clusters):
    return {tuple((m.start, m.end) for m in cluster) for cluster in clusters if len(cluster) > 1}


@pytest.fixture(scope="module")
def model(tiny_folder):
    encoder = prepare_encoder(EncoderSettings(name=str(tiny_folder)))
    things = {"Ann": "boat", "Eva": "lamp", "Sue": "desk", "Mia": "farm", "Liz": "coat"}
    train = [story(*item, fillers) for fillers, item in enumerate(things.items())]
    return train_model(
        train,
        [story("Amy", "bell", 2)],
        Lexicon.empty(),
        resolver="neural",
        parser="by hand",
        data="stories",
        encodings=StoredEncodings(Frozen(encoder), load_encoder(encoder).encode),
    )


def test_a_trained_network_resolves_a_new_story(model):
    example = story("Kate", "piano", 1)
    resolution = model.resolve(example.parse)
    assert spans(resolution.clusters(example.parse)) == spans(example.annotation.clusters)
    is_linked = resolution.antecedent >= 0
    assert (resolution.confidence[is_linked] > 0.5).all()
    assert np.isnan(resolution.confidence[~is_linked]).all()


def test_a_name_links_across_many_windows_and_blocks(model):
    example = story("Kate", "piano", 700)
    everything = [(token, token + 1) for token in np.flatnonzero(example.parse.upos != "PUNCT")]
    for mentions in (None, everything):
        resolution = model.resolve(example.parse, given=mentions)
        assert np.flatnonzero(resolution.first == len(example.parse) - 3)[0] in resolution.groups[0]


def test_given_spans_are_all_kept_as_they_are(model):
    given_spans = [(0, 1), (1, 4), (3, 4), (4, 5), (5, 6)]
    resolution = model.resolve(story("Kate", "piano").parse, given=given_spans)
    assert list(zip(resolution.first, resolution.after, strict=True)) == given_spans
    assert resolution.antecedent[-1] == 0


@pytest.mark.parametrize("sentences", [[], ["!/./0/root"], ["Go/VB/0/root"], ["It/PRP/0/root"]])
def test_documents_with_nothing_to_link(model, sentences):
    assert (model.resolve(build_parse(*sentences)).antecedent < 0).all()


def test_a_saved_model_gives_the_same_answers(model, tmp_path):
    model.save(tmp_path)
    parse = story("Kate", "piano", 3).parse
    before, after = model.resolve(parse), load_model(tmp_path).resolve(parse)
    np.testing.assert_array_equal(after.antecedent, before.antecedent)
    np.testing.assert_allclose(after.confidence, before.confidence, atol=1e-5)


def test_a_coordination_and_its_parts_get_a_candidate_each():
    parse = build_parse("Tom/NNP/4/nsubj and/CC/3/cc Ann/NNP/1/conj left/VBD/0/root")
    candidates = Candidates(parse, Lexicon.empty(), WordVectors.load(SHIPPED_VECTORS))
    targets = gold_targets(
        candidates, annotate(parse, [(0, 1)], [(2, 3)], [(0, 3)], [(3, 4)]), parse
    )
    assert targets.entity.tolist() == [2, 0, 1, 3]
    assert targets.last.tolist() == [2, 0, 2, 3]


@given(st.data(), st.integers(0, 12))
def test_reordered_links_point_back_and_keep_their_entities(data, count):
    antecedent = np.array([data.draw(st.integers(-1, row - 1)) for row in range(count)], dtype=int)
    order = np.array(data.draw(st.permutations(range(count))), dtype=int)
    links, support = reorder_links(antecedent, np.where(antecedent < 0, np.nan, 0.7), order)

    def entities(links, names):
        groups = []
        for row, link in enumerate(links):
            groups.append(groups[link] if link >= 0 else set())
            groups[row].add(names[row])
        return set(map(frozenset, groups))

    assert (links < np.arange(count)).all()
    assert entities(links, order) == entities(antecedent, range(count))
    np.testing.assert_array_equal(support, np.where(links < 0, np.nan, 0.7))
