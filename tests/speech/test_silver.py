"""Model-labelled utterances, and the build that learns from them."""

import sys

import pytest

pytest.importorskip("num2words", reason="needs corefinery[speech]")

from corefinery.appositions.detect import bundled_detector
from corefinery.core.document import Document
from corefinery.parsing.transcripts.network import Network, encode_utterances
from corefinery.training.examples import parse_all
from corefinery.training.transcripts.silver import label_corpus
from tests.speech.treebank import write_treebank

NEWS = "Maria Lopez, a spokeswoman for the company, said that 20 plants closed."


def test_written_labels_reach_the_spoken_words_once_and_tables_are_left_out():
    texts = (NEWS, NEWS, "Maria Lopez, a spokeswoman, gave 1 2 3 4 5.")
    parses = parse_all(Document(str(number), text) for number, text in enumerate(texts))
    [utterance] = label_corpus(parses, bundled_detector())
    assert utterance.words[-3:] == ["twenty", "plants", "closed"]
    assert utterance.roles == {(0, 2): "HEAD", (2, 7): "ATTR"}
    assert utterance.syntax.columns["mark"][:4] == ["", "", ",", ""]
    assert "chunk" not in utterance.syntax.columns


@pytest.mark.slow
def test_the_build_teaches_the_detector_from_the_corpus_and_leaves_the_parser(
    tmp_path, monkeypatch
):
    from corefinery.training.bundled import transcript_models as build_models

    write_treebank(tmp_path / "treebank")
    (tmp_path / "news.txt").write_text(NEWS)
    sources = [str(tmp_path / name) for name in ("treebank", "news.txt")]
    folders = ["--checkpoints", str(tmp_path / "kept"), "--output", str(tmp_path / "built")]
    monkeypatch.setattr(sys, "argv", ["build_models", *sources, *folders])
    build_models.main()

    kept, parser, detector = (
        Network.load(tmp_path / name).weights["pieces"]
        for name in ("kept/full", "built", "built/detector")
    )
    assert (parser == kept).all()
    [inputs] = encode_utterances([["spokeswoman"]], None)
    assert abs(detector - parser)[inputs.pieces[1, 0]].max() > 0.005
    assert (tmp_path / "built" / "detector" / "pairs.safetensors").exists()
