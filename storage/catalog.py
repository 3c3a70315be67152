"""Which artifacts are current. A head points from a source and a role to the latest artifact."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import Field

from corefinery.core.errors import CorefineryError
from corefinery.storage.manifests import Manifest, Stored, StoredFile, make_key
from corefinery.storage.workspace import Workspace

HEADS = "heads"

Role = Literal[
    "parse", "induce", "resolve", "annotated", "learn", "train", "evaluate", "experiment", "speech"
]  # fmt: skip
CORPUS_ROLES: tuple[Role, ...] = ("parse", "induce", "resolve")
ANNOTATED_ROLES: tuple[Role, ...] = (
    "annotated", "learn", "train", "evaluate", "experiment", "speech"
)  # fmt: skip


class Head(Stored):
    source: str
    role: str
    artifact: str
    updated: datetime = Field(default_factory=lambda: datetime.now(UTC))


def head_path(source: str, role: str) -> str:
    return f"{HEADS}/{role}-{make_key(source)}.json"


def set_head(workspace: Workspace, source: str, role: str, manifest: Manifest) -> None:
    head = Head(source=source, role=role, artifact=manifest.id)
    workspace.write_json(head_path(source, role), head)


def get_head(workspace: Workspace, source: str, role: str) -> Manifest | None:
    head = workspace.read_json(head_path(source, role), Head)
    return workspace.manifest(head.artifact) if head else None


def list_heads(workspace: Workspace) -> list[Head]:
    """The heads of every source, oldest first."""
    return sorted(workspace.read_folder_json(HEADS, Head), key=lambda head: head.updated)


def find_source(workspace: Workspace, heads: list[Head], name: str) -> str:
    """The source of one of the heads, from its name or path as a user would type it."""
    sources = list(dict.fromkeys(head.source for head in heads))
    for candidate in (name, str(Path(name).expanduser().resolve())):
        if candidate in sources:
            return candidate
    raise CorefineryError(
        f"{workspace.url} has nothing made from {name}. It has: {', '.join(sources) or 'nothing'}."
    )


def current_heads(
    workspace: Workspace, corpus: str | None = None, annotated: str | None = None
) -> list[Head]:
    """The heads of one raw corpus and one annotated source, by default the last used."""
    heads = list_heads(workspace)
    current = []
    for roles, name in ((CORPUS_ROLES, corpus), (ANNOTATED_ROLES, annotated)):
        candidates = [head for head in heads if head.role in roles]
        last_used = next((head.source for head in reversed(candidates)), None)
        source = find_source(workspace, candidates, name) if name else last_used
        current += [head for head in candidates if head.source == source]
    return current


def current_artifacts(
    workspace: Workspace, corpus: str | None = None, annotated: str | None = None
) -> dict[str, Manifest]:
    """The manifests behind `current_heads`, by role."""
    heads = current_heads(workspace, corpus, annotated)
    manifests = {head.role: workspace.manifest(head.artifact) for head in heads}
    return {role: manifest for role, manifest in manifests.items() if manifest}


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
