"""Each source's latest artifacts: their state, and what they were made from."""

from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

from corefinery.storage.catalog import (
    Pointer,
    current_pointers,
    list_pointers,
)
from corefinery.storage.manifests import Manifest
from corefinery.storage.schemas import PARSES, PLACEMENTS, STAGES
from corefinery.storage.workspace import Workspace

_UNCOUNTED = (PARSES.name, PLACEMENTS.name)
_QUERIED_STAGES = {
    "induce": ("induced from", "induce SOURCE"),
    "resolve": ("resolved", "run --corpus SOURCE"),
    "link": ("resolved and linked", "run --corpus SOURCE"),
    "label": ("labelled", "label SOURCE"),
    "learn": ("learned from", "train SOURCE"),
    "evaluate": ("evaluated", "evaluate SOURCE"),
}


class ArtifactStatus(BaseModel):
    """A row of `corefinery status`."""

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
) -> list[ArtifactStatus]:
    pointers = _stage_pointers(workspace)
    current = current_pointers(workspace, corpus, annotated)
    manifests = {pointer.artifact: workspace.manifest(pointer.artifact) for pointer in pointers}
    intact = {each.id for each in workspace.intact(list(filter(None, manifests.values())))}

    def describe(pointer: Pointer) -> ArtifactStatus:
        manifest = manifests[pointer.artifact] or Manifest(
            stage="", key="", created=pointer.updated
        )
        is_damaged = pointer.artifact not in intact
        is_outdated = _is_outdated(pointer, manifest, pointers)
        return ArtifactStatus(
            stage=pointer.role,
            source=pointer.source,
            artifact=pointer.artifact,
            state="damaged" if is_damaged else "outdated" if is_outdated else "ok",
            current=pointer in current,
            created=manifest.created,
            bytes=manifest.size,
            rows={name: manifest.rows(name) for name in manifest.tables if name not in _UNCOUNTED},
            made_from=manifest.inputs,
            settings=manifest.settings,
        )

    sources = list(dict.fromkeys(pointer.source for pointer in pointers))
    return sorted(
        map(describe, pointers), key=lambda each: (sources.index(each.source), stage_position(each))
    )


def describe_gaps(
    workspace: Workspace, corpus: str | None, annotated: str | None, tables: Collection[str]
) -> Iterator[str]:
    """Why any of these tables is empty or out of date, and whose they are if that is in doubt."""
    pointers = _stage_pointers(workspace)
    current = {each.role: each for each in current_pointers(workspace, corpus, annotated)}
    shown = {STAGES[role].source: pointer.source for role, pointer in current.items()}
    corpora = {each.source for each in pointers if STAGES[each.role].source == "corpus"}
    if len(corpora) > 1 and not corpus:
        yield f"Showing {shown['corpus']}, the last corpus used. --corpus chooses another."
    for name, (done, remedy) in _QUERIED_STAGES.items():
        source, pointer = shown.get(STAGES[name].source), current.get(name)
        asked = ", ".join(each.name for each in STAGES[name].tables if each.name in tables)
        if asked and not pointer:
            subject = f"{source} has not" if source else "Nothing has"
            yield f"No rows in {asked}: {subject} been {done}. Run `corefinery {remedy}`."
        elif asked and pointer and _is_stale(workspace, pointer, current, pointers):
            yield f"Old rows in {asked}: {source} has changed since. Run `corefinery {remedy}`."


def _is_stale(
    workspace: Workspace, pointer: Pointer, current: dict[str, Pointer], pointers: list[Pointer]
) -> bool:
    """Whether it is outdated, or made from something that is."""
    manifest = workspace.manifest(pointer.artifact)
    if manifest is None or _is_outdated(pointer, manifest, pointers):
        return True
    inputs = (current[role] for role in manifest.inputs if role in current)
    return any(_is_stale(workspace, each, current, pointers) for each in inputs if each != pointer)


def _stage_pointers(workspace: Workspace) -> list[Pointer]:
    return [pointer for pointer in list_pointers(workspace) if pointer.role in STAGES]


def stage_position(artifact: ArtifactStatus) -> int:
    return list(STAGES).index(artifact.stage)


def name_input(artifact_id: str, latest: Iterable[ArtifactStatus]) -> str:
    """Such as `induce`, `earlier induce` or `given model`."""
    outside = f"{'given' if _is_imported(artifact_id) else 'earlier'} {_stage_of(artifact_id)}"
    return next((each.stage for each in latest if each.artifact == artifact_id), outside)


def _is_imported(artifact_id: str) -> bool:
    """Whether it is the workspace's copy of a bundled or given model, or of its lexicon."""
    return _stage_of(artifact_id) not in STAGES


def _stage_of(artifact_id: str) -> str:
    return artifact_id.partition("/")[0]


def _is_outdated(pointer: Pointer, manifest: Manifest, pointers: list[Pointer]) -> bool:
    """An artifact that a later run reused is up to date, whichever inputs first made it."""
    latest = {each.artifact for each in pointers}
    renewed = {each.role for each in pointers if each.updated > pointer.updated}
    for role, name in manifest.inputs.items():
        # An input is named after the stage that made it, or after what it is, such as `lexicon`.
        stage = role if role in STAGES else _stage_of(name)
        if name not in latest and stage in renewed:
            return True
    return False
