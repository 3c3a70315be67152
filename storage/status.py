"""Each source's latest artifacts: their state, and what they were made from."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

from corefinery.storage.catalog import (
    ANNOTATED_ROLES,
    CORPUS_ROLES,
    Head,
    current_heads,
    list_heads,
)
from corefinery.storage.manifests import Manifest
from corefinery.storage.schemas import PARSES, PLACEMENTS
from corefinery.storage.workspace import Workspace

ROLES = (*CORPUS_ROLES, ANNOTATED_ROLES[0], "auxiliary", *ANNOTATED_ROLES[1:])
"""In the order in which they are shown."""
_ROLE_OF_INPUT = {"lexicon": "induce", "model": "train"}
_IMPORTED_STAGES = ("model", "lexicon")
_UNCOUNTED = (PARSES.name, PLACEMENTS.name)


class Artifact(BaseModel):
    stage: str
    source: str
    artifact: str
    state: Literal["ok", "outdated", "damaged"]
    """Outdated if one of its inputs has since been replaced."""
    current: bool
    """Whether queries and the report use it."""
    created: datetime
    bytes: int
    rows: dict[str, int]
    """By table."""
    made_from: dict[str, str]
    """Artifact ids, by the role that they played."""
    settings: dict[str, Any]


def list_artifacts(
    workspace: Workspace, corpus: str | None = None, annotated: str | None = None
) -> list[Artifact]:
    heads = [head for head in list_heads(workspace) if head.role in ROLES]
    current = current_heads(workspace, corpus, annotated)
    manifests = {head.artifact: workspace.manifest(head.artifact) for head in heads}
    intact = {each.id for each in workspace.intact(list(filter(None, manifests.values())))}

    def describe(head: Head) -> Artifact:
        manifest = manifests[head.artifact] or Manifest(stage="", key="", created=head.updated)
        is_outdated = _is_outdated(head, manifest, heads)
        return Artifact(
            stage=head.role,
            source=head.source,
            artifact=head.artifact,
            state="damaged" if head.artifact not in intact else "outdated" if is_outdated else "ok",
            current=head in current,
            created=manifest.created,
            bytes=manifest.size,
            rows={name: manifest.rows(name) for name in manifest.tables if name not in _UNCOUNTED},
            made_from=manifest.inputs,
            settings=manifest.settings,
        )

    sources = list(dict.fromkeys(head.source for head in heads))
    ordered = sorted(heads, key=lambda head: (sources.index(head.source), ROLES.index(head.role)))
    return list(map(describe, ordered))


def name_input(artifact_id: str, latest: Iterable[Artifact]) -> str:
    """Such as `induce`, `earlier induce` or `given model`."""
    stage = artifact_id.partition("/")[0]
    outside = f"{'given' if _is_imported(artifact_id) else 'earlier'} {stage}"
    return next((each.stage for each in latest if each.artifact == artifact_id), outside)


def _is_imported(artifact_id: str) -> bool:
    """Whether it is the workspace's copy of a bundled or given model, or of its lexicon."""
    return artifact_id.partition("/")[0] in _IMPORTED_STAGES


def _is_outdated(head: Head, manifest: Manifest, heads: list[Head]) -> bool:
    """An artifact that a later run reused is up to date, whichever inputs first made it."""
    latest = {each.artifact for each in heads}
    renewed = {each.role for each in heads if each.updated > head.updated}
    return any(
        name not in latest and not _is_imported(name) and _ROLE_OF_INPUT.get(role, role) in renewed
        for role, name in manifest.inputs.items()
    )
