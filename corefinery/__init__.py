"""Coreference resolution for whole corpora.

The names in `__all__` are the library's public interface. Importing them loads no model and no
heavy dependency.
"""

from corefinery.api import Resolver, load
from corefinery.core.chunks import Chunk
from corefinery.core.edits import RECOMMENDED_THRESHOLD, Edit, Replacement, original_span
from corefinery.core.errors import CorefineryError
from corefinery.core.input import Input
from corefinery.core.result import (
    Apposition,
    Cluster,
    Mention,
    Phrase,
    Quote,
    Result,
)
from corefinery.workspace_tables import open_tables

__all__ = [
    "RECOMMENDED_THRESHOLD",
    "Apposition",
    "Chunk",
    "Cluster",
    "CorefineryError",
    "Edit",
    "Input",
    "Mention",
    "Phrase",
    "Quote",
    "Replacement",
    "Resolver",
    "Result",
    "load",
    "open_tables",
    "original_span",
]
