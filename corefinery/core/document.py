"""What readers produce: a document, and apart from it the labels that a corpus gives it.

Every offset counts code points into `Document.text`, and every end is exclusive.
"""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from corefinery.core.crawled import Repair, find_repairs
from corefinery.core.limits import SHORTEST_SYMBOL_RUN, SYMBOL_RUN
from corefinery.core.markup import Markup

Split = Literal["train", "dev", "test"]


class Span(NamedTuple):
    start: int
    end: int


class Turn(NamedTuple):
    """A stretch of text that one speaker says."""

    start: int
    end: int
    speaker: str


class WordTime(NamedTuple):
    """When a word of a transcript is said, in seconds from the start of the recording."""

    start: int
    end: int
    begins: float
    ends: float


class Word(NamedTuple):
    """One word of a corpus's own Universal Dependencies tree."""

    lemma: str
    upos: str
    xpos: str
    head: int
    """Position of the governor among the words of the whole document; -1 for a root."""
    deprel: str


@dataclass(frozen=True, slots=True)
class Document:
    """A parser's input."""

    id: str
    text: str
    sentences: tuple[tuple[Span, ...], ...] | None = None
    """Given tokens by sentence: ordered, non-empty and not overlapping. None for raw text."""
    turns: tuple[Turn, ...] = ()
    breaks: tuple[int, ...] = ()
    """Offsets that no sentence may cross, such as the end of a headline or a dateline."""
    syntax: tuple[Word, ...] | None = None
    """The corpus's own trees, one entry a given token. Parsers use them only on request."""
    genre: str = ""
    times: tuple[WordTime, ...] = ()
    """A transcript's word times. Parsers see them only as the `breaks` that long pauses make."""
    markup: Markup = "plain"
    """What `text` is written in. Only its prose is parsed."""
    is_verbatim: bool = False
    """Whether all of a plain text is parsed as it stands, because labels point into it."""

    def repairs(self) -> Iterator[Repair]:
        """Where a model is to read something other than what a plain text has."""
        if self.markup == "plain" and self.sentences is None and not self.is_verbatim:
            yield from find_repairs(self.text)

    def digest(self) -> str:
        """Identify everything that a parse can depend on, which leaves out the id and genre."""
        parts: list[object] = [self.text, self.sentences, self.turns, self.breaks, self.syntax]
        # A text keeps the digest under which earlier releases stored it, if it is parsed as it was.
        if self.markup != "plain":
            parts.append(self.markup)
        # Every run of a corpus comes here for each text, and searching all of one is slow.
        long_words = (word for word in self.text.split() if len(word) >= SHORTEST_SYMBOL_RUN)
        if self.text.isupper() or any(map(SYMBOL_RUN.search, long_words)):
            parts.append("respelt")
        if repairs := sorted(self.repairs()):
            parts.append(repairs)
        return hashlib.blake2b(json.dumps(parts).encode(), digest_size=16).hexdigest()


@dataclass(frozen=True, slots=True)
class AnnotatedMention:
    start: int
    end: int
    head: Span | None = None
    entity_type: str = ""
    """As the corpus writes it, such as `person` or `GPE`."""
    parts: tuple[Span, ...] = ()
    """The pieces of a discontinuous mention; empty for a continuous one."""


class AnnotatedApposition(NamedTuple):
    head: Span
    """The more specific phrase, wherever it stands."""
    attribute: Span


Clusters = tuple[tuple[AnnotatedMention, ...], ...]


@dataclass(frozen=True, slots=True)
class Annotation:
    """Labels: a corpus's gold ones, or a system's in a response file."""

    clusters: Clusters
    appositions: tuple[AnnotatedApposition, ...] = ()
    trees: tuple[str, ...] = ()
    """Penn brackets, one a sentence, whose leaves are the given tokens."""


@dataclass(frozen=True, slots=True)
class Record:
    """One document as a source holds it."""

    document: Document
    annotation: Annotation | None = None
    place: str = ""
    """The file, and the line or member, for messages."""
    split: Split | None = None
    """Set where the source itself has splits."""
    metadata: Mapping[str, object] = field(default_factory=dict, compare=False)
    """The user's own columns, which nothing but output depends on. See `formats.metadata`."""

    @property
    def to_parse(self) -> Document:
        return replace(self.document, is_verbatim=True) if self.annotation else self.document
