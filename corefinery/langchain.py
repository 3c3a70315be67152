"""A LangChain document transformer whose chunks stand alone. It needs `corefinery[langchain]`."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any

import numpy as np

from corefinery.api import Resolver, load
from corefinery.core.edits import RECOMMENDED_THRESHOLD
from corefinery.core.errors import CorefineryError
from corefinery.core.input import Input
from corefinery.core.result import Result

try:
    from langchain_core.documents import BaseDocumentTransformer, Document
    from langchain_text_splitters import TextSplitter
except ImportError as error:
    raise ImportError(
        "The LangChain transformer needs: pip install 'corefinery[langchain]'"
    ) from error

__all__ = ["CoreferenceSplitter"]


class CoreferenceSplitter(BaseDocumentTransformer):
    """Resolves each document whole, cuts it with `splitter`, and names the entities in each chunk.

    A chunk keeps its document's metadata, and gains `start_index` and `end_index`, its offsets in
    the original. A document that cannot be resolved gives a warning, and is cut unchanged.
    """

    def __init__(
        self,
        splitter: TextSplitter,
        resolver: Resolver | None = None,
        *,
        threshold: float = RECOMMENDED_THRESHOLD,
        descriptions: bool = False,
    ) -> None:
        self._splitter = splitter
        self._resolver = resolver or load()
        self._threshold = threshold
        self._descriptions = descriptions

    def transform_documents(self, documents: Sequence[Document], **kwargs: Any) -> list[Document]:
        documents = list(documents)
        results = self._resolver.pipe(map(_as_input, documents))
        pairs = zip(documents, results, strict=True)
        return [chunk for document, result in pairs for chunk in self._split(document, result)]

    def split_documents(self, documents: Sequence[Document]) -> list[Document]:
        """The same, under the name that a text splitter has for it."""
        return self.transform_documents(documents)

    def _split(self, document: Document, result: Result) -> Iterator[Document]:
        spans = _locate(result.text, self._splitter.split_text(result.text))
        chunks = result.chunks(spans, self._threshold, descriptions=self._descriptions)
        for number, chunk in enumerate(chunks):
            offsets = {"start_index": chunk.start, "end_index": chunk.end}
            yield Document(
                chunk.text,
                id=document.id and f"{document.id}#{number}",
                metadata=deepcopy(document.metadata) | offsets,
            )


def _as_input(document: Document) -> Input:
    return Input(document.page_content, id=document.id or "")


def _locate(text: str, pieces: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Find a splitter's pieces in the text, apart from white space, which splitters rejoin.

    LangChain's own `start_index` is -1 for such pieces, and wrong where overlap counts tokens.
    """
    offsets = np.flatnonzero([not character.isspace() for character in text])
    packed = "".join(text.split())
    start = end = 0
    for piece in filter(None, ("".join(piece.split()) for piece in pieces)):
        # A piece that overlaps the last one, or follows it at once, is the likeliest.
        found = packed.rfind(piece, max(start, end - len(piece) + 1), end + len(piece))
        if found < 0:
            found = packed.find(piece, end)
        if found < 0:
            found = packed.find(piece, start)
        if found < 0:
            raise CorefineryError(
                f"The splitter changed the text, so its chunk {piece[:40]!r} has no offsets. "
                "Use one that only cuts, such as RecursiveCharacterTextSplitter."
            )
        start, end = found, found + len(piece)
        yield int(offsets[start]), int(offsets[end - 1]) + 1
