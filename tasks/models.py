"""From a model's name to its artifact. Workers get every model through the workspace."""

from pathlib import Path
from typing import Any

from corefinery.resolvers.model import Model, load_model, model_fingerprint, model_folder
from corefinery.storage.folders import store_folder
from corefinery.storage.manifests import Manifest
from corefinery.storage.promotions import TRAINED, find_version, is_version_name
from corefinery.tasks.reporting import note
from corefinery.tasks.session import current_session


def obtain_model(name: str | None, corpus: Manifest) -> Manifest:
    """The model's artifact, with a warning if it was trained on another parser's output."""
    session = current_session()
    if name == TRAINED and "train" in session.artifacts:
        model = session.artifacts["train"]
    elif name and is_version_name(name):
        model = find_version(session.workspace, name)
    else:
        model = _import_folder(model_folder(name or None))
    trained_on, parser = model.details["parser"], corpus.settings["parser"]
    if trained_on != parser:
        note(f"Warning: the model was trained on parses by {trained_on}, not {parser}.")
    return model


def _import_folder(folder: Path) -> Manifest:
    session = current_session()

    def make() -> dict[str, Any]:
        details = describe_model(load_model(folder))
        return {"folder": store_folder(session.workspace, "models", folder), "details": details}

    return session.obtain("model", model_fingerprint(folder), make)


def describe_model(model: Model) -> dict[str, Any]:
    """A model artifact's `details`."""
    return {"resolver": model.info.resolver, "parser": model.info.parser, "data": model.info.data}
