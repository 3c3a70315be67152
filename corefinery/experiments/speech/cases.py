"""Utterances as the experiment's systems meet them, with automatic parses or the treebank's."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from corefinery.appositions.spoken.pair_features import Candidates, GoldParse, find_candidates
from corefinery.experiments.speech.thresholds import Scored
from corefinery.experiments.speech.view import View
from corefinery.knowledge.lexicon import Lexicon
from corefinery.parsing.transcripts.network import Network
from corefinery.parsing.transcripts.prediction import Reading, read_utterances, split_tags
from corefinery.parsing.transcripts.utterance import Tree, Utterance, from_iob

Documents = Mapping[str, Sequence[Utterance]]
"""By id."""

NETWORK_NAMES = ("fold-0", "fold-1", "full")
"""Each fold learns from every other training document. `full` goes on from the first with all."""


@dataclass(frozen=True, eq=False)
class Case:
    document: str
    utterance: Utterance
    view: View
    chunks: Tree
    parser_scores: Scored
    candidates: Candidates
    weight: float = 1
    """How many utterances this one stands for, where only a sample is scored."""


def training_utterances(train: Documents, name: str) -> list[Utterance]:
    """What a network learns from."""
    return [utterance for id in _training_ids(train, name) for utterance in train[id]]


def _training_ids(train: Documents, name: str) -> list[str]:
    ids = sorted(train)
    return ids if name == "full" else ids[NETWORK_NAMES.index(name) :: 2]


@dataclass(frozen=True, eq=False)
class Analyser:
    """Reads each training document with the fold that did not learn from it."""

    full: Network
    held_out: dict[str, Network]
    lexicon: Lexicon

    @classmethod
    def of(cls, networks: Sequence[Network], train: Documents, lexicon: Lexicon) -> "Analyser":
        *folds, full = networks
        held_out = {
            document: other
            for name, other in zip(NETWORK_NAMES[:-1], reversed(folds), strict=True)
            for document in _training_ids(train, name)
        }
        return cls(full, held_out, lexicon)

    def read(self, documents: Documents) -> Iterator[tuple[str, Utterance, Reading]]:
        for document, utterances in sorted(documents.items()):
            network = self.held_out.get(document, self.full)
            readings = read_utterances(network, [utterance.words for utterance in utterances])
            yield from ((document, *both) for both in zip(utterances, readings, strict=True))

    def cases(self, documents: Documents) -> tuple[list[Case], list[Case]]:
        """With automatic parses, and with gold ones where there are any."""
        automatic, gold = [], []
        for document, utterance, reading in self.read(documents):
            tags = [xpos for _, xpos in reading.tags]
            view = View(utterance.words, tags, reading.entities, reading.tree, utterance.pauses)
            scores = {span: reading.role_chances(span) for span in reading.tree}
            chunks = from_iob(reading.column("chunk"))
            candidates = find_candidates(reading, self.lexicon)
            automatic.append(Case(document, utterance, view, chunks, scores, candidates))
            if syntax := utterance.syntax:
                parse = GoldParse(syntax.tree, split_tags(syntax.columns["tag"]))
                view = view._replace(tags=[xpos for _, xpos in parse.tags], tree=parse.tree)
                candidates = find_candidates(reading, self.lexicon, parse)
                gold.append(replace(automatic[-1], view=view, candidates=candidates))
        return automatic, gold
