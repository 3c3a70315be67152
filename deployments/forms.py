"""A deployment's form in Prefect's UI, and the parameters that the form has saved."""

from pathlib import Path
from typing import Any
from uuid import UUID

from prefect.client.orchestration import get_client
from prefect.client.schemas.actions import DeploymentUpdate
from prefect.client.schemas.responses import DeploymentResponse

from corefinery.formats.named import NAMES

_FOLDER = "x-served-from"
"""Where `serve` was started. The schema is the one place in a deployment that takes our notes."""
_PATHS = (
    "source", "corpus", "annotated", "auxiliary", "supplement", "appositions", "corrections",
    "facts", "output", "workspace",
)  # fmt: skip
_MODELS = ("model", "teacher", "start_from")


def simplify_form(deployment_id: UUID) -> None:
    """Make Prefect's form show an optional value as a box that may stay empty."""
    with get_client(sync_client=True) as client:
        schema = client.read_deployment(deployment_id).parameter_openapi_schema
        schema = _simplify(schema) | {_FOLDER: str(Path.cwd())}
        client.update_deployment(deployment_id, DeploymentUpdate(parameter_openapi_schema=schema))


def _simplify(schema: Any) -> Any:
    """Turn `X | None` into `X`, since the UI shows it as two tabs, with the box behind one.

    The server still takes null for a field that is not required and has no default. No default may
    hold a null: the UI would save it with a schedule, where it replaces the deployment's value.
    """
    if not isinstance(schema, dict):
        return schema
    match schema:
        case {"anyOf": [kind, {"type": "null"}], "default": None, **rest}:
            # The server would refuse null for a plain list of choices, so that keeps its tabs.
            return ({"anyOf": schema["anyOf"]} if "enum" in kind else kind) | rest
        case {"default": dict(default)}:
            return schema | {"default": _without_nulls(default)}
    return {key: _simplify(value) for key, value in schema.items()}


def _without_nulls(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def saved_parameters(saved: DeploymentResponse, parameters: dict[str, Any]) -> dict[str, Any]:
    """A deployment's or schedule's parameters, as they were meant when they were saved.

    Relative paths keep to the folder of the `serve` that was running then, and a group that holds
    only nulls, which earlier forms saved unasked, is dropped.
    """
    folder = Path((saved.parameter_openapi_schema or {}).get(_FOLDER, Path.cwd()))
    return {
        name: _anchored(name, value, folder) if isinstance(value, str) else value
        for name, value in parameters.items()
        if not isinstance(value, dict) or _without_nulls(value)
    }


def _anchored(name: str, value: str, folder: Path) -> str:
    if folder == Path.cwd() or not (path := value.strip()) or path in NAMES or "://" in path:
        return value
    whole = folder / Path(path).expanduser()
    return str(whole) if name in _PATHS or (name in _MODELS and whole.is_dir()) else value
