"""A text together with what the caller already knows about it."""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import pairwise
from typing import Self, get_args

from corefinery.core.document import AnnotatedMention, Annotation, Document, Record, Span, Turn
from corefinery.core.errors import CorefineryError
from corefinery.core.markup import Markup, guess_markup

TURN_GAP = "\n\n"


@dataclass(frozen=True, slots=True)
class Input:
    """One document. Every span is `(start, end)` in code points of `text`, the end exclusive."""

    text: str
    _: KW_ONLY
    id: str = ""
    speakers: Sequence[tuple[int, int, str]] = ()
    """Who says which stretch of the text, as `(start, end, speaker)`."""
    tokens: Sequence[Sequence[tuple[int, int]]] | None = None
    """The spans of each sentence's tokens. None leaves them to the parser."""
    mentions: Sequence[tuple[int, int]] | None = None
    """The only spans to link. None leaves them to the model."""
    format: Markup | None = None
    """`plain`, `markdown`, `mdx` or `html`. None takes it for plain unless it clearly is not."""

    def __post_init__(self) -> None:
        # Copies, since an iterator could be read only once and a list may change.
        object.__setattr__(self, "speakers", tuple(map(tuple, self.speakers)))
        if self.tokens is not None:
            object.__setattr__(self, "tokens", tuple(tuple(map(tuple, s)) for s in self.tokens))
        if self.mentions is not None:
            object.__setattr__(self, "mentions", tuple(map(tuple, self.mentions)))
        # Converting here reports a wrong span where it was made, not later inside a batch.
        as_record(self)

    @classmethod
    def from_turns(cls, turns: Iterable[tuple[str, str]], *, id: str = "") -> Self:
        """Lay out a conversation of `(speaker, utterance)` pairs, with blank lines between."""
        utterances, speakers, start = [], [], 0
        for speaker, utterance in turns:
            if utterance:
                utterances.append(utterance)
                speakers.append((start, start + len(utterance), speaker))
                start += len(utterance) + len(TURN_GAP)
        return cls(TURN_GAP.join(utterances), id=id, speakers=tuple(speakers))

    @classmethod
    def from_tokens(
        cls,
        sentences: Iterable[Sequence[str]],
        *,
        id: str = "",
        speakers: Sequence[str] | None = None,
        mentions: Iterable[tuple[int, int]] | None = None,
    ) -> Self:
        """Lay out tokenized sentences, with one space between tokens.

        `speakers` has one name a sentence. `mentions` are slices of the whole document's tokens.
        """
        text, spans = _lay_out(sentences)
        if speakers is not None and len(speakers) != len(spans):
            raise CorefineryError(
                f"{len(speakers)} speakers for {len(spans)} sentences; give one name a sentence."
            )
        spoken = zip(spans, speakers or (), strict=False)
        turns = tuple((s[0].start, s[-1].end, speaker) for s, speaker in spoken if s and speaker)
        given = None
        if mentions is not None:
            tokens = [token for sentence in spans for token in sentence]
            slices = (_span("mention", bounds, len(tokens), "tokens") for bounds in mentions)
            given = [(tokens[first].start, tokens[after - 1].end) for first, after in slices]
        return cls(text, id=id, speakers=turns, tokens=spans, mentions=given)


def as_record(item: str | Input, format: Markup | None = None) -> Record:
    """Check an input and convert it. Given mentions become an annotation of singletons.

    `format` is for an input that states none.
    """
    if not isinstance(item, Input):
        return as_record(Input(item, format=format))
    if not isinstance(item.text, str):
        raise TypeError(
            f"Expected a str, not {type(item.text).__name__}. For several texts use "
            "Resolver.pipe, and for tokens Input.from_tokens."
        )
    length = len(item.text)
    turns = sorted(Turn(*_span("turn", turn[:2], length), str(turn[2])) for turn in item.speakers)
    _check_order("turns", turns)
    sentences = annotation = None
    if item.tokens is not None:
        sentences = tuple(tuple(_span("token", t, length) for t in s) for s in item.tokens if s)
        _check_tokens(item.text, [token for sentence in sentences for token in sentence])
    if item.mentions is not None:
        spans = (_span("mention", mention, length) for mention in item.mentions)
        annotation = Annotation(tuple((AnnotatedMention(*span),) for span in spans))
    markup = _markup(item, item.format or format)
    document = Document(str(item.id), item.text, sentences, tuple(turns), markup=markup)
    return Record(document, annotation)


def _markup(item: Input, stated: Markup | None) -> Markup:
    if stated is None:
        is_raw = item.tokens is None and item.mentions is None
        return guess_markup(item.text) if is_raw else "plain"
    if stated not in get_args(Markup):
        raise CorefineryError(f"Unknown format {stated!r}; use {', '.join(get_args(Markup))}.")
    return stated


def _lay_out(sentences: Iterable[Sequence[str]]) -> tuple[str, tuple[tuple[Span, ...], ...]]:
    words, spans, start = [], [], 0
    for sentence in sentences:
        if isinstance(sentence, str):
            raise TypeError('Expected lists of tokens, one a sentence: [["It", "rains", "."]].')
        tokens = []
        for word in sentence:
            tokens.append(Span(start, start + len(word)))
            words.append(word)
            start += len(word) + 1
        spans.append(tuple(tokens))
    return " ".join(words), tuple(spans)


def _span(role: str, bounds: Sequence[int], length: int, unit: str = "characters") -> Span:
    try:
        start, end = map(operator.index, bounds)
    except (TypeError, ValueError):
        raise TypeError(f"A {role} needs two integer offsets, not {bounds!r:.60}.") from None
    if not 0 <= start < end <= length:
        raise CorefineryError(
            f"The {role} ({start}, {end}) is empty or lies outside the {length} {unit}. "
            "Spans count from 0, and the end is exclusive."
        )
    return Span(start, end)


def _check_tokens(text: str, tokens: list[Span]) -> None:
    _check_order("tokens", tokens)
    for start, end in tokens:
        if text[start:end].isspace():
            raise CorefineryError(f"The token ({start}, {end}) is white space; leave it out.")


def _check_order(role: str, spans: Sequence[Span | Turn]) -> None:
    for left, right in pairwise(spans):
        if left.end > right.start:
            raise CorefineryError(f"The {role} {left[:2]} and {right[:2]} overlap or are swapped.")
