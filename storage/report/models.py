"""Which model made an artifact, in words."""

import re
from typing import NamedTuple

from corefinery import data
from corefinery.storage.manifests import Manifest, checksum
from corefinery.storage.report.labels import elide
from corefinery.storage.report.lineage import short_id
from corefinery.storage.workspace import Workspace

_INDEX = "model.json"
"""It holds the hashes of a model's other files."""


class UsedModel(NamedTuple):
    title: str
    identity: str
    """The same for all copies of a model."""


def model_behind(workspace: Workspace, artifact: Manifest) -> UsedModel | None:
    """The model that an artifact was made with, or else the resolution that went into it."""
    if resolved_id := artifact.inputs.get("resolve"):
        resolved = workspace.manifest(resolved_id)
        if not resolved:
            return UsedModel(f"that of {short_id(resolved_id)}, since removed", resolved_id)
        artifact = resolved
    if not (model_id := artifact.inputs.get("model")):
        return None
    model = workspace.manifest(model_id)
    if not model or _INDEX not in model.folder:
        return UsedModel(short_id(model_id), model_id)
    identity = model.folder[_INDEX].checksum
    for index in (data.FOLDER / "models").glob(f"*/{_INDEX}"):
        if checksum(index.read_bytes()) == identity:
            return UsedModel(f"{index.parent.name} (bundled)", identity)
    trained_on = elide(re.sub(r" \(content \w+\)", "", model.details["data"]))
    return UsedModel(
        f"a {model.details['resolver']} model trained on {trained_on} ({short_id(model_id)})",
        identity,
    )
