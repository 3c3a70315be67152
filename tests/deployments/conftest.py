import pytest

from tests.deployments.serving import Serving


@pytest.fixture(scope="module")
def serving(tmp_path_factory):
    """One `corefinery serve` with a server of its own, and a schedule for the folder `growing`."""
    serving = Serving(tmp_path_factory.mktemp("serving"))
    try:
        serving.wait_for_address()
        yield serving
    finally:
        serving.close()
