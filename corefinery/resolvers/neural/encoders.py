"""The two kinds of encoder under the network, as it reads them."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from corefinery.core.parse import Parse
from corefinery.ml.columns import Columns
from corefinery.ml.encoders.encoding import REACH, Encoding
from corefinery.ml.encoders.registry import EncoderRecord, load_encoder
from corefinery.ml.encoders.student import StudentEncoder, StudentInput
from corefinery.resolvers.neural.candidates import Candidates

NO_ATTENTION = np.zeros((0, REACH, 0), dtype=np.uint8)
ADAPTERS = "adapters.safetensors"


class StoredEncodings(NamedTuple):
    """A frozen encoder's output for the documents that a network is trained and tuned on."""

    encoder: "Frozen"
    of: Callable[[Parse], Encoding]
    track: Callable[[int], Iterable[object]] = range
    """Like `range`, over the epochs, so that the caller can show progress."""


@dataclass(frozen=True)
class Frozen:
    """A pretrained transformer that is fetched by name. It needs PyTorch."""

    record: EncoderRecord
    adapters: bytes | None = None
    """What training has changed in it, which a model keeps with the record."""

    @cached_property
    def identity(self) -> tuple[object, ...]:
        """For a cache key."""
        adapters = [hashlib.sha256(self.adapters).hexdigest()] if self.adapters else []
        return self.record.digest, self.record.layers, *adapters

    def encode_each(self, documents: Sequence[Candidates]) -> Iterator[Iterable[Encoding]]:
        for each in documents:
            yield load_encoder(self.record, self.adapters).encode_windows(each.parse)

    def save(self, folder: Path) -> None:
        if self.adapters:
            (folder / ADAPTERS).write_bytes(self.adapters)


class StudentRecord(BaseModel, frozen=True):
    pretrained: str
    """The encoder that it started from."""
    teacher: str
    """The fingerprint of the model whose token states it has learned."""
    features: tuple[str, ...]


@dataclass(frozen=True)
class Student:
    """A small transformer that was trained with the network, and is stored with it."""

    record: StudentRecord
    encoder: StudentEncoder

    def encode_each(self, documents: Sequence[Candidates]) -> Iterator[Iterable[Encoding]]:
        inputs = [student_input(each, self.record.features) for each in documents]
        for windows in self.encoder.encode_each(inputs):
            yield (Encoding(vectors, NO_ATTENTION) for vectors in windows)

    def save(self, folder: Path) -> None:
        self.encoder.save(folder / "encoder")


def student_features(candidates: Candidates) -> Columns:
    """What a student is told of each token. Its pieces have no case and no line breaks."""
    tokens, words = candidates.tokens, candidates.parse.words
    opens = np.diff(candidates.parse.sentence, prepend=-1) + np.diff(tokens.paragraph, prepend=-1)
    return {
        "case#": tokens.is_capitalised + 2 * np.array([w.isupper() for w in words], dtype=np.int64),
        "tag#": tokens.tag,
        "relation#": tokens.relation,
        "name type#": tokens.name_type,
        "layout#": 2 * opens + tokens.is_quoted,
    }


def student_input(candidates: Candidates, features: Sequence[str]) -> StudentInput:
    columns = student_features(candidates)
    return StudentInput(candidates.parse, np.column_stack([columns[name] for name in features]))
