"""Find appositions in written text with the bundled forests, which need no encoder."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from corefinery import data
from corefinery.appositions.written.detector import WrittenDetector
from corefinery.core.apposition import Apposition
from corefinery.core.batches import in_batches
from corefinery.core.parse import Parse

BUNDLED_DETECTOR = data.FOLDER / "appositions"
BATCH_TOKENS = 15_000
"""Tokens a batch. Short documents are joined, since each NumPy call has a fixed cost."""
_GAP_TOKENS = 8
"""Tokens between joined documents: as far as any feature looks past the edge of a sentence."""
_GAP = Parse(
    text=" x" * _GAP_TOKENS + " ",
    start=2 * np.arange(_GAP_TOKENS) + 1,
    end=2 * np.arange(_GAP_TOKENS) + 2,
    sentence=np.arange(_GAP_TOKENS),
    lemma=["x"] * _GAP_TOKENS,
    upos=np.full(_GAP_TOKENS, "X"),
    xpos=np.full(_GAP_TOKENS, "XX"),
    head=np.full(_GAP_TOKENS, -1),
    deprel=np.full(_GAP_TOKENS, "root"),
    entity=np.full(_GAP_TOKENS, "O"),
    speakers=[""] * _GAP_TOKENS,
)
"""The filler after each document. No feature can tell it from the end of the text."""
_POSITIONS = (
    "head_first", "head_after", "head_token", "attribute_first", "attribute_after",
    "attribute_token",
)  # fmt: skip


def find_appositions(parse: Parse) -> list[Apposition]:
    """List a document's appositions in text order."""
    return bundled_detector().find(parse.plain)


@cache
def bundled_detector() -> WrittenDetector:
    return WrittenDetector.load(BUNDLED_DETECTOR)


def find_appositions_in_each(parses: Iterable[Parse]) -> Iterator[list[Apposition]]:
    """What `find_appositions` gives for each parse, reading one batch ahead."""
    plain = (parse.plain for parse in parses)
    for batch in in_batches(plain, BATCH_TOKENS, lambda parse: len(parse) + _GAP_TOKENS):
        yield from _find_together(batch)


def _find_together(parses: Sequence[Parse]) -> list[list[Apposition]]:
    firsts = _offsets([len(parse) + _GAP_TOKENS for parse in parses])
    found: list[list[Apposition]] = [[] for _ in parses]
    joined = _join([part for parse in parses for part in (parse, _GAP)])
    for apposition in bundled_detector().find(joined):
        owner = int(np.searchsorted(firsts, apposition.head_first, side="right")) - 1
        found[owner].append(_moved(apposition, -firsts[owner]))
    return found


def _offsets(lengths: list[int]) -> list[int]:
    offsets: list[int] = np.cumsum([0, *lengths[:-1]]).tolist()
    return offsets


def _join(parses: Sequence[Parse]) -> Parse:
    lengths = [len(parse) for parse in parses]
    tokens, characters, sentences = (
        np.repeat(_offsets(sizes), lengths)
        for sizes in (lengths, [len(p.text) for p in parses], [len(p.speakers) for p in parses])
    )
    names = ("start", "end", "sentence", "head", "upos", "xpos", "deprel", "entity")
    columns = {name: np.concatenate([getattr(parse, name) for parse in parses]) for name in names}
    columns["start"] += characters
    columns["end"] += characters
    columns["sentence"] += sentences
    columns["head"] += tokens * (columns["head"] >= 0)
    return Parse(
        text="".join(parse.text for parse in parses),
        lemma=[lemma for parse in parses for lemma in parse.lemma],
        speakers=[speaker for parse in parses for speaker in parse.speakers],
        prose=None,
        **columns,
    )


def _moved(apposition: Apposition, by: int) -> Apposition:
    return replace(apposition, **{name: getattr(apposition, name) + by for name in _POSITIONS})
