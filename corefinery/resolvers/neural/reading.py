"""What the parts of the network have in common: its dimensions, and a document as it read it."""

from typing import NamedTuple

from pydantic import BaseModel
from torch import Tensor

from corefinery.ml.encoders.encoding import Encoding
from corefinery.resolvers.neural.candidates import Candidates

IMPOSSIBLE = -1e4
KEPT_LAYERS = 3


class Shape(BaseModel, frozen=True):
    """What a network reads, and how wide it is."""

    vector_width: int
    attention_width: int
    mention_features: tuple[str, ...]
    pair_features: tuple[str, ...]
    width: int


class Reading(NamedTuple):
    """A document as the network has read it."""

    candidates: Candidates
    encoding: Encoding
    tokens: Tensor  # [tokens, width]
    mentions: Tensor  # [candidates, width]
