"""`corefinery induce`."""

from corefinery.cli.common.flow_runner import run_flow
from corefinery.cli.common.options import FactsOption, FlowOptions, InductionOptions, SourceArgument


def induce(
    source: SourceArgument,
    *,
    facts: FactsOption = None,
    options: FlowOptions,
    induction: InductionOptions,
) -> None:
    """Induce semantic classes, a thesaurus and what is said of names from a corpus."""
    run_flow(
        "induce_flow",
        options,
        corpus=source,
        facts=facts,
        induction=induction,
        reading=options.reading,
    )
