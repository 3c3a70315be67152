"""The public interface, through the bundled model. The texts are clear-cut on purpose."""

import json
import subprocess
import sys
from itertools import count, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

import corefinery
from corefinery import CorefineryError, Input, Result
from corefinery.core.limits import MAX_DOCUMENT_CHARACTERS
from tests.broken_steps import POISON, break_step

STORY = "Mary Lowell founded a bakery in Boston. She sold her house to pay for the ovens."


@pytest.fixture(scope="module")
def resolver():
    return corefinery.load()


def texts(result):
    return [[mention.text for mention in cluster] for cluster in result.clusters]


def test_importing_loads_nothing_heavy():
    code = "import sys, corefinery; print(*sys.modules)"
    output = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert {"numpy", "pydantic", "pyarrow", "spacy"}.isdisjoint(output.stdout.split())


def test_a_story_is_resolved_and_rewritten(resolver):
    result = resolver.resolve(STORY)
    assert texts(result) == [["Mary Lowell", "She", "her"]]
    [mary] = result.clusters
    assert (mary.name, mary.semantic_class) == ("Mary Lowell", "PERSON")
    assert mary[1].antecedent == 0
    assert 0.5 < mary[1].confidence <= 1
    assert "Mary Lowell sold Mary Lowell's house" in result.rewrite()


@pytest.mark.parametrize("noise", ["😀👩‍👩‍👧", "\ufeff", "\x00", "\ud83d", "e\u0301"])
def test_offsets_are_exact_in_untidy_text(resolver, noise):
    text = f"{noise}\r\n\r\n" + STORY.replace(" ", "   ").replace(".   ", ".\r\n")
    result = resolver.resolve(text)
    assert result.text == text
    assert ["Mary   Lowell", "She", "her"] in texts(result)
    assert all(text[m.start : m.end] == m.text for cluster in result.clusters for m in cluster)
    assert result.rewrite().startswith(noise)
    assert Result.from_dict(json.loads(json.dumps(result.to_dict()))) == result


@pytest.mark.parametrize("text", ["", " \r\n\t", "Hello", "she", "?!... ### 😀", "\x00\x01\ud800"])
def test_empty_and_junk_texts_give_empty_results(resolver, text):
    assert resolver.resolve(text) == Result(text=text)


FRAGMENTS = st.sampled_from(
    ["Ann Hale", "the firm", "she", "her", "they", "its", "'s", "'re", "said", "and", "of", "(",
     ")", ",", ".", '"', "-", "\n\n", "own", "all"]
)  # fmt: skip


@given(st.lists(FRAGMENTS | st.text(max_size=3), max_size=25), st.sampled_from([" ", ""]))
def test_any_text_gives_a_consistent_result(resolver, fragments, gap):
    text = gap.join(fragments)
    result = resolver.resolve(text, singletons=True)
    for cluster in result.clusters:
        assert all(text[m.start : m.end] == m.text for m in cluster)
        assert all(m.antecedent < position for position, m in enumerate(cluster) if position)
    edges = [edge for edit in result.edits() for edge in (edit.start, edit.end)]
    assert edges == sorted(edges)


def test_singletons_come_on_request(resolver):
    assert ["Boston"] in texts(resolver.resolve(STORY, singletons=True))


def test_pipe_agrees_with_resolve_and_keeps_ids(resolver):
    items = [STORY, "", Input("Tom Reed said that he was tired.", id="tom")]
    results = list(resolver.pipe(items))
    assert results == [resolver.resolve(item) for item in items]
    assert [result.id for result in results] == ["", "", "tom"]


def test_pipe_is_lazy(resolver):
    numbers = count()
    endless = (STORY + " " * 5_000 for _ in numbers)
    results = resolver.pipe(endless)
    assert next(numbers) == 0
    assert len(list(islice(results, 2))) == 2
    assert next(numbers) < 50


def test_a_text_past_the_limit_fails_alone(resolver):
    huge = "a" * (MAX_DOCUMENT_CHARACTERS + 1)
    with pytest.raises(CorefineryError, match="the limit is 5,000,000"):
        resolver.resolve(huge)
    with pytest.warns(UserWarning, match="at position 0"):
        failed, story = resolver.pipe([huge, STORY])
    assert (failed.status, failed.clusters, story.status) == ("failed", (), "ok")


