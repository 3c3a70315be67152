"""Tell transcripts from written text, and split them into words."""

import re

from corefinery.core.document import Span

CLITICS = ("n't", "'s", "'m", "'d", "'re", "'ve", "'ll")
MIN_WORDS = 6
"""The fewest words of a transcript.

A shorter text without marks may as well be a title or a query.
"""

_PUNCTUATION = re.compile(r'[?!"“”]|[,;:](?!\d)|(?<=\w\w\w)(?<!mrs)\.(?!\w)', re.I)
"""Marks that only written text has. Recognisers do write a full stop in `u. s.` and `mr.`."""
_PRONOUN_I = re.compile(r"\bI\b")
_WORD = re.compile(r"[^\W_]+(?:(?:['’]|(?<=\d)[.,](?=\d))[^\W_]+)*|(?<!\S)['’][a-zA-Z]{1,2}\b")
_SECOND_HALF = re.compile(
    rf"(?<=\w)({'|'.join(CLITICS)}|(?<=^gon)na|(?<=^wan)na|(?<=^got)ta|(?<=^can)not)$"
)


def is_speech_style(text: str) -> bool:
    """Whether a text is in one case and has no punctuation, as recognisers' raw output is."""
    if _PUNCTUATION.search(text) or len(text.split(maxsplit=MIN_WORDS)) < MIN_WORDS:
        return False
    return text.isupper() or _PRONOUN_I.sub("", text).islower()


def split_words(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """The words of `text[start:end]`, with clitics apart as treebanks have them."""
    words = []
    for word in _WORD.finditer(text, start, len(text) if end is None else end):
        if half := _SECOND_HALF.search(normalise(word[0])):
            middle = word.end() - len(half[0])
            words += [Span(word.start(), middle), Span(middle, word.end())]
        else:
            words.append(Span(*word.span()))
    return words


def normalise(word: str) -> str:
    return word.lower().replace("’", "'")
