"""Everything that is the same for every model: limits, batches, failures, markup, given trees."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from threading import Lock

import numpy as np

from corefinery.core.batches import in_batches
from corefinery.core.document import Document, Word
from corefinery.core.errors import CorefineryError, Failure
from corefinery.core.limits import MAX_DOCUMENT_CHARACTERS, MAX_SENTENCE_TOKENS
from corefinery.core.parse import Parse
from corefinery.parsing.analysis import Analysis
from corefinery.parsing.markup.extraction import (
    extract_prose,
    plain_document,
    repaired_prose,
    source_parse,
)
from corefinery.parsing.passages import Passage, cut_passages
from corefinery.parsing.transcripts.backend import is_transcript, parse_transcript

BATCH_CHARACTERS = 30_000
# Counting each document as at least this long keeps a stream of empty ones from piling up.
_SMALLEST_DOCUMENT = 50
# Models keep caches that are not safe to share between threads.
_MODEL_LOCK = Lock()

Backend = Callable[[Sequence[Passage]], list[Analysis]]
"""A model with its adapter: one analysis a passage, in Universal Dependencies."""


@dataclass(frozen=True)
class Parser:
    """Parses written documents with one model, and transcripts with the bundled network."""

    backend: Backend
    keep_trees: bool = False
    batch_characters: int = BATCH_CHARACTERS

    def parse(self, documents: Iterable[Document]) -> Iterator[Parse | Failure]:
        """Yield one result a document, in order, reading one batch ahead."""
        for batch in in_batches(documents, self.batch_characters, _document_size):
            refusals = [_find_refusal(document) for document in batch]
            accepted = [doc for doc, refusal in zip(batch, refusals, strict=True) if not refusal]
            results = iter(self._parse_or_fail(accepted))
            for document, refusal in zip(batch, refusals, strict=True):
                yield Failure(document.id, "", refusal) if refusal else next(results)

    def _parse_or_fail(self, documents: Sequence[Document]) -> list[Parse | Failure]:
        try:
            return list(self._parse_together(documents))
        except CorefineryError:
            raise
        except Exception as error:
            # A model can raise anything. Only the document that causes it should be lost.
            if len(documents) > 1:
                return [result for one in documents for result in self._parse_or_fail([one])]
            reason = f"the parser failed on it ({type(error).__name__}: {error})"
            return [Failure(documents[0].id, "", reason)]

    def _parse_together(self, documents: Sequence[Document]) -> Iterator[Parse]:
        proses = [extract_prose(d.text, d.markup) or repaired_prose(d) for d in documents]
        plain = [plain_document(d, p) if p else d for d, p in zip(documents, proses, strict=True)]
        for document, prose, parse in zip(documents, proses, self._parse_plain(plain), strict=True):
            yield source_parse(parse, document.text, prose) if prose else parse

    def _parse_plain(self, documents: Sequence[Document]) -> Iterator[Parse]:
        analyses = [parse_transcript(d) if is_transcript(d) else Analysis() for d in documents]
        passages = (
            (analysis, passage)
            for analysis, document in zip(analyses, documents, strict=True)
            if not is_transcript(document)
            for passage in cut_passages(_without_shouting(document))
        )
        for batch in in_batches(passages, 2 * self.batch_characters, lambda p: len(p[1].text)):
            with _MODEL_LOCK:
                parts = self.backend([passage for _, passage in batch])
            for (analysis, _), part in zip(batch, parts, strict=True):
                analysis.extend(part)
        for document, analysis in zip(documents, analyses, strict=True):
            if self.keep_trees and document.syntax:
                analysis = _with_trees(analysis, document.syntax)
            yield analysis.to_parse(document.text, document.turns)


def _without_shouting(document: Document) -> Document:
    """Models take words in capitals for names, and parse lower case far better."""
    if not document.text.isupper():
        return document
    # Its lower case alone has two characters, which would move the offsets.
    return replace(document, text=document.text.replace("İ", "I").lower())


def _document_size(document: Document) -> int:
    return max(len(document.text), _SMALLEST_DOCUMENT)


def _find_refusal(document: Document) -> str:
    """Name the limit that the document is past, if any."""
    if len(document.text) > MAX_DOCUMENT_CHARACTERS:
        return (
            f"it has {len(document.text):,} characters, and the limit is "
            f"{MAX_DOCUMENT_CHARACTERS:,}; split it into several documents"
        )
    for number, sentence in enumerate(document.sentences or (), start=1):
        if len(sentence) > MAX_SENTENCE_TOKENS:
            return (
                f"its sentence {number} has {len(sentence):,} tokens, and the limit is "
                f"{MAX_SENTENCE_TOKENS:,}; split that sentence"
            )
    return ""


def _with_trees(analysis: Analysis, syntax: Sequence[Word]) -> Analysis:
    """Put the corpus's trees in place of the model's, which fills the columns left blank."""
    columns = {
        name: [
            predicted if getattr(word, name) in ("", "_") else getattr(word, name)
            for word, predicted in zip(syntax, getattr(analysis, name), strict=True)
        ]
        for name in Word._fields
    }
    _check_acyclic(columns["head"])
    return replace(analysis, **columns)


def _check_acyclic(heads: list[int]) -> None:
    ancestor = np.array([*heads, -1])
    for _ in range(len(heads).bit_length()):
        ancestor = ancestor[ancestor]
    if (ancestor >= 0).any():
        raise ValueError("the corpus's own dependency tree has a cycle")
