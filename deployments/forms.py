"""Make Prefect's forms show an optional value as a box that may stay empty."""

from typing import Any
from uuid import UUID

from prefect.client.orchestration import get_client
from prefect.client.schemas.actions import DeploymentUpdate


def simplify_form(deployment_id: UUID) -> None:
    with get_client(sync_client=True) as client:
        schema = client.read_deployment(deployment_id).parameter_openapi_schema
        update = DeploymentUpdate(parameter_openapi_schema=_simplify(schema))
        client.update_deployment(deployment_id, update)


def _simplify(schema: Any) -> Any:
    """The UI shows `X | None` as two tabs, with the box hidden behind one of them.

    The server still takes null for a field that is not required and has no default.
    A list of choices keeps its tabs, since the UI cannot show null among them.
    """
    if not isinstance(schema, dict):
        return schema
    match schema:
        case {"anyOf": [kind, {"type": "null"}], "default": None, **rest} if "enum" not in kind:
            return kind | rest
    return {key: _simplify(value) for key, value in schema.items()}
