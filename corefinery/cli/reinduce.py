"""`corefinery reinduce`."""

from corefinery.cli.common.flow_runner import run_flow
from corefinery.cli.common.options import (
    AnnotatedOption,
    AuxiliaryOption,
    EncoderOptions,
    FactsOption,
    FlowOptions,
    InductionOptions,
    ResolverOption,
    SourceArgument,
    StartFromOption,
)


def reinduce(
    source: SourceArgument,
    *,
    annotated: AnnotatedOption = None,
    auxiliary: AuxiliaryOption = None,
    facts: FactsOption = None,
    resolver: ResolverOption = "ranker",
    options: FlowOptions,
    induction: InductionOptions,
    encoder: EncoderOptions,
    start_from: StartFromOption = None,
) -> None:
    """Report the nouns that a corpus's new documents add or change; retrain and promote."""
    run_flow(
        "reinduce_flow",
        options,
        corpus=source,
        annotated=annotated,
        auxiliary=auxiliary,
        facts=facts,
        resolver=resolver,
        encoder=encoder,
        start_from=start_from,
        induction=induction,
        reading=options.reading,
        annotated_reading=options.secondary_reading,
    )
