import logging

import pytest

from tests.parsing.tiny_stanza import train_tiny_models


@pytest.fixture(scope="session")
def stanza_folder(tmp_path_factory):
    """A folder of tiny Stanza models. Training takes seconds, so mark its users as slow."""
    pytest.importorskip("stanza", reason="needs corefinery[stanza]")
    folder = tmp_path_factory.mktemp("stanza-models")
    train_tiny_models(folder, tmp_path_factory.mktemp("stanza-corpus"))
    # The trainers leave Stanza's logger at its most talkative.
    logging.getLogger("stanza").setLevel(logging.WARNING)
    return folder
