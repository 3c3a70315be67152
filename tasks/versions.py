"""What an artifact's key says about the code and shipped data that made it."""

from functools import cache
from pathlib import Path

from corefinery import data
from corefinery.storage.manifests import checksum, make_key

VERSIONS = {
    "parse": 1,
    "count": 1,
    "thesaurus": 1,
    "induce": 1,
    "learn": 1,
    "encode": 1,
    "train": 1,
    "evaluate": 1,
    "resolve": 1,
    "ng2007": 1,
    "speech": 1,
}
"""Raise one whenever its stage's output changes. tests/flows/test_golden.py insists on it."""

_KNOWLEDGE_SUFFIXES = (".json", ".npz", ".parquet", ".safetensors", ".txt")
_NOT_KNOWLEDGE = ("models", "sample")


def recipe(stage: str) -> tuple[int, str]:
    """The version of a stage that reads the shipped word tables and detectors, with their hash."""
    return VERSIONS[stage], _shipped_fingerprint()


@cache
def _shipped_fingerprint() -> str:
    folder = Path(data.__file__).parent
    files = {
        path.relative_to(folder).as_posix(): checksum(path.read_bytes())
        for path in folder.rglob("*")
        if path.suffix in _KNOWLEDGE_SUFFIXES
        and path.relative_to(folder).parts[0] not in _NOT_KNOWLEDGE
    }
    return make_key(files)
