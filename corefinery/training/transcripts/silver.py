"""Model-labelled utterances from unannotated written text.

Its punctuation shows the parser and the written detector what a transcript hides, so their labels
teach the network more than its own could.
"""

import random
from collections.abc import Iterable, Iterator
from itertools import pairwise

from corefinery.appositions.spoken.candidates import Pair
from corefinery.appositions.written.detector import WrittenDetector
from corefinery.core.parse import Parse
from corefinery.training.transcripts.reference import speak_sentence
from corefinery.training.transcripts.utterance import Utterance

_MIN_CONFIDENCE = 0.35
"""The least confidence of a label.

A sentence with a more doubtful apposition is no good example of either kind.
"""
_PLAIN_SHARE = 0.3
"""Of the sentences without an apposition, this share is kept."""
_MIN_TOKENS, _MAX_TOKENS = 6, 45
_MAX_NUMBER_SHARE = 0.12
_MAX_ACRONYM_LETTERS = 5


def label_corpus(parses: Iterable[Parse], detector: WrittenDetector) -> Iterator[Utterance]:
    """Each distinct sentence of prose that has an apposition, and a sample of the others."""
    draw, seen = random.Random(0), set()
    for parse in parses:
        found = detector.find(parse)
        for first, after in pairwise(parse.sentence_bounds.tolist()):
            if not _is_prose(parse, first, after):
                continue
            own = [each for each in found if first <= each.head_first < after]
            is_sure = all(each.confidence >= _MIN_CONFIDENCE for each in own)
            is_wanted = is_sure if own else draw.random() <= _PLAIN_SHARE
            if is_wanted and (text := " ".join(parse.words[first:after])) not in seen:
                seen.add(text)
                pairs = [
                    Pair((a.head_first, a.head_after), (a.attribute_first, a.attribute_after))
                    for a in own
                ]
                if (utterance := speak_sentence(parse, first, after, pairs)).words:
                    yield utterance


def _is_prose(parse: Parse, first: int, after: int) -> bool:
    """Whether a sentence might be read aloud, unlike tables, headlines in capitals and markup."""
    words = parse.words[first:after]
    numbers = sum(any(map(str.isdigit, word)) for word in words)
    return (
        _MIN_TOKENS <= len(words) <= _MAX_TOKENS
        and numbers <= _MAX_NUMBER_SHARE * len(words)
        and any(tag in ("VERB", "AUX") for tag in parse.upos[first:after])
        and not any("<" in w or (w.isupper() and len(w) > _MAX_ACRONYM_LETTERS) for w in words)
    )
