"""Name a run's sources, and find a wrong path or name before any work."""

from pathlib import Path

from corefinery.core.errors import CorefineryError
from corefinery.formats.named import NAMES
from corefinery.formats.reading import check_source
from corefinery.resolvers.model import model_fingerprint
from corefinery.storage.location import refuse_credentials, workspace_url
from corefinery.storage.promotions import find_version, is_version_name
from corefinery.storage.workspace import Workspace

MODEL_ENTRIES = {"model.json", "lexicon", "resolver"}
"""A folder that holds exactly these may be replaced, since nothing else would be lost."""


def source_name(source: str) -> str:
    """The same string for the same source, whatever the working folder."""
    if source in NAMES or source == "-" or "://" in source:
        return source
    return str(Path(source).expanduser().resolve())


def short_name(source: str) -> str:
    return source.rstrip("/").rpartition("/")[2]


def check_sources(workspace: str | None, *sources: str | None) -> list[str]:
    """Fail at once on a wrong source. Returns the names of those that are given."""
    names = []
    for source in (source for source in sources if source is not None):
        check_source(refuse_credentials(source))
        names.append(source_name(source))
        _check_apart(workspace_url(workspace), names[-1].rstrip("/"))
    return names


def _check_apart(workspace: str, source: str) -> None:
    """Readers pass over hidden folders, but would take another workspace for documents."""
    inner = f"{workspace}/".removeprefix(source)
    if inner != f"{workspace}/" and inner.startswith("/") and "/." not in inner:
        raise CorefineryError(
            f"The workspace {workspace} lies inside the source {source}. "
            "Name another with --workspace, or begin its name with a dot."
        )


def check_model(name: str | None, workspace: str | None) -> None:
    """Fail at once on a model that is missing or too new."""
    if name and is_version_name(name):
        find_version(Workspace.open(workspace), name)
    elif name:
        model_fingerprint(name)


def check_output(output: str | None) -> None:
    """Fail before training on a folder that the model may not replace."""
    if output is None:
        return
    if "://" in output:
        raise CorefineryError(f"{output}: a model is saved to a local folder, not to a URL.")
    folder = Path(output).expanduser()
    entries = {path.name for path in folder.iterdir()} if folder.is_dir() else set()
    if folder.is_file() or entries not in (set(), MODEL_ENTRIES):
        raise CorefineryError(
            f"{output} holds something other than a model. Name a new or empty folder."
        )
