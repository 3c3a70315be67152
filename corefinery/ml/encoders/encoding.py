"""What the encoder says about a document's tokens."""

import hashlib
import json
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corefinery.core.arrays import Bools
from corefinery.core.parse import Parse
from corefinery.ml.tensors import Tensors

REACH = 40
"""How many earlier anchors each anchor keeps its attention with."""
ATTENTION_STEPS = 20
"""A weight `w` is stored as `255 + ATTENTION_STEPS * log(w)`, and as 0 beyond the window."""


def is_anchor(parse: Parse) -> Bools:
    """The tokens between which attention is kept: those that usually head a mention."""
    is_nominal = np.isin(parse.upos, ("NOUN", "PROPN", "PRON", "NUM"))
    return np.asarray(is_nominal | (parse.xpos == "PRP$"))


@dataclass(frozen=True, eq=False)
class Encoding(Tensors):
    vectors: NDArray[np.float16]  # [tokens, 3 * width]
    """The states of a low, a high and the last layer."""
    attention: NDArray[np.uint8]  # [anchors, REACH, 2 * layers * heads]
    """Each head's attention to and from the earlier anchors, nearest first.

    Some heads follow coreference without being taught to, which a head trained on a small corpus
    could not learn from the vectors.
    """


def digest_input(parse: Parse) -> str:
    """Identify everything in a parse that its encoding depends on."""
    columns = np.array((parse.start, parse.end, parse.sentence, is_anchor(parse)), dtype="<i8")
    words = json.dumps([parse.text, parse.speakers]).encode()
    return hashlib.sha256(words + columns.tobytes()).hexdigest()
