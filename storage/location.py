"""How a workspace or source is named. Light enough for the command line to import."""

import os
import re
from pathlib import Path

from corefinery.core.errors import CorefineryError

WORKSPACE_VARIABLE = "COREFINERY_WORKSPACE"
DEFAULT_WORKSPACE = ".corefinery"

_PASSWORD = r"://[^/@\s]*:[^/\s]*@|https?://[^/@\s]+@"
_SECRET_IN_QUERY = r"://.*[?&][\w-]*(?:signature|sig|token|secret|key|password|credential)[\w-]*="
_CREDENTIALS = re.compile(f"{_PASSWORD}|{_SECRET_IN_QUERY}", re.IGNORECASE)


def has_credentials(location: str) -> bool:
    return _CREDENTIALS.search(location) is not None


def refuse_credentials(location: str) -> str:
    """Keep secrets out of manifests, logs and Prefect's parameters, which all record locations."""
    if has_credentials(location):
        raise CorefineryError(
            "A URL holds a password or token, which would be recorded with the run. Take it out, "
            "and set it in the environment (such as AWS_SECRET_ACCESS_KEY) or in fsspec's "
            "configuration."
        )
    return location


def workspace_url(location: str | os.PathLike[str] | None = None) -> str:
    """The absolute path or URL of the given workspace, or else of the default one."""
    name = os.fspath(location or os.environ.get(WORKSPACE_VARIABLE) or DEFAULT_WORKSPACE)
    if "://" in name:
        return refuse_credentials(name).rstrip("/")
    return str(Path(name).expanduser().resolve())
