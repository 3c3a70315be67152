"""The trained ranker, and how it resolves a document."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from corefinery.core.arrays import Floats
from corefinery.core.parse import Parse
from corefinery.core.resolution import Resolution
from corefinery.knowledge.lexicon import Lexicon
from corefinery.knowledge.vectors import WordVectors
from corefinery.mentions.candidates import given_spans
from corefinery.resolvers.common.decoding import Decoding, link
from corefinery.resolvers.common.tokens import Tokens
from corefinery.resolvers.common.traits import mention_traits
from corefinery.resolvers.ranker.drafting import (
    Draft,
    Drafter,
    best_phrases,
    given_phrases,
)
from corefinery.resolvers.ranker.orphans import adopt_orphans
from corefinery.resolvers.ranker.reranking import Reranker


def decode(draft: Draft, probabilities: Floats, decoding: Decoding) -> Resolution:
    """Link the shortlisted pairs, and keep the phrases that are linked or likely singletons."""
    linkable = np.flatnonzero(draft.is_linkable)
    traits = mention_traits(draft.mention_features)
    links, support = link(draft.shortlist, probabilities, traits, decoding.link_threshold)
    adopt_orphans(
        draft.mention_features.mentions, draft.shortlist, probabilities, traits, (links, support)
    )
    phrases = draft.phrases
    antecedent = np.full(len(phrases.mention_features), -1)
    antecedent[linkable] = np.where(links >= 0, linkable[links], -1)
    raw_confidence = np.full(len(antecedent), np.nan, dtype=np.float32)
    raw_confidence[linkable] = support
    is_mention = draft.detected if decoding.detector_knows_singletons else phrases.referring
    is_mention = np.maximum(is_mention, phrases.are_given)
    return decoding.resolution(
        phrases.mention_features.mentions, antecedent, raw_confidence, is_mention
    )


@dataclass(frozen=True, eq=False)
class RankerResolver:
    vectors: WordVectors
    drafter: Drafter
    reranker: Reranker
    decoding: Decoding

    def resolve(
        self, parse: Parse, lexicon: Lexicon, given: Sequence[tuple[int, int]] | None = None
    ) -> Resolution:
        draft = self.draft(parse, lexicon, given)
        return decode(draft, self.reranker.probabilities(draft), self.decoding)

    def draft(
        self, parse: Parse, lexicon: Lexicon, given: Sequence[tuple[int, int]] | None = None
    ) -> Draft:
        tokens = Tokens(parse, self.vectors)
        if given is None:
            return self.drafter.draft(best_phrases(tokens, lexicon, self.drafter.extents))
        return self.drafter.draft(given_phrases(tokens, lexicon, given_spans(parse, list(given))))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.vectors.save(folder / "vectors.safetensors")
        self.drafter.save(folder)
        self.reranker.save(folder)
        (folder / "decoding.json").write_text(self.decoding.model_dump_json() + "\n")

    @classmethod
    def load(cls, folder: Path) -> "RankerResolver":
        return cls(
            WordVectors.load(folder / "vectors.safetensors"),
            Drafter.load(folder),
            Reranker.load(folder),
            Decoding.model_validate_json((folder / "decoding.json").read_bytes()),
        )
