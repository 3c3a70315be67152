"""`corefinery parse`."""

from corefinery.cli.common.flow_runner import run_flow
from corefinery.cli.common.options import FlowOptions, SourceArgument


def parse(source: SourceArgument, *, options: FlowOptions) -> None:
    """Parse a corpus into the workspace. Only new and edited texts are parsed."""
    run_flow("parse_flow", options, source=source, reading=options.reading)
