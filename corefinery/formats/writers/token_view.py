"""A record as token formats need it: sentences of tokens, and mentions as runs of them."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise

from corefinery.core.document import AnnotatedMention, Clusters, Document, Record, Span

_TOKEN = re.compile(
    r"(?:[^\W\d_]\.){2,}|\b(?:Mrs?|Ms|Dr|Prof|St|[A-Z])\.|\d+(?:[.,:]\d+)+|['’][sS]\b"
    r"|\w+(?:(?:[-&]|['’](?![sS]\b))\w+)*|[.!?]+|-+|\S"
)
_SENTENCE_END = re.compile(r"[.!?]+")
_CLOSERS = frozenset("\"'”’)]")
_LONGEST_SENTENCE = 200


@dataclass(frozen=True, slots=True)
class TokenMention:
    entity: int
    parts: tuple[range, ...]
    """One run of tokens, or several for a discontinuous mention."""
    head: int | None
    entity_type: str

    @property
    def first(self) -> int:
        return self.parts[0][0]

    @property
    def last(self) -> int:
        return self.parts[-1][-1]


class TokenView:
    """Uses the document's own tokens where it has them. Counts what does not fit in `losses`."""

    def __init__(self, record: Record, losses: Counter[str]) -> None:
        document = record.document
        clusters = record.annotation.clusters if record.annotation else ()
        sentences = document.sentences or _tokenize(document, clusters)
        self.tokens = list(chain.from_iterable(sentences))
        self.words = [document.text[start:end] for start, end in self.tokens]
        bounds = accumulate(map(len, sentences), initial=0)
        self.sentences = [range(first, after) for first, after in pairwise(bounds)]
        self._starts = [token.start for token in self.tokens]
        self._ends = [token.end for token in self.tokens]
        self.speakers = _speakers(document, [self._starts[s[0]] for s in self.sentences])
        placed = (
            self._place(mention, entity, document.text, losses)
            for entity, cluster in enumerate(clusters)
            for mention in cluster
        )
        self.mentions = sorted(filter(None, placed), key=lambda m: (m.first, -m.last))
        """The mentions in order of their start, the longer first."""

    def _covering(self, start: int, end: int) -> range:
        return range(bisect_right(self._ends, start), bisect_left(self._starts, end))

    def _place(
        self, mention: AnnotatedMention, entity: int, text: str, losses: Counter[str]
    ) -> TokenMention | None:
        spans = mention.parts or (Span(mention.start, mention.end),)
        parts = tuple(filter(None, (self._covering(*span) for span in spans)))
        if not parts:
            losses["mentions without a word"] += 1
            return None
        start, end = self._starts[parts[0][0]], self._ends[parts[-1][-1]]
        if text[start:end] != text[mention.start : mention.end].strip():
            losses["mention edges inside a token, moved to its edge"] += 1
        heads = self._covering(*mention.head) if mention.head else range(0)
        head = heads[-1] if heads and any(heads[-1] in part for part in parts) else None
        return TokenMention(entity, parts, head, mention.entity_type)


def without_crossings(mentions: Iterable[TokenMention], losses: Counter[str]) -> list[TokenMention]:
    """Brackets cannot show two mentions of one entity that overlap without nesting."""
    kept = []
    open_ends: dict[int, list[int]] = {}
    for mention in mentions:
        ends = open_ends.setdefault(mention.entity, [])
        while ends and ends[-1] < mention.first:
            ends.pop()
        if ends and ends[-1] < mention.last:
            losses["mentions that cross another of their entity"] += 1
        else:
            ends.append(mention.last)
            kept.append(mention)
    return kept


def _speakers(document: Document, sentence_starts: list[int]) -> list[str]:
    turns = sorted(document.turns)
    ends = [turn.end for turn in turns]
    found = ((start, bisect_right(ends, start)) for start in sentence_starts)
    return [turns[n].speaker if n < len(turns) and turns[n].start <= s else "" for s, n in found]


def _tokenize(document: Document, clusters: Clusters) -> list[tuple[Span, ...]]:
    """A plain tokenization in which every mention is whole tokens of one sentence."""
    text = document.text
    mentions = list(chain.from_iterable(clusters))
    spans = [span for m in mentions for span in (Span(m.start, m.end), m.head, *m.parts) if span]
    breaks = sorted({*document.breaks, *(edge for turn in document.turns for edge in turn[:2])})
    edges = sorted({0, len(text), *breaks, *chain.from_iterable(spans)})
    tokens = [Span(*m.span()) for a, b in pairwise(edges) for m in _TOKEN.finditer(text, a, b)]
    if not tokens:
        return []
    upcoming = sorted((Span(m.start, m.end) for m in mentions), reverse=True)
    sentences = [[tokens[0]]]
    reach, has_ended = 0, False
    for previous, token in pairwise(tokens):
        while upcoming and upcoming[-1].start < previous.end:
            reach = max(reach, upcoming.pop().end)
        word, gap = text[slice(*previous)], text[previous.end : token.start]
        has_ended = bool(_SENTENCE_END.fullmatch(word)) or (has_ended and word in _CLOSERS)
        is_boundary = (
            (has_ended and gap and not text[token.start].islower())
            or gap.count("\n") > 1
            or bisect_left(breaks, previous.end) < bisect_right(breaks, token.start)
            or len(sentences[-1]) >= _LONGEST_SENTENCE
        )
        if is_boundary and reach <= token.start:
            sentences.append([])
        sentences[-1].append(token)
    return [tuple(sentence) for sentence in sentences]
