import sys

import pytest

pytest.importorskip("num2words", reason="needs corefinery[speech]")

from corefinery.parsing.transcripts.network import Network, encode_utterances
from corefinery.training.bundled import transcript_models
from tests.training.transcripts.test_silver import NEWS
from tests.training.transcripts.treebank import write_treebank


@pytest.mark.slow
def test_the_build_teaches_the_detector_from_the_corpus_and_leaves_the_parser(
    tmp_path, monkeypatch
):
    write_treebank(tmp_path / "treebank")
    (tmp_path / "news.txt").write_text(NEWS)
    sources = [str(tmp_path / name) for name in ("treebank", "news.txt")]
    folders = ["--checkpoints", str(tmp_path / "kept"), "--output", str(tmp_path / "built")]
    monkeypatch.setattr(sys, "argv", ["transcript_models", *sources, *folders])
    transcript_models.main()

    kept, parser, detector = (
        Network.load(tmp_path / name).weights["pieces"]
        for name in ("kept/full", "built", "built/detector")
    )
    assert (parser == kept).all()
    [inputs] = encode_utterances([["spokeswoman"]], None)
    assert abs(detector - parser)[inputs.pieces[1, 0]].max() > 0.005
    assert (tmp_path / "built" / "detector" / "pairs.safetensors").exists()
