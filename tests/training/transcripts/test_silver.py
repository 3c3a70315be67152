import pytest

pytest.importorskip("num2words", reason="needs corefinery[speech]")

from corefinery.appositions.detect import bundled_detector
from corefinery.core.document import Document
from corefinery.training.examples import parse_all
from corefinery.training.transcripts.silver import label_corpus

NEWS = "Maria Lopez, a spokeswoman for the company, said that 20 plants closed."


def test_written_labels_reach_the_spoken_words_once_and_tables_are_left_out():
    texts = (NEWS, NEWS, "Maria Lopez, a spokeswoman, gave 1 2 3 4 5.")
    parses = parse_all(Document(str(number), text) for number, text in enumerate(texts))
    [utterance] = label_corpus(parses, bundled_detector())
    assert utterance.words[-3:] == ["twenty", "plants", "closed"]
    assert utterance.roles == {(0, 2): "HEAD", (2, 7): "ATTR"}
    assert utterance.syntax.columns["mark"][:4] == ["", "", ",", ""]
    assert "chunk" not in utterance.syntax.columns
