"""Run a flow for a command, overlapping the starts of Prefect's server and Dask's cluster."""

import logging
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from typing import Any

import typer

from corefinery.cli.flow_display import TerminalDisplay, describe_summary
from corefinery.cli.flow_options import FlowOptions
from corefinery.core.import_speed import long_lived
from corefinery.deployments.server.defaults import set_prefect_defaults
from corefinery.parsing.registry import prepare_parser
from corefinery.storage.location import workspace_url
from corefinery.storage.workspace import MANIFESTS
from corefinery.tasks.checks import check_model, check_output, check_sources
from corefinery.tasks.session import Session, open_session
from corefinery.tasks.shards.parse import load_ahead
from corefinery.tasks.summary import Summary

_SOURCE_PARAMETERS = ("source", "corpus", "annotated", "auxiliary")


def run_flow(name: str, options: FlowOptions, **parameters: Any) -> None:
    """Run `corefinery.flows.NAME`, print its summary, and report the documents that failed."""
    summary = call_flow(name, options, **parameters)
    print(summary.model_dump_json() if options.as_json else describe_summary(summary))
    report_failures(summary, options)


def report_failures(summary: Summary, options: FlowOptions) -> None:
    if summary.failures:
        query = 'corefinery sql "select * from failures"'
        print(f"Documents that failed: {summary.failures:,}. `{query}` says why.", file=sys.stderr)
        if options.strict:
            raise typer.Exit(1)


def call_flow(name: str, options: FlowOptions, **parameters: Any) -> Any:
    """Call a flow with the shared options added to its parameters. Mistakes are found first."""
    workspace, execution = workspace_url(options.workspace), options.execution()
    check_sources(workspace, *map(parameters.get, _SOURCE_PARAMETERS))
    check_model(parameters.get("model"), workspace)
    check_output(parameters.get("output"))
    parser = options.parser_settings()
    fingerprint = prepare_parser(parser)
    set_prefect_defaults()
    # Unwinding, which the default action skips, is what stops the workers.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    with long_lived():
        from corefinery.deployments.server.connecting import explaining_server_errors, use_server

    with use_server() as server, open_session(workspace, execution) as session, _shown(session):
        session.dashboard = not server.is_temporary
        if not session.workspace.list_files(MANIFESTS):
            session.start_cluster(partial(load_ahead, parser, fingerprint))
        with long_lived():
            flow = getattr(import_module("corefinery.flows"), name)
        if server.is_temporary:
            session.display.note(
                "Starting a temporary Prefect server. `corefinery serve` keeps one."
            )
        server.wait()
        with explaining_server_errors():
            return flow(workspace=workspace, parser=parser, execution=execution, **parameters)


@contextmanager
def _shown(session: Session) -> Iterator[None]:
    display = session.display = TerminalDisplay()
    logging.getLogger("corefinery").addHandler(logging.StreamHandler())
    with display.bars:
        yield
