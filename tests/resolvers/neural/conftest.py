import pytest

from tests.resolvers.neural.tiny import save_tiny_encoder


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory):
    return save_tiny_encoder(tmp_path_factory.mktemp("encoder"))
