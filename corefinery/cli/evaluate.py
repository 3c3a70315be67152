"""`corefinery evaluate`."""

from typing import Annotated

from corefinery.cli.common.flow_runner import run_flow
from corefinery.cli.common.option_groups import Group
from corefinery.cli.common.options import FlowOptions, ModelOption, SourceArgument
from corefinery.tasks.settings import EvaluationSettings


def evaluate(
    source: SourceArgument,
    *,
    model: ModelOption = None,
    evaluation: Annotated[EvaluationSettings, Group()],
    options: FlowOptions,
) -> None:
    """Resolve annotated documents and score the result."""
    run_flow(
        "evaluate_flow",
        options,
        annotated=source,
        model=model,
        evaluation=evaluation,
        annotated_reading=options.reading,
    )
