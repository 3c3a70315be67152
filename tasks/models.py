"""Models and lexicons as artifacts. Workers get every one of them through the workspace."""

import tempfile
from pathlib import Path
from typing import Any

from corefinery.core.errors import CorefineryError
from corefinery.knowledge.lexicon import Lexicon
from corefinery.resolvers.model import Model, load_model, model_fingerprint, model_folder
from corefinery.storage.folders import (
    copy_folder,
    folder_digest,
    local_folder,
    store_folder,
    store_saved,
)
from corefinery.storage.knowledge import knowledge_digest, taught
from corefinery.storage.manifests import Manifest
from corefinery.storage.promotions import find_version, is_version_name
from corefinery.storage.workspace import Workspace
from corefinery.tasks.runtime.checks import check_output
from corefinery.tasks.runtime.reporting import (
    note,
)
from corefinery.tasks.runtime.session import current_session
from corefinery.tasks.runtime.stage import (
    obtain,
    stage_task,
)

_LAST: dict[tuple[str, ...], Model] = {}
"""The model that this process loaded last. It keeps no more, because a long-lived cluster
meets a new lexicon every night."""


@stage_task
def find_model(name: str | None) -> Manifest:
    """One of the workspace's versions, or else its copy of a bundled model or a model folder."""
    workspace = current_session().workspace
    if name and is_version_name(name):
        return find_version(workspace, name)
    folder = model_folder(name or None)

    def make() -> dict[str, Any]:
        details = describe_model(load_model(folder))
        return {"folder": store_folder(workspace, "models", folder), "details": details}

    return obtain("model", model_fingerprint(folder), make)


def find_teacher(name: str) -> Manifest:
    teacher = find_model(name)
    if (kind := teacher.details["resolver"]) not in ("neural", "student"):
        raise CorefineryError(
            f"{name} is a {kind}, and a teacher is a neural model, as accurate is."
        )
    return teacher


@stage_task
def find_bundled_lexicon() -> Manifest:
    """The workspace's copy of the lexicon that the bundled models share."""
    workspace = current_session().workspace
    return obtain(
        "lexicon",
        model_fingerprint("ranker"),
        lambda: {"folder": store_saved(workspace, "lexicons", load_model("ranker").lexicon.save)},
    )


@stage_task
def export_model(model: Manifest, output: str) -> None:
    """Copy a model out of the workspace. An earlier one there stays until the copy is whole."""
    session, folder = current_session(), Path(output).expanduser().resolve()
    check_output(output)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".corefinery-") as staging:
        copy_folder(session.workspace, model, Path(staging, "new"))
        if folder.exists():
            folder.rename(Path(staging, "old"))
        Path(staging, "new").rename(folder)
    session.summary.model = str(folder)


def describe_model(model: Model) -> dict[str, Any]:
    """A model artifact's `details`."""
    return {"resolver": model.info.resolver, "parser": model.info.parser, "data": model.info.data}


def warn_of_other_parser(model: Manifest, corpus: Manifest) -> None:
    trained_on, parser = model.details["parser"], corpus.settings["parser"]
    if trained_on != parser:
        note(f"Warning: the model was trained on parses by {trained_on}, not {parser}.")


def read_lexicon(workspace: Workspace, lexicon: Manifest) -> Lexicon:
    with local_folder(workspace, lexicon) as folder:
        return Lexicon.load(folder)


def read_model(workspace: Workspace, model: Manifest, induced: Manifest | None = None) -> Model:
    """The model, with what was induced from a corpus added to its own knowledge."""
    key = folder_digest(model), knowledge_digest(induced) if induced else ""
    if (loaded := _LAST.get(key)) is None:
        with local_folder(workspace, model) as folder:
            loaded = load_model(folder)
        if induced:
            loaded = taught(loaded, workspace, induced)
        _LAST.clear()
        _LAST[key] = loaded
    return loaded
