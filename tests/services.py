"""A real Prefect server and Dask cluster that all tests share: starting them is what costs."""

import os
import subprocess
import sys
from contextlib import ExitStack

import pytest


@pytest.fixture(scope="session")
def prefect_environment(tmp_path_factory):
    """The variables that point a command at the shared server. Flows in this process use it too.

    To spare its start while developing, name a running one in COREFINERY_TEST_PREFECT_URL.
    """
    from prefect.settings import PREFECT_API_URL, temporary_settings

    from corefinery.deployments.server.connecting import own_server, send_what_is_queued

    variables = {"PREFECT_HOME": str(tmp_path_factory.mktemp("prefect")), "DO_NOT_TRACK": "1"}
    with ExitStack() as stack:
        url = os.environ.get("COREFINERY_TEST_PREFECT_URL")
        if not url:
            server = stack.enter_context(own_server(variables))
            server.wait()
            url = server.api_url
        stack.enter_context(temporary_settings({PREFECT_API_URL: url}))
        yield variables | {"PREFECT_API_URL": url}
        send_what_is_queued()


@pytest.fixture(scope="session")
def dask_client():
    from corefinery.tasks.runtime.cluster import local_client

    with local_client(2, dashboard=False) as client:
        yield client


@pytest.fixture(scope="session")
def execution(prefect_environment, dask_client):
    """The `execution` parameter that runs a flow on the shared server and cluster."""
    from corefinery.flows import Execution

    return Execution(scheduler=dask_client.scheduler.address)


@pytest.fixture
def run_command(prefect_environment, tmp_path):
    """Run `corefinery` in a process of its own, in a temporary folder."""

    def run(*arguments, **variables):
        return subprocess.run(
            [sys.executable, "-m", "corefinery", *map(str, arguments)],
            env=os.environ | prefect_environment | variables,
            cwd=tmp_path,
            capture_output=True,
            text=True,
            check=False,
        )

    return run
