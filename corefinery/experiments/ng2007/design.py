"""The systems that the experiment compares, and the groups of documents that it reports."""

import math
from collections.abc import Iterable
from typing import Literal, NamedTuple

from corefinery.knowledge.lexicon import Lexicon
from corefinery.knowledge.settings import PAPER_RULE
from corefinery.resolvers.tree.features import BASELINE, EXPANDED, NEW, SOON

SHARES = (10, 30, 100)
"""Percentages of the raw corpus."""


class Induction(NamedTuple):
    """One way to get a lexicon. Systems that share it share their extracted features."""

    share: int = 100
    rule: Literal["paper", "configured"] = "paper"

    def apply_rule(self, lexicon: Lexicon) -> Lexicon:
        return lexicon.with_settings(PAPER_RULE) if self.rule == "paper" else lexicon


class System(NamedTuple):
    name: str
    features: tuple[str, ...]
    reference: str | None
    """The system that it is tested against."""
    uses_both_halves: bool = False
    """Possible only without the features that are counted on the second half."""
    induction: Induction = Induction()


BASELINE_SYSTEM = System("Baseline", BASELINE, None, uses_both_halves=True)
EXPANDED_SYSTEM = System("Expanded", EXPANDED, BASELINE_SYSTEM.name)
ABLATIONS = tuple(
    System(f"Without {new}", tuple(name for name in EXPANDED if name != new), EXPANDED_SYSTEM.name)
    for new in NEW
)
TABLE_SYSTEMS = (
    BASELINE_SYSTEM,
    System("Soon's features", SOON, BASELINE_SYSTEM.name, uses_both_halves=True),
    EXPANDED_SYSTEM,
    *ABLATIONS,
    System("Baseline, half the data", BASELINE, EXPANDED_SYSTEM.name),
)
"""The nine rows of Tables 5 and 6, and a control that has the expanded tree's training data."""
INDUCTION_SYSTEMS = tuple(
    System(f"Expanded, {label}", EXPANDED, EXPANDED_SYSTEM.name, induction=induction)
    for label, induction in (
        *((f"{share}% of the corpus", Induction(share)) for share in SHARES[:-1]),
        ("configured class rule", Induction(rule="configured")),
    )
)
SYSTEMS = TABLE_SYSTEMS + INDUCTION_SYSTEMS

_GUM_GROUPS = {
    "spoken": ("conversation", "court", "interview", "podcast", "speech", "vlog"),
    "expository": ("academic", "bio", "news", "textbook", "voyage", "whow"),
    "literary": ("essay", "fiction", "letter"),
}


def genre_group(document_id: str, genre: str) -> str:
    """GUM has two test documents a genre, too few to score. Other corpora keep their own."""
    if not document_id.startswith("GUM_"):
        return genre
    return next((group for group, genres in _GUM_GROUPS.items() if genre in genres), genre)


def features_of(systems: list[System]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for system in systems for name in system.features))


def choose_share(digests: Iterable[str], share: int) -> set[str]:
    """Choose texts by their hash, so that a smaller share is part of every larger one."""
    ordered = sorted(set(digests))
    return set(ordered[: math.ceil(len(ordered) * share / 100)])
