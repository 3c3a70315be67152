"""Run a flow of `corefinery.flows` for a command, and print what it did."""

from typing import TYPE_CHECKING, Any

import typer

from corefinery.cli.common.options import FlowOptions
from corefinery.core.messages import tell

if TYPE_CHECKING:
    from corefinery.tasks.runtime.summary import Summary


def run_flow(name: str, options: FlowOptions, **parameters: Any) -> None:
    """Print the summary on standard output."""
    from corefinery.cli.common.flow_display import describe_summary

    summary = _call(name, options, parameters)
    print(summary.model_dump_json() if options.as_json else describe_summary(summary))
    _report_failures(summary, options)


def run_experiment(name: str, options: FlowOptions, **parameters: Any) -> None:
    """Print the experiment's tables on standard output, and the summary on standard error."""
    from corefinery.cli.common.flow_display import describe_summary

    result = _call(name, options, parameters)
    print(result.model_dump_json() if options.as_json else result.report)
    tell(describe_summary(result.summary))
    _report_failures(result.summary, options)


def _call(name: str, options: FlowOptions, parameters: dict[str, Any]) -> Any:
    from corefinery.cli.common.flow_display import show_progress
    from corefinery.deployments.launching import call_flow

    return call_flow(
        name,
        show_progress(),
        workspace=options.workspace,
        parser=options.parser,
        execution=options.execution,
        **parameters,
    )


def _report_failures(summary: "Summary", options: FlowOptions) -> None:
    if summary.failures:
        query = 'corefinery sql "select * from failures"'
        tell(f"Documents that failed: {summary.failures:,}. `{query}` says why.")
        if options.strict:
            raise typer.Exit(1)
