"""From labelled documents to a pruned tree (Ng 2007, 4.2 and 4.3)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefinery.core.arrays import Ints, rows
from corefinery.core.document import AnnotatedMention, Clusters, Span
from corefinery.core.resolution import Example
from corefinery.knowledge.lexicon import Lexicon
from corefinery.mentions.candidates import noun_phrases
from corefinery.mentions.table import Mentions
from corefinery.resolvers.common.labelled import LabelKnowledge, corefer
from corefinery.resolvers.tree.features import Values, compute_features
from corefinery.resolvers.tree.growing import grow_tree, prune_tree
from corefinery.resolvers.tree.instances import Instances, distinct_pairs
from corefinery.resolvers.tree.pairs import candidate_pairs, link_closest
from corefinery.resolvers.tree.phrases import Phrases
from corefinery.resolvers.tree.tree import DecisionTree
from corefinery.scoring.counts import Counts, count_document
from corefinery.scoring.matching import key_entities
from corefinery.scoring.scores import score_counts
from corefinery.scoring.settings import Match, ScoreSettings

CONFIDENCES = (0.25, 0.01, 0.05, 0.5, 0.75)
"""The pruning levels tried on dev. The first, C4.5's default, wins ties."""


@dataclass(frozen=True, eq=False)
class Labelled:
    """A document's predicted noun phrases, each with its gold entity or -1."""

    phrases: Phrases
    entities: Ints

    @classmethod
    def of(cls, example: Example, lexicon: Lexicon, match: Match = "exact") -> "Labelled":
        phrases = Phrases(example.parse, noun_phrases(example.parse), lexicon)
        starts, ends = example.parse.start.tolist(), example.parse.end.tolist()
        found = [
            AnnotatedMention(starts[first], ends[after - 1], Span(starts[head], ends[head]))
            for first, after, head in rows(*phrases.spans)
        ]
        return cls(phrases, key_entities(example.annotation.clusters, found, match))


class Block(NamedTuple):
    """Pairs with their features."""

    antecedents: NDArray[np.int32]
    anaphors: NDArray[np.int32]
    columns: NDArray[np.int32]
    """Each pair's column in `values`, which pairs with identical features share."""
    values: Values


@dataclass(frozen=True, eq=False)
class Trial:
    """A held-out document with its features ready, to be resolved by many trees."""

    mentions: Mentions
    key: Clusters
    features: tuple[str, ...]
    blocks: list[Block]

    @classmethod
    def of(
        cls, example: Example, lexicon: Lexicon, knowledge: LabelKnowledge, features: Sequence[str]
    ) -> "Trial":
        phrases = Phrases(example.parse, noun_phrases(example.parse), lexicon)
        blocks = []
        for pairs in candidate_pairs(phrases, knowledge):
            values, columns = distinct_pairs(compute_features(pairs, features))
            i, j, places = np.array((pairs.i, pairs.j, columns), dtype=np.int32)
            blocks.append(Block(i, j, places, values))
        return cls(phrases.informed, example.annotation.clusters, tuple(features), blocks)

    def count(self, tree: DecisionTree, settings: ScoreSettings) -> Counts:
        judged = (
            (i, j, tree.probability(values, self.features)[columns])
            for i, j, columns, values in self.blocks
        )
        response = link_closest(self.mentions, judged).clusters(self.mentions.parse)
        return count_document(self.key, response, settings)


def halve(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """The half that trains the tree and the half that is counted, alike in their genres.

    A tree trained on the counted documents would trust counts that hold its own answers.
    """
    ordered = sorted(examples, key=lambda example: (example.genre, example.id))
    return ordered[::2], ordered[1::2]


def count_labels(documents: Iterable[Labelled]) -> LabelKnowledge:
    return LabelKnowledge.sum(
        LabelKnowledge.count(document.phrases.informed, document.entities) for document in documents
    )


def collect_instances(
    documents: Iterable[Labelled], knowledge: LabelKnowledge, features: Sequence[str]
) -> Instances:
    """Every pair is an instance: no negatives are sampled away."""
    parts = (
        Instances(
            tuple(features),
            compute_features(pairs, features),
            corefer(document.entities, pairs.i, pairs.j).astype(np.int64),
            np.ones_like(pairs.j),
        )
        for document in documents
        for pairs in candidate_pairs(document.phrases, knowledge)
    )
    return Instances.merge(parts, features)


def learn_tree(
    instances: Instances, dev: Sequence[Trial], settings: ScoreSettings
) -> tuple[DecisionTree, float]:
    """Return the tree pruned for the best CoNLL score on dev, and the confidence that gave it."""
    return max(
        zip(prune_tree(grow_tree(instances), CONFIDENCES), CONFIDENCES, strict=True),
        key=lambda pruned: score_counts(trial.count(pruned[0], settings) for trial in dev).conll,
    )
