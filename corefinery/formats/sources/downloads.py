"""Fetch GUM, OntoGUM and LitBank from pinned commits into the user's cache, split by split."""

import logging
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import get_args

from corefinery.core.document import Split
from corefinery.core.errors import CorefineryError
from corefinery.core.model_files import cache_folder

logger = logging.getLogger(__name__)

HOST = "https://raw.githubusercontent.com"
_GUM = "amir-zeldes/gum/72ce5ac14978a324c2fd18d49484e65292cbe316"
_LITBANK = "dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8"
_LITBANK_FOLD = (
    "dbamman/lrec2020-coref/a0989939aa00d490555c0e969afe4f2d5c9eacb5/data/litbank_tenfold_splits/0"
)
_GUM_LICENCE = (
    "The annotations are CC BY 4.0. The texts keep their own licences, some of them "
    "non-commercial: see the repository's licence file."
)
_THREADS = 4
_TIMEOUT_SECONDS = 30

Listing = Iterator[tuple[str, str]]
"""Each document's split and name."""


@dataclass(frozen=True)
class Download:
    repository: str
    """Owner, name and commit."""
    files: tuple[str, ...]
    """A document's paths in the repository, with `{}` for its name."""
    list_documents: Callable[[Path], Listing]
    licence: str


def _gum_documents(folder: Path) -> Listing:
    """List GUM's files.

    Reddit's documents are left out, because the repository has blanks for their words.
    """
    splits = _fetch(f"{_GUM}/splits.md", folder).read_text(encoding="utf-8")
    for section in splits.split("## ")[1:]:
        split = section.split()[0]
        if split in get_args(Split):
            yield from ((split, name) for name in re.findall(r"GUM_(?!reddit)\w+", section))


def _litbank_documents(folder: Path) -> Listing:
    for split in get_args(Split):
        ids = _fetch(f"{_LITBANK_FOLD}/{split}.ids", folder).read_text(encoding="utf-8")
        yield from ((split, name) for name in re.findall(r"([\w-]+)\.tsv", ids))


DOWNLOADS = {
    "gum": Download(_GUM, ("dep/{}.conllu", "const/{}.ptb"), _gum_documents, _GUM_LICENCE),
    "ontogum": Download(_GUM, ("coref/ontogum/conllu/{}.conllu",), _gum_documents, _GUM_LICENCE),
    "litbank": Download(
        _LITBANK, ("coref/conll/{}.conll",), _litbank_documents, "It is licensed CC BY 4.0."
    ),
}


def fetch_corpus(name: str) -> Path:
    """The folder of the corpus's splits. An interrupted download goes on where it stopped."""
    download = DOWNLOADS[name]
    repository, _, commit = download.repository.rpartition("/")
    folder = cache_folder() / "corpora" / f"{name}-{commit[:12]}"
    complete = folder / "complete"
    if complete.exists():
        return folder
    logger.warning("Downloading %s from github.com/%s. %s", name, repository, download.licence)
    try:
        _fetch_documents(download, folder)
    except OSError as error:
        wanted = " and ".join(str(PurePosixPath(path).parent) for path in download.files)
        raise CorefineryError(
            f"{name}: the download failed ({_short_cause(error)}). Try again, or copy {wanted} "
            f"from github.com/{repository} and pass that folder in place of the name; "
            "subfolders train/, dev/ and test/ keep a split."
        ) from None
    complete.touch()
    return folder


def _fetch_documents(download: Download, folder: Path) -> None:
    wanted = [
        (f"{download.repository}/{path.format(document)}", folder / split)
        for split, document in download.list_documents(folder)
        for path in download.files
    ]
    if not wanted:
        raise OSError("the list of documents is empty")
    with ThreadPoolExecutor(_THREADS) as threads:
        list(threads.map(lambda job: _fetch(*job), wanted))


def _fetch(path: str, folder: Path) -> Path:
    import pooch

    pooch.get_logger().setLevel(logging.WARNING)
    folder.mkdir(parents=True, exist_ok=True)
    downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
    name = PurePosixPath(path).name
    return Path(pooch.retrieve(f"{HOST}/{path}", None, name, folder, downloader=downloader))


def _short_cause(error: OSError) -> str:
    """The HTTP client's own messages run to several lines."""
    response = getattr(error, "response", None)
    if response is not None:
        return f"HTTP {response.status_code}"
    return "no connection" if hasattr(error, "request") else error.strerror or str(error)
