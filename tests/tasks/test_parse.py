import shutil

import pytest

from corefinery.tasks import parse


@pytest.mark.parametrize("changed", ["labels.json", "network.safetensors", "vectors"])
def test_every_file_of_the_transcript_parser_is_in_the_settings(changed, tmp_path, monkeypatch):
    before = parse.parse_settings("parser")
    folder = shutil.copytree(parse.BUNDLED_MODELS, tmp_path / "copy")
    monkeypatch.setattr(parse, "BUNDLED_MODELS", folder)
    monkeypatch.setattr(
        parse, "SHIPPED_VECTORS", shutil.copyfile(parse.SHIPPED_VECTORS, folder / "vectors")
    )
    monkeypatch.setattr(parse, "transcript_fingerprint", parse.transcript_fingerprint.__wrapped__)
    assert parse.parse_settings("parser") == before

    (folder / changed).write_bytes(b"retrained")
    assert parse.parse_settings("parser") != before
    assert parse.parse_settings("parser", transcripts=False) == {
        "version": parse.VERSION,
        "parser": "parser",
    }
