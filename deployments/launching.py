"""Start flows from a command: one run in this process, or a process that serves them all.

Importing Prefect takes seconds, so it comes after the checks that can find a user's mistake.
"""

import os
import signal
import subprocess
import sys
from contextlib import AbstractContextManager, suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import psutil
import pyarrow as pa

from corefinery.deployments.importing import long_lived, set_prefect_defaults
from corefinery.deployments.settings import Address, Reinduction, ServeRequest
from corefinery.formats.readers.facts import check_facts
from corefinery.ml.encoders.registry import require_extra
from corefinery.parsing.registry import prepare_parser
from corefinery.parsing.settings import ParserSettings
from corefinery.storage.location import WORKSPACE_VARIABLE, refuse_credentials, workspace_url
from corefinery.storage.workspace import MANIFESTS
from corefinery.tasks.parse import load_ahead
from corefinery.tasks.runtime.checks import check_model, check_output, check_sources, source_name
from corefinery.tasks.runtime.session import Display, open_session
from corefinery.tasks.settings import Execution

_SOURCE_PARAMETERS = ("source", "corpus", "annotated", "auxiliary")
_SMALL_BYTES = 20_000
"""About one shard. Further workers would only take time from the others that are starting."""


def call_flow(
    name: str,
    showing: AbstractContextManager[Display],
    *,
    workspace: str | None,
    parser: ParserSettings,
    execution: Execution,
    **parameters: Any,
) -> Any:
    """Call `corefinery.flows.NAME`, starting Prefect's server and Dask's cluster side by side."""
    if parameters.get("resolver") == "neural":
        require_extra()
    workspace = workspace_url(workspace)
    sources = check_sources(workspace, *map(parameters.get, _SOURCE_PARAMETERS))
    if not execution.workers and sources and all(map(_is_small_file, sources)):
        execution = execution.model_copy(update={"workers": 1})
    check_model(parameters.get("model") or parameters.get("teacher"), workspace)
    check_output(parameters.get("output"))
    if facts := parameters.get("facts"):
        check_facts(refuse_credentials(facts))
    fingerprint = prepare_parser(parser)
    set_prefect_defaults()
    # Arrow's own allocator keeps what it has freed: a fifth of the memory, on a large corpus.
    pa.set_memory_pool(pa.system_memory_pool())
    # Unwinding, which the default action skips, is what stops the workers.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    with long_lived():
        from corefinery.deployments.server.connecting import explaining_server_errors, use_server

    with use_server() as server, open_session(workspace, execution) as session, showing as display:
        session.display = display
        session.dashboard = not server.is_temporary
        if not session.workspace.list_files(MANIFESTS):
            session.start_cluster(partial(load_ahead, parser, fingerprint))
        with long_lived():
            flow = getattr(import_module("corefinery.flows"), name)
        if server.is_temporary:
            display.note("Starting a temporary Prefect server. `corefinery serve` keeps one.")
        server.wait()
        with explaining_server_errors():
            return flow(workspace=workspace, parser=parser, execution=execution, **parameters)


def _is_small_file(source: str) -> bool:
    return (path := Path(source)).is_file() and path.stat().st_size < _SMALL_BYTES


def serve_until_stopped(address: Address, workspace: str | None, reinduction: Reinduction) -> int:
    """Serve every flow until Ctrl-C or SIGTERM. Returns an exit status."""
    workspace = workspace_url(workspace)
    sources = {
        name: check_sources(workspace, source)[0] if source else None
        for name, source in (("corpus", reinduction.corpus), ("annotated", reinduction.annotated))
    }
    if reinduction.facts:
        check_facts(refuse_credentials(reinduction.facts))
        sources["facts"] = source_name(reinduction.facts)
    reinduction = reinduction.model_copy(update=sources)
    set_prefect_defaults()
    os.environ[WORKSPACE_VARIABLE] = workspace
    os.environ.setdefault("PREFECT_LOGGING_EXTRA_LOGGERS", "corefinery")  # The readers' warnings.
    return _supervise(ServeRequest(address=address, workspace=workspace, reinduction=reinduction))


def _supervise(request: ServeRequest) -> int:
    """Run the serving process, which stops in good order when this one closes its pipe, or dies.

    It has a session of its own, because a terminal sends Ctrl-C to every process of its job, which
    would crash the runs.
    """
    module, argument = "corefinery.deployments.serving", request.model_dump_json()
    command = [sys.executable, "-P", "-m", module, argument]
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as serving:

        def stop(number: int, _frame: object) -> None:
            assert serving.stdin
            if not serving.stdin.closed:
                serving.stdin.close()
                print("Stopping. Ctrl-C again kills the runs at once.", file=sys.stderr)
            elif number == signal.SIGINT:
                _kill_tree(serving.pid)

        signal.signal(signal.SIGINT, stop)
        signal.signal(signal.SIGTERM, stop)
        return 1 if serving.wait() else 0


def _kill_tree(pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        root = psutil.Process(pid)
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                process.kill()
