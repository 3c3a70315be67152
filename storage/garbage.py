"""Remove what nothing refers to.

A run takes a lease before it reads a manifest, and may then rely on any artifact. So manifests go
first, and files only once it is certain that no run saw those manifests.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path, PurePosixPath

from corefinery.core.errors import CorefineryError
from corefinery.storage.activity import LEASES, active_runs
from corefinery.storage.catalog import POINTERS, Pointer, find_source, list_pointers, pointer_path
from corefinery.storage.manifests import Manifest
from corefinery.storage.promotions import PROMOTIONS, Decision, history
from corefinery.storage.workspace import DATA, MANIFESTS, SCRATCH, Workspace, manifest_path

_UNIQUE = "[0-9a-f]{32,}"
# A workspace may share its folder with a user's own `data/`, so only our kinds of name are touched.
_OUR_FILE = re.compile(
    rf"({DATA}/\w+|{SCRATCH})/{_UNIQUE}(\.parquet|/.+)|({MANIFESTS}/[\w-]+|{LEASES})/{_UNIQUE}\.json"
    rf"|.+/{_UNIQUE}\.partial"
)


@dataclass(frozen=True)
class Garbage:
    artifacts: list[str] = field(default_factory=list)
    files: dict[str, int] = field(default_factory=dict)
    """Sizes by path, manifests included."""
    spared: dict[str, int] = field(default_factory=dict)
    """The files that would go too, but for their age."""
    is_postponed: bool = False
    """A run is under way, so nothing goes."""


@dataclass(frozen=True)
class _Index:
    """Everything that refers to something."""

    pointers: list[Pointer]
    decisions: list[Decision]
    manifests: dict[str, Manifest]

    @classmethod
    def read(cls, workspace: Workspace) -> "_Index":
        manifests = {manifest.id: manifest for manifest in workspace.manifests()}
        return cls(list_pointers(workspace), history(workspace), manifests)


def collect_garbage(
    workspace: Workspace, grace: timedelta, *, forget: Iterable[str] = (), dry_run: bool = False
) -> Garbage:
    """Keep each source's latest artifacts, every model version, and whatever is recent."""
    # Listed first, so that nothing written from here on can be taken for garbage.
    folders = DATA, MANIFESTS, SCRATCH, LEASES, POINTERS, PROMOTIONS
    sizes = {path: size for each in folders for path, size in workspace.list_files(each).items()}
    if active_runs(workspace):
        return Garbage(is_postponed=True)
    index = _Index.read(workspace)
    sources = {find_source(workspace, index.pointers, name) for name in forget}
    kept_pointers = [pointer for pointer in index.pointers if pointer.source not in sources]
    _check_roots(workspace, index, kept_pointers, sizes)
    roots = [each.artifact for each in kept_pointers] + [each.artifact for each in index.decisions]
    garbage = _find_garbage(workspace, index.manifests, roots, sizes, grace)
    if dry_run:
        return garbage
    if not _withdraw(workspace, index, garbage.artifacts):
        return Garbage(is_postponed=True)
    for pointer in set(index.pointers) - set(kept_pointers):
        workspace.remove(pointer_path(pointer.source, pointer.role))
    # A run that began since may have made a withdrawn artifact again.
    for path in garbage.files.keys() - set(map(manifest_path, garbage.artifacts)):
        _remove_file(workspace, path)
    return garbage


def _check_roots(
    workspace: Workspace, index: _Index, pointers: list[Pointer], paths: Collection[str]
) -> None:
    """Refuse to go on if damage hides what is in use."""
    lost = [
        manifest_path(pointer.artifact)
        for pointer in pointers
        if pointer.artifact not in index.manifests
    ]
    for folder, kind in ((POINTERS, Pointer), (PROMOTIONS, Decision)):
        records = [p for p in paths if p.startswith(f"{folder}/") and p.endswith(".json")]
        lost += [path for path in records if workspace.read_json(path, kind) is None]
    if lost:
        raise CorefineryError(
            f"{workspace.url}/{lost[0]} is missing or damaged, so gc cannot tell what is in use. "
            "Delete it if it is still there, and run the command that made it again."
        )


def _find_garbage(
    workspace: Workspace,
    manifests: Mapping[str, Manifest],
    roots: list[str],
    sizes: Mapping[str, int],
    grace: timedelta,
) -> Garbage:
    in_use = _paths_in_use(manifests, roots)
    unused = [path for path in sorted(sizes) if _OUR_FILE.fullmatch(path) and path not in in_use]
    now = datetime.now(UTC)
    old = {path for path in unused if _age(workspace, path, now) >= grace}
    still_needed = _paths_in_use(manifests, [n for n in manifests if manifest_path(n) not in old])
    files = {path: sizes[path] for path in unused if path in old and path not in still_needed}
    return Garbage(
        artifacts=[name for name in manifests if manifest_path(name) in files],
        files=files,
        spared={path: sizes[path] for path in unused if path not in files},
    )


def _paths_in_use(manifests: Mapping[str, Manifest], roots: Iterable[str]) -> set[str]:
    paths, waiting = set(), list(roots)
    while waiting:
        manifest = manifests.get(waiting.pop())
        if manifest and manifest_path(manifest.id) not in paths:
            paths |= {manifest_path(manifest.id), *(file.path for file in manifest.files())}
            waiting += manifest.parts
    return paths


def _age(workspace: Workspace, path: str, now: datetime) -> timedelta:
    try:
        modified: datetime = workspace.fs.modified(workspace.locate(path))
    except FileNotFoundError:  # The run that wrote it has just ended, and tidied up.
        modified = now
    return max(now - modified.astimezone(UTC), timedelta(0))


def _withdraw(workspace: Workspace, before: _Index, doomed: Collection[str]) -> bool:
    """Remove manifests, but put them back if a run began, or even came and went, meanwhile."""
    for name in doomed:
        workspace.remove(manifest_path(name))
    remaining = {name: before.manifests[name] for name in before.manifests.keys() - doomed}
    expected = _Index(before.pointers, before.decisions, remaining)
    if not active_runs(workspace) and _Index.read(workspace) == expected:
        return True
    for name in doomed:
        if workspace.manifest(name) is None:
            workspace.commit(before.manifests[name])
    return False


def _remove_file(workspace: Workspace, path: str) -> None:
    workspace.remove(path)
    if workspace.is_local:
        # Shared folders stay even when empty, because a run may be about to write into them.
        for folder in PurePosixPath(path).parents:
            if re.search(_UNIQUE, str(folder)):
                with suppress(OSError):
                    Path(workspace.locate(str(folder))).rmdir()
