"""Which artifacts are current. A pointer leads from a source and a stage to its latest one."""

from datetime import UTC, datetime
from pathlib import Path

from pydantic import Field

from corefinery.core.errors import CorefineryError
from corefinery.storage.manifests import Manifest, Stored, StoredFile, make_key
from corefinery.storage.schemas import STAGES
from corefinery.storage.workspace import DamagedFileError, Workspace, manifest_path

POINTERS = "heads"
"""The folder's name is part of the stored format."""


class Pointer(Stored):
    source: str
    role: str
    """A stage's name, or another under which a flow keeps an artifact from `gc`."""
    artifact: str
    updated: datetime = Field(default_factory=lambda: datetime.now(UTC))


def pointer_path(source: str, role: str) -> str:
    return f"{POINTERS}/{role}-{make_key(source)}.json"


def set_pointer(workspace: Workspace, source: str, role: str, manifest: Manifest) -> None:
    pointer = Pointer(source=source, role=role, artifact=manifest.id)
    workspace.write_json(pointer_path(source, role), pointer)


def follow_pointer(workspace: Workspace, source: str, role: str) -> Manifest | None:
    pointer = workspace.read_json(pointer_path(source, role), Pointer)
    return workspace.manifest(pointer.artifact) if pointer else None


def list_pointers(workspace: Workspace) -> list[Pointer]:
    """The pointers of every source, oldest first."""
    return sorted(
        workspace.read_folder_json(POINTERS, Pointer), key=lambda pointer: pointer.updated
    )


def find_source(workspace: Workspace, pointers: list[Pointer], name: str) -> str:
    """The source of one of the pointers, from its name or path as a user would type it."""
    sources = list(dict.fromkeys(pointer.source for pointer in pointers))
    for candidate in (name, str(Path(name).expanduser().resolve())):
        if candidate in sources:
            return candidate
    raise CorefineryError(
        f"{workspace.url} has nothing made from {name}. It has: {', '.join(sources) or 'nothing'}."
    )


def current_pointers(
    workspace: Workspace, corpus: str | None = None, annotated: str | None = None
) -> list[Pointer]:
    """The pointers of one raw corpus and one annotated source, by default the last used."""
    pointers = list_pointers(workspace)
    current = []
    for kind, name in (("corpus", corpus), ("annotated", annotated)):
        roles = [stage.name for stage in STAGES.values() if stage.source == kind]
        candidates = [pointer for pointer in pointers if pointer.role in roles]
        last_used = next((pointer.source for pointer in reversed(candidates)), None)
        source = find_source(workspace, candidates, name) if name else last_used
        current += [pointer for pointer in candidates if pointer.source == source]
    return current


def current_artifacts(
    workspace: Workspace, corpus: str | None = None, annotated: str | None = None
) -> dict[str, Manifest]:
    """The manifests behind `current_pointers`, by role. Damage must not pass for absence."""
    if damaged := damaged_pointers(workspace):
        raise DamagedFileError(
            f"{workspace.url}/{damaged[0]} is damaged. Run the command that made it again, or "
            "delete the file."
        )
    manifests = {}
    for pointer in current_pointers(workspace, corpus, annotated):
        if (manifest := workspace.manifest(pointer.artifact)) is None:
            raise DamagedFileError(workspace.describe_damage(manifest_path(pointer.artifact)))
        manifests[pointer.role] = manifest
    return manifests


def damaged_pointers(workspace: Workspace) -> list[str]:
    stored = {path for path in workspace.list_files(POINTERS) if path.endswith(".json")}
    readable = workspace.read_all_json(stored, Pointer)
    return sorted(stored - {pointer_path(each.source, each.role) for each in readable})


def current_tables(artifacts: dict[str, Manifest]) -> dict[str, list[StoredFile]]:
    """The files of each table.

    The annotated source's `documents`, `placements` and `parses` get the prefix `annotated_`. They
    also stand in for the raw corpus's where there is none.
    """
    tables: dict[str, list[StoredFile]] = {}
    for role, manifest in artifacts.items():
        for name, files in manifest.tables.items():
            if role == "annotated" and name in ("documents", "placements", "parses"):
                tables[f"annotated_{name}"] = files
                if "parse" in artifacts:
                    continue
            tables.setdefault(name, []).extend(files)
    return tables
