"""What a neural model's training starts from, checked before any work and without PyTorch."""

from typing import NamedTuple

from corefinery.core.errors import CorefineryError
from corefinery.ml.encoders.registry import EncoderRecord, prepare_encoder, require_extra
from corefinery.ml.encoders.settings import EncoderSettings
from corefinery.resolvers.model import Model, load_model, model_fingerprint
from corefinery.resolvers.neural.encoders import Frozen
from corefinery.resolvers.registry import ResolverName
from corefinery.training.labelling import as_neural
from corefinery.training.settings import DistillationSettings


class NetworkPlan(NamedTuple):
    """Either a pretrained encoder alone, or a model whose weights training goes on from."""

    encoder: EncoderRecord | None
    """None for a student that goes on, since it holds its encoder."""
    start: Model | None = None
    start_fingerprint: str | None = None

    @property
    def identity(self) -> object:
        """For a cache key."""
        return self.encoder and self.encoder.model_dump(), self.start_fingerprint

    @property
    def frozen(self) -> Frozen:
        """The encoder under a network that learns alone, with any adapters that it has."""
        encoder = as_neural(self.start).encoder if self.start else self.encoder
        assert isinstance(encoder, Frozen | EncoderRecord)
        return encoder if isinstance(encoder, Frozen) else Frozen(encoder)

    def describe_data(self, data: str) -> str:
        return f"{data}, after {self.start.info.data}" if self.start else data


def plan_network(
    resolver: ResolverName | None, encoder: EncoderSettings, start_from: str | None
) -> NetworkPlan | None:
    """Only the neural resolver has a plan. None stands for a run that trains nothing."""
    if resolver != "neural":
        if start_from or encoder != EncoderSettings():
            raise CorefineryError(
                "An encoder, or a model to start from, is for training a neural resolver. "
                "Give --resolver neural with an annotated source, and no --model."
            )
        return None
    if not start_from:
        return NetworkPlan(prepare_encoder(encoder))
    start = _load_start(start_from, "neural", "accurate", encoder != EncoderSettings())
    record = as_neural(start).encoder.record
    assert isinstance(record, EncoderRecord)
    return NetworkPlan(record, start, model_fingerprint(start_from))


def plan_student(settings: DistillationSettings, start_from: str | None) -> NetworkPlan:
    """For `distil`."""
    require_extra("transformers")
    if not start_from:
        settings_of_encoder = EncoderSettings(name=settings.encoder)
        return NetworkPlan(prepare_encoder(settings_of_encoder, as_student=True))
    is_named = settings.encoder != DistillationSettings().encoder
    start = _load_start(start_from, "student", "fast", is_named)
    return NetworkPlan(None, start, model_fingerprint(start_from))


def _load_start(name: str, kind: str, example: str, is_encoder_named: bool) -> Model:
    if is_encoder_named:
        raise CorefineryError(f"{name} brings its own encoder. Do not name another.")
    start = load_model(name)
    if start.info.resolver != kind:
        raise CorefineryError(
            f"{name} is a {start.info.resolver} model, and this training can go on only from a "
            f"{kind} model, such as {example}."
        )
    return start
