"""The paper's PH system: boosted stumps that label each constituent on its own."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from sklearn.ensemble import AdaBoostClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.tree import DecisionTreeClassifier

from corefinery.experiments.speech.cases import PauseBins, View, ngrams
from corefinery.experiments.speech.thresholds import Scored
from corefinery.parsing.transcripts.trees import Range, is_noun_phrase, parents
from corefinery.training.transcripts.utterance import ROLES, Roles, from_iob, snap

STUMPS = 1_000

_LONGEST_NGRAM = 4
_CONTEXT = 2
_MIN_FEATURE_COUNT = 5
# scikit-learn sorts every feature afresh for each stump. These three keep that to milliseconds.
_FEATURES = 1_500
_FEATURES_A_STUMP = 0.2
_EASY_NEGATIVE_WEIGHT = 20
"""One in so many unlabelled nodes is kept, except noun phrases beside another, which all are."""


class PhraseClassifier:
    def __init__(self, views: Sequence[View], gold: Sequence[Roles], stumps: int = STUMPS) -> None:
        self._pauses = PauseBins.fit(views)
        nodes, roles, weights = zip(*_sample_nodes(views, gold), strict=True)
        self._vectorizer = CountVectorizer(
            analyzer=list, binary=True, min_df=_MIN_FEATURE_COUNT, dtype=np.float32
        )
        features = self._vectorizer.fit_transform(self._features(nodes))
        self._selector = SelectKBest(chi2, k=min(_FEATURES, features.shape[1]))
        features = self._selector.fit_transform(features, roles).tocsc()
        stump = DecisionTreeClassifier(max_depth=1, max_features=_FEATURES_A_STUMP)
        self._boosters = {
            role: AdaBoostClassifier(stump, n_estimators=stumps, random_state=0).fit(
                features, np.array(roles) == role, np.array(weights)
            )
            for role in ROLES
        }

    def score(self, views: Sequence[View]) -> list[Scored]:
        nodes = [node for view in views for node in _nodes(view)]
        features = self._selector.transform(self._vectorizer.transform(self._features(nodes)))
        scores = zip(*(self._boosters[r].decision_function(features) for r in ROLES), strict=True)
        return [{span: next(scores) for span in view.tree} for view in views]

    def _features(self, nodes: Iterable["_Node"]) -> Iterator[list[str]]:
        return (node.features(self._pauses) for node in nodes)


class _Node:
    def __init__(self, view: View, span: Range, family: tuple[str, str, str], name: str) -> None:
        self.view, self.span, self._name = view, span, name
        self._previous, self._next, self._parent = family

    @property
    def is_beside_its_like(self) -> bool:
        beside = is_noun_phrase(self._previous) or is_noun_phrase(self._next)
        return beside and is_noun_phrase(self.view.tree[self.span])

    def features(self, pauses: PauseBins) -> list[str]:
        view, (first, after) = self.view, self.span
        features = [
            f"node={view.tree[self.span]}",
            f"previous={self._previous}",
            f"next={self._next}",
            f"parent={self._parent}",
            f"name={self._name}",
            *(f"holds={tag[2:]}" for tag in view.entities[first:after] if tag != "O"),
            *pauses.around(view, first, after),
        ]
        for name, column in (("word", view.words), ("tag", view.tags)):
            for place, gram in ngrams(column[first:after], _LONGEST_NGRAM):
                features += [f"{name}={gram}", f"{name}{place}={gram}"]
            before = [*reversed(column[max(first - _CONTEXT, 0) : first]), "|"][:_CONTEXT]
            beyond = [*column[after : after + _CONTEXT], "|"][:_CONTEXT]
            features += [f"{name}<{place}={gram}" for place, gram in ngrams(before, _CONTEXT)]
            features += [f"{name}>{place}={gram}" for place, gram in ngrams(beyond, _CONTEXT)]
        return features


def _nodes(view: View) -> Iterator[_Node]:
    """A sibling that is a bare word is named by its tag."""
    tree, parent, names = view.tree, parents(view.tree), from_iob(view.entities)
    starting = {(parent[span], span[0]): label for span, label in tree.items()}
    ending = {(parent[span], span[1]): label for span, label in tree.items()}
    for first, after in tree:
        above = parent[first, after]
        has_previous, has_next = (above[0] < first, after < above[1]) if above else (False, False)
        family = (
            ending.get((above, first), view.tags[first - 1]) if has_previous else "",
            starting.get((above, after), view.tags[after]) if has_next else "",
            tree[above] if above else "",
        )
        yield _Node(view, (first, after), family, names.get((first, after), ""))


def _sample_nodes(views: Sequence[View], gold: Sequence[Roles]) -> Iterator[tuple[_Node, str, int]]:
    random = np.random.default_rng(0)
    for view, roles in zip(views, gold, strict=True):
        snapped = snap(roles, view.tree)
        for node in _nodes(view):
            if node.span in snapped or node.is_beside_its_like:
                yield node, snapped.get(node.span, "O"), 1
            elif random.integers(_EASY_NEGATIVE_WEIGHT) == 0:
                yield node, "O", _EASY_NEGATIVE_WEIGHT
