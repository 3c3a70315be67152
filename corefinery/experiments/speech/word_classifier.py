"""The paper's IOB system: a first-order CRF over the words."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import pycrfsuite

from corefinery.experiments.speech.cases import PauseBins, View, ngrams
from corefinery.training.transcripts.utterance import Roles, from_iob, to_iob

_WINDOW = 2
_SETTINGS = {"feature.minfreq": 5, "c2": 0.1, "max_iterations": 80}


class WordClassifier:
    def __init__(self, views: Sequence[View], gold: Sequence[Roles]) -> None:
        self._pauses = PauseBins.fit(views)
        trainer = pycrfsuite.Trainer(params=_SETTINGS, verbose=False)
        for view, roles in zip(views, gold, strict=True):
            trainer.append(word_features(view, self._pauses), to_iob(roles, len(view.words)))
        with TemporaryDirectory() as folder:
            path = Path(folder, "model")
            trainer.train(str(path))
            # The tagger reads these bytes in place, so they must outlive it.
            self._model = path.read_bytes()
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(self._model)

    def label(self, view: View) -> Roles:
        return cast(Roles, from_iob(self._tagger.tag(word_features(view, self._pauses))))


def word_features(view: View, pauses: PauseBins) -> list[list[str]]:
    # Sorted by length, so that the highest node is written last.
    nodes = sorted(view.tree.items(), key=lambda item: item[0][1] - item[0][0])
    starting = {first: label for (first, _), label in nodes}
    ending = {after - 1: label for (_, after), label in nodes}
    edge = ["|"] * _WINDOW
    columns = {"word": [*edge, *view.words, *edge], "tag": [*edge, *view.tags, *edge]}
    return [
        [
            *(
                f"{name}{place}={gram}"
                for name, column in columns.items()
                for place, gram in ngrams(column[word : word + 2 * _WINDOW + 1], 3)
            ),
            *(f"starts{step}={starting.get(word + step)}" for step in (-1, 0, 1)),
            *(f"ends{step}={ending.get(word + step)}" for step in (-1, 0, 1)),
            *pauses.around(view, word, word + 1),
            f"name={view.entities[word]}",
        ]
        for word in range(len(view.words))
    ]
