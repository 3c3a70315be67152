"""These share one `corefinery serve`, which the last of them stops."""

import os
import shutil
import signal
import sqlite3
from contextlib import closing
from importlib.resources import files

import httpx
import pytest

from corefinery.deployments.served import FLOWS
from corefinery.tasks.runtime.reporting import markdown_table
from tests.deployments.serving import PATIENCE_SECONDS, alive, wait_until, write_folder
from tests.flows.helpers import rows, stories, write_corpus

pytestmark = pytest.mark.slow

CHROMIUM_FLAGS = [
    "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync",
]  # fmt: skip


@pytest.fixture
def page(serving):
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
        page = browser.new_page()
        page.set_default_timeout(1000 * PATIENCE_SECONDS)
        page.route(lambda url: not url.startswith(serving.url), lambda route: route.abort())
        yield page


def replace_text(page, name, saved, text):
    """A form shows its saved values a moment after it opens, over whatever was typed."""
    box = page.get_by_role("textbox", name=name, exact=True)
    wait_until(lambda: box.input_value() == saved)
    wait_until(lambda: box.fill(text) or page.wait_for_timeout(2000) or box.input_value() == text)


def start_long_run(serving):
    """Returns once its worker is up, with minutes of parsing ahead."""
    wait_until(lambda: not serving.workers())
    texts = {f"{n}-{id}": f"{n}. {text}" for n in range(200) for id, text in stories(30).items()}
    run = serving.submit("induce", corpus=write_corpus(serving.folder / "long.jsonl", texts))
    wait_until(lambda: "dask-dashboard" in serving.artifacts(run))
    assert serving.workers()
    return run


def test_a_run_submitted_from_its_form_completes_with_artifacts(serving, page):
    corpus = write_folder(serving.folder / "typed", stories(3))
    page.goto(serving.url)
    page.get_by_role("link", name="Deployments").first.click()
    page.get_by_role("link", name="induce", exact=True).first.click()
    page.get_by_role("button", name="Run", exact=True).click()
    page.get_by_role("menuitem", name="Custom run").click()
    page.get_by_role("textbox", name="Corpus").fill(corpus)
    page.get_by_role("spinbutton", name="Workers").fill("1")
    page.get_by_role("button", name="Submit").click()

    [run] = wait_until(lambda: page.wait_for_timeout(1) or serving.runs("induce"))
    assert run["parameters"]["corpus"] == corpus
    page.goto("about:blank")  # A run's live graph, drawn without a GPU, would take a whole core.
    assert serving.final_state(run["id"])["type"] == "COMPLETED"
    page.goto(f"{serving.url}/v2/runs/flow-run/{run['id']}")
    page.get_by_text("Completed").first.wait_for()
    page.get_by_role("tab", name="Subflow Runs").click()
    page.get_by_role("tabpanel").get_by_role("link", name="parse").first.wait_for()
    page.get_by_role("tab", name="Artifacts").click()
    for key in ("progress", "dask-dashboard", "summary", "semantic-classes"):
        page.get_by_role("heading", name=key).wait_for()
    page.get_by_role("heading", name="semantic-classes").click()
    assert "a professor in Tokyo" in page.get_by_role("row", name="professor").inner_text()


def test_saving_the_schedules_dialog_overrides_nothing(serving, page):
    before = serving.deployment("reinduce")
    page.goto(f"{serving.url}/v2/deployments/deployment/{before['id']}")
    page.get_by_role("complementary").get_by_role("button", name="Open menu").click()
    page.get_by_role("menuitem", name="Edit").click()
    replace_text(page, "Value", "0 0 29 2 *", "5 0 29 2 *")
    with page.expect_response(lambda answer: answer.request.method == "PATCH"):
        page.get_by_role("button", name="Save").click()
    [schedule] = serving.deployment("reinduce")["schedules"]
    assert (schedule["schedule"]["cron"], schedule["parameters"]) == ("5 0 29 2 *", {})


def test_a_deployment_can_be_duplicated(serving, page):
    page.goto(f"{serving.url}/v2/deployments/deployment/{serving.deployment('parse')['id']}")
    page.get_by_role("button", name="Open menu").first.click()
    page.get_by_role("menuitem", name="Duplicate").click()
    replace_text(page, "Name", "parse", "copy")
    with page.expect_response(f"{serving.url}/api/deployments/") as saved:
        page.get_by_role("button", name="Save").click()
    assert saved.value.status == 201
    assert serving.deployment("parse", "copy")["parameters"]["workspace"] == serving.workspace


def test_a_password_in_a_form_is_said_to_have_been_stored(serving):
    state = serving.final_state(serving.submit("parse", source="s3://ann:hunter2@bucket/news"))
    assert "Prefect has stored it" in state["message"]
    assert "hunter2" not in state["message"]


