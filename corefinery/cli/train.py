"""`corefinery train`."""

from typing import Annotated

from corefinery.cli.common.flow_runner import run_flow
from corefinery.cli.common.options import (
    AuxiliaryOption,
    EncoderOptions,
    FlowOptions,
    InductionOptions,
    ResolverOption,
    SourceArgument,
    StartFromOption,
    option,
)


def train(
    source: SourceArgument,
    *,
    corpus: Annotated[
        str | None,
        option("Text to induce the lexicon from, in place of the bundled one.", metavar="SOURCE"),
    ] = None,
    auxiliary: AuxiliaryOption = None,
    resolver: ResolverOption = "ranker",
    output: Annotated[str | None, option("Also save the model here.", metavar="DIR")] = None,
    options: FlowOptions,
    induction: InductionOptions,
    encoder: EncoderOptions,
    start_from: StartFromOption = None,
) -> None:
    """Train a model on annotated documents."""
    run_flow(
        "train_flow",
        options,
        annotated=source,
        corpus=corpus,
        auxiliary=auxiliary,
        resolver=resolver,
        encoder=encoder,
        start_from=start_from,
        output=output,
        induction=induction,
        reading=options.secondary_reading,
        annotated_reading=options.reading,
    )
