"""A frozen pretrained encoder's states of utterances. It is slow, so each is encoded once."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import safetensors.numpy

from corefinery.ml.encoders.registry import EncoderRecord, load_encoder
from corefinery.parsing.transcripts.network import States

_FILE = "states.safetensors"


class EncoderStates:
    def __init__(self, record: EncoderRecord) -> None:
        self._record = record
        self._known: dict[str, States] = {}

    def of(self, utterances: Sequence[Sequence[str]]) -> list[States]:
        keys = [hashlib.sha256(" ".join(words).encode()).hexdigest() for words in utterances]
        new = {k: words for k, words in zip(keys, utterances, strict=True) if k not in self._known}
        if new:
            # The encoder has hardly ever seen a sentence without a closing mark.
            sentences = [[*words, "."] for words in new.values()]
            encoded = load_encoder(self._record).encode_sentences(sentences)
            self._known.update(zip(new, (states[:-1] for states in encoded), strict=True))
        return [self._known[key] for key in keys]

    def add_saved(self, folder: Path) -> None:
        self._known.update(safetensors.numpy.load_file(folder / _FILE))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        safetensors.numpy.save_file(self._known, folder / _FILE)
