"""Align a recogniser's transcript with its reference, and carry labels and pauses across."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple, cast

import numpy as np
from rapidfuzz.distance import Levenshtein

from corefinery.core.document import Document, Span, WordTime
from corefinery.core.speech_style import split_words
from corefinery.training.transcripts.style import speak
from corefinery.training.transcripts.utterance import Roles, Utterance, from_iob, pair_up, to_iob

_MAX_GAP = 3
"""The most words between a recognised HEAD and its ATTR.

Labels arrive word by word, so pairs are found again, across a few words such as "that is".
"""

_Time = tuple[float, float] | None


class Alignment(NamedTuple):
    reference: list[Utterance]
    """What was said, with the pauses that the transcript shows."""
    recognised: list[Utterance]
    """What the recogniser heard, with the reference's labels."""
    word_errors: int
    spans: list[Span]
    """Where each recognised word is written in the transcript."""


def align(reference: Sequence[Utterance], transcript: Document) -> Alignment:
    heard = _recognised_words(transcript)
    words = [word for utterance in heard for word, _, _ in utterance]
    times = [time for utterance in heard for _, time, _ in utterance]
    said = [word for utterance in reference for word in utterance.words]
    said_tags = [tag for u in reference for tag in to_iob(u.roles, len(u.words))]
    source = _match_words(said, words)
    tags = repair([None if word is None else said_tags[word] for word in source])
    time_of = dict(zip(source, times, strict=True))

    recognised = []
    for first, after in pairwise([0, *accumulate(map(len, heard))]):
        roles = cast(Roles, from_iob(tags[first:after]))
        is_wrong = [
            s is None or said[s] != w
            for s, w in zip(source[first:after], words[first:after], strict=True)
        ]
        misheard = frozenset(np.flatnonzero(is_wrong).tolist())
        pairs = pair_up(roles, _MAX_GAP)
        recognised.append(Utterance(words[first:after], pairs, roles, misheard=misheard))
    return Alignment(
        _with_pauses(reference, [time_of.get(word) for word in range(len(said))]),
        _with_pauses(recognised, times),
        Levenshtein.distance(said, words),
        [span for utterance in heard for _, _, span in utterance],
    )


def repair(tags: Sequence[str | None]) -> list[str]:
    """Label the inserted words, which are None, by the paper's four rules."""
    repaired, previous = [], "O"
    following = ["O"]
    for tag in reversed(tags):
        following.append(tag or following[-1])
    for tag, known in zip(tags, reversed(following), strict=False):
        if tag is None and known.startswith("I-"):
            tag = known
        elif tag is None:
            tag = f"I-{previous[2:]}" if "O" not in (previous, known) else "O"
        if tag.startswith("I-") and tag[2:] != previous[2:]:
            tag = f"B-{tag[2:]}"
        repaired.append(previous := tag)
    return repaired


def _match_words(said: list[str], heard: list[str]) -> list[int | None]:
    """For each recognised word, the reference word that it stands for."""
    source: list[int | None] = [None] * len(heard)
    for edit in Levenshtein.opcodes(said, heard):
        if edit.tag in ("equal", "replace"):
            source[edit.dest_start : edit.dest_end] = range(edit.src_start, edit.src_end)
    return source


def _recognised_words(transcript: Document) -> list[list[tuple[str, _Time, Span]]]:
    """The transcript in speech style, whatever case and punctuation its recogniser gave it."""
    text, utterances = transcript.text, []
    timed = [WordTime(0, 0, 0, 0), *transcript.times]
    starts = np.array([time.start for time in timed])
    for start, end in pairwise([0, *transcript.breaks, len(text)]):
        spans = split_words(text, start, end)
        written = [text[span.start : span.end] for span in spans]
        if text.isupper():
            written = [word.lower() for word in written]
        around = [timed[starts.searchsorted(span.start, "right") - 1] for span in spans]
        times = [
            (time.begins, time.ends) if span.start < time.end else None
            for span, time in zip(spans, around, strict=True)
        ]
        utterances.append([(word, times[token], spans[token]) for word, token in speak(written)])
    return list(filter(None, utterances))


def _with_pauses(utterances: Sequence[Utterance], times: list[_Time]) -> list[Utterance]:
    pauses = [
        max(after[0] - before[1], 0) if before and after else None
        for before, after in pairwise([None, *times, None])
    ]
    bounds = pairwise([0, *accumulate(len(utterance.words) for utterance in utterances)])
    return [
        replace(utterance, pauses=pauses[first : after + 1])
        for utterance, (first, after) in zip(utterances, bounds, strict=True)
    ]
