import sys

import pytest

pytest.importorskip("num2words", reason="needs corefinery[speech]")

from corefinery.parsing.transcripts.network import Network
from corefinery.training.bundled import transcript_models
from tests.training.transcripts.treebank import write_treebank


@pytest.mark.slow
def test_the_build_writes_the_network_that_learned_from_every_document(tmp_path, monkeypatch):
    write_treebank(tmp_path / "treebank")
    folders = ["--checkpoints", str(tmp_path / "kept"), "--output", str(tmp_path / "built")]
    monkeypatch.setattr(sys, "argv", ["transcript_models", str(tmp_path / "treebank"), *folders])
    transcript_models.main()

    kept, built = (Network.load(tmp_path / name).weights for name in ("kept/full", "built"))
    assert (kept["pieces"] == built["pieces"]).all()
