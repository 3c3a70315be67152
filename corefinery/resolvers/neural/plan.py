"""What a head is trained on besides its labels. Nothing here imports PyTorch."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from corefinery.core.errors import CorefineryError
from corefinery.core.parse import Parse
from corefinery.ml.encoders.encoding import Encoding
from corefinery.ml.encoders.registry import EncoderRecord, prepare_encoder
from corefinery.ml.encoders.settings import EncoderSettings
from corefinery.resolvers.model import Model, ResolverName, load_model, model_fingerprint

EncodingOf = Callable[[Parse], Encoding]


class HeadPlan(NamedTuple):
    encoder: EncoderRecord
    start: Model | None = None
    """A neural model whose weights training goes on from."""
    start_fingerprint: str | None = None


class HeadTraining(NamedTuple):
    plan: HeadPlan
    encoding_of: EncodingOf
    track: Callable[[int], Iterable[object]] = range
    """Like `range`, over the epochs, so that the caller can show progress."""


def plan_head(
    resolver: ResolverName, encoder: EncoderSettings, start_from: str | None
) -> HeadPlan | None:
    """Fetch the encoder and check the starting model, so that a mistake shows before any work."""
    if resolver != "neural":
        if start_from or encoder != EncoderSettings():
            raise CorefineryError(
                f"The {resolver} takes no encoder and no model to start from. "
                "Choose the neural resolver, with --resolver neural."
            )
        return None
    if not start_from:
        return HeadPlan(prepare_encoder(encoder))
    if encoder != EncoderSettings():
        raise CorefineryError(f"{start_from} brings its own encoder. Do not name another.")
    start = load_model(start_from)
    if start.info.resolver != "neural":
        raise CorefineryError(
            f"{start_from} is a {start.info.resolver}, and training can go on only from a neural "
            "model, such as accurate."
        )
    from corefinery.resolvers.neural.resolver import NeuralResolver

    assert isinstance(start.linker, NeuralResolver)
    return HeadPlan(start.linker.encoder, start, model_fingerprint(start_from))
