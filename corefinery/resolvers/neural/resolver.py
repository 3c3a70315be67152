"""A trained neural resolver, and its files."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import safetensors.numpy
from pydantic import BaseModel

from corefinery.appositions.neural.network import Network
from corefinery.appositions.neural.reader import MIN_CONFIDENCE, Reader
from corefinery.core.apposition import Apposition
from corefinery.core.arrays import Floats
from corefinery.core.parse import Parse
from corefinery.core.resolution import Given, Resolution
from corefinery.knowledge.lexicon import Lexicon
from corefinery.knowledge.vectors import WordVectors
from corefinery.ml.backend import Backend
from corefinery.ml.columns import require_features
from corefinery.ml.encoders.encoding import Encoding
from corefinery.ml.encoders.registry import EncoderRecord, find_encoder
from corefinery.ml.encoders.student import StudentEncoder
from corefinery.ml.threads import one_blas_thread
from corefinery.resolvers.common.decoding import Decoding
from corefinery.resolvers.neural.candidates import Candidates
from corefinery.resolvers.neural.decoding import Decoder
from corefinery.resolvers.neural.encoders import (
    ADAPTERS,
    Frozen,
    Student,
    StudentRecord,
    student_features,
)
from corefinery.resolvers.neural.layers import Layers, Shape
from corefinery.resolvers.neural.scoring import Scores, score_document

_DESCRIPTION, _WEIGHTS, _VECTORS = "head.json", "head.safetensors", "vectors.safetensors"
_APPOSITIONS = "appositions.safetensors"


class _Description(BaseModel, frozen=True):
    encoder: EncoderRecord | StudentRecord
    is_adapted: bool = False
    finds_appositions: bool = False
    shape: Shape
    decoding: Decoding


def stored_layers(shape: Shape, weights: dict[str, Floats]) -> Layers:
    """The network for NumPy, with its weights rounded as they are in its file."""
    rounded = {name: each.astype(np.float16).astype(np.float32) for name, each in weights.items()}
    return Layers(shape, rounded, Backend())


def _shown_to(reader: Reader | None, encodings: Iterable[Encoding]) -> Iterator[Encoding]:
    for encoding in encodings:
        if reader:
            reader.add(encoding.vectors)
        yield encoding


@dataclass(frozen=True, eq=False)
class NeuralResolver:
    encoder: Frozen | Student
    vectors: WordVectors
    layers: Layers
    decoding: Decoding
    appositions: Network | None = None
    """A second network over the same encoder."""

    def resolve(self, parse: Parse, lexicon: Lexicon, given: Given | None = None) -> Resolution:
        return next(self.resolve_each([(parse, given)], lexicon))

    def resolve_each(
        self, documents: Sequence[tuple[Parse, Given | None]], lexicon: Lexicon
    ) -> Iterator[Resolution]:
        found = [Candidates(parse, lexicon, self.vectors, given) for parse, given in documents]
        for candidates, encodings in zip(found, self.encoder.encode_each(found), strict=True):
            reader = Reader(self.appositions, candidates.parse) if self.appositions else None
            with one_blas_thread():
                scores = score_document(self.layers, candidates, _shown_to(reader, encodings))
            # A text with no candidate is never encoded, and has no appositions either.
            apposed = reader.found if reader else None
            yield replace(Decoder(scores)(self.decoding), appositions=apposed)

    def find_appositions(
        self, parses: Sequence[Parse], min_confidence: float = MIN_CONFIDENCE
    ) -> Iterator[list[Apposition]]:
        """Those that `resolve_each` gives, without the work of linking."""
        assert self.appositions
        found = [Candidates(parse, Lexicon.empty(), self.vectors) for parse in parses]
        for candidates, encodings in zip(found, self.encoder.encode_each(found), strict=True):
            reader = Reader(self.appositions, candidates.parse, min_confidence)
            with one_blas_thread():
                for encoding in encodings if len(candidates) else ():
                    reader.add(encoding.vectors)
            yield reader.found

    def score_each(
        self, documents: Sequence[Candidates], *, keep_states: bool = False
    ) -> Iterator[Scores]:
        for candidates, encodings in zip(
            documents, self.encoder.encode_each(documents), strict=True
        ):
            with one_blas_thread():
                scores = score_document(self.layers, candidates, encodings, keep_states=keep_states)
            yield scores

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.encoder.save(folder)
        self.vectors.save(folder / _VECTORS)
        weights = {n: each.astype(np.float16, "C") for n, each in self.layers.weights.items()}
        (folder / _WEIGHTS).write_bytes(safetensors.numpy.save(weights))
        if self.appositions:
            self.appositions.save(folder / _APPOSITIONS)
        description = _Description(
            encoder=self.encoder.record,
            is_adapted=isinstance(self.encoder, Frozen) and bool(self.encoder.adapters),
            finds_appositions=self.appositions is not None,
            shape=self.layers.shape,
            decoding=self.decoding,
        )
        (folder / _DESCRIPTION).write_text(description.model_dump_json(indent=2) + "\n", "utf-8")

    @classmethod
    def load(cls, folder: Path) -> "NeuralResolver":
        description = _Description.model_validate_json((folder / _DESCRIPTION).read_bytes())
        encoder: Frozen | Student
        if isinstance(description.encoder, StudentRecord):
            encoder = Student(description.encoder, StudentEncoder.load(folder / "encoder"))
        else:
            # Fetched now, so that neither a failure nor the wait is blamed on the first document.
            find_encoder(description.encoder)
            adapters = (folder / ADAPTERS).read_bytes() if description.is_adapted else None
            encoder = Frozen(description.encoder, adapters)
        weights = safetensors.numpy.load((folder / _WEIGHTS).read_bytes())
        layers = stored_layers(description.shape, weights)
        vectors = WordVectors.load(folder / _VECTORS)
        # Features are named where they are computed, so only a run can tell which there are.
        nothing = Candidates(Parse.empty(), Lexicon.empty(), vectors)
        require_features(layers.shape.mention_features, nothing.mention_features.all_columns)
        require_features(layers.shape.pair_features, nothing.pair_features(nothing.suggested_pairs))
        if isinstance(encoder, Student):
            require_features(encoder.record.features, student_features(nothing))
        appositions = Network.load(folder / _APPOSITIONS) if description.finds_appositions else None
        return cls(encoder, vectors, layers, description.decoding, appositions)
