"""Jackknifing: each training document is parsed by a network that did not learn from it.

What is then trained on those parses meets the errors that it will meet in new text.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from corefinery.parsing.transcripts.network import Network
from corefinery.parsing.transcripts.prediction import Prediction, predict_utterances
from corefinery.training.transcripts.utterance import Documents, Utterance

NETWORK_NAMES = ("fold-0", "fold-1", "full")
"""Each fold learns from every other training document. `full` goes on from the first with all."""


def training_utterances(train: Documents, name: str) -> list[Utterance]:
    """What a network learns from."""
    return [utterance for id in _training_ids(train, name) for utterance in train[id]]


def _training_ids(train: Documents, name: str) -> list[str]:
    ids = sorted(train)
    return ids if name == "full" else ids[NETWORK_NAMES.index(name) :: 2]


@dataclass(frozen=True, eq=False)
class Jackknife:
    """The network that learned from all training documents, and the folds that stand in for it."""

    full: Network
    held_out: dict[str, Network]
    """For each training document, the fold that did not learn from it."""

    @classmethod
    def of(cls, networks: Sequence[Network], train: Documents) -> "Jackknife":
        """From networks in the order of `NETWORK_NAMES`."""
        *folds, full = networks
        held_out = {
            document: other
            for name, other in zip(NETWORK_NAMES[:-1], reversed(folds), strict=True)
            for document in _training_ids(train, name)
        }
        return cls(full, held_out)

    def predict(self, documents: Documents) -> Iterator[tuple[str, Utterance, Prediction]]:
        """Each utterance, with its document's id and its prediction."""
        for document, utterances in sorted(documents.items()):
            network = self.held_out.get(document, self.full)
            predictions = predict_utterances(network, [utterance.words for utterance in utterances])
            yield from ((document, *both) for both in zip(utterances, predictions, strict=True))
