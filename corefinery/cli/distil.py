"""`corefinery distil`."""

from typing import Annotated

from corefinery.cli.common.flow_runner import run_flow
from corefinery.cli.common.option_groups import Group
from corefinery.cli.common.options import (
    AuxiliaryOption,
    FlowOptions,
    SourceArgument,
    TeacherOption,
    option,
)
from corefinery.training.settings import DistillationSettings


def distil(
    source: SourceArgument,
    *,
    annotated: Annotated[
        str, option("Gold labels, to train on too and to tune on.", metavar="SOURCE")
    ],
    auxiliary: AuxiliaryOption = None,
    supplement: Annotated[
        str | None, option("More labelled documents, all to train on.", metavar="SOURCE")
    ] = None,
    appositions: Annotated[
        str | None, option("Texts with labelled appositions and titles.", metavar="SOURCE")
    ] = None,
    teacher: TeacherOption = "accurate",
    start_from: Annotated[
        str | None, option("A student to go on training: fast, or a folder.", metavar="MODEL")
    ] = None,
    output: Annotated[str | None, option("Also save the model here.", metavar="DIR")] = None,
    distillation: Annotated[DistillationSettings, Group("The student")],
    options: FlowOptions,
) -> None:
    """Train a small, fast model on a teacher's labels of a corpus."""
    run_flow(
        "distil_flow",
        options,
        corpus=source,
        annotated=annotated,
        auxiliary=auxiliary,
        supplement=supplement,
        appositions=appositions,
        teacher=teacher,
        distillation=distillation,
        start_from=start_from,
        output=output,
        reading=options.reading,
        annotated_reading=options.secondary_reading,
    )
