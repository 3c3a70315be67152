"""Scores of appositions with their intervals, and the kinds and likely causes of errors."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefinery.experiments.speech.cases import Case
from corefinery.experiments.speech.systems import Answer
from corefinery.parsing.transcripts.trees import Range
from corefinery.scoring.significance import SAMPLES
from corefinery.training.transcripts.utterance import Roles, pair_up

ERROR_KINDS = (
    *(
        f"{edit} {part}"
        for edit in ("Deleted", "Inserted")
        for part in ("apposition", "attribute", "head")
    ),
    "Swapped apposition",
)
ERROR_CAUSES = (
    "Recognition error", "Segmentation", "Alignment", "Parse tree", "Unseen words", "Proper name",
    "None found",
)  # fmt: skip

_PARTS = {"HEAD": "head", "ATTR": "attribute"}


class Score(NamedTuple):
    """A system's score, in percent.

    `low` and `high` bound F's 95% interval, from resampling documents.
    """

    precision: float
    recall: float
    f1: float
    low: float
    high: float


def score_answers(cases: Sequence[Case], answers: Sequence[Answer]) -> dict[str, Score]:
    """`spans` are exact and labelled. `pairs` have both spans exact, in either order."""
    both = list(zip(cases, answers, strict=True))
    return {
        "spans": score_sets((c, {*a.roles.items()}, {*c.utterance.roles.items()}) for c, a in both),
        "pairs": score_sets(
            (c, {*map(frozenset, a.pairs)}, {*map(frozenset, c.utterance.pairs)}) for c, a in both
        ),
    }


def score_sets(outcomes: Iterable[tuple[Case, set[Any], set[Any]]]) -> Score:
    """Micro-average over each case's found and gold items."""
    documents: dict[str, NDArray[np.float64]] = {}
    for case, found, gold in outcomes:
        own = case.weight * np.array([len(found & gold), len(found), len(gold)], dtype=np.float64)
        documents[case.document] = documents.get(case.document, 0) + own
    counts = np.array([*documents.values()])
    chances = np.full(len(counts), 1 / len(counts))
    resampled = np.random.default_rng(0).multinomial(len(counts), chances, SAMPLES) @ counts
    low, high = np.percentile(_percentages(resampled)[2], [2.5, 97.5])
    return Score(*(round(float(x), 2) for x in (*_percentages(counts.sum(axis=0)), low, high)))


def _percentages(counts: NDArray[np.float64]) -> list[NDArray[np.float64]]:
    correct, found, gold = counts.T
    return [100 * correct / np.maximum(total, 1e-9) for total in (found, gold, (found + gold) / 2)]


def break_down_errors(
    cases: Sequence[Case], answers: Sequence[Answer], vocabulary: Container[str]
) -> dict[str, float]:
    """The percentage of errors of each kind, and with each cause."""
    counts = dict.fromkeys((*ERROR_KINDS, *ERROR_CAUSES), 0.0)
    for case, answer in zip(cases, answers, strict=True):
        for kind, spans in _errors(answer.roles, case.utterance.roles):
            counts[kind] += case.weight
            counts[_cause(case, kind, spans, vocabulary)] += case.weight
    total = sum(counts[kind] for kind in ERROR_KINDS) or 1
    return {name: round(100 * count / total, 1) for name, count in counts.items()}


def _errors(found: Roles, gold: Roles) -> Iterator[tuple[str, tuple[Range, ...]]]:
    missed = {span: role for span, role in gold.items() if found.get(span) != role}
    extra = {span: role for span, role in found.items() if gold.get(span) != role}
    for edit, wrong in (("Deleted", missed), ("Inserted", extra)):
        for pair in pair_up(wrong):
            if all(span in wrong for span in pair):
                is_swapped = wrong is missed and all(span in extra for span in pair)
                yield "Swapped apposition" if is_swapped else f"{edit} apposition", pair
                for span in pair:
                    del wrong[span]
                    if is_swapped:
                        del extra[span]
        yield from ((f"{edit} {_PARTS[role]}", (span,)) for span, role in wrong.items())


def _cause(case: Case, kind: str, spans: tuple[Range, ...], vocabulary: Container[str]) -> str:
    """The first explanation that applies."""
    utterance, is_miss = case.utterance, kind.startswith("Deleted")
    words = [word for span in spans for word in range(*span)]
    paired = {span for pair in utterance.pairs for span in pair}
    nearby = case.view.entities[max(min(words) - 1, 0) : max(words) + 2]
    applies = (
        not utterance.misheard.isdisjoint(words),
        is_miss and not paired.issuperset(spans),
        is_miss and utterance.syntax and any(s not in utterance.syntax.tree for s in spans),
        is_miss and any(span not in case.view.tree for span in spans),
        is_miss and any(utterance.words[word] not in vocabulary for word in words),
        kind.startswith("Inserted") and any(tag != "O" for tag in nearby),
        True,
    )
    return next(cause for cause, holds in zip(ERROR_CAUSES, applies, strict=True) if holds)
