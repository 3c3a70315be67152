"""Where a parser's model lies, and what identifies it."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple


class ModelFiles(NamedTuple):
    folder: Path
    identity: str
    """The model's name and version, the same wherever it was installed from."""


def digest_files(folder: Path, files: Iterable[Path]) -> str:
    """Digest the contents of files, and their names within the folder."""
    digest = hashlib.sha256()
    for name in sorted(file.relative_to(folder).as_posix() for file in files):
        with (folder / name).open("rb") as stream:
            digest.update(name.encode() + hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:12]
