"""Utterances as the experiment's systems meet them, with automatic parses or the treebank's."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from corefinery.experiments.speech.joint.candidates import GoldParse
from corefinery.experiments.speech.joint.detector import Candidates, find_candidates
from corefinery.experiments.speech.thresholds import Scored
from corefinery.knowledge.lexicon import Lexicon
from corefinery.parsing.transcripts.prediction import split_tags
from corefinery.parsing.transcripts.trees import Tree
from corefinery.training.transcripts.jackknife import Jackknife
from corefinery.training.transcripts.utterance import Documents, Utterance, from_iob

_PAUSE_BINS = 4


class View(NamedTuple):
    """What the paper's two classifiers see of an utterance. It holds no gold appositions."""

    words: Sequence[str]
    tags: Sequence[str]
    entities: list[str]
    tree: Tree
    pauses: Sequence[float | None] | None


@dataclass(frozen=True)
class PauseBins:
    """Bins for the length of a pause: none, then the quantiles of those in training."""

    edges: tuple[float, ...]

    @classmethod
    def fit(cls, views: Iterable[View]) -> "PauseBins":
        pauses = [pause for view in views for pause in view.pauses or () if pause]
        if not pauses:
            return cls(())
        return cls((0, *np.quantile(pauses, np.arange(1, _PAUSE_BINS) / _PAUSE_BINS).tolist()))

    def around(self, view: View, first: int, after: int) -> list[str]:
        """The features for the pauses before and after a range of words."""
        return [f"pause<{self._bin(view, first)}", f"pause>{self._bin(view, after)}"]

    def _bin(self, view: View, gap: int) -> str:
        pause = view.pauses[gap] if view.pauses and self.edges else None
        return "missing" if pause is None else str(bisect_left(self.edges, pause))


def ngrams(items: Sequence[str], longest: int) -> Iterator[tuple[int, str]]:
    """Each n-gram with the position of its first item."""
    for length in range(1, longest + 1):
        for first in range(len(items) - length + 1):
            yield first, " ".join(items[first : first + length])


@dataclass(frozen=True, eq=False)
class Case:
    """An utterance with its gold labels, and what each of the systems is given of it."""

    document: str
    utterance: Utterance
    view: View
    chunks: Tree
    parser_scores: Scored
    candidates: Candidates
    weight: float = 1
    """How many utterances this one stands for, where only a sample is scored."""


@dataclass(frozen=True, eq=False)
class Analyser:
    """Turns labelled utterances into cases, by parsing them and proposing candidates."""

    networks: Jackknife
    lexicon: Lexicon

    def cases(self, documents: Documents) -> tuple[list[Case], list[Case]]:
        """The cases with automatic parses, and those with gold ones where there are any."""
        automatic, gold = [], []
        for document, utterance, prediction in self.networks.predict(documents):
            tags = [xpos for _, xpos in prediction.tags]
            view = View(
                utterance.words, tags, prediction.entities, prediction.tree, utterance.pauses
            )
            scores = {span: prediction.role_probabilities(span) for span in prediction.tree}
            chunks = from_iob(prediction.column("chunk"))
            candidates = find_candidates(prediction, self.lexicon)
            automatic.append(Case(document, utterance, view, chunks, scores, candidates))
            if syntax := utterance.syntax:
                parse = GoldParse(syntax.tree, split_tags(syntax.columns["tag"]))
                view = view._replace(tags=[xpos for _, xpos in parse.tags], tree=parse.tree)
                candidates = find_candidates(prediction, self.lexicon, parse)
                gold.append(replace(automatic[-1], view=view, candidates=candidates))
        return automatic, gold
