"""A deployment of every flow, brought up to date without undoing what was set in the UI."""

from importlib.metadata import version
from typing import Any
from uuid import UUID

from prefect import Flow
from prefect.client.orchestration import get_client
from prefect.client.schemas.actions import DeploymentScheduleCreate, DeploymentUpdate
from prefect.client.schemas.objects import ConcurrencyLimitConfig
from prefect.client.schemas.responses import DeploymentResponse
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import ObjectNotFound
from prefect.types.entrypoint import EntrypointType

from corefinery import flows
from corefinery.deployments.nightly import nightly_schedules
from corefinery.deployments.settings import Reinduction

FLOWS: list[Flow[..., Any]] = [each for each in vars(flows).values() if isinstance(each, Flow)]


def read_deployment(flow: Flow[..., Any]) -> DeploymentResponse | None:
    with get_client(sync_client=True) as client:
        try:
            return client.read_deployment_by_name(f"{flow.name}/{flow.name}")
        except ObjectNotFound:
            return None


def build_deployment(flow: Flow[..., Any], workspace: str, asked: Reinduction) -> RunnerDeployment:
    """The flow's deployment as the server has saved it, changed by what `serve` was `asked`."""
    saved = read_deployment(flow)
    schedules = _saved_schedules(saved) if saved else []
    parameters = dict(saved.parameters) if saved else {}
    # Serving from another folder must not move a scheduled job away from its tables and models.
    if not any(schedule.active for schedule in schedules):
        parameters["workspace"] = workspace
    is_paused = bool(saved and saved.paused)
    if flow is flows.reinduce_flow:
        schedules = nightly_schedules(schedules, asked, is_new=saved is None)
        parameters |= asked.model_dump(include={"corpus", "annotated", "facts"}, exclude_none=True)
        if asked.corpus:
            parameters["workspace"], is_paused = workspace, False
    return RunnerDeployment.from_flow(
        flow,
        name=flow.name,
        version=version("corefinery"),
        parameters=parameters,
        schedules=schedules,
        paused=is_paused,
        tags=saved.tags if saved else None,
        concurrency_limit=_saved_limit(saved) if saved else None,
        entrypoint_type=EntrypointType.MODULE_PATH,
    )


def _saved_schedules(saved: DeploymentResponse) -> list[DeploymentScheduleCreate]:
    fields = set(DeploymentScheduleCreate.model_fields)
    return [DeploymentScheduleCreate(**each.model_dump(include=fields)) for each in saved.schedules]


def _saved_limit(saved: DeploymentResponse) -> ConcurrencyLimitConfig | None:
    if saved.global_concurrency_limit is None:
        return None
    options = saved.concurrency_options.model_dump() if saved.concurrency_options else {}
    return ConcurrencyLimitConfig(limit=saved.global_concurrency_limit.limit, **options)


def simplify_form(deployment_id: UUID) -> None:
    """Make Prefect's form show an optional value as a box that may stay empty."""
    with get_client(sync_client=True) as client:
        schema = client.read_deployment(deployment_id).parameter_openapi_schema
        update = DeploymentUpdate(parameter_openapi_schema=_simplify(schema))
        client.update_deployment(deployment_id, update)


def _simplify(schema: Any) -> Any:
    """Turn `X | None` into `X`, since the UI shows it as two tabs, with the box behind one.

    The server still takes null for a field that is not required and has no default.
    A list of choices keeps its tabs, since the UI cannot show null among them.
    """
    if not isinstance(schema, dict):
        return schema
    match schema:
        case {"anyOf": [kind, {"type": "null"}], "default": None, **rest} if "enum" not in kind:
            return kind | rest
    return {key: _simplify(value) for key, value in schema.items()}
