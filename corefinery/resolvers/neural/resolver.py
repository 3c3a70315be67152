"""The trained neural resolver, and its files."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from pydantic import BaseModel

from corefinery.core.parse import Parse
from corefinery.core.resolution import Resolution
from corefinery.knowledge.lexicon import Lexicon
from corefinery.knowledge.vectors import WordVectors
from corefinery.ml.encoders.encoding import Encoding
from corefinery.ml.encoders.registry import EncoderRecord, find_encoder, load_encoder
from corefinery.ml.encoders.transformer import best_device
from corefinery.resolvers.common.decoding import Decoding
from corefinery.resolvers.neural.candidates import Candidates
from corefinery.resolvers.neural.decoding import Decoder
from corefinery.resolvers.neural.network import Network
from corefinery.resolvers.neural.reading import Shape
from corefinery.resolvers.neural.scoring import score_document


class _Description(BaseModel, frozen=True):
    encoder: EncoderRecord
    shape: Shape
    decoding: Decoding


@dataclass(frozen=True, eq=False)
class NeuralResolver:
    encoder: EncoderRecord
    vectors: WordVectors
    network: Network
    decoding: Decoding

    def resolve(
        self, parse: Parse, lexicon: Lexicon, given: Sequence[tuple[int, int]] | None = None
    ) -> Resolution:
        candidates = Candidates(parse, lexicon, self.vectors, given)
        if not len(candidates):
            return candidates.mentions.resolution(np.zeros(0, np.int64), np.zeros(0, np.float32))
        return self.decoder(candidates, load_encoder(self.encoder).encode(parse))(self.decoding)

    def decoder(self, candidates: Candidates, encoding: Encoding) -> Decoder:
        with torch.inference_mode():
            return Decoder(score_document(self.network, candidates, encoding))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.vectors.save(folder / "vectors.safetensors")
        weights = {name: values.half() for name, values in self.network.state_dict().items()}
        (folder / "head.safetensors").write_bytes(safetensors.torch.save(weights))
        description = _Description(
            encoder=self.encoder, shape=self.network.shape, decoding=self.decoding
        )
        (folder / "head.json").write_text(description.model_dump_json(indent=2) + "\n", "utf-8")

    @classmethod
    def load(cls, folder: Path) -> "NeuralResolver":
        description = _Description.model_validate_json((folder / "head.json").read_bytes())
        # Fetched now, so that neither a failure nor the wait is blamed on the first document.
        find_encoder(description.encoder)
        network = Network(description.shape)
        network.load_state_dict(safetensors.torch.load((folder / "head.safetensors").read_bytes()))
        vectors = WordVectors.load(folder / "vectors.safetensors")
        network.to(best_device()).eval()
        return cls(description.encoder, vectors, network, description.decoding)