def test_corpus_text_stays_text_in_an_artifact(serving, page):
    text = "<b>a</b> **b** [c](d) ![e](f) `g` | &lt; \\ http://localhost www.a.test b@c.test"
    table = markdown_table(["Text"], [[text]])
    artifact = serving.api("POST", "artifacts/", type="markdown", key="odd", data=table)
    page.goto(f"{serving.url}/v2/artifacts/artifact/{artifact['id']}")
    cell = page.locator("td").first
    assert cell.inner_text().replace("\N{WORD JOINER}", "") == text
    assert cell.locator("*").count() == 0


def test_other_sites_may_not_read_the_api(serving):
    origin = {"Origin": "http://elsewhere.test"}
    answer = httpx.get(f"{serving.url}/api/health", headers=origin, trust_env=False, timeout=60)
    assert answer.is_success
    assert "access-control-allow-origin" not in answer.headers


def test_a_wrong_path_fails_with_its_cause(serving):
    state = serving.final_state(serving.submit("pipeline", corpus="no-such-folder"))
    assert state["type"] == "FAILED"
    assert "no-such-folder" in state["message"]


def test_a_command_appears_and_the_schedule_picks_up_a_new_file(serving):
    done = serving.command(
        "corefinery", "reinduce", "growing", "--workspace", "tables", "--workers", "1"
    )
    assert done.returncode == 0, done.stderr
    [by_command] = [run for run in serving.runs("reinduce") if run["deployment_id"] is None]
    assert by_command["state_type"] == "COMPLETED"

    text = "Ann Lee, a geologist, arrived. Tom Ray, a geologist, left."
    write_folder(serving.folder / "growing", {"new": text})
    deployment = serving.deployment("reinduce")
    [nightly] = deployment["schedules"]
    assert nightly["active"]
    path = f"deployments/{deployment['id']}/schedules/{nightly['id']}"
    serving.api("PATCH", path, schedule={"cron": "* * * * *"})
    fired = wait_until(
        lambda: [r for r in serving.runs("reinduce") if r["auto_scheduled"] and r["start_time"]]
    )[-1]
    serving.api("PATCH", path, active=False)

    assert serving.final_state(fired["id"])["type"] == "COMPLETED"
    artifacts = serving.artifacts(fired["id"])
    assert "4 documents: 1 parsed, 3 reused" in artifacts["summary"]
    assert "| geologist | new | PERSON |" in artifacts["changes"]


def test_the_work_pool_file_runs_on_a_process_pool(serving):
    variables = {
        "PREFECT_API_URL": f"{serving.url}/api",
        "COREFINERY_POOL": "team",
        "COREFINERY_WORKSPACE": serving.workspace,
    }

    def prefect(*arguments):
        done = serving.command("prefect", "--no-prompt", *arguments, **variables)
        assert done.returncode == 0, done.stdout + done.stderr

    shutil.copy(files("corefinery.deployments") / "prefect.yaml", serving.folder)
    prefect("work-pool", "create", "team", "--type", "process")
    prefect("deploy", "--all")
    for flow in FLOWS:
        assert serving.deployment(flow.name, f"{flow.name}-pool")["work_pool_name"] == "team"
    corpus = write_folder(serving.folder / "pooled", {"pooled": stories(1).popitem()[1]})
    run = serving.submit("parse", "parse-pool", source=corpus)
    prefect("worker", "start", "--pool", "team", "--run-once")
    assert serving.final_state(run)["type"] == "COMPLETED"
    assert "pooled" in {row["document_id"] for row in rows(serving.workspace, "documents")}


def test_cancelling_stops_the_workers(serving):
    run = start_long_run(serving)
    workers = serving.workers()
    serving.api("POST", f"flow_runs/{run}/set_state", state={"type": "CANCELLING"}, force=True)
    assert serving.final_state(run)["type"] == "CANCELLED"
    wait_until(lambda: not alive(workers))


def test_ctrl_c_cancels_the_runs_and_leaves_nothing_running(serving):
    run = start_long_run(serving)
    processes = serving.descendants()
    os.killpg(serving.process.pid, signal.SIGINT)  # As a terminal does.
    assert serving.process.wait(PATIENCE_SECONDS) == 0
    wait_until(lambda: not alive(processes))
    assert "Traceback" not in serving.output
    with closing(sqlite3.connect(serving.folder / "prefect" / "prefect.db")) as database:
        states = dict(database.execute("select id, state_type from flow_run"))
    assert states[run] == "CANCELLED"
    assert "RUNNING" not in states.values()
