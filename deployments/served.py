"""A deployment of every flow, brought up to date without undoing what was set in the UI."""

from importlib.metadata import version
from typing import Any

from prefect import Flow
from prefect.client.orchestration import get_client
from prefect.client.schemas.actions import DeploymentScheduleCreate
from prefect.client.schemas.objects import ConcurrencyLimitConfig
from prefect.client.schemas.responses import DeploymentResponse
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import ObjectNotFound
from prefect.types.entrypoint import EntrypointType

from corefinery import flows
from corefinery.deployments.forms import saved_parameters
from corefinery.deployments.nightly import drop_overrides, nightly_schedules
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
    parameters = saved_parameters(saved, saved.parameters) if saved else {}
    # Serving from another folder must not move a scheduled job away from its tables and models.
    if not any(schedule.active for schedule in schedules):
        parameters["workspace"] = workspace
    is_paused = bool(saved and saved.paused)
    if flow is flows.reinduce_flow:
        schedules = nightly_schedules(schedules, asked, is_new=saved is None)
        given = asked.model_dump(include={"corpus", "annotated", "facts"}, exclude_none=True)
        if asked.corpus:
            given["workspace"], is_paused = workspace, False
        parameters |= given
        drop_overrides(schedules, given)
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
    schedules = [DeploymentScheduleCreate(**s.model_dump(include=fields)) for s in saved.schedules]
    for schedule in schedules:
        schedule.parameters = saved_parameters(saved, schedule.parameters)
    return schedules


def _saved_limit(saved: DeploymentResponse) -> ConcurrencyLimitConfig | None:
    if saved.global_concurrency_limit is None:
        return None
    options = saved.concurrency_options.model_dump() if saved.concurrency_options else {}
    return ConcurrencyLimitConfig(limit=saved.global_concurrency_limit.limit, **options)
