"""Where silences end the utterances of a transcript that has no punctuation."""

from collections.abc import Sequence

import numpy as np

_LONGEST_COMMA_SECONDS = 0.85
"""A speaker may pause this long at a comma, such as the one between a name and its description."""
_SHORTEST_STOP_SECONDS = 0.3
_LONG_SENTENCE_WORDS = 50


def utterance_starts(pauses: Sequence[float]) -> list[int]:
    """The words that open an utterance, the first aside, given the silence after each word.

    A run that is too long for one sentence is cut at its longest silence, even if that is short.
    """
    seconds = np.round(np.asarray(pauses, dtype=np.float64), 3)
    starts: list[int] = (np.flatnonzero(seconds > _LONGEST_COMMA_SECONDS) + 1).tolist()
    runs = list(zip([0, *starts], [*starts, len(seconds) + 1], strict=True))
    while runs:
        first, after = runs.pop()
        inside = seconds[first : after - 1]
        if after - first > _LONG_SENTENCE_WORDS and inside.max() >= _SHORTEST_STOP_SECONDS:
            longest = np.flatnonzero(inside == inside.max())
            starts.append(cut := first + int(longest[len(longest) // 2]) + 1)
            runs += [(first, cut), (cut, after)]
    return sorted(starts)
