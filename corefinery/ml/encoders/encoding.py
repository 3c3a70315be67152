"""What the encoder says about a document's tokens."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corefinery.core.arrays import Bools, is_among
from corefinery.core.parse import Parse
from corefinery.ml.tensors import Tensors

KEPT_LAYERS = 3
REACH = 40
"""How many earlier anchors each anchor keeps its attention with."""
ATTENTION_STEPS = 20
"""A weight `w` is stored as `255 + ATTENTION_STEPS * log(w)`, and as 0 beyond the window."""


def is_anchor(parse: Parse) -> Bools:
    """The tokens between which attention is kept: those that usually head a mention."""
    is_nominal = is_among(parse.upos, ("NOUN", "PROPN", "PRON", "NUM"))
    return np.asarray(is_nominal | (parse.xpos == "PRP$"))


@dataclass(frozen=True, eq=False)
class Encoding(Tensors):
    vectors: NDArray[np.floating]  # [tokens, KEPT_LAYERS * width]
    """The states of a low, a high and the last layer."""
    attention: NDArray[np.uint8]  # [anchors, REACH, 2 * layers * heads]
    """Each attention head's weights to and from the earlier anchors, nearest first.

    Some follow coreference without being taught to, which a network trained on a small corpus
    could not learn from the vectors.
    """


def kept_layers(layers: int) -> list[int]:
    """Which layers' states make up a token's vector, counted from 0."""
    return [max(round(share * layers), 1) - 1 for share in (0.4, 0.8, 1)]


def join_encodings(parts: Sequence[Encoding]) -> Encoding:
    """From consecutive runs of tokens to all of them."""
    vectors, attention = zip(*((part.vectors, part.attention) for part in parts), strict=True)
    return Encoding(np.concatenate(vectors), np.concatenate(attention))


def digest_input(parse: Parse) -> str:
    """Identify everything in a parse that its encoding depends on."""
    columns = np.array((parse.start, parse.end, parse.sentence, is_anchor(parse)), dtype="<i8")
    words = json.dumps([parse.text, parse.speakers]).encode()
    return hashlib.sha256(words + columns.tobytes()).hexdigest()
