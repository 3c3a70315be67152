"""The two kinds of encoder under the network, as it reads them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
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


class StoredEncodings(NamedTuple):
    """A frozen encoder's output for the documents that a network is trained and tuned on."""

    encoder: EncoderRecord
    of: Callable[[Parse], Encoding]
    track: Callable[[int], Iterable[object]] = range
    """Like `range`, over the epochs, so that the caller can show progress."""


@dataclass(frozen=True)
class Frozen:
    """A pretrained transformer that is fetched by name. It needs PyTorch."""

    record: EncoderRecord

    def encode_each(self, documents: Sequence[Candidates]) -> Iterator[Iterable[Encoding]]:
        return (load_encoder(self.record).encode_windows(each.parse) for each in documents)

    def save(self, folder: Path) -> None:
        """Its record is all that a model keeps."""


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
