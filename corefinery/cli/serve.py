"""`corefinery serve`: check the options, and keep the serving process until told to stop."""

import os
import signal
import subprocess
import sys
from typing import Annotated

import typer
from pydantic import BaseModel

from corefinery.cli.flow_options import option
from corefinery.cli.job_options import WorkspaceOption
from corefinery.deployments.server.defaults import set_prefect_defaults
from corefinery.deployments.settings import NIGHTLY_CRON, Reinduction
from corefinery.storage.location import WORKSPACE_VARIABLE, workspace_url

HOST = "127.0.0.1"
PORT = 4200
_SCHEDULE = "Scheduled re-induction"


class Request(BaseModel):
    """The options, as they travel to the serving process."""

    host: str | None
    port: int | None
    workspace: str
    reinduction: Reinduction


def serve(
    port: Annotated[
        int | None, option(f"{PORT} unless given; 0 takes a free one.", min=0, max=65535)
    ] = None,
    host: Annotated[
        str | None, option(f"{HOST} unless given. Beyond loopback, authentication must be set.")
    ] = None,
    workspace: WorkspaceOption = None,
    corpus: Annotated[
        str | None, option("Switch the schedule on, for this source.", _SCHEDULE)
    ] = None,
    annotated: Annotated[str | None, option("Also retrain on this source.", _SCHEDULE)] = None,
    cron: Annotated[str | None, option(f'When; at first "{NIGHTLY_CRON}".', _SCHEDULE)] = None,
    timezone: Annotated[
        str | None, option("Such as Europe/Paris; at first UTC.", _SCHEDULE)
    ] = None,
) -> None:
    """Start Prefect's server and UI, or join PREFECT_API_URL's, and serve every flow."""
    from corefinery.tasks.checks import check_sources

    workspace = workspace_url(workspace)
    corpus, annotated = (
        check_sources(workspace, source)[0] if source else None for source in (corpus, annotated)
    )
    reinduction = Reinduction(corpus=corpus, annotated=annotated, cron=cron, timezone=timezone)
    request = Request(host=host, port=port, workspace=workspace, reinduction=reinduction)
    set_prefect_defaults()
    os.environ[WORKSPACE_VARIABLE] = workspace
    os.environ.setdefault("PREFECT_LOGGING_EXTRA_LOGGERS", "corefinery")  # The readers' warnings.
    raise typer.Exit(_run_apart(request))


def _run_apart(request: Request) -> int:
    """A terminal sends Ctrl-C to every process of its job, which would crash the runs. So they
    live in another session, which stops in good order when this process closes its pipe, or dies.
    """
    command = [
        sys.executable,
        "-P",
        "-m",
        "corefinery.deployments.serving",
        request.model_dump_json(),
    ]
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as serving:

        def stop(number: int, _frame: object) -> None:
            assert serving.stdin
            if not serving.stdin.closed:
                serving.stdin.close()
                print("Stopping. Ctrl-C again kills the runs at once.", file=sys.stderr)
            elif number == signal.SIGINT:
                os.killpg(serving.pid, signal.SIGKILL)

        signal.signal(signal.SIGINT, stop)
        signal.signal(signal.SIGTERM, stop)
        return 1 if serving.wait() else 0
