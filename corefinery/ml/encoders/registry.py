"""From settings to an encoder. PyTorch is imported only when one is loaded."""

import json
import os
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

from corefinery.core.errors import CorefineryError
from corefinery.core.model_files import digest_files, first_line
from corefinery.ml.encoders.settings import EncoderSettings

if TYPE_CHECKING:
    from corefinery.ml.encoders.encoder import Encoder

FOLDER_VARIABLE = "COREFINERY_ENCODER"

PACKAGES = ("huggingface_hub", "onnx", "torch")
_FILES = ("config.json", "model.safetensors", "tokenizer.json")
_MODEL_TYPES = ("bert", "roberta", "xlm-roberta")


class EncoderRecord(BaseModel, frozen=True):
    """Enough to find the very same encoder again."""

    name: str
    revision: str | None
    """The commit on Hugging Face; None for a folder."""
    digest: str
    layers: int


def require_extra(*also: str) -> None:
    if missing := [package for package in (*PACKAGES, *also) if find_spec(package) is None]:
        raise CorefineryError(
            f"This model, or its training, needs {', '.join(missing)}. "
            'Install what it needs with: pip install "corefinery[neural]"'
        )


def prepare_encoder(settings: EncoderSettings, *, as_student: bool = False) -> EncoderRecord:
    """Fetch the encoder if it is missing, and check that it can be used."""
    require_extra()
    folder = Path(settings.name).expanduser()
    if folder.is_dir():
        name, revision = str(folder.resolve()), None
    else:
        folder = _download(settings.name, None)
        name, revision = settings.name, folder.name
    digest, (kind, depth) = _digest(name, folder), _design(name, folder)
    if as_student and kind != "bert":
        raise CorefineryError(f"{name} is a {kind} model. A student is a BERT, such as a MiniLM.")
    layers = settings.layers or (depth if as_student else round(depth * 5 / 6))
    if layers > depth:
        raise CorefineryError(f"{name} has {depth} layers, so {layers} cannot run. Ask for fewer.")
    return EncoderRecord(name=name, revision=revision, digest=digest, layers=layers)


@cache
def find_encoder(record: EncoderRecord) -> Path:
    """The folder of the encoder that a network was trained on, fetched if need be."""
    require_extra()
    if override := os.environ.get(FOLDER_VARIABLE):
        folder = Path(override).expanduser()
    else:
        folder = _download(record.name, record.revision) if record.revision else Path(record.name)
    if not folder.is_dir() or _digest(str(folder), folder) != record.digest:
        raise CorefineryError(
            f"{folder} does not hold the encoder that the model was trained on, {record.name}. "
            f"Set {FOLDER_VARIABLE} to a folder with an unchanged copy of it."
        )
    return folder


@lru_cache(maxsize=1)
def load_encoder(record: EncoderRecord, adapters: bytes | None = None) -> "Encoder":
    """`adapters` are in the safetensors format."""
    folder = find_encoder(record)
    from safetensors.torch import load

    from corefinery.ml.encoders.encoder import Encoder

    return Encoder(folder, record.layers, load(adapters) if adapters else {}, int8=True)


def _download(name: str, revision: str | None) -> Path:
    """The hub is asked only for files that are not in its cache."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        for file in _FILES:
            cached = try_to_load_from_cache(name, file, revision=revision)
            path = (
                cached
                if isinstance(cached, str)
                else hf_hub_download(name, file, revision=revision)
            )
    except Exception as error:  # Its errors, and those of its HTTP library, share no other base.
        raise CorefineryError(
            f"The encoder {name} is not a folder, and Hugging Face did not give its {file} "
            f"({first_line(error)}).\nCheck the name and the connection, or use a folder with "
            f"{', '.join(_FILES)}: --encoder when training, {FOLDER_VARIABLE} otherwise."
        ) from error
    return Path(path).parent


def _digest(name: str, folder: Path) -> str:
    if missing := [file for file in _FILES if not (folder / file).is_file()]:
        raise CorefineryError(
            f"{name} is not an encoder: it has no {' and no '.join(missing)}. "
            "Save the model and its tokenizer there with `save_pretrained`."
        )
    return digest_files(folder, (folder / file for file in _FILES))


def _design(name: str, folder: Path) -> tuple[str, int]:
    """The type of model, and its number of layers."""
    try:
        config = json.loads((folder / "config.json").read_bytes())
        kind = config["model_type"]
        positions = config.get("position_embedding_type", "absolute")
        if kind in _MODEL_TYPES and (config["hidden_act"], positions) == ("gelu", "absolute"):
            return kind, int(config["num_hidden_layers"])
    except (ValueError, KeyError, TypeError) as error:
        raise CorefineryError(f"{name}: config.json cannot be read. Copy it again.") from error
    raise CorefineryError(
        f"{name} is a {kind} model of a design that cannot run here. Name a standard BERT, RoBERTa "
        "or XLM-RoBERTa model."
    )
