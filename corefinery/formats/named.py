"""Corpora that a name stands for."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import get_args
from urllib.request import getproxies

from corefinery import data
from corefinery.core.document import Record, Split
from corefinery.core.errors import CorefineryError
from corefinery.formats.inputs import Outcome
from corefinery.formats.options import DEFAULT_OPTIONS, ReadOptions
from corefinery.formats.sources.downloads import DOWNLOADS, fetch_corpus
from corefinery.formats.sources.locations import Entry, locate
from corefinery.formats.walking import Walker

logger = logging.getLogger(__name__)

NAMES = ("sample", "reuters-21578", *DOWNLOADS)
SAMPLE_FOLDER = data.FOLDER / "sample"


def read_named(name: str, walker: Walker) -> Iterator[Outcome]:
    """Read a corpus by its name.

    Read options describe the user's own files, so they do not apply here.
    """
    walker = replace(walker, options=DEFAULT_OPTIONS)
    if name == "reuters-21578":
        yield from _read_reuters(replace(walker, options=ReadOptions(format="reuters-nltk")))
    elif name == "sample":
        yield from walker.read(locate(str(SAMPLE_FOLDER / "raw")))
        yield from _read_splits(SAMPLE_FOLDER / "annotated", walker)
    else:
        yield from _read_splits(fetch_corpus(name), walker)


def _read_splits(folder: Path, walker: Walker) -> Iterator[Outcome]:
    for split in get_args(Split):
        if (folder / split).is_dir():
            for outcome in walker.read(locate(str(folder / split))):
                yield replace(outcome, split=split) if isinstance(outcome, Record) else outcome


def _read_reuters(walker: Walker) -> Iterator[Outcome]:
    path = find_reuters()
    listings = locate(str(path) if path.is_dir() else f"zip://reuters::file://{path}")
    yield from walker.read([entry for entry in listing if _is_story(entry)] for listing in listings)


def _is_story(entry: Entry) -> bool:
    return entry.name.startswith(("training/", "test/"))


def find_reuters() -> Path:
    """NLTK's folder or archive, downloaded if need be."""
    return _search_for_reuters() or _download_reuters()


def _search_for_reuters() -> Path | None:
    corpora = (Path(folder).expanduser().absolute() / "corpora" for folder in _nltk_folders())
    paths = (folder / name for folder in corpora for name in ("reuters", "reuters.zip"))
    return next((path for path in paths if path.exists()), None)


def _nltk_folders() -> Iterator[str]:
    """NLTK's first choices come before its import, which takes longer than reading the corpus."""
    yield from filter(None, os.environ.get("NLTK_DATA", "").split(os.pathsep))
    yield "~/nltk_data"
    import nltk

    yield from nltk.data.path


def _download_reuters() -> Path:
    import nltk

    logger.warning("Downloading Reuters-21578 through NLTK. It may be used for research only.")
    with redirect_stdout(sys.stderr):
        nltk.download("reuters", quiet=True)
    if path := _search_for_reuters():
        return path
    if "https" in getproxies():
        raise CorefineryError(
            "reuters-21578: NLTK could not download it through your proxy. It uses one only with "
            "NLTK_ALLOW_PROXIED_URLOPEN=1, so set that if you trust the proxy; or else set "
            "NLTK_DATA to a folder that holds corpora/reuters.zip"
        )
    raise CorefineryError(
        "reuters-21578: NLTK could not download it. Run `python -m nltk.downloader reuters` where "
        "there is a network, and set NLTK_DATA to the folder that holds corpora/reuters.zip"
    )
