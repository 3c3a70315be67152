"""Cuts a parse into overlapping windows of word pieces."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from corefinery.core.arrays import Ints, expand_ranges
from corefinery.core.parse import Parse

_MAX_WORD_CHARACTERS = 30
"""The rest of a longer word, such as an address, is not read, so that any word fits a window."""
_TOKENS_AT_ONCE = 10_000
"""The tokenizer holds hundreds of bytes for each character that it is given."""


class Window(NamedTuple):
    """Shows the tokens from `first` on, and gives the vectors of `[own_first, own_after)`."""

    pieces: Ints
    """With the opening and closing symbols."""
    first: int
    own_first: int
    own_after: int
    piece_first: Ints
    piece_after: Ints
    """The pieces of each token from `first` up to `own_after`."""
    owners: Ints
    """The token of each piece; -1 for a symbol or a speaker's name."""


def load_tokenizer(description: bytes) -> Tokenizer:
    tokenizer = Tokenizer.from_buffer(description)
    tokenizer.no_truncation()
    tokenizer.no_padding()
    # A document that mentions `</s>` or `[SEP]` means the characters.
    tokenizer.encode_special_tokens = True
    return tokenizer


def cut_windows(parse: Parse, tokenizer: Tokenizer, max_pieces: int) -> Iterator[Window]:
    """Each token is owned by one window, in which about a fifth of a window or more precedes it."""
    if not len(parse):
        return
    opening, closing = tokenizer.encode("").ids
    pieces, piece_first, piece_after = _split(parse, tokenizer)
    owners = _owners(len(pieces), piece_first, piece_after)
    size = max_pieces - 2
    sentence_starts = np.append(0, piece_after)[parse.sentence_bounds]
    start = own_first = 0
    while own_first < len(parse):
        end = min(start + size, len(pieces))
        limit = end if end == len(pieces) else end - size // 32
        own_after = max(int(np.searchsorted(piece_after, limit, side="right")), own_first + 1)
        first = min(int(np.searchsorted(piece_first, start)), own_first)
        shown = slice(first, own_after)
        yield Window(
            np.concatenate(([opening], pieces[start:end], [closing])),
            first,
            own_first,
            own_after,
            piece_first[shown].clip(start, end - 1) - start + 1,
            piece_after[shown].clip(start + 1, end) - start + 1,
            np.concatenate(([-1], owners[start:end], [-1])),
        )
        own_first = own_after
        # The next window opens with a sentence where one starts near enough.
        latest = max(int(piece_after[own_after - 1]) - size // 6, start + 1)
        sentence_start = int(sentence_starts[np.searchsorted(sentence_starts, latest, "right") - 1])
        start = sentence_start if latest - sentence_start < size // 8 else latest


def sentence_window(words: Sequence[str], tokenizer: Tokenizer, max_pieces: int) -> Window:
    """One sentence alone. Words that do not fit borrow the last piece that does."""
    opening, closing = tokenizer.encode("").ids
    pieces, first, after = _split_tokens(words, ["", *" " * (len(words) - 1)], tokenizer)
    size = max_pieces - 2
    shown = np.concatenate(([opening], pieces[:size], [closing]))
    first, after = first.clip(max=size - 1) + 1, after.clip(max=size) + 1
    return Window(shown, 0, 0, len(words), first, after, _owners(len(shown), first, after))


def _owners(count: int, piece_first: Ints, piece_after: Ints) -> Ints:
    owners = np.full(count, -1)
    tokens, pieces = expand_ranges(piece_first, piece_after)
    owners[pieces] = tokens
    return owners


def _split(parse: Parse, tokenizer: Tokenizer) -> tuple[Ints, Ints, Ints]:
    """The document's pieces, and each token's range of them. Tokens may share a piece."""
    parse = parse.plain
    is_apart = parse.start[1:] > parse.end[:-1]
    gaps = ["", *(" " * each for each in is_apart.tolist())]
    previous = ""
    for token, speaker in zip(parse.sentence_bounds.tolist(), parse.speakers, strict=False):
        if speaker and speaker != previous:
            gaps[token] += f"{speaker[:_MAX_WORD_CHARACTERS]}: "
        previous = speaker
    # No piece runs over a space, so cutting at one changes nothing.
    spaced = np.flatnonzero(is_apart) + 1
    cuts = spaced[np.diff(spaced // _TOKENS_AT_ONCE, prepend=0) > 0].tolist()
    parts, count = [], 0
    for run in map(slice, [0, *cuts], [*cuts, None]):
        pieces, first, after = _split_tokens(parse.words[run], gaps[run], tokenizer)
        parts.append((pieces, first + count, after + count))
        count += len(pieces)
    pieces, first, after = map(np.concatenate, zip(*parts, strict=True))
    return pieces, first, after


def _split_tokens(
    tokens: Sequence[str], gaps: Sequence[str], tokenizer: Tokenizer
) -> tuple[Ints, Ints, Ints]:
    """The pieces of the tokens, each after its gap's text, and each token's range of them."""
    words = [word[:_MAX_WORD_CHARACTERS] for word in tokens]
    parts = [gap + word for gap, word in zip(gaps, words, strict=True)]
    ends = np.cumsum([len(part) for part in parts])
    starts = ends - [len(word) for word in words]
    # Lone surrogates, which the tokenizer refuses, each become one question mark.
    text = "".join(parts).encode(errors="replace").decode()
    encoding = tokenizer.encode(text, add_special_tokens=False)
    # A tokenizer may drop a token, or all of them. Such a token borrows a neighbour's piece.
    pieces = np.array(encoding.ids or tokenizer.encode("").ids[:1])
    offsets = np.array(encoding.offsets or [(0, 0)])
    first = np.searchsorted(offsets[:, 1], starts, side="right").clip(max=len(pieces) - 1)
    return pieces, first, np.maximum(np.searchsorted(offsets[:, 0], ends), first + 1)
