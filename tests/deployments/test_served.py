import json
from importlib.resources import files

import pytest
import yaml
from prefect.client.orchestration import get_client
from prefect.client.schemas.actions import DeploymentUpdate
from prefect.client.schemas.schedules import CronSchedule
from prefect.exceptions import PrefectHTTPStatusError

from corefinery import flows
from corefinery.core.errors import CorefineryError
from corefinery.deployments.forms import simplify_form
from corefinery.deployments.nightly import cron_schedule, describe_schedule
from corefinery.deployments.served import FLOWS, build_deployment, read_deployment
from corefinery.deployments.settings import Reinduction


@pytest.fixture
def client(prefect_environment):
    with get_client(sync_client=True) as client:
        yield client
        client.delete_deployment(read_deployment(flows.reinduce_flow).id)


def start(workspace="/tables", **options):
    """What each start of `serve` does to the deployment."""
    deployment = build_deployment(flows.reinduce_flow, workspace, Reinduction(**options))
    simplify_form(deployment.apply())
    return read_deployment(flows.reinduce_flow)


def times(deployment):
    return {(s.schedule.cron, s.schedule.timezone, s.active) for s in deployment.schedules}


def test_the_schedule_is_off_until_a_corpus_is_named(client):
    assert times(start()) == {("0 2 * * *", "UTC", False)}
    later = start(cron="30 4 * * 1")
    assert times(later) == {("30 4 * * 1", "UTC", False)}
    assert describe_schedule(later).startswith("off")
    named = start(corpus="/news", timezone="Asia/Tokyo")
    assert times(named) == {("30 4 * * 1", "Asia/Tokyo", True)}
    assert describe_schedule(named) == '/news into /tables, at "30 4 * * 1" (Asia/Tokyo)'


def test_edits_in_the_ui_survive_a_restart(client):
    first = start()
    parameters = first.parameters | {"corpus": "/news", "execution": {"workers": 3}}
    edits = {"parameters": parameters, "tags": ["mine"], "concurrency_limit": 2, "paused": True}
    client.update_deployment(first.id, DeploymentUpdate(**edits))
    client.update_deployment_schedule(
        first.id, first.schedules[0].id, active=True, schedule=CronSchedule(cron="5 5 * * *")
    )
    client.create_deployment_schedules(first.id, [(CronSchedule(cron="6 6 * * *"), False)])

    again = start(workspace="/elsewhere")
    assert times(again) == {("5 5 * * *", None, True), ("6 6 * * *", None, False)}
    assert (again.parameters, again.tags, again.paused) == (parameters, ["mine"], True)
    assert again.global_concurrency_limit.limit == 2

    moved = start(workspace="/elsewhere", corpus="/other")
    assert moved.parameters == parameters | {"corpus": "/other", "workspace": "/elsewhere"}
    assert (times(moved), moved.paused) == (times(again), False)


def test_a_deleted_schedule_stays_deleted_and_the_workspace_follows_serve(client):
    first = start()
    client.delete_deployment_schedule(first.id, first.schedules[0].id)
    again = start(workspace="/elsewhere")
    assert (again.schedules, again.parameters) == ([], {"workspace": "/elsewhere"})


def test_optional_values_are_plain_boxes_that_take_null_but_no_wrong_value(client):
    deployment = start()
    assert deployment.parameter_openapi_schema["properties"]["annotated"]["type"] == "string"
    nulls = {"annotated": None, "execution": flows.Execution(), "reading": flows.ReadOptions()}
    run = client.create_flow_run_from_deployment(deployment.id, parameters=nulls)
    assert run.parameters["execution"]["workers"] is None
    with pytest.raises(PrefectHTTPStatusError, match=r"execution\.workers"):
        client.create_flow_run_from_deployment(
            deployment.id, parameters={"execution": {"workers": 0}}
        )


@pytest.mark.parametrize("flow", FLOWS, ids=lambda flow: flow.name)
def test_every_parameter_has_a_title_a_description_and_a_default(flow):
    for name, field in flow.parameters.properties.items():
        # Pydantic leaves out a title or description that repeats that of the field's model.
        model = flow.parameters.definitions.get(field.get("$ref", "").rpartition("/")[2], {})
        shown = model | field
        assert shown["title"] != name
        assert shown["description"]
        assert "default" in field


def test_the_work_pool_file_lists_every_flow():
    text = (files("corefinery.deployments") / "prefect.yaml").read_text(encoding="utf-8")
    listed = {each["entrypoint"] for each in yaml.safe_load(text)["deployments"]}
    public = {name for name in flows.__all__ if name.endswith("_flow")}
    assert listed == {f"corefinery.flows.{name}" for name in public}
    assert {flow.__name__ for flow in FLOWS} == public


@pytest.mark.parametrize(
    ("cron", "timezone", "cause"),
    [("nightly", None, "not a cron"), ("61 * * * *", None, "not a cron"), (None, "Mars", "zone")],
)
def test_a_wrong_time_is_named(cron, timezone, cause):
    with pytest.raises(CorefineryError, match=cause):
        cron_schedule(cron, timezone)


def test_no_default_in_a_form_holds_a_null(client):
    properties = start().parameter_openapi_schema["properties"]
    assert properties["reading"]["default"] == {"id_field": "id", "text_field": "text"}
    assert '"default": null' not in json.dumps(start().parameter_openapi_schema)


def test_a_relative_path_keeps_to_the_folder_in_which_it_was_typed(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first = start()
    typed = {"corpus": "news\n", "annotated": "ontogum", "start_from": "accurate"}
    client.update_deployment(first.id, DeploymentUpdate(parameters=typed))
    monkeypatch.chdir(tmp_path.parent)
    assert start().parameters == typed | {"corpus": str(tmp_path / "news"), "workspace": "/tables"}


def test_serve_replaces_the_corpus_in_the_schedules_dialog(client, capsys):
    first = start()
    saved = {"corpus": "/old", "words": 50_000, "reading": {"format": None}}
    path = f"/deployments/{first.id}/schedules/{first.schedules[0].id}"
    client._client.patch(path, json={"parameters": saved})
    again = start(corpus="/new")
    assert again.schedules[0].parameters == {"words": 50_000}
    assert describe_schedule(again).startswith("/new into /tables")
    assert "/new replaces the schedule's own corpus, /old" in capsys.readouterr().err
