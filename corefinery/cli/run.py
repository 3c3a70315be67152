"""`corefinery run`."""

from typing import Annotated

from corefinery.cli.common.flow_runner import run_flow
from corefinery.cli.common.option_groups import Group
from corefinery.cli.common.options import (
    SOURCE_HELP,
    AnnotatedOption,
    EncoderOptions,
    FactsOption,
    FlowOptions,
    InductionOptions,
    ModelOption,
    ResolverOption,
    StartFromOption,
    option,
)
from corefinery.tasks.settings import EvaluationSettings


def run(
    *,
    corpus: Annotated[str | None, option(f"Raw text. {SOURCE_HELP}", metavar="SOURCE")] = None,
    annotated: AnnotatedOption = None,
    model: ModelOption = None,
    facts: FactsOption = None,
    resolver: ResolverOption = "ranker",
    # Here --singletons says what is listed, not what is scored.
    evaluation: Annotated[EvaluationSettings, Group(omit=["singletons"])],
    singletons: Annotated[bool, option("List one-mention entities too.", "--singletons")] = False,
    options: FlowOptions,
    induction: InductionOptions,
    encoder: EncoderOptions,
    start_from: StartFromOption = None,
) -> None:
    """Parse, induce, train, evaluate and resolve. With no arguments, on the embedded sample."""
    run_flow(
        "pipeline_flow",
        options,
        corpus=corpus,
        annotated=annotated,
        model=model,
        facts=facts,
        resolver=resolver,
        encoder=encoder,
        start_from=start_from,
        singletons=singletons,
        induction=induction,
        evaluation=evaluation,
        reading=options.reading,
        annotated_reading=options.reading if corpus is None else options.secondary_reading,
    )
