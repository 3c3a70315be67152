"""How a run names its sources."""

from pathlib import Path

from corefinery.formats.named import NAMES
from corefinery.storage.manifests import Manifest


def source_name(source: str) -> str:
    """The same string for the same source, whatever the working folder."""
    if source in NAMES or source == "-" or "://" in source:
        return source
    return str(Path(source).expanduser().resolve())


def short_name(source: str) -> str:
    return source.rstrip("/").rpartition("/")[2]


def data_label(source: str, annotated: Manifest) -> str:
    """How a model records its training data: by name and content, with no path."""
    return f"{short_name(source)} ({content_tag(annotated)})"


def content_tag(annotated: Manifest) -> str:
    return f"content {annotated.details['labels'][:12]}"
