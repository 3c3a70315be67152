"""Drive a real `corefinery serve` from outside, as a user's terminal and browser would."""

import os
import re
import subprocess
import sys
import time
from contextlib import suppress

import httpx
import psutil

from tests.flows.helpers import stories

PATIENCE_SECONDS = 300
FINAL_STATES = {"COMPLETED", "FAILED", "CRASHED", "CANCELLED"}


def wait_until(find):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := find()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(1)
    return found


def write_folder(folder, texts):
    folder.mkdir(exist_ok=True)
    for name, text in texts.items():
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")
    return str(folder)


def alive(processes):
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


class Serving:
    def __init__(self, folder):
        self.folder, self.workspace = folder, str(folder / "tables")
        self.environment = os.environ | {"PREFECT_HOME": str(folder / "prefect")}
        self.environment.pop("PREFECT_API_URL", None)
        write_folder(folder / "growing", stories(3))
        options = ["--port", "0", "--workspace", "tables", "--corpus", "growing"]
        with (folder / "output").open("w") as output:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "corefinery", "serve", *options, "--cron", "0 0 29 2 *"],
                cwd=folder,
                env=self.environment,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    @property
    def output(self):
        return (self.folder / "output").read_text(encoding="utf-8")

    def wait_for_address(self):
        wait_until(lambda: "Ctrl-C" in self.output or self.process.poll() is not None)
        assert self.process.poll() is None, self.output
        self.url = re.search(r"http://127\.0\.0\.1:\d+", self.output)[0]

    def close(self):
        self.process.terminate()
        self.process.wait(PATIENCE_SECONDS)

    def command(self, *arguments, **variables):
        return subprocess.run(
            [sys.executable, "-m", *arguments],
            cwd=self.folder,
            env=self.environment | variables,
            capture_output=True,
            text=True,
            check=False,
            timeout=PATIENCE_SECONDS,
        )

    def api(self, method, path, **body):
        """Unlike Prefect's client, and like its UI, this never tries again."""
        answer = httpx.request(
            method, f"{self.url}/api/{path}", json=body, timeout=PATIENCE_SECONDS, trust_env=False
        )
        assert answer.is_success, answer.text
        return answer.json() if answer.content else None

    def deployment(self, flow, name=None):
        return self.api("GET", f"deployments/name/{flow}/{name or flow}")

    def submit(self, flow, name=None, **parameters):
        path = f"deployments/{self.deployment(flow, name)['id']}/create_flow_run"
        return self.api("POST", path, parameters={"execution": {"workers": 1}} | parameters)["id"]

    def runs(self, flow):
        """Latest first."""
        flows = {"name": {"any_": [flow]}}
        return self.api("POST", "flow_runs/filter", flows=flows, sort="EXPECTED_START_TIME_DESC")

    def final_state(self, run):
        wait_until(lambda: self.api("GET", f"flow_runs/{run}")["state_type"] in FINAL_STATES)
        return self.api("GET", f"flow_runs/{run}")["state"]

    def artifacts(self, run):
        found = self.api("POST", "artifacts/filter", artifacts={"flow_run_id": {"any_": [run]}})
        return {artifact["key"]: artifact["data"] for artifact in found}

    def descendants(self):
        return alive(psutil.Process(self.process.pid).children(recursive=True))

    def workers(self):
        found = []
        for process in self.descendants():
            with suppress(psutil.NoSuchProcess):
                if "--multiprocessing-fork" in process.cmdline():
                    found.append(process)
        return found
