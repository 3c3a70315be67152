"""The trained ranker, and how it resolves a document."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from corefinery.core.errors import CorefineryError
from corefinery.core.parse import Parse
from corefinery.core.resolution import Resolution
from corefinery.knowledge.lexicon import Lexicon
from corefinery.knowledge.vectors import WordVectors
from corefinery.resolvers.common.decoding import Decoding
from corefinery.resolvers.common.tokens import Tokens
from corefinery.resolvers.ranker.decoding import decode
from corefinery.resolvers.ranker.detection import MentionDetector
from corefinery.resolvers.ranker.reranking import Reranker
from corefinery.resolvers.ranker.screening import Screener


@dataclass(frozen=True, eq=False)
class RankerResolver:
    vectors: WordVectors
    detector: MentionDetector
    screener: Screener
    reranker: Reranker
    decoding: Decoding

    def resolve(
        self, parse: Parse, lexicon: Lexicon, given: Sequence[tuple[int, int]] | None = None
    ) -> Resolution:
        tokens = Tokens(parse, self.vectors)
        detection = self.detector.detect(tokens, lexicon, given)
        shortlist = self.screener.shortlist(detection.features)
        probabilities = self.reranker.probabilities(detection, shortlist)
        return decode(detection, shortlist.pairs, probabilities, self.decoding)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.vectors.save(folder / "vectors.safetensors")
        self.detector.save(folder)
        self.screener.save(folder)
        self.reranker.save(folder)
        (folder / "decoding.json").write_text(self.decoding.model_dump_json() + "\n")

    @classmethod
    def load(cls, folder: Path) -> "RankerResolver":
        """Refuses a model that needs a feature which this code does not compute."""
        resolver = cls(
            WordVectors.load(folder / "vectors.safetensors"),
            MentionDetector.load(folder),
            Screener.load(folder),
            Reranker.load(folder),
            Decoding.model_validate_json((folder / "decoding.json").read_bytes()),
        )
        # Features are named where they are computed, so only a run can tell which there are.
        try:
            resolver.resolve(Parse.empty(), Lexicon.empty())
        except CorefineryError as error:
            raise CorefineryError(f"{folder.parent}: {error}") from error
        return resolver
