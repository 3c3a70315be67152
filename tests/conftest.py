from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["tests.services"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40)
settings.load_profile("seeded")

TESTS = Path(__file__).parent
NEED_EXTRAS = [
    TESTS / path
    for path in (
        "experiments/speech",
        "flows/test_speech.py",
        "resolvers/neural",
        "training/bundled/test_transcript_models.py",
        "training/test_adapters.py",
        "training/test_from_teacher.py",
        "training/transcripts",
    )
]
LONGEST_FILES = ("test_serve", "test_install", "test_interruptions", "test_faults", "test_remote")


def pytest_make_parametrize_id(val, argname):
    # Packed bytes hold the time, and parallel workers must agree on every test's name.
    return argname if isinstance(val, bytes) else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if any(map(item.path.is_relative_to, NEED_EXTRAS)):
            item.add_marker("extras")
    # Parallel runs end together if the long files are handed out first.
    items.sort(key=lambda item: item.path.stem not in LONGEST_FILES)


@pytest.fixture(scope="session")
def shared_data():
    """The public corpora, which are not part of the repository."""
    folder = TESTS.resolve().parents[1] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the public corpora in ../shared/data")
    return folder
