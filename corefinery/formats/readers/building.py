"""What readers share: text from tokens, clusters from brackets, and XML without DTDs."""

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Generic, TypeVar
from xml.etree import ElementTree

from corefinery.core.document import AnnotatedMention, Clusters, Document, Span, Turn, Word
from corefinery.formats.inputs import InputFile, MalformedError

PARAGRAPH_GAP = "\n\n"
PENN_ESCAPES = {
    "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}",
    "/.": ".", "/?": "?", "/-": "-",
}  # fmt: skip

Opening = TypeVar("Opening")
# Stricter than HTML, which would also read the `&not` of `R&notes` as a reference.
REFERENCE = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,6});", re.I)


class TextBuilder:
    """Lays tokens out as a text, with a blank line at each paragraph and change of speaker."""

    def __init__(self) -> None:
        self.tokens: list[Span] = []
        self._pieces: list[str] = []
        self._length = 0
        self._sentence_starts: list[int] = []
        self._speakers: list[str] = []
        self._gap = ""
        self._gap_is_exact = True

    def start_sentence(self, speaker: str = "", *, paragraph: bool = False) -> None:
        if not self._gap_is_exact and (paragraph or speaker != self._speakers[-1]):
            self._gap = PARAGRAPH_GAP
        self._sentence_starts.append(len(self.tokens))
        self._speakers.append(speaker)

    def add(self, word: str, gap: str = " ") -> None:
        """Append a token, and note what separates it from the next."""
        start = self._length + len(self._gap)
        self._length = start + len(word)
        self._pieces += (self._gap, word)
        self.tokens.append(Span(start, self._length))
        self._gap, self._gap_is_exact = gap, False

    def set_exact_gap(self, gap: str) -> None:
        """Use the white space that the source states before the next token or the end."""
        self._gap, self._gap_is_exact = gap, True

    def mention(self, first: int, last: int) -> AnnotatedMention:
        return AnnotatedMention(self.tokens[first].start, self.tokens[last].end)

    def document(
        self, document_id: str, genre: str = "", syntax: tuple[Word, ...] | None = None
    ) -> Document:
        sentences: list[tuple[Span, ...]] = []
        turns: list[Turn] = []
        previous_speaker = ""
        ends = [*self._sentence_starts[1:], len(self.tokens)]
        for first, after, speaker in zip(self._sentence_starts, ends, self._speakers, strict=False):
            if first == after:
                continue
            sentences.append(tuple(self.tokens[first:after]))
            if speaker:
                continues = speaker == previous_speaker
                start = turns.pop().start if continues else self.tokens[first].start
                turns.append(Turn(start, self.tokens[after - 1].end, speaker))
            previous_speaker = speaker
        text = "".join(self._pieces) + (self._gap if self._gap_is_exact else "")
        return Document(document_id, text, tuple(sentences), tuple(turns), (), syntax, genre)


@dataclass
class OpenBrackets(Generic[Opening]):
    """Mentions that are not yet closed: a stack a label, since a chain can nest in itself."""

    _stacks: dict[str, list[tuple[Opening, int]]] = field(default_factory=dict)

    def open(self, label: str, opening: Opening, line: int) -> None:
        self._stacks.setdefault(label, []).append((opening, line))

    def close(self, label: str, line: int) -> Opening:
        if not self._stacks.get(label):
            raise MalformedError(f"a mention of entity {label} closes but was never opened", line)
        return self._stacks[label].pop()[0]

    def check_all_closed(self) -> None:
        for label, stack in self._stacks.items():
            if stack:
                reason = f"a mention of entity {label} opens but is never closed"
                raise MalformedError(reason, stack[0][1])


def as_clusters(chains: Iterable[Iterable[AnnotatedMention]]) -> Clusters:
    """Keep the order of the chains and their repeated spans, and sort the mentions of each."""
    clusters = (tuple(sorted(chain, key=lambda m: (m.start, -m.end))) for chain in chains)
    return tuple(cluster for cluster in clusters if cluster)


def unescape(text: str) -> str:
    return REFERENCE.sub(lambda reference: html.unescape(reference[0]), text)


def parse_xml(file: InputFile) -> ElementTree.Element:
    """Parse bytes, so that the file's own declaration names its encoding."""
    data = file.data().lstrip()
    if b"<!ENTITY" in data:
        raise MalformedError("declares XML entities, which are never expanded; remove the DTD")
    try:
        return ElementTree.fromstring(data)
    except ElementTree.ParseError as error:
        raise MalformedError(f"is not well-formed XML: {error}", error.position[0]) from None
    except (LookupError, ValueError) as error:
        raise MalformedError(f"declares an encoding that cannot be read: {error}") from None
