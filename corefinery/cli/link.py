"""`corefinery link`."""

from corefinery.cli.common.flow_runner import run_flow
from corefinery.cli.common.options import (
    FactsOption,
    FlowOptions,
    InductionOptions,
    ModelOption,
    SourceArgument,
)


def link(
    source: SourceArgument,
    *,
    model: ModelOption = None,
    facts: FactsOption = None,
    options: FlowOptions,
    induction: InductionOptions,
) -> None:
    """Join a corpus's entities across its documents, first resolving what is not resolved yet."""
    run_flow(
        "link_flow",
        options,
        corpus=source,
        model=model,
        facts=facts,
        induction=induction,
        reading=options.reading,
    )
