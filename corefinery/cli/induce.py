"""`corefinery induce`."""

from corefinery.cli.common.flow_runner import run_flow
from corefinery.cli.common.options import FlowOptions, InductionOptions, SourceArgument


def induce(source: SourceArgument, *, options: FlowOptions, induction: InductionOptions) -> None:
    """Induce semantic classes and a thesaurus from a corpus."""
    run_flow("induce_flow", options, corpus=source, induction=induction, reading=options.reading)
