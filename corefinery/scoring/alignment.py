"""Put a key and a response on one scale of offsets, whatever their formats did to the text."""

import re
from dataclasses import dataclass, replace

import numpy as np

from corefinery.core.arrays import Ints, prefix_counts
from corefinery.core.document import AnnotatedMention, Clusters, Document, Span
from corefinery.core.errors import CorefineryError

_PLAIN_FORMS = {
    "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}",
    "``": '"', "''": '"', "“": '"', "”": '"', "`": "'", "‘": "'", "’": "'",
}  # fmt: skip
_ESCAPE = re.compile("|".join(map(re.escape, _PLAIN_FORMS)))
_REMEDY = "Make the response from the key's own text."
_WORDS_NAMED = 3


@dataclass(frozen=True, eq=False)
class Scale:
    """Where each offset of one document lies on the common scale, as a start and as an end."""

    starts: Ints
    ends: Ints

    def span(self, start: int, end: int) -> Span:
        return Span(int(self.starts[start]), int(self.ends[end]))

    def clusters(self, clusters: Clusters) -> Clusters:
        return tuple(tuple(map(self._mention, cluster)) for cluster in clusters)

    def _mention(self, mention: AnnotatedMention) -> AnnotatedMention:
        start, end = self.span(mention.start, mention.end)
        head = mention.head and self.span(*mention.head)
        parts = tuple(self.span(*part) for part in mention.parts)
        return replace(mention, start=start, end=end, head=head, parts=parts)


@dataclass(frozen=True, eq=False)
class Alignment:
    key: Scale
    response: Scale
    warning: str = ""


def given_tokens(document: Document) -> list[Span]:
    return [token for sentence in document.sentences or () for token in sentence]


def align(key: Document, response: Document) -> Alignment:
    """Align by characters, ignoring spacing, or else by the positions of given tokens."""
    for spell in (str, _plain):
        texts = spell(key.text), spell(response.text)
        if _squeezed(texts[0]) == _squeezed(texts[1]):
            return Alignment(_character_scale(texts[0]), _character_scale(texts[1]))
    words, other_words = (
        [document.text[start:end] for start, end in given_tokens(document)]
        for document in (key, response)
    )
    if not words or not other_words:
        raise CorefineryError(f"document {key.id}: {_text_difference(key, response)}. {_REMEDY}")
    warning = _check_words(key.id, words, other_words)
    return Alignment(_token_scale(key), _token_scale(response), warning)


def _plain(text: str) -> str:
    """Undo treebank escapes and typographic quotes. Padding keeps every offset in place."""
    return _ESCAPE.sub(lambda found: _PLAIN_FORMS[found[0]].ljust(len(found[0])), text)


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _character_scale(text: str) -> Scale:
    is_space = np.fromiter(map(str.isspace, text), dtype=np.bool_, count=len(text))
    positions = prefix_counts(~is_space)
    return Scale(positions, positions)


def _token_scale(document: Document) -> Scale:
    starts, ends = np.array(given_tokens(document)).T
    offsets = np.arange(len(document.text) + 1)
    return Scale(np.searchsorted(ends, offsets, side="right"), np.searchsorted(starts, offsets))


def _text_difference(key: Document, response: Document) -> str:
    texts = _plain(key.text), _plain(response.text)
    pairs = zip(*map(_squeezed, texts), strict=False)
    agreeing = next((n for n, (one, other) in enumerate(pairs) if one != other), None)
    if agreeing is None:
        agreeing = min(len(_squeezed(text)) for text in texts)
    here, there = (
        int(np.searchsorted(_character_scale(text).starts, agreeing, side="right")) - 1
        for text in texts
    )
    expected, found = key.text[here : here + 20], response.text[there : there + 20]
    return f"at character {here} the key has {expected!r} and the response {found!r}"


def _check_words(document_id: str, key: list[str], response: list[str]) -> str:
    """Refuse tokens that do not correspond one to one; describe those that are only respelled."""
    pairs = enumerate(zip(key, response, strict=False))
    differing = [position for position, (one, other) in pairs if one != other]
    examples = [
        f"token {n + 1} is {key[n]!r} in the key and {response[n]!r} in the response"
        for n in differing[:_WORDS_NAMED]
    ]
    if len(key) != len(response):
        longer = max(key, response, key=len)
        shared = min(len(key), len(response))
        first = (
            examples[0] if examples else f"one stops before token {shared + 1}, {longer[shared]!r}"
        )
        raise CorefineryError(
            f"document {document_id}: the key has {len(key)} tokens and the response "
            f"{len(response)}; {first}. {_REMEDY}"
        )
    if not differing:
        return ""
    is_out_of_step = len(differing) > len(key) / 2 or _is_shifted(key, response, set(differing))
    if is_out_of_step and not (_are_placeholders(key) or _are_placeholders(response)):
        raise CorefineryError(
            f"document {document_id}: the tokens do not correspond; {examples[0]}. {_REMEDY}"
        )
    return (
        f"document {document_id}: scored by token position, though {len(differing)} of "
        f"{len(key)} words differ ({'; '.join(examples)})"
    )


def _are_placeholders(words: list[str]) -> bool:
    """Files shared without their licensed text have one mark, such as `[WORD]`, for every word."""
    return len(words) > 1 and len(set(words)) == 1


def _is_shifted(key: list[str], response: list[str], differing: set[int]) -> bool:
    """A token lost in one place and another added later leave the words between out of step."""
    return any(
        key[n] == response[n + 1] or key[n + 1] == response[n]
        for n in differing
        if n + 1 in differing
    )
