"""The rows of the paper's tables. A system maps cases to each one's labels and pairs."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from corefinery.experiments.speech.cases import Case, View
from corefinery.experiments.speech.joint.detector import SpokenDetector, train_spoken_detector
from corefinery.experiments.speech.phrase_classifier import PhraseClassifier
from corefinery.experiments.speech.settings import SpeechSettings
from corefinery.experiments.speech.thresholds import Thresholds
from corefinery.experiments.speech.word_classifier import WordClassifier
from corefinery.parsing.transcripts.trees import Tree, is_noun_phrase, parents
from corefinery.training.transcripts.utterance import Pair, Roles, pair_up, roles_of


class Answer(NamedTuple):
    roles: Roles
    pairs: list[Pair]


System = Callable[[Sequence[Case]], list[Answer]]
Viewer = Callable[[Case], View]

RAW_PHRASES = "PH without pairing"
"""The system whose errors the paper breaks down."""


def train_systems(
    train: Sequence[Case], dev: Sequence[Case], settings: SpeechSettings, *, gold_parses: bool
) -> dict[str, System]:
    trainer = _Trainer(train, dev, settings)
    systems = {
        "Adjacent NPs, head first": _from_pairs(lambda case: _adjacent(case.view.tree, 1)),
        "Adjacent NPs, attribute first": _from_pairs(lambda case: _adjacent(case.view.tree, -1)),
        "Oracle, parser": _from_pairs(lambda case: _reachable(case, case.view.tree)),
        "IOB": trainer.words(_plain),
        "Joint pairs": trainer.pairs(),
    }
    systems["PH"], systems[RAW_PHRASES] = trainer.phrases(_plain)
    if not gold_parses:
        systems["Oracle, chunker"] = _from_pairs(lambda case: _reachable(case, case.chunks))
        systems["BP"], enriched = trainer.parser()
        systems["BP+IOB"] = trainer.words(enriched)
        systems["BP+PH"], _ = trainer.phrases(enriched)
    return systems


def detecting(detector: SpokenDetector) -> System:
    return lambda cases: [
        Answer(roles_of([*found]), [*found])
        for found in detector.find([case.candidates for case in cases])
    ]


class _Trainer(NamedTuple):
    train: Sequence[Case]
    dev: Sequence[Case]
    settings: SpeechSettings

    def parser(self) -> tuple[System, Viewer]:
        """The parser's own labels, and its trees with those attached, as in `NP_HEAD`."""
        scores = [case.parser_scores for case in self.dev]
        thresholds = Thresholds.tune(scores, _gold(self.dev), self.settings.max_gap)

        def enrich(case: Case) -> View:
            tree, roles = case.view.tree, thresholds.raw_labels(case.parser_scores)
            return case.view._replace(tree=tree | {s: f"{tree[s]}_{r}" for s, r in roles.items()})

        return lambda cases: self._answers(
            thresholds.labels(c.parser_scores) for c in cases
        ), enrich

    def words(self, viewer: Viewer) -> System:
        classifier = WordClassifier(list(map(viewer, self.train)), _gold(self.train))
        return lambda cases: self._answers(classifier.label(viewer(case)) for case in cases)

    def phrases(self, viewer: Viewer) -> tuple[System, System]:
        """The phrase classifier, with and without the removal of unpaired spans."""
        views = list(map(viewer, self.train))
        classifier = PhraseClassifier(views, _gold(self.train), self.settings.stumps)
        scores = classifier.score(list(map(viewer, self.dev)))
        thresholds = Thresholds.tune(scores, _gold(self.dev), self.settings.max_gap)

        def system(label: Callable[..., Roles]) -> System:
            return lambda cases: self._answers(map(label, classifier.score([*map(viewer, cases)])))

        return system(thresholds.labels), system(thresholds.raw_labels)

    def pairs(self) -> System:
        detector = train_spoken_detector(
            [case.candidates for case in self.train], [case.utterance.pairs for case in self.train]
        )
        return detecting(detector)

    def _answers(self, labels: Iterable[Roles]) -> list[Answer]:
        return [Answer(roles, pair_up(roles, self.settings.max_gap)) for roles in labels]


def _plain(case: Case) -> View:
    return case.view


def _gold(cases: Sequence[Case]) -> list[Roles]:
    return [case.utterance.roles for case in cases]


def _from_pairs(find: Callable[[Case], list[Pair]]) -> System:
    return lambda cases: [Answer(roles_of(pairs), pairs) for pairs in map(find, cases)]


def _adjacent(tree: Tree, order: int) -> list[Pair]:
    """The largest noun phrases that end and begin at each place."""
    phrases = [span for span in parents(tree) if is_noun_phrase(tree[span])][::-1]
    ending, starting = ({span[side]: span for span in phrases} for side in (1, 0))
    return [Pair(*(ending[at], starting[at])[::order]) for at in sorted(ending.keys() & starting)]


def _reachable(case: Case, phrases: Tree) -> list[Pair]:
    return [pair for pair in case.utterance.pairs if all(span in phrases for span in pair)]
