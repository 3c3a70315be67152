"""From each system's outcome to the rows of `tables`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from corefinery.core.arrays import hash_strings
from corefinery.experiments.ng2007.design import SYSTEMS
from corefinery.knowledge.classes import SemanticClass
from corefinery.knowledge.lexicon import Lexicon
from corefinery.resolvers.common.tally import Tally
from corefinery.resolvers.tree.tree import DecisionTree
from corefinery.scoring.counts import Counts
from corefinery.scoring.scores import METRICS, score_counts
from corefinery.scoring.significance import paired_p_values

ALL = "all"
LEVELS_SHOWN = 4

Row = tuple[object, ...]


class Outcome(NamedTuple):
    tree: DecisionTree
    pruning: float
    counts: dict[str, Counts]
    """By document id."""


def score_rows(
    outcomes: Mapping[str, Outcome], genres: Mapping[str, str], seed: int
) -> Iterator[Row]:
    """`genres` has each scored document's. The rows end with the number of documents."""
    groups = {ALL: list(genres)}
    if len(set(genres.values())) > 1:
        for genre in sorted(set(genres.values()) - {"", ALL}):
            groups[genre] = [id for id in genres if genres[id] == genre]

    def counts(system: str, ids: Sequence[str]) -> list[Counts]:
        return [outcomes[system].counts[id] for id in ids]

    for name, _, reference, *_ in SYSTEMS:
        for genre, ids in groups.items():
            scores = score_counts(counts(name, ids))
            p_values = (
                paired_p_values(counts(name, ids), counts(reference, ids), seed=seed)
                if reference
                else {}
            )
            for metric in METRICS:
                score = scores.metrics.get(metric, (None, None, scores.conll))
                yield name, genre, metric, *score, reference, p_values.get(metric), len(ids)


def tree_rows(outcomes: Mapping[str, Outcome]) -> Iterator[Row]:
    for name, (tree, pruning, _) in outcomes.items():
        root = tree.nodes[0]
        yield (
            name,
            root.pairs,
            root.coreferent,
            pruning,
            len(tree.nodes),
            tree.describe(LEVELS_SHOWN),
        )


def depth_rows(outcomes: Mapping[str, Outcome]) -> Iterator[Row]:
    for system in SYSTEMS:
        depths = outcomes[system.name].tree.first_depths()
        unused = [feature for feature in system.features if feature not in depths]
        yield from ((system.name, feature, depths.get(feature)) for feature in [*depths, *unused])


def spot_check_rows(lexicon: Lexicon, anaphoricity: Tally) -> Iterator[Row]:
    for noun in ("carrier", "manufacturer"):
        count, induced = int(lexicon.counts([noun]).sum()), lexicon.induced_class(noun)
        found = f"{lexicon.semantic_class(noun)}, {'induced' if induced else 'by first sense'}"
        holds = induced == SemanticClass.ORGANIZATION if count else None
        yield f"'{noun}' is induced as ORGANIZATION", f"{found}; {count} appositions", holds
    for phrase, claim, low, high in (
        ("it", "moderately anaphoric (20% to 80%)", 0.2, 0.8),
        ("the contrary", "never anaphoric", 0, 0),
    ):
        anaphoric, total = (int(n[0]) for n in anaphoricity.look_up(hash_strings([phrase])))
        holds = low <= anaphoric / total <= high if total else None
        yield f"'{phrase}' is {claim}", f"{anaphoric} of {total} have an antecedent", holds
