import pytest

from tests.builders import build_parse


@pytest.mark.parametrize(
    ("characters", "tokens"),
    [((0, 7), (0, 2)), ((1, 5), (0, 2)), ((3, 8), (1, 2)), ((3, 4), (1, 1)), ((20, 25), (3, 3))],
)
def test_characters_become_the_tokens_that_they_touch(characters, tokens):
    parse = build_parse("The/DT/2/det cat/NN/3/nsubj sat/VBD/0/root")

    assert parse.token_span(*characters) == tokens
