"""Load a stored model or lexicon, once a process."""

from corefinery.knowledge.lexicon import Lexicon
from corefinery.resolvers.model import Model, load_model
from corefinery.storage.folders import folder_digest, local_folder
from corefinery.storage.manifests import Manifest
from corefinery.storage.workspace import Workspace

_LAST: dict[tuple[str, ...], Model] = {}
"""Only the latest, because a long-lived cluster meets a new lexicon every night."""


def read_lexicon(workspace: Workspace, lexicon: Manifest) -> Lexicon:
    with local_folder(workspace, lexicon) as folder:
        return Lexicon.load(folder)


def read_model(workspace: Workspace, model: Manifest, lexicon: Manifest | None = None) -> Model:
    """The model, with the lexicon's counts added to its own."""
    key = tuple(folder_digest(each) for each in (model, lexicon) if each)
    if (loaded := _LAST.get(key)) is None:
        with local_folder(workspace, model) as folder:
            loaded = load_model(folder)
        if lexicon:
            loaded = loaded.with_lexicon(read_lexicon(workspace, lexicon))
        _LAST.clear()
        _LAST[key] = loaded
    return loaded
