"""The detector for written text: one forest rates phrases, and a second scores them in pairs.

The pairs at a junction compete with each other and with there being no apposition, so HEAD and
ATTR are chosen together.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from corefinery.appositions import format_1
from corefinery.appositions.written.candidates import propose_phrases
from corefinery.appositions.written.pair_features import ScoredPhrases, describe_pairs, pair_phrases
from corefinery.appositions.written.phrase_features import describe_phrases, phrase_heads
from corefinery.appositions.written.tokens import Tokens
from corefinery.core.apposition import Apposition
from corefinery.core.parse import Parse
from corefinery.knowledge.lexicon import Lexicon
from corefinery.ml.boosting import Forest, compete

MIN_CONFIDENCE = 0.25
"""The least confidence kept: near the best F1 by cross-validation, on the side of precision."""
_DEFINITE = frozenset({"the", "this", "that", "these", "those"})
_Phrase = tuple[int, int, int]
"""First token, the one after the last, and the syntactic head."""
_Pair = tuple[_Phrase, _Phrase, float]
"""The left and the right phrase, and the confidence."""


@dataclass(frozen=True, eq=False)
class WrittenDetector:
    phrase_forest: Forest
    pair_forest: Forest
    lexicon: Lexicon
    """Its own, fixed at training, so that what is induced from its output never feeds it."""

    @classmethod
    def load(cls, folder: Path) -> "WrittenDetector":
        return cls(
            Forest.load(folder / "phrases.safetensors", format_1.WRITTEN_PHRASES),
            Forest.load(folder / "pairs.safetensors", format_1.WRITTEN_PAIRS),
            Lexicon.load(folder / "lexicon"),
        )

    def save(self, folder: Path) -> None:
        self.lexicon.save(folder / "lexicon")
        self.phrase_forest.save(folder / "phrases.safetensors")
        self.pair_forest.save(folder / "pairs.safetensors")

    def find(self, parse: Parse, min_confidence: float = MIN_CONFIDENCE) -> list[Apposition]:
        """List the appositions in text order, at most one a junction."""
        if not len(parse):
            return []
        tokens = Tokens(parse)
        phrases = propose_phrases(tokens)
        if not len(phrases.first):
            return []
        head = phrase_heads(tokens, phrases)
        features = describe_phrases(tokens, phrases, head)
        whole = self.phrase_forest.probability(features)
        scored = ScoredPhrases(phrases, head, features, whole)
        pairs = pair_phrases(scored)
        if not len(pairs.left):
            return []
        junction = phrases.junction[pairs.left]
        scores = self.pair_forest.score(describe_pairs(tokens, scored, pairs, self.lexicon))
        confidence = compete(scores, junction)
        spans = list(
            zip(phrases.first.tolist(), phrases.after.tolist(), head.tolist(), strict=True)
        )
        candidates = (
            (spans[pairs.left[row]], spans[pairs.right[row]], confidence[row])
            for row in np.argsort(-confidence, kind="stable")
            if confidence[row] >= min_confidence
        )
        return [_orient(parse, *pair) for pair in _without_rivals(candidates)]


def _without_rivals(best_first: Iterable[_Pair]) -> list[_Pair]:
    """Keep the best pair for each apposition, and put those kept in text order.

    Two pairs are rivals if their right phrases start together, or overlap after one left phrase.
    """
    by_junction: dict[int, _Pair] = {}
    taken: set[tuple[int, int]] = set()
    for left, right, confidence in best_first:
        claims = {(left[1], token) for token in range(right[0], right[1])}
        if right[0] not in by_junction and taken.isdisjoint(claims):
            by_junction[right[0]] = left, right, confidence
            taken |= claims
    return sorted(by_junction.values())


def _orient(parse: Parse, left: _Phrase, right: _Phrase, confidence: float) -> Apposition:
    """Make the more specific phrase the HEAD, and the left one of two that are as specific."""
    attribute_leads = _specificity(parse, *right) > _specificity(parse, *left)
    head, attribute = (right, left) if attribute_leads else (left, right)
    return Apposition(*head, *attribute, "apposition", round(float(confidence), 4))


def _specificity(parse: Parse, first: int, _after: int, head: int) -> int:
    """Rank a phrase: people's names highest, then other names, definite phrases, the rest."""
    is_indefinite = parse.lowered[first] in ("a", "an")
    if parse.upos[head] == "PROPN" and not is_indefinite:
        entity = parse.entity_type[head]
        return 5 if entity == "PERSON" else 4 if entity else 3
    is_possessed = any(parse.deprel[child] == "nmod:poss" for child in parse.children[head])
    return 1 if is_possessed or parse.lowered[first] in _DEFINITE else 0
