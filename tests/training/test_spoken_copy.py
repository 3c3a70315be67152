import pytest

from corefinery.core.document import Document
from corefinery.formats.readers.plain import parse_brackets
from corefinery.training.examples import parse_all

pytest.importorskip("num2words", reason="needs the neural or the speech extra")
pytestmark = pytest.mark.extras


def test_mentions_follow_their_words_into_speech():
    from corefinery.training.spoken_copy import spoken_copy

    text, annotation = parse_brackets(
        "[IBM's]{a} fine was [$5]{b}.\n\n[It]{a} paid [that]{b} [!]{c}"
    )
    [parse] = parse_all([Document("", text)])
    document, [moved] = spoken_copy(parse, [annotation])
    assert document.text == "i b m's fine was five dollars\nit paid that\n"
    said = [[document.text[m.start : m.end] for m in cluster] for cluster in moved.clusters]
    assert said == [["i b m's", "it"], ["five dollars", "that"]]
