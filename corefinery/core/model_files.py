"""Where parsers' models are kept, and what identifies a folder of them."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    """The user's folder for downloads."""
    return Path(os.environ.get("COREFINERY_CACHE") or user_cache_path("corefinery"))


def digest_files(folder: Path, paths: Iterable[Path]) -> str:
    """Digest the contents of the files among the paths, and their names within the folder."""
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(folder).as_posix() for path in paths if path.is_file()):
        with (folder / name).open("rb") as stream:
            digest.update(name.encode() + hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:12]


def first_line(error: Exception) -> str:
    """Enough of another library's error for a message of one or two lines."""
    return str(error).strip().partition("\n")[0][:200] or type(error).__name__