@pytest.mark.parametrize("step", ["resolver", "result"])
def test_an_exception_costs_only_its_own_document(resolver, step, monkeypatch):
    expected = resolver.resolve(STORY)
    break_step(monkeypatch, step, IndexError("out of range"))
    with pytest.warns(UserWarning, match="The text bad was not resolved: IndexError"):
        before, failed, after = resolver.pipe([STORY, Input(POISON, id="bad"), STORY])
    assert before == after == expected
    assert failed == Result(
        id="bad", text=POISON, status="failed", reason="IndexError: out of range"
    )
    with pytest.raises(CorefineryError, match="IndexError: out of range"):
        resolver.resolve(POISON)


@pytest.mark.parametrize("kind", [OSError, ImportError, CorefineryError])
def test_a_fault_of_the_machine_or_the_settings_stops_a_pipe(resolver, kind, monkeypatch):
    break_step(monkeypatch, "resolver", kind("no encoder"))
    with pytest.raises(kind, match="no encoder"):
        list(resolver.pipe([STORY, POISON]))


def test_speakers_tell_one_i_from_another(resolver):
    turns = [("Ann", "I sold my car."), ("Tom", "I like trains, and I take them daily.")]
    conversation = Input.from_turns(turns)
    clusters = [[m.start for m in c] for c in resolver.resolve(conversation).clusters]
    assert [0, 7] in clusters
    assert [16, 35] in clusters


def test_given_tokens_and_mentions_are_the_only_ones(resolver):
    sentences = [["Mary", "Lowell", "bought", "a", "boat", "."], ["She", "sold", "her", "car", "."]]
    item = Input.from_tokens(sentences, mentions=[(0, 2), (3, 5), (6, 7)])
    assert texts(resolver.resolve(item, singletons=True)) == [["Mary Lowell", "She"], ["a boat"]]


def test_a_given_mention_keeps_offsets_that_cut_a_token(resolver):
    result = resolver.resolve(Input("Bostonians cheered.", mentions=[(0, 6)]), singletons=True)
    assert texts(result) == [["Boston"]]
    assert resolver.resolve(Input(STORY, mentions=[]), singletons=True).clusters == ()


@pytest.mark.parametrize(
    ("mentions", "message"), [([(10, 11)], "holds no word"), ([(0, 6), (0, 10)], "same tokens")]
)
def test_given_mentions_that_fit_no_tokens_are_refused(resolver, mentions, message):
    with pytest.raises(CorefineryError, match=message):
        resolver.resolve(Input("Bostonians cheered.", mentions=mentions))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Input("Hi", mentions=[(0, 3)]), r"mention \(0, 3\) .* outside the 2 characters"),
        (lambda: Input("Hi you", speakers=[(0, 4, "A"), (3, 6, "B")]), "turns .* overlap"),
        (lambda: Input("Hi you", tokens=[[(3, 6), (0, 2)]]), "tokens .* swapped"),
        (lambda: Input.from_tokens([["Hi", " "]]), "white space"),
        (lambda: Input.from_tokens([["Hi"]], mentions=[(0, 0)]), "end is exclusive"),
        (lambda: Input.from_tokens([["Hi"]], speakers=["A", "B"]), "one name a sentence"),
    ],
)
def test_a_wrong_input_is_refused_where_it_is_made(make, message):
    with pytest.raises(CorefineryError, match=message):
        make()


def test_the_wrong_shape_of_argument_names_the_right_call(resolver):
    with pytest.raises(TypeError, match=r"Resolver\.pipe"):
        resolver.resolve([STORY])
    with pytest.raises(TypeError, match=r"Resolver\.resolve"):
        resolver.pipe(STORY)
    with pytest.raises(TypeError, match="one a sentence"):
        Input.from_tokens(["Hi", "there"])
    with pytest.raises(TypeError, match="two integer offsets"):
        Input("Hi", speakers=["Ann"])


def test_an_input_keeps_what_an_iterator_gave():
    assert Input("Hi you", mentions=iter([[3, 6]])).mentions == ((3, 6),)


def test_a_folder_that_is_no_model_is_an_error(tmp_path):
    with pytest.raises(CorefineryError, match="is not a model"):
        corefinery.load(tmp_path)
