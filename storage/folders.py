"""Models and lexicons, which the library reads and writes as local folders."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from filelock import FileLock

from corefinery.core.model_files import cache_folder
from corefinery.storage.manifests import Manifest, StoredFile, make_key
from corefinery.storage.workspace import DATA, Workspace


def store_folder(workspace: Workspace, kind: str, folder: Path) -> dict[str, StoredFile]:
    """Copy a local folder into the workspace, for a manifest's `folder`."""
    home = f"{DATA}/{kind}/{uuid4().hex}"
    files = [path for path in sorted(folder.rglob("*")) if path.is_file()]
    names = [path.relative_to(folder).as_posix() for path in files]
    return {
        name: workspace.write_file(f"{home}/{name}", (folder / name).read_bytes()) for name in names
    }


def store_saved(
    workspace: Workspace, kind: str, save: Callable[[Path], None]
) -> dict[str, StoredFile]:
    """The same for the folder that `save` fills."""
    with tempfile.TemporaryDirectory(prefix="corefinery-") as name:
        save(Path(name))
        return store_folder(workspace, kind, Path(name))


def folder_digest(manifest: Manifest) -> str:
    return make_key({name: file.checksum for name, file in manifest.folder.items()})


def folder_url(workspace: Workspace, manifest: Manifest) -> str:
    name, file = next(iter(manifest.folder.items()))
    return f"{workspace.url}/{file.path.removesuffix('/' + name)}"


def copy_folder(workspace: Workspace, manifest: Manifest, target: Path) -> None:
    for name, file in manifest.folder.items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (target / name).write_bytes(workspace.read_file(file))


def cached_folder(workspace: Workspace, manifest: Manifest) -> Path:
    """A copy of an artifact's folder that stays in this machine's cache."""
    folder = cache_folder() / manifest.id
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not folder.is_dir():
            copy_folder(workspace, manifest, folder.with_suffix(".partial"))
            folder.with_suffix(".partial").rename(folder)
    return folder


@contextmanager
def local_folder(workspace: Workspace, manifest: Manifest) -> Iterator[Path]:
    """A checked copy of an artifact's folder, for as long as it takes to load it."""
    with tempfile.TemporaryDirectory(prefix="corefinery-") as name:
        copy_folder(workspace, manifest, Path(name))
        yield Path(name)
