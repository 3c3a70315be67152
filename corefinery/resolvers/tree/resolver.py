"""The tree resolver as a model uses it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from corefinery.core.parse import Parse
from corefinery.core.resolution import Example, Resolution
from corefinery.knowledge.lexicon import Lexicon
from corefinery.mentions.candidates import given_spans, noun_phrases
from corefinery.ml.columns import require_features
from corefinery.resolvers.common.labelled import LabelKnowledge
from corefinery.resolvers.tree.features import EXPANDED, FEATURES, compute_features
from corefinery.resolvers.tree.pairs import candidate_pairs, link_closest
from corefinery.resolvers.tree.phrases import Phrases
from corefinery.resolvers.tree.tree import DecisionTree
from corefinery.scoring.settings import ScoreSettings


@dataclass(frozen=True, eq=False)
class TreeResolver:
    tree: DecisionTree
    knowledge: LabelKnowledge

    @classmethod
    def train(
        cls,
        train: Sequence[Example],
        dev: Sequence[Example],
        lexicon: Lexicon,
        _auxiliary: Sequence[Example] = (),
    ) -> "TreeResolver":
        """Train the paper's expanded feature set. `dev` sets the pruning, and may be empty."""
        # Resolving must not pay for importing scikit-learn.
        from corefinery.resolvers.tree import training

        trained, counted = (
            (training.Labelled.of(example, lexicon) for example in half)
            for half in training.halve(train)
        )
        knowledge = training.count_labels(counted)
        instances = training.collect_instances(trained, knowledge, EXPANDED)
        trials = [training.Trial.of(example, lexicon, knowledge, EXPANDED) for example in dev]
        tree, _ = training.learn_tree(instances, trials, ScoreSettings(singletons="drop"))
        return cls(tree, knowledge)

    def resolve(
        self, parse: Parse, lexicon: Lexicon, given: Sequence[tuple[int, int]] | None = None
    ) -> Resolution:
        spans = noun_phrases(parse) if given is None else given_spans(parse, list(given))
        phrases, features = Phrases(parse, spans, lexicon), self.tree.features
        judged = (
            (pairs.i, pairs.j, self.tree.probability(compute_features(pairs, features), features))
            for pairs in candidate_pairs(phrases, self.knowledge)
        )
        return link_closest(phrases.informed, judged)

    def save(self, folder: Path) -> None:
        self.knowledge.save(folder)
        self.tree.save(folder / "tree.json")

    @classmethod
    def load(cls, folder: Path) -> "TreeResolver":
        tree = DecisionTree.load(folder / "tree.json")
        require_features(tree.features, FEATURES)
        return cls(tree, LabelKnowledge.load(folder))
