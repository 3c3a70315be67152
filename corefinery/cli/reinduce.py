"""`corefinery reinduce`."""

from typing import Annotated

from corefinery.cli.adapt import CorrectionsOption, WordsOption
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
    option,
)
from corefinery.training.settings import ADAPTATION_WORDS


def reinduce(
    source: SourceArgument,
    *,
    annotated: AnnotatedOption = None,
    auxiliary: AuxiliaryOption = None,
    facts: FactsOption = None,
    resolver: ResolverOption = "ranker",
    adapt: Annotated[bool, option("Also teach the fast model the corpus.", "--adapt")] = False,
    words: WordsOption = ADAPTATION_WORDS,
    corrections: CorrectionsOption = None,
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
        adapt=adapt,
        words=words,
        corrections=corrections,
        encoder=encoder,
        start_from=start_from,
        induction=induction,
        reading=options.reading,
        annotated_reading=options.secondary_reading,
    )
